"""neint's own engine. Its folder holds `shape.json`, `weights.safetensors` and `ctranslate2/`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ne_translator.engine import Task
from neint.engines.base import BuiltInEngine, Start
from neint.engines.shape import Shape

if TYPE_CHECKING:
    from neint.engines.loop import TrainingLoop
    from neint.engines.search import BeamSearch


class TorchEngine(BuiltInEngine):
    def _trainer(self, task: Task, start: Start | None) -> TrainingLoop:
        from neint.engines.torch.inheriting import inherited_shape
        from neint.engines.torch.trainer import Trainer

        recipe = self.recipe
        shape = inherited_shape(task, recipe, start) if start else Shape.for_task(task, recipe)
        return Trainer(task, shape, seed=self.seed, device=self.device, start=start)

    def _search(self, folder: Path) -> BeamSearch:
        from neint.engines.torch.beams import search_with
        from neint.engines.torch.model import load_model

        return search_with(self._placed(load_model(folder)), Shape.load(folder))
