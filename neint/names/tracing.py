"""Pairs each name of a source with what its translation made of it, with no reference."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from neint.names.gazetteer import cities
from neint.names.locating import are_other_countries, faintly_like, locate
from neint.names.meanings import Presence, Question, presences, synonyms
from neint.names.readings import Reading
from neint.text.sentence import UNTYPED, Span

_LEAST_SHARE = 0.5
"""Of a name's meaning that the other line has, if it has the name."""
_LEAST_SHARE_IF_SURE = 0.8
"""For a name that would have shown by its sound, and for a country, which is known."""
_LEAST_SHARE_IF_REPLACED = 0.7
"""Where each side has a name that the other lacks, and so more speaks for a change."""
_LEAST_WEIGHT = 0.15
_LEAST_SHARE_IN_CHINESE, _LEAST_WEIGHT_IN_HAN = 0.15, 0.22
"""Its tagger marks many words that are no names, and sound shows few of its organisations."""
_LEAST_SHARE_OF_A_LINE = 0.04
_ANOTHER_TYPE = 0.3
"""As far off as this share of a line."""


class Trace(NamedTuple):
    """A name on one side, or on both."""

    source: Span | None
    target: Span | None
    is_same: bool
    """Whether both sides have the same name. Its place on one side may still be unknown."""


class Sides(NamedTuple):
    source: Reading
    target: Reading
    settled: tuple[Sequence[Span], Sequence[Span]] = ((), ())
    """The stretches of each side that need no tracing."""


class _Open(NamedTuple):
    """A name that is yet to be found."""

    line: int
    is_of_source: bool
    question: Question


def trace_names(lines: Sequence[Sides]) -> list[list[Trace]]:
    """By knowledge and spelling first. The encoder is loaded only if a name is left."""
    traces: list[list[Trace]] = [[] for _ in lines]

    def settle(names: Sequence[_Open], places: Sequence[Span | None]) -> list[_Open]:
        """Note those that were found, and give the rest."""
        for (line, is_of_source, question), place in zip(names, places, strict=True):
            if place:
                both = (question.name, place) if is_of_source else (place, question.name)
                traces[line].append(Trace(*both, is_same=True))
        lacking = (name for name, place in zip(names, places, strict=True) if not place)
        return [name for name in lacking if not _is_traced(name, traces[name.line])]

    names = [name for line, sides in enumerate(lines) for name in _names_of(line, sides)]
    names = settle(names, [locate(*name.question) for name in names])
    names = settle(names, [_left_over(name, traces[name.line]) for name in names])
    names = settle(names, synonyms([name.question for name in names]))
    sides_left = {(name.line, name.is_of_source) for name in names}
    names = [
        one for one in names if (one.line, not one.is_of_source) in sides_left or _may_show(one)
    ]
    by_line: dict[int, list[tuple[_Open, Presence]]] = {}
    for name, presence in zip(names, presences([name.question for name in names]), strict=True):
        by_line.setdefault(name.line, []).append((name, presence))
    for line, left in by_line.items():
        traces[line] += _verdicts(left)
    return traces


def _names_of(line: int, sides: Sides) -> list[_Open]:
    source, target, settled = sides
    return [
        _Open(line, own is source, Question(name, own, other))
        for own, other, taken in ((source, target, settled[0]), (target, source, settled[1]))
        for name in own.names
        if not any(map(name.overlaps, taken))
    ]


def _left_over(name: _Open, traces: Sequence[Trace]) -> Span | None:
    taken = (trace.target if name.is_of_source else trace.source for trace in traces)
    return faintly_like(*name.question, list(filter(None, taken)))


def _is_traced(name: _Open, traces: Sequence[Trace]) -> bool:
    """Whether it was found from the other side."""
    places = (trace.source if name.is_of_source else trace.target for trace in traces)
    return any(place and place.overlaps(name.question.name) for place in places)


