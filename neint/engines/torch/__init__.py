"""neint's own engine. Its folder holds `shape.json`, `weights.safetensors` and `ctranslate2/`."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from ne_translator.engine import Decoder, Progress, Task, Validation, no_progress
from neint.engines.base import BaseEngine
from neint.engines.shape import Shape
from neint.runtime.gpus import explaining_lack_of_memory
from neint.runtime.hardware import has_native_bf16

if TYPE_CHECKING:
    from neint.engines.torch.model import Transformer


class TorchEngine(BaseEngine):
    def train(self, task: Task, folder: Path, progress: Progress = no_progress) -> list[Validation]:
        import torch
        from safetensors.torch import save

        from neint.engines.torch.export import export
        from neint.engines.torch.trainer import Trainer

        torch.set_num_threads(self.threads)
        folder.mkdir(parents=True, exist_ok=True)
        shape = Shape.for_task(task, self.recipe)
        checkpoint = folder / "checkpoint.safetensors"
        advice = f"Set batch_tokens below {self.recipe.batch_tokens}, or choose a smaller --size."
        with explaining_lack_of_memory(advice):
            trainer = Trainer(task, shape, seed=self.seed, device=self.device)
            trainer.train(checkpoint, progress)
        shape.save(folder)
        (folder / "weights.safetensors").write_bytes(save(trainer.best))
        export(load_model(folder), shape, folder / "ctranslate2")
        checkpoint.unlink(missing_ok=True)
        history = trainer.history
        del trainer
        torch.cuda.empty_cache()  # for whatever else uses the GPU. Without one it does nothing
        return history

    def load(self, folder: Path) -> Decoder:
        shape = Shape.load(folder)
        if self.device == "cpu":
            from neint.engines.ctranslate2 import CTranslate2Decoder

            return CTranslate2Decoder(folder / "ctranslate2", shape, threads=self.threads)

        from neint.engines.torch.search import BeamSearch

        model = load_model(folder)
        with explaining_lack_of_memory("Stop what else runs on it, or use --device cpu."):
            halved = model.bfloat16() if has_native_bf16(self.device) else model
            return BeamSearch(halved.to(self.device), shape)

    def export(self, folder: Path, out: Path) -> None:
        shutil.copytree(folder / "ctranslate2", out, dirs_exist_ok=True)


def load_model(folder: Path) -> Transformer:
    """The trained network, in fp32 on the CPU."""
    from safetensors.torch import load_file

    from neint.engines.torch.model import Transformer

    model = Transformer(Shape.load(folder))
    model.load_state_dict(load_file(folder / "weights.safetensors"))
    return model.eval()
