"""Finds all that a translation made of some words of its source, from the first to the last."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import regex

from neint.languages import Language
from neint.languages.language import Stretch
from neint.names.encoder import Pieces, Vectors, load_encoder
from neint.names.meanings import surroundings
from neint.text.sentence import Span
from neint.text.words import is_word

_LINES_AT_ONCE = 500
_SHARPNESS = 15
"""How much likelier a link between two pieces becomes with their cosine."""
_BALANCING_ROUNDS = 3
_EVEN = 0.5
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


class Asked(NamedTuple):
    words: Span
    source: str
    target: str
    may_be_a_part: bool = False
    """Of a compound."""


class Projection(NamedTuple):
    start: int
    end: int
    share: float
    """How much of the stretch comes from the words that were asked about, from 0 to 1."""
    coverage: float
    """How much of those words has gone into the stretch."""
    likeness: float
    """The cosine of the two. If the translation has left the words out, nothing is like them."""


def project(
    asked: Sequence[Asked], language: Language, encoded: dict[str, Pieces] | None = None
) -> list[Projection | None]:
    """`language` is the target's. Each stretch is of whole units.

    A caller who will ask about the same sentences again keeps their pieces in `encoded`.
    """
    found = []
    for at in range(0, len(asked), _LINES_AT_ONCE):
        batch = asked[at : at + _LINES_AT_ONCE]
        windows = [surroundings(one.words, one.source, one.target) for one in batch]
        texts = [
            text[start:end]
            for one, both in zip(batch, windows, strict=True)
            for text, (start, end) in zip((one.source, one.target), both, strict=True)
        ]
        known = {} if encoded is None else encoded
        new = [text for text in texts if text not in known]
        known.update(zip(new, load_encoder().encode_pieces(new), strict=True))
        pieces = map(known.__getitem__, texts)
        for one, both in zip(batch, windows, strict=True):
            ours, theirs = (_moved(next(pieces), start) for start, _ in both)
            found.append(_project(one, ours, theirs, language))
    return found


def units_of(text: str, language: Language, *, cuts_compounds: bool = False) -> list[Stretch]:
    """The words of a line. A particle that is written onto one is a unit of its own."""
    if language.separator:
        return [
            (word.start() + start, word.start() + end)
            for word in _WORD.finditer(text)
            for start, end in pairwise(_cuts(word[0], language, cuts_compounds))
        ]
    words = language.segment(text)
    ends = accumulate(map(len, words))
    return [(end - len(word), end) for word, end in zip(words, ends, strict=True) if is_word(word)]


def _cuts(word: str, language: Language, cuts_compounds: bool) -> list[int]:
    rests = sorted(language.without_particles(word), key=lambda rest: rest[1] - rest[0])
    rests += [rest for rest in language.rests(word) if rest[0] == 0]
    seams = language.seams(word) if cuts_compounds else ()
    return sorted({0, *(rests[0] if rests else ()), *seams, len(word)})


def _moved(pieces: Pieces, offset: int) -> Pieces:
    return pieces._replace(places=[(start + offset, end + offset) for start, end in pieces.places])


def _project(asked: Asked, ours: Pieces, theirs: Pieces, language: Language) -> Projection | None:
    words = asked.words
    is_asked = np.array([start < words.end and words.start < end for start, end in ours.places])
    units = units_of(asked.target, language, cuts_compounds=asked.may_be_a_part)
    if not (is_asked.any() and units and theirs.places):
        return None
    links = _links(ours.vectors, theirs.vectors)
    shares = links[is_asked].sum(axis=0) / links.sum(axis=0)
    # An ending or a lone letter says less than a stem does.
    overlaps = _overlaps(units, theirs.places) * np.sqrt(np.diff(theirs.places).ravel())
    sizes = overlaps.sum(axis=1)
    first, last = _best_run(overlaps @ (shares - _EVEN) - (sizes == 0))
    inside = overlaps[first : last + 1].sum(axis=0)
    if not inside.any():
        return None
    share = float(inside @ shares / inside.sum())
    coverage = float(links[is_asked].sum(axis=0) @ (inside > 0) / links[is_asked].sum())
    meant, written = ours.vectors[is_asked].sum(axis=0), inside @ theirs.vectors
    likeness = float(meant @ written / np.linalg.norm(meant) / np.linalg.norm(written))
    return Projection(units[first][0], units[last][1], share, coverage, likeness)


def _links(ours: Vectors, theirs: Vectors) -> Vectors:
    """How much of each piece goes to each of the other line. None may take more than its part."""
    links = np.exp(_SHARPNESS * (ours @ theirs.T))
    for _ in range(_BALANCING_ROUNDS):
        links /= links.sum(axis=1, keepdims=True)
        links /= links.sum(axis=0, keepdims=True)
    return links


def _overlaps(units: Sequence[Stretch], pieces: Sequence[Stretch]) -> Vectors:
    """For each unit, the share of each piece that lies in it."""
    (starts, ends), (firsts, lasts) = np.array(units).T[:, :, None], np.array(pieces).T
    letters = np.maximum(np.minimum(ends, lasts) - np.maximum(starts, firsts), 0)
    return letters / np.maximum(letters.sum(axis=0), 1)


def _best_run(gains: Vectors) -> tuple[int, int]:
    """The first and the last of the neighbours whose sum is the greatest."""
    sums = np.concatenate([[0], np.cumsum(gains)])
    last = int(np.argmax(sums[1:] - np.minimum.accumulate(sums[:-1])))
    return int(np.argmin(sums[: last + 1])), last
