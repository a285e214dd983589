"""A claim is a stretch of a sentence that may be a name."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from neint.text.sentence import Sentence, Span

UNTYPED = ""
_WORDS = re.compile(r"\w.*\w")


class Claim(NamedTuple):
    span: Span
    trust: float
    """From 0 to 1."""


def typed_by_tagger(start: int, end: int, sentence: Sentence) -> Span:
    span = Span(start, end, UNTYPED)
    return next((span._replace(type=e.type) for e in sentence.entities if e.overlaps(span)), span)


def rest_of_person(claim: Claim, given: Span, text: str) -> Iterator[Claim]:
    """What a given span leaves of a person's name, as a surname leaves the first name."""
    start, end, type = claim.span
    if type == "PER" and claim.span.overlaps(given):
        for side in ((start, given.start), (given.end, end)):
            if words := _WORDS.search(text, *side):
                yield Claim(Span(words.start(), words.end(), type), claim.trust)


def settle(claims: Iterable[Claim], given: Iterable[Span]) -> list[Span]:
    """Where claims overlap, the one with most trust times length wins. Given spans beat all."""
    chosen = list(given)
    for span, _ in sorted(claims, key=lambda one: one.trust * (one.span.start - one.span.end)):
        if not any(map(span.overlaps, chosen)):
            chosen.append(span)
    return chosen
