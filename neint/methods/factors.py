"""Source factors (Modrzejewski 2020, 4.1): each source piece carries its entity's class."""

from collections.abc import Sequence
from typing import Literal

from ne_translator.engine import Factors, Streams
from neint.methods.base import Carriage, Method, Needs
from neint.runtime.errors import UserError
from neint.text.sentence import ENTITY_TYPES, Piece, Sentence, Stretch
from neint.text.vocabulary import Vocabulary

IOB = "OBI"
"""The letter for each value of the IOB stream."""


class SourceFactors(Method):
    """The defaults are the thesis's model 3."""

    needs = Needs(source_entities=True)

    classes: Literal["fine", "coarse"] = "fine"
    combine: Literal["sum", "concat"] = "sum"
    iob: bool = True

    @property
    def factors(self) -> Factors:
        classes = 1 + (len(ENTITY_TYPES) if self.classes == "fine" else 1)
        return Factors((classes, len(IOB)) if self.iob else (classes,), self.combine)

    def carriage(self) -> Carriage:
        raise UserError(
            "The method factors adds embeddings to a model, which only training can teach it. "
            "With --translator, use inline, tagreplace or hybrid."
        )

    def encode(self, source: Sentence, vocabulary: Vocabulary) -> Streams:
        stretches = vocabulary.subwords.cut(source)
        return [[id for ids, _ in stretches for id in ids], *self.streams(stretches)]

    def streams(self, stretches: Sequence[Stretch[Piece]]) -> list[list[int]]:
        classes: list[int] = []
        iob: list[int] = []
        for pieces, entity in stretches:
            if entity is None:
                classes += [0] * len(pieces)
                iob += [IOB.index("O")] * len(pieces)
            else:
                value = 1 + ENTITY_TYPES.index(entity.type) if self.classes == "fine" else 1
                classes += [value] * len(pieces)
                iob += [IOB.index("I" if index else "B") for index in range(len(pieces))]
        return [classes, iob] if self.iob else [classes]