def _may_show(name: _Open) -> bool:
    """Whether it could be found lacking. A few characters of a long line weigh too little."""
    span, own, _ = name.question
    if own.territory_of(span.start, span.end):
        return True
    is_slight = span.end - span.start < _LEAST_SHARE_OF_A_LINE * len(own.text)
    if own.language.has_chinese_names and is_slight and not own.is_surely_a_name(span):
        return False
    return name.is_of_source or span.type != UNTYPED


def _verdicts(left: Sequence[tuple[_Open, Presence]]) -> list[Trace]:
    """On the names of one line that only the encoder can speak for."""
    doubted = [name for name, presence in left if presence.share < _LEAST_SHARE_IF_REPLACED]
    lacking = [name for name, presence in left if _is_lacking(name, presence)]
    for ours, theirs in combinations((name for name, _ in left), 2):
        if ours.is_of_source != theirs.is_of_source and _are_other_places(
            ours.question, theirs.question
        ):
            lacking += [ours, theirs]
    candidates = [name for name, _ in left if name in doubted or name in lacking]
    sources = [name for name in candidates if name.is_of_source]
    targets = [name for name in candidates if not name.is_of_source]
    pairs = [(ours, theirs) for ours in sources for theirs in targets]
    traces, used = [], []
    for ours, theirs in sorted(
        pairs, key=lambda pair: _distance(pair[0].question, pair[1].question)
    ):
        if ours not in used and theirs not in used and (ours in lacking or theirs in lacking):
            traces.append(Trace(ours.question.name, theirs.question.name, is_same=False))
            used += [ours, theirs]
    for name in (name for name, _ in left if name not in used):
        span, is_same = name.question.name, name not in lacking
        traces.append(
            Trace(span, None, is_same) if name.is_of_source else Trace(None, span, is_same)
        )
    return traces


def _are_other_places(first: Question, second: Question) -> bool:
    """The encoder can hardly tell Niger from Nigeria, and need not."""
    if are_other_countries(first.name, first.own, second.name, second.own):
        return True
    return cities().are_different(first.own.name(first.name), second.own.name(second.name))


def _is_lacking(name: _Open, presence: Presence) -> bool:
    span, own, other = name.question
    if own.territory_of(span.start, span.end):
        return presence.share < _LEAST_SHARE_IF_SURE
    if span.type == UNTYPED and not name.is_of_source:
        return False  # it may still be what a lost name became
    is_by_sound = span.type == "PER" or own.spells_a_sound(own.name(span))
    if own.language.has_chinese_names:
        is_by_sound = span.type == "PER" and own.is_surely_a_name(span)
    if not own.language.separator and not is_by_sound:
        return presence.share < _LEAST_SHARE and presence.weight >= _LEAST_WEIGHT_IN_HAN
    words = own.name(span).split()
    are_spaced = own.language.separator and other.language.separator
    if (
        are_spaced
        and span.type == "PER"
        and len(words) > 1
        and not any(map(own.is_ordinary, words))
    ):
        return True
    is_only_spelled = are_spaced and not any(
        word.isupper() or own.is_ordinary(word) for word in words
    )
    is_a_person = span.type == "PER" and not (len(words) > 1 and all(map(own.is_ordinary, words)))
    if is_a_person or (is_only_spelled and span in own.entities):
        return presence.share < _LEAST_SHARE_IF_SURE
    least = _LEAST_SHARE_IN_CHINESE if other.language.has_chinese_names else _LEAST_SHARE
    return presence.share < least and presence.weight >= _LEAST_WEIGHT


def _distance(first: Question, second: Question) -> float:
    """By where two names stand in their lines, and by their types."""
    places = [(one.name.start + one.name.end) / 2 / len(one.own.text) for one in (first, second)]
    types = {first.name.type, second.name.type} - {UNTYPED}
    return abs(places[0] - places[1]) + _ANOTHER_TYPE * (len(types) > 1)
