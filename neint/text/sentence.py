"""An entity is a character span of an untouched line."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

EntityType = Literal["PER", "LOC", "ORG"]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
Piece = TypeVar("Piece")


class Span(NamedTuple):
    start: int
    end: int
    type: str

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


class Stretch(NamedTuple, Generic[Piece]):
    """The pieces of an entity, or of the text between two."""

    pieces: list[Piece]
    entity: Span | None


class Sentence(NamedTuple):
    """A line and its entities, which are in order and do not overlap."""

    text: str
    entities: tuple[Span, ...] = ()
    others: tuple[Span, ...] = ()
    """What the tagger found of other classes, such as dates. No method uses them."""

    @classmethod
    def tagged(cls, text: str, spans: Iterable[Span]) -> Sentence:
        """Sort a tagger's spans into entities and others."""
        found = list(spans)
        return cls(
            text,
            tuple(span for span in found if span.type in ENTITY_TYPES),
            tuple(span for span in found if span.type not in ENTITY_TYPES),
        )

    def name(self, entity: Span) -> str:
        return self.text[entity.start : entity.end]

    def with_entities(self, entities: Iterable[Span]) -> Sentence:
        return Sentence(self.text, tuple(sorted(entities)))

    def stretches(self, cut: Callable[[str], list[Piece]]) -> list[Stretch[Piece]]:
        """Divide the line at its entities' edges, and `cut` each stretch into pieces."""
        stretches = []
        position = 0
        for entity in self.entities:
            stretches.append(Stretch(cut(self.text[position : entity.start]), None))
            stretches.append(Stretch(cut(self.name(entity)), entity))
            position = entity.end
        return [*stretches, Stretch(cut(self.text[position:]), None)]

    def part(self, start: int, end: int) -> Sentence:
        """The text between two offsets, with the entities that lie wholly inside."""
        entities = (
            Span(entity.start - start, entity.end - start, entity.type)
            for entity in self.entities
            if start <= entity.start and entity.end <= end
        )
        return Sentence(self.text[start:end], tuple(entities))
