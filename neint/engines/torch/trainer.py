"""The training loop: updates, validation, early stopping and checkpoints."""

import json
import math
import time
import zlib
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ne_translator.engine import Progress, Task, Validation
from neint.engines.shape import Shape
from neint.engines.torch.graph import Replayed
from neint.engines.torch.head_start import give_head_start
from neint.engines.torch.loss import Loss
from neint.engines.torch.model import Transformer
from neint.engines.torch.optimizer import Optimizer
from neint.engines.torch.packing import Batch, Packer
from neint.runtime.errors import RunError
from neint.runtime.gpus import is_out_of_memory
from neint.runtime.hardware import Device, has_native_bf16, keep_freed_memory
from neint.runtime.progress import warn

CHECKPOINT_SECONDS = 20.0
"""A validation writes a checkpoint only if the last one is this old. On a GPU, six times."""
_UPDATES_WORTH_COMPILING = 15_000
"""Compiling takes some 15 seconds, and saves a millisecond or more of each update."""


class Trainer:
    def __init__(self, task: Task, shape: Shape, *, seed: int, device: Device) -> None:
        keep_freed_memory()
        torch.manual_seed(seed)
        self._recipe, self._seed, self._device = shape.recipe, seed, device
        self._model = Transformer(shape).to(device)
        give_head_start(self._model, task)
        dtype = torch.bfloat16 if has_native_bf16(device) else torch.float32
        self._optimizer = Optimizer(self._model, self._recipe, dtype)
        self._loss = Loss(self._model, shape)
        self._train = Packer(task.train, self._recipe.batch_tokens)
        self._dev = Packer(task.dev, self._recipe.batch_tokens)
        self._interval = self._recipe.validation_interval(task.dev)
        self._inputs = [torch.tensor(side, device=device) for side in next(self._train.once())]
        self.best = {name: master.clone() for name, master in self._optimizer.masters.items()}
        self.history: list[Validation] = []
        if device == "cuda" and self._recipe.updates >= _UPDATES_WORTH_COMPILING:
            self.compile()

    def compile(self) -> None:
        """Compile the layers now, forwards and backwards, or say why they stay as they are."""
        self._model.compile_layers()
        try:
            self._loss.gradients(*self._inputs)
        except Exception as error:  # Triton, the C compiler and torch each fail in their own way
            if is_out_of_memory(error):
                raise
            self._model.uncompile_layers()
            reason = str(error).strip().partition("\n")[0]
            warn(
                "Training uncompiled, which is slower. Compiling needs Triton, a C compiler and "
                f"Python's headers, and failed with {type(error).__name__}: {reason}"
            )

    def step(self) -> None:
        """One update on the batch last fed."""
        self._optimizer.step(self._loss.gradients(*self._inputs))

    def feed(self, batch: Batch, update: int) -> None:
        for tensor, side in zip(self._inputs, batch, strict=True):
            host = torch.from_numpy(side)
            tensor.copy_(host.pin_memory() if tensor.is_cuda else host, non_blocking=True)
        self._optimizer.learning_rate.fill_(self._recipe.learning_rate_at(update))

    def train(self, checkpoint: Path, progress: Progress) -> None:
        """Train to the end, from `checkpoint` if it exists. `best` then holds the best weights."""
        if checkpoint.exists():
            self._load(checkpoint)
        done, _, seconds = self.history[-1] if self.history else (0, 0.0, 0.0)
        # Kept on `self`, this would make a cycle, and hold the GPU's memory after the training.
        run_step = Replayed(self.step) if self._device == "cuda" else self.step
        batches = self._train.forever(self._seed, skip=done)
        total, saved = self._recipe.updates, time.monotonic()
        started, age = saved - seconds, CHECKPOINT_SECONDS * (6 if self._device == "cuda" else 1)
        while done < total and self._validations_since_best() < self._recipe.patience:
            torch.manual_seed(self._seed + done)  # a resumed training drops out the same units
            for update in range(done, done := min(done + self._interval, total)):
                self.feed(next(batches), update)
                run_step()
                progress(update + 1, total)
            self._record(Validation(done, self._validate(), time.monotonic() - started))
            if done < total and time.monotonic() - saved >= age:
                self._save(checkpoint)
                saved = time.monotonic()

    @torch.no_grad()
    def _validate(self) -> float:
        self._model.eval()
        totals = [
            self._loss.total(*(torch.from_numpy(side).to(self._device) for side in batch))
            for batch in self._dev.once()
        ]
        self._model.train()
        nats, tokens = torch.stack(totals).sum(0).tolist()
        return nats / tokens

    def _record(self, validation: Validation) -> None:
        if not math.isfinite(validation.loss):
            raise RunError(
                f"The loss diverged before update {validation.update:,}. "
                f"Set a learning_rate below {self._recipe.learning_rate:g}."
            )
        self.history.append(validation)
        if self._validations_since_best() == 0:
            for name, master in self._optimizer.masters.items():
                self.best[name].copy_(master)

    def _validations_since_best(self) -> int:
        losses = [validation.loss for validation in self.history]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0

    def _state(self) -> dict[str, Tensor]:
        return self._optimizer.state() | {f"best.{name}": best for name, best in self.best.items()}

    def _save(self, checkpoint: Path) -> None:
        unfinished = checkpoint.with_suffix(".partial")
        state, history = self._state(), json.dumps(self.history)
        unfinished.write_bytes(save(state, {"history": history, "crc": _crc(state, history)}))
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
        self._optimizer.publish()


def _crc(state: dict[str, Tensor], history: str) -> str:
    crc = zlib.crc32(history.encode())
    for tensor in state.values():
        crc = zlib.crc32(tensor.detach().cpu().reshape(-1).view(torch.uint8).numpy().data, crc)
    return str(crc)
