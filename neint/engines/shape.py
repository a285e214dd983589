"""Everything about a trained Transformer but its weights. Reading it needs no torch."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from ne_translator.engine import EOS, UNK, Factors, Sequences, Task
from neint.engines.recipe import FACTOR_WIDTH, Recipe

MAX_POSITIONS = 1024
_SPARE_TOKENS = 10
_LEAST_LENGTH_RATIO = 1.5
_SHARE_UNDER_RATIO = 0.999
_LENGTH_STEP = 4


class Sinusoids(BaseModel):
    """What tells the model a token's position. The defaults are the original Transformer's."""

    amplitude: float = 1.0
    base: float = 10_000.0
    """The fastest wave turns this many times as fast as the slowest."""


_SINUSOIDS_FOR_SENTENCES = Sinusoids(amplitude=2.0, base=50.0)
"""Half of the original's waves hardly move within a sentence. These are learned much sooner."""


class Frame(BaseModel):
    """The ids that a pretrained model wants around each source, and before each translation."""

    before: list[int] = []
    after: list[int] = []
    start: list[int] = []

    def around(self, sources: Sequences) -> Sequences:
        ids = self.before + self.after
        if not ids:
            return sources
        starts, ends = sources.offsets[:-1], sources.offsets[1:]
        places = np.stack([starts] * len(self.before) + [ends] * len(self.after), axis=1)
        rows = np.zeros((places.size, sources.tokens.shape[1]), np.int32)
        rows[:, 0] = np.tile(ids, len(sources))
        offsets = sources.offsets + len(ids) * np.arange(len(sources) + 1)
        return Sequences(np.insert(sources.tokens, places.ravel(), rows, axis=0), offsets)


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
    longest_output: int = MAX_POSITIONS
    frame: Frame = Frame()
    inherited_width: int | None = None
    """The width of a source word, if training began from a model with other factors.

    What those factors gave to text outside names is then added to every source word.
    """

    @property
    def word_width(self) -> int:
        """Concatenated factors take their dimensions from the source word, so the width stays."""
        streams = len(self.factors.sizes) if self.factors.combine == "concat" else 0
        return self.inherited_width or self.recipe.width - FACTOR_WIDTH * streams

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
            length_ratio=max(_LEAST_LENGTH_RATIO, float(np.quantile(ratios, _SHARE_UNDER_RATIO))),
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
        rounded = -(-sources.lengths // _LENGTH_STEP) * _LENGTH_STEP
        limits = (rounded * self.length_ratio).astype(np.int64) + _SPARE_TOKENS
        return np.minimum(limits, self.longest_output)
