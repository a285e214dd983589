"""Asks the encoder about the names that neither knowledge nor spelling finds in the other line."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neint.languages.language import Stretch
from neint.names.encoder import load_encoder
from neint.names.gazetteer import cities
from neint.names.locating import are_other_countries
from neint.names.readings import Reading
from neint.text.sentence import Sentence, Span
from neint.text.splitting import sentences

_SAME_MEANING = 0.8
"""The cosine of two names."""
_LONGEST_WHOLE = 300
"""In bytes. In a longer line, a name is too small a part of the meaning."""
_MARGIN = 0.1
"""How far a sentence may move in its paragraph when that is translated, as a share."""


class Question(NamedTuple):
    """Does `other` have this name of `own`?"""

    name: Span
    own: Reading
    other: Reading


def synonyms(questions: Sequence[Question]) -> list[Span | None]:
    """For each name, one of the other line's that means the same, as Fed does for 美联储."""
    options = list(map(_options, questions))
    texts = [
        text
        for (name, own, other), spans in zip(questions, options, strict=True)
        for text in ([own.name(name), *map(other.name, spans)] if spans else [])
    ]
    vectors = iter(load_encoder().encode(texts) if texts else ())
    found: list[Span | None] = []
    for spans in options:
        asked = next(vectors) if spans else None
        cosines = [float(next(vectors) @ asked) for _ in spans]
        is_found = cosines and max(cosines) >= _SAME_MEANING
        found.append(spans[int(np.argmax(cosines))] if is_found else None)
    return found


def _options(question: Question) -> list[Span]:
    """To the encoder, a country is close to its neighbours, and to its president."""
    name, own, other = question
    has_a_country = any(Span(one.start, one.end, "").overlaps(name) for one in own.territories)
    return [
        one
        for one in other.names
        if not are_other_countries(name, own, one, other)
        and not cities().are_different(own.name(name), other.name(one))
        and (has_a_country or not other.territory_of(one.start, one.end))
    ]


class Presence(NamedTuple):
    share: float
    """Of what a name adds to its line's meaning, how much the other line has: about 0 to 1."""
    weight: float
    """How much it adds. The share of little is mostly noise."""


def presences(questions: Sequence[Question]) -> list[Presence]:
    """Take each name out of its line, and see whether the other line is still where it was."""
    texts = [text for question in questions for text in _with_and_without(question)]
    vectors = load_encoder().encode(texts) if texts else np.empty((0, 1))
    found = []
    for whole, without, other in zip(vectors[::3], vectors[1::3], vectors[2::3], strict=True):
        added = whole - without
        weight = float(np.linalg.norm(added))
        found.append(Presence(float((other - without) @ added) / (weight**2 or 1), weight))
    return found


def _with_and_without(question: Question) -> tuple[str, str, str]:
    """The name's sentence, the same without it, and what stands for it in the other line."""
    name, own, other = question
    (start, end), (first, last) = surroundings(name, own.text, other.text)
    without = own.text[start : name.start] + own.text[name.end : end]
    return own.text[start:end], without, other.text[first:last]


def surroundings(name: Span, own: str, other: str) -> tuple[Stretch, Stretch]:
    """A name's sentence, and the stretch of the other line that stands for that."""
    start, end = _around(own, name.start, name.end, name)
    scale = len(other) / len(own)
    margin = _MARGIN * min(len(other), _LONGEST_WHOLE)
    return (start, end), _around(other, start * scale + margin, end * scale - margin)


def _around(text: str, start: float, end: float, name: Span | None = None) -> tuple[int, int]:
    """The sentences that a stretch touches, or all of a short line."""
    if len(text.encode()) <= _LONGEST_WHOLE:
        return 0, len(text)
    edges, position = [], 0
    for sentence in sentences(Sentence(text, (name,) if name else ())):
        first = text.index(sentence.text, position)
        edges.append((first, position := first + len(sentence.text)))
    low, high = sorted((start, end))
    touched = [(first, last) for first, last in edges if first <= high and low <= last] or edges
    return touched[0][0], touched[-1][1]
