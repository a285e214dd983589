"""Fine-tunes Hugging Face's encoder-decoders.

Its folder holds `shape.json`, the model in `transformers/`, the embeddings that neint adds in
`additions.safetensors`, and all of them together in `ctranslate2/`.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ne_translator.engine import Task
from neint.engines.base import BuiltInEngine, Start

if TYPE_CHECKING:
    from neint.engines.loop import TrainingLoop
    from neint.engines.search import BeamSearch


class PretrainedEngine(BuiltInEngine):
    def _trainer(self, task: Task, start: Start | None) -> TrainingLoop:
        from neint.engines.pretrained.trainer import FineTuner

        assert start
        return FineTuner(task, self.recipe, start, seed=self.seed, device=self.device)

    def _search(self, folder: Path) -> BeamSearch:
        from neint.engines.pretrained.beams import search_with
        from neint.engines.pretrained.network import Network

        return search_with(self._placed(Network.load(folder)))
