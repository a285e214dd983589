"""A claim is a stretch of a sentence that may be a name."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from neint.text.sentence import UNTYPED, Sentence, Span

CERTAIN = 1.0
"""The trust in a claim that memory may not refute."""
TAGGED = 0.8
SHAPED_LIKE_A_NAME = 0.75

_WORDS = re.compile(r"\w.*\w")


class Claim(NamedTuple):
    span: Span
    trust: float
    """From 0 to 1."""

    @property
    def weight(self) -> float:
        return self.trust * (self.span.end - self.span.start)


def typed_by_tagger(start: int, end: int, sentence: Sentence) -> Span:
    span = Span(start, end, UNTYPED)
    types = (entity.type for entity in sentence.entities if entity.overlaps(span))
    return span._replace(type=next(types, UNTYPED))


def rest_of_person(claim: Claim, required: Span, text: str) -> Iterator[Claim]:
    """What a required name leaves of a person's, as a surname leaves the first name."""
    start, end, type = claim.span
    if type == "PER" and claim.span.overlaps(required):
        for side in ((start, required.start), (required.end, end)):
            if words := _WORDS.search(text, *side):
                yield Claim(Span(words.start(), words.end(), type), claim.trust)


def settle(claims: Iterable[Claim], required: Iterable[Span]) -> list[Span]:
    """Where claims overlap, the weightiest wins. A required name beats all."""
    chosen = list(required)
    taken = {at for span in chosen for at in range(span.start, span.end)}
    for span, _ in sorted(claims, key=lambda claim: -claim.weight):
        if taken.isdisjoint(letters := range(span.start, span.end)):
            chosen.append(span)
            taken.update(letters)
    return chosen
