"""What neint's engines have beyond the `Engine` protocol."""

from __future__ import annotations

import math
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ne_translator.engine import Decoder, Engine, Progress, Task, Validation, no_progress
from neint.engines.recipe import Recipe
from neint.engines.shape import Shape
from neint.runtime.errors import UserError
from neint.runtime.gpus import explaining_lack_of_memory
from neint.runtime.hardware import Device, has_fast_bf16

if TYPE_CHECKING:
    from torch import nn

    from neint.engines.loop import TrainingLoop
    from neint.engines.search import BeamSearch

Model = TypeVar("Model", bound="nn.Module")


class Start(NamedTuple):
    """A trained model to go on from."""

    folder: Path
    shared_ids: int
    """The ids below this one mean to it what they mean in the new task."""
    is_same_method: bool
    """Whether all its ids and factors do."""


@dataclass(frozen=True)
class BaseEngine(Engine):
    recipe: Recipe
    seed: int
    device: Device
    threads: int
    seconds: float = math.inf
    """The most that a built-in engine's updates may take."""

    def export(self, folder: Path, out: Path) -> None:
        """Write a trained model in CTranslate2's format, with ids spelled as its tokens."""
        raise UserError(
            "CTranslate2 has no converter for this model's engine. "
            "Models of the torch and opennmt engines can be exported."
        )


class BuiltInEngine(BaseEngine):
    """One that trains in this process. It decodes with CTranslate2 on a CPU, and torch on a GPU."""

    def _trainer(self, task: Task, start: Start | None) -> TrainingLoop:
        raise NotImplementedError

    def _search(self, folder: Path) -> BeamSearch:
        raise NotImplementedError

    def train(
        self, task: Task, folder: Path, progress: Progress = no_progress, start: Start | None = None
    ) -> list[Validation]:
        import torch

        torch.set_num_threads(self.threads)
        folder.mkdir(parents=True, exist_ok=True)
        checkpoint = folder / "checkpoint.safetensors"
        smaller = "" if start else ", or choose a smaller --size"
        with explaining_lack_of_memory(
            f"Set batch_tokens below {self.recipe.batch_tokens}{smaller}."
        ):
            trainer = self._trainer(task, start)
            trainer.train(checkpoint, progress, self.seconds)
        trainer.save(folder)
        checkpoint.unlink(missing_ok=True)
        history = trainer.history
        del trainer
        torch.cuda.empty_cache()  # for whatever else uses the GPU. Without one it does nothing
        return history

    def load(self, folder: Path) -> Decoder:
        if self.device == "cuda":
            return self._search(folder)
        from neint.engines.ctranslate2 import CTranslate2Decoder

        return CTranslate2Decoder(folder / "ctranslate2", Shape.load(folder), threads=self.threads)

    def _placed(self, model: Model) -> Model:
        """On the device, in the precision that decodes fastest there."""
        with explaining_lack_of_memory("Stop what else runs on it, or use --device cpu."):
            return (model.bfloat16() if has_fast_bf16(self.device) else model).to(self.device)

    def export(self, folder: Path, out: Path) -> None:
        shutil.copytree(folder / "ctranslate2", out, dirs_exist_ok=True)
