"""A model's size and training schedule, in terms that every engine understands."""

import math
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from ne_translator.engine import Pairs
from neint.runtime.ranges import MAX_COUNT, MAX_LAYERS, MAX_UPDATES, MAX_WIDTH

FACTOR_WIDTH = 8
"""The dimensions that a concatenated factor takes from the word embedding."""
_VALIDATIONS = 20
_MOST_UPDATES_A_VALIDATION = 2000
_FEWEST_UPDATES_A_DEV_BATCH = 10
"""A dev batch costs about a third of an update."""


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    encoder_layers: PositiveInt = Field(le=MAX_LAYERS)
    decoder_layers: PositiveInt = Field(le=MAX_LAYERS)
    width: int = Field(ge=32, le=MAX_WIDTH, multiple_of=2)
    feed_forward: PositiveInt = Field(le=MAX_WIDTH)
    heads: PositiveInt
    batch_tokens: PositiveInt = Field(le=MAX_COUNT)
    """Target tokens in an update, padding not counted."""
    updates: PositiveInt = Field(default=1, le=MAX_UPDATES)
    optimizer: Literal["adamw", "muon"] = "adamw"
    learning_rate: PositiveFloat
    """The peak, reached after the warm-up. After the hold it falls linearly to zero."""
    warmup: float = Field(default=0.12, ge=0, lt=1)
    """The warm-up's share of the updates."""
    hold: float = Field(default=0, ge=0, lt=1)
    """The share of the updates after the warm-up that stay at the peak."""
    weight_decay: float = Field(default=0.05, ge=0)
    dropout: float = Field(ge=0, lt=1)
    """On embeddings and residual branches."""
    inner_dropout: float = Field(ge=0, lt=1)
    """On attention weights and inside feed-forward blocks."""
    label_smoothing: float = Field(default=0.1, ge=0, lt=1)
    validate_every: PositiveInt | None = None
    """Updates between validations. By default about twenty fit in a training."""
    patience: PositiveInt = 8
    """Stop after this many validations without a better dev loss."""

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width {self.width} is not a multiple of {self.heads} heads")
        return self

    @property
    def warmup_updates(self) -> int:
        return max(1, round(self.warmup * self.updates))

    def learning_rate_at(self, update: int) -> float:
        """The rate for an update, counted from 0."""
        rising = (update + 1) / self.warmup_updates
        updates_to_fall = (self.updates - self.warmup_updates) * (1 - self.hold)
        falling = (self.updates - update) / max(1, updates_to_fall)
        return self.learning_rate * min(rising, 1, falling)

    def validation_interval(self, dev: Pairs) -> int:
        """However short the training, validating takes no more than about a thirtieth of it."""
        dev_batches = math.ceil((dev.targets.lengths + 1).sum() / self.batch_tokens)
        usual = min(self.updates // _VALIDATIONS, _MOST_UPDATES_A_VALIDATION)
        return self.validate_every or max(usual, _FEWEST_UPDATES_A_DEV_BATCH * dev_batches)
