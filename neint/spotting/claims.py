"""A claim is a stretch of a sentence that may be a name."""

from collections.abc import Iterable
from typing import NamedTuple

from neint.text.sentence import Sentence, Span

UNTYPED = ""


class Claim(NamedTuple):
    span: Span
    trust: float
    """From 0 to 1."""


def typed_by_tagger(start: int, end: int, sentence: Sentence) -> Span:
    span = Span(start, end, UNTYPED)
    return next((span._replace(type=e.type) for e in sentence.entities if e.overlaps(span)), span)


def settle(claims: Iterable[Claim], given: Iterable[Span]) -> list[Span]:
    """Where claims overlap, the one with most trust times length wins. Given spans beat all."""
    chosen = list(given)
    for span, _ in sorted(claims, key=lambda one: one.trust * (one.span.start - one.span.end)):
        if not any(map(span.overlaps, chosen)):
            chosen.append(span)
    return chosen
