"""Where a translation has what a dictionary asks for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ne_translator.names import Name
from neint.languages import Language
from neint.names.dictionary import Entries
from neint.names.matching import Match, Matcher
from neint.names.tokens import Strictness


class Outcome(NamedTuple):
    """For one occurrence of a dictionary's name in a source."""

    allowed: Match | None
    forbidden: Match | None


class Targets:
    """Finds the targets of some entries in translations, in any form."""

    def __init__(self, entries: Iterable[Entries], language: Language) -> None:
        names = {name for allowed, forbidden in entries for name in (*allowed, *forbidden)}
        self._matchers = {
            strictness: Matcher.of(targets, language, strictness)
            for strictness in (Strictness.FORMS, Strictness.TERM)
            if (targets := {name.target for name in names if _strictness(name) is strictness})
        }

    def check(self, wanted: Sequence[Entries], translation: str) -> list[Outcome]:
        """Each stretch of the translation serves one occurrence, and longer ones serve first."""
        if not wanted:
            return []
        found = {key: matcher.find_all(translation) for key, matcher in self._matchers.items()}

        def places(names: list[Name]) -> list[Match]:
            return [
                match
                for name in names
                for match in found[_strictness(name)]
                if name.target in match.values
            ]

        placed = place_apart([places(entries.allowed) for entries in wanted])
        right = [match for entries in wanted for match in places(entries.allowed)]
        outcomes = []
        for entries, place in zip(wanted, placed, strict=True):
            # A forbidden name may be a part of an allowed one, as Beaver is of Beaver Creek.
            wrong = (one for one in places(entries.forbidden) if not _is_within(one, right))
            outcomes.append(Outcome(place, next(wrong, None)))
        return outcomes


def place_apart(options: Sequence[Sequence[Match]]) -> list[Match | None]:
    """One match from each list, where it has one that overlaps no other chosen. Longest first."""

    def rank(choice: tuple[int, Match]) -> tuple[int, int]:
        _, match = choice
        return match.start - match.end, -match.likeness

    chosen: list[Match | None] = [None] * len(options)
    used: set[int] = set()
    choices = [(index, match) for index, matches in enumerate(options) for match in matches]
    for index, match in sorted(choices, key=rank):
        if chosen[index] is None and used.isdisjoint(letters := range(match.start, match.end)):
            chosen[index] = match
            used.update(letters)
    return chosen


def _is_within(inner: Match, matches: Iterable[Match]) -> bool:
    return any(
        outer.start <= inner.start
        and inner.end <= outer.end
        and (outer.end - outer.start, outer.likeness) > (inner.end - inner.start, inner.likeness)
        for outer in matches
    )


def is_term(entry: Name) -> bool:
    """An entry that is in lower case, on either side, is a term and not a name."""
    return entry.source.islower() or entry.target.islower()


def _strictness(name: Name) -> Strictness:
    return Strictness.TERM if is_term(name) else Strictness.FORMS
