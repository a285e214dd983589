"""The training loop: updates, validation, early stopping and checkpoints."""

import json
import math
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ne_translator.engine import Pairs, Progress, Validation
from neint.engines.recipe import Recipe
from neint.runtime.errors import RunError
from neint.runtime.hardware import Device, keep_freed_memory
from neint.runtime.progress import warn

CHECKPOINT_SECONDS = 20.0
"""A validation writes a checkpoint only if the last one is this old."""
_TIMES_AS_OLD_ON_A_GPU = 6
_LEAST_SECONDS = 1e-9
"""To divide by, when the time allowed has already run out."""


class TrainingLoop(ABC):
    best: dict[str, Tensor]
    """A copy of `_weights`, which a subclass makes."""

    def __init__(self, recipe: Recipe, dev: Pairs, seed: int, device: Device) -> None:
        keep_freed_memory()
        torch.manual_seed(seed)
        self._recipe, self._seed, self._device = recipe, seed, device
        self._interval = recipe.validation_interval(dev)
        self.history: list[Validation] = []

    @abstractmethod
    def _updater(self, done: int) -> Callable[[int], None]:
        """A function that makes each update after the first `done`, given its number."""

    @abstractmethod
    def _validate(self) -> float:
        """The dev loss."""

    @abstractmethod
    def _weights(self) -> dict[str, Tensor]:
        """The live weights that are trained, in fp32."""

    @abstractmethod
    def _training_state(self) -> dict[str, Tensor]:
        """All the live tensors that an update changes."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the model with its best weights."""

    def train(self, checkpoint: Path, progress: Progress, limit: float = math.inf) -> None:
        """Train to the end, from `checkpoint` if it exists. `best` then holds the best weights.

        The schedule is hurried if it would take more than `limit` seconds.
        """
        if checkpoint.exists():
            self._load(checkpoint)
        done, _, seconds = self.history[-1] if self.history else (0, 0.0, 0.0)
        make_update = self._updater(done)
        total, saved = self._recipe.updates, time.monotonic()
        started = saved - seconds
        age = CHECKPOINT_SECONDS * (_TIMES_AS_OLD_ON_A_GPU if self._device == "cuda" else 1)
        first, began = done, saved
        due = 0  # where the schedule has to be by now, to end in time. It skips ahead to there
        while max(done, due) < total and self._validations_since_best() < self._recipe.patience:
            torch.manual_seed(self._seed + done)  # a resumed training drops out the same units
            for update in range(done, min(done + self._interval, total)):
                make_update(max(update, due))
                done = update + 1
                share_of_time = (time.monotonic() - began) / max(limit, _LEAST_SECONDS)
                due = min(total, first + int((total - first) * share_of_time))
                progress(max(done, due), total)
                if due == total:
                    break
            self._record(Validation(done, self._validate(), time.monotonic() - started))
            if done < total and time.monotonic() - saved >= age:
                self._save(checkpoint)
                saved = time.monotonic()

    def _record(self, validation: Validation) -> None:
        if not math.isfinite(validation.loss):
            raise RunError(
                f"The loss diverged before update {validation.update:,}. "
                f"Set a learning_rate below {self._recipe.learning_rate:g}."
            )
        self.history.append(validation)
        if self._validations_since_best() == 0:
            for name, weight in self._weights().items():
                self.best[name].copy_(weight)

    def _validations_since_best(self) -> int:
        losses = [validation.loss for validation in self.history]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0

    def _state(self) -> dict[str, Tensor]:
        best = {f"best.{name}": weight for name, weight in self.best.items()}
        return self._training_state() | best

    def _save(self, checkpoint: Path) -> None:
        unfinished = checkpoint.with_suffix(".partial")
        state, history = self._state(), json.dumps(self.history)
        save_file(state, unfinished, {"history": history, "crc": _crc(state, history)})
        unfinished.replace(checkpoint)

    def _load(self, checkpoint: Path) -> None:
        try:
            with safe_open(checkpoint, "pt") as stored:
                history, crc = stored.metadata()["history"], stored.metadata()["crc"]
                state = {name: stored.get_tensor(name) for name in self._state()}
            is_whole = crc == _crc(state, history)
        except (SafetensorError, KeyError, TypeError):
            is_whole = False
        if not is_whole:
            warn(f"{checkpoint} is damaged. This training starts again.")
            return
        self.history = [Validation(*row) for row in json.loads(history)]
        for name, tensor in self._state().items():
            tensor.copy_(state[name])


def _crc(state: dict[str, Tensor], history: str) -> str:
    crc = zlib.crc32(history.encode())
    for tensor in state.values():
        crc = zlib.crc32(tensor.detach().cpu().reshape(-1).view(torch.uint8).numpy().data, crc)
    return str(crc)
