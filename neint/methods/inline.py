"""Inline tags (Modrzejewski 2020, 4.5.4): `<LOC> Belfast </LOC>`, on the source side only."""

from collections.abc import Callable, Sequence

from ne_translator.engine import Streams
from neint.backends.carriers import GLOSSARY, INLINE
from neint.methods.base import Carriage, Method, Needs
from neint.text.sentence import ENTITY_TYPES, Piece, Sentence, Stretch
from neint.text.vocabulary import Vocabulary


class Inline(Method):
    needs = Needs(source_entities=True)

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(tag for type in ENTITY_TYPES for tag in _tags(type))

    def carriage(self) -> Carriage:
        """A translator that never learned the tags is shown each name's target in their place."""
        return Carriage((GLOSSARY, INLINE), every=ENTITY_TYPES)

    def encode(self, source: Sentence, vocabulary: Vocabulary) -> Streams:
        return [enclose(vocabulary.subwords.cut(source), vocabulary.ids.__getitem__)]


def _tags(type: str) -> tuple[str, str]:
    return f"<{type}>", f"</{type}>"


def enclose(stretches: Sequence[Stretch[Piece]], piece_of: Callable[[str], Piece]) -> list[Piece]:
    """All the pieces, with a pair of tags around each entity's."""
    marked = []
    for pieces, entity in stretches:
        if entity is None:
            marked += pieces
        else:
            opening, closing = map(piece_of, _tags(entity.type))
            marked += [opening, *pieces, closing]
    return marked
