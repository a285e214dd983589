"""Everything about a trained Transformer but its weights. Reading it needs no torch."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from ne_translator.engine import EOS, UNK, Factors, Sequences, Task
from neint.engines.recipe import Recipe

MAX_POSITIONS = 1024
_SPARE_TOKENS = 10


class Sinusoids(BaseModel):
    """What tells the model a token's position. The defaults are the original Transformer's."""

    amplitude: float = 1.0
    base: float = 10_000.0
    """The fastest wave turns this many times as fast as the slowest."""


_SINUSOIDS_FOR_SENTENCES = Sinusoids(amplitude=2.0, base=50.0)
"""Half of the original's waves hardly move within a sentence. These are learned much sooner."""


class Shape(BaseModel):
    recipe: Recipe
    vocabulary_size: int
    factors: Factors
    outputs: list[int]
    """The ids that the model can write, ascending: UNK, EOS and those in the training targets.

    Leaving out the rest shrinks the output layer, which is most of a small model's work.
    """
    length_ratio: float
    """Target tokens per source token that all but the oddest training pairs stay under."""
    sinusoids: Sinusoids = Sinusoids()

    @classmethod
    def for_task(cls, task: Task, recipe: Recipe) -> Self:
        sources, targets = task.train
        seen = np.bincount(targets.tokens[:, 0], minlength=task.vocabulary_size) > 0
        seen[[UNK, EOS]] = True
        ratios = (targets.lengths - _SPARE_TOKENS) / np.maximum(sources.lengths, 1)
        return cls(
            recipe=recipe,
            vocabulary_size=task.vocabulary_size,
            factors=task.factors,
            outputs=np.flatnonzero(seen).tolist(),
            length_ratio=max(1.5, float(np.quantile(ratios, 0.999))),
            sinusoids=_SINUSOIDS_FOR_SENTENCES,
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / "shape.json").read_bytes())

    def save(self, folder: Path) -> None:
        (folder / "shape.json").write_text(self.model_dump_json())

    def output_limits(self, sources: Sequences) -> NDArray[np.int64]:
        """The most tokens to write for each source, which must not depend on its batch.

        Limits come in steps, so that a decoder with one limit to a batch still gets large ones.
        """
        rounded = -(-sources.lengths // 4) * 4
        limits = (rounded * self.length_ratio).astype(np.int64) + _SPARE_TOKENS
        return np.minimum(limits, MAX_POSITIONS)
