"""Spoils annotations on purpose, to see how good a tagger has to be (Modrzejewski 2020, 6.6)."""

import random
from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from neint.text.sentence import ENTITY_TYPES, Sentence


class Noise(BaseModel):
    """The shares of entities to leave unmarked and to give another type. None gets both."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    unmarked: float = Field(default=0, ge=0)
    mislabelled: float = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _at_most_all(self) -> Self:
        if self.unmarked + self.mislabelled > 1:
            raise ValueError("the shares add up to more than 1; write 20% as 0.2")
        return self

    def corrupt(self, sentences: Iterable[Sentence], seed: int = 0) -> Iterator[Sentence]:
        chance = random.Random(seed)
        for sentence in sentences:
            entities = []
            for entity in sentence.entities:
                wrong = chance.choice([type for type in ENTITY_TYPES if type != entity.type])
                if (lot := chance.random()) < self.mislabelled:
                    entities.append(entity._replace(type=wrong))
                elif lot >= self.mislabelled + self.unmarked:
                    entities.append(entity)
            yield sentence._replace(entities=tuple(entities))
