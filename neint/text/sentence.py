"""An entity is a character span of an untouched line."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

EntityType = Literal["PER", "LOC", "ORG"]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
UNTYPED = ""
Piece = TypeVar("Piece")


class Span(NamedTuple):
    start: int
    end: int
    type: str

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


class Place(NamedTuple):
    """Characters of a line, counted from 0."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, span: Span | None, line: str) -> Place | None:
        return cls(span.start, span.end, line[span.start : span.end]) if span else None


class Stretch(NamedTuple, Generic[Piece]):
    """The pieces of an entity, or of the text between two."""

    pieces: list[Piece]
    entity: Span | None


class Sentence(NamedTuple):
    """A line and its entities, which are in order and do not overlap."""

    text: str
    entities: tuple[Span, ...] = ()
    others: tuple[Span, ...] = ()
    """What the tagger found of other classes, such as dates."""
    required: tuple[Span, ...] = ()
    """The names that a dictionary settles. A method that obeys one has them among its entities."""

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

    def with_entities(self, entities: Iterable[Span], required: Iterable[Span] = ()) -> Sentence:
        return Sentence(self.text, tuple(sorted(entities)), required=tuple(required))

    @property
    def is_one_required_name(self) -> bool:
        return any((span.start, span.end) == (0, len(self.text)) for span in self.required)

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

        def moved(spans: Iterable[Span]) -> tuple[Span, ...]:
            inside = (span for span in spans if start <= span.start and span.end <= end)
            return tuple(Span(span.start - start, span.end - start, span.type) for span in inside)

        return Sentence(self.text[start:end], moved(self.entities), required=moved(self.required))
