"""The lexicon: the name pairs that a corpus's paired entities vouch for."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import Indel

_LEAST_PROBABILITY = 0.3
"""Yan et al.'s floor on a name pair's translation probability, in both directions."""
_REPEATED, _FREQUENT = 3, 5
"""Numbers of occurrences."""
_HALF_LINKED, _MOSTLY_LINKED, _CLEANLY_LINKED = 0.5, 0.6, 0.85
"""Strengths of a pair's links."""
_FAINTLY_ALIKE, _ALIKE, _VERY_ALIKE = 0.4, 0.7, 0.85
"""Similarities of a pair's consonants."""
_CONSONANTS = re.compile(
    r"(ph|[bpfv])|([szc]h|t[sz]|c(?=[eiy])|[szxjq])|(th|[dt])|([kgc])|(ng|[mn])|([lr])"
)
"""Groups of consonants that transliteration confuses."""
_PART = re.compile(r"[^\s·•・]+")
_LOOSE_END = re.compile(r"^[^\w]|[^\w.)]$")
_SILENT_R = re.compile(r"(?<=[aeiou])r$")
_ARTICLE = re.compile(r"^[Tt]he ")

TypedNames = Mapping[tuple[str, str], int]
"""How often each name occurs with each type."""


class NamePair(NamedTuple):
    """One occurrence."""

    source: str
    target: str
    type: str
    strength: float = 1.0


class LexiconEntry(NamedTuple):
    source: str
    target: str
    type: str
    occurrences: int
    strength: float
    """The mean over its occurrences."""


def likely_pairs(
    pairs: Iterable[NamePair], totals: tuple[TypedNames, TypedNames] | None = None
) -> list[LexiconEntry]:
    """The pairs that are likely both ways, the most frequent first.

    The probability is out of a name's `totals` if they are given, else of its paired occurrences.
    """
    counts: Counter[tuple[str, str, str]] = Counter()
    sources: Counter[tuple[str, str]] = Counter()
    targets: Counter[tuple[str, str]] = Counter()
    strengths: dict[tuple[str, str, str], float] = {}
    for source, target, type, strength in pairs:
        counts[key := (source, target, type)] += 1
        strengths[key] = strengths.get(key, 0) + strength
        sources[source, type] += 1
        targets[target, type] += 1
    of_source, of_target = totals or (sources, targets)
    return [
        LexiconEntry(source, target, type, count, round(strengths[source, target, type] / count, 2))
        for (source, target, type), count in counts.most_common()
        if count > _LEAST_PROBABILITY * max(of_source[source, type], of_target[target, type])
    ]


def is_sure(entry: LexiconEntry) -> bool:
    """Whether spelling, sound or repeated clean links back a pair up.

    Most wrong pairs are names that a tagger cut short or ran on, and were seen once or twice.
    """
    source, target = (_ARTICLE.sub("", name) for name in entry[:2])
    if source == target:
        return True
    if source in target or target in source:
        return False
    if _LOOSE_END.search(source) or _LOOSE_END.search(target):
        return False
    count, strength = entry.occurrences, entry.strength
    parts = len(_PART.findall(source)), len(_PART.findall(target))
    sounds = consonants(source), consonants(target)
    alike = Indel.normalized_similarity(*sounds)
    source_ends, target_ends = ((sound[:1], sound[-1:]) for sound in sounds)
    if entry.type == "PER" and count < _REPEATED and source_ends != target_ends:
        return False
    is_even = parts[0] == parts[1]
    is_unspaced = _may_be_unspaced(source) or _may_be_unspaced(target)
    if alike >= _VERY_ALIKE and strength >= _HALF_LINKED and (is_even or is_unspaced):
        return count > 1 or min(map(len, sounds)) > 1
    if entry.type == "PER":
        least_alike = _FAINTLY_ALIKE if count >= _REPEATED else _ALIKE
        return is_even and strength >= _CLEANLY_LINKED and alike >= least_alike
    if count == 1:  # a description that is linked word for word
        return entry.type == "ORG" and strength == 1 and max(parts) > 1
    return strength >= (_MOSTLY_LINKED if count >= _FREQUENT else _CLEANLY_LINKED)


def _may_be_unspaced(name: str) -> bool:
    """Whether it may be several words of a script that has no spaces."""
    return len(_PART.findall(name)) == 1 and not name.isascii()


def sound_alike(source: str, target: str) -> float:
    """From 0 to 1, by their consonants, in whatever scripts they are written."""
    return Indel.normalized_similarity(consonants(source), consonants(target))


def consonants(name: str) -> str:
    """A digit for each group of like consonants, in whatever script the name is written."""
    letters = _SILENT_R.sub("", anyascii(name).lower())
    groups = [match.lastindex for match in _CONSONANTS.finditer(letters)]
    return "".join([str(group) for group, _ in groupby(groups)])
