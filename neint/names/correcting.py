"""Writes a name into a finished translation, in the place of what that made of it."""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Postfix, Prefix

from neint.languages import Language
from neint.languages.language import Stretch
from neint.languages.slots import Slot
from neint.names.agreement import agree
from neint.names.dictionary import Entries
from neint.names.edges import is_quoted, whole
from neint.names.encoder import Pieces
from neint.names.obedience import Outcome, Targets, is_term
from neint.names.projecting import Asked, Projection, project
from neint.text.sentence import Span
from neint.text.words import SPACED_LETTER, find_whole

_SURE_ENOUGH = ((0.55, 0.3, 0.5), (0.65, 0.4, 0.25))
"""The least share, coverage and likeness of a projection. It has to reach one of the two sets."""
_POSSESSIVES = ("'s", "’s")
_OPENING = regex.compile(r"(?r)(?:^|[.!?:|]\s|[«„“\"])\W*")
"""What comes before the first word of a sentence. It matches backwards."""
_TWO_LETTERS = regex.compile(r"(?V1)[\p{Latin}\p{Cyrillic}\p{Greek}\d]{2}")
_LETTER = regex.compile(rf"(?V1){SPACED_LETTER}")


class Line(NamedTuple):
    source: str
    target: str
    names: Sequence[tuple[Span, Entries]]
    """All that the source has of a dictionary, obeyed or not."""
    kept: Sequence[Stretch] = ()
    """What may not change in the target, such as an address."""


class Correction(NamedTuple):
    name: int
    """Its place among the names of its line."""
    start: int
    end: int
    """In the line as the corrections before this one left it."""
    old: str
    new: str


class Corrected(NamedTuple):
    text: str
    corrections: list[Correction]
    unsure: list[int]
    """The names that are still wrong."""


class _Work:
    """One line, as far as it is corrected."""

    def __init__(self, line: Line, targets: Targets, language: Language) -> None:
        self.line, self._targets, self._language = line, targets, language
        self._corrections: list[Correction] = []
        self._outcomes = self._check(line.target)
        self._given_up: set[int] = set()

    def _check(self, text: str) -> list[Outcome]:
        return self._targets.check([entries for _, entries in self.line.names], text)

    def _wrong(self) -> list[int]:
        both = enumerate(zip(self.line.names, self._outcomes, strict=True))
        return [
            at
            for at, ((_, entries), (allowed, forbidden)) in both
            if forbidden or (entries.allowed and not allowed)
        ]

    def result(self) -> Corrected:
        return Corrected(self.line.target, self._corrections, self._wrong())

    def questions(self) -> list[int]:
        """The names to look for next. Of equal ones, it is not known which is wrong."""
        names = self.line.names
        wrong = [names[at][1] for at in self._wrong() if names[at][1].allowed]
        return [at for at, one in enumerate(names) if one[1] in wrong and at not in self._given_up]

    def asked(self, at: int) -> Asked:
        span, entries = self.line.names[at]
        return Asked(span, self.line.source, self.line.target, is_term(entries.allowed[0]))

    def known_place(self, at: int) -> Stretch | None:
        """That of a forbidden target, or of the source's own words."""
        if forbidden := self._outcomes[at].forbidden:
            return forbidden.start, forbidden.end
        (span, _), (source, target, *_) = self.line.names[at], self.line
        position = 0
        while found := find_whole(source[span.start : span.end], target[position:]):
            start, position = position + found[0], position + found[1]
            if not _touches((start, position), self._settled()):
                return start, position
        return None

    def _settled(self) -> list[Stretch]:
        return [*self.line.kept, *(one.allowed[:2] for one in self._outcomes if one.allowed)]

    def take(self, at: int, found: Stretch | None) -> None:
        """Write the name there, if that leaves fewer names wrong."""
        self._given_up.add(at)
        if not (found and (slot := self._rewritten(at, found))):
            return
        # A form that the matcher does not know would be corrected again, so it is not written.
        outcomes = self._check(text := "".join(slot))
        if _faults(outcomes) < _faults(self._outcomes):
            self._note(at, slot)
            self.line, self._outcomes = self.line._replace(target=text), outcomes
            self._given_up.clear()

    def _rewritten(self, at: int, found: Stretch) -> Slot | None:
        (span, entries), text, language = self.line.names[at], self.line.target, self._language
        _, name, type = entry = entries.allowed[0]
        start, end = whole(found, text, entry, language, is_term=is_term(entry))
        if _touches((start, end), self._settled()):
            start, end = found
        if start >= end or _touches((start, end), self._settled()):
            return None
        old = Slot(text[:start], text[start:end], text[end:])
        is_person = "PER" in (span.type, type)
        if not (fitted := language.fit(name, old, is_person=is_person, is_term=is_term(entry))):
            return None
        if is_quoted((start, end), text) and not is_term(entry):
            fitted = fitted._replace(before=old.before, name=name)
        elif self._is_genitive(span, old):
            fitted = old._replace(name=language.in_genitive(name))
        return agree(_set_in(fitted, old, language), old, language)

    def _is_genitive(self, span: Span, old: Slot) -> bool:
        ending, source = self._language.genitive, self.line.source
        has_ending = bool(ending) and old.name.endswith(ending)
        return has_ending and source.startswith(_POSSESSIVES, span.end)

    def _note(self, at: int, slot: Slot) -> None:
        """The change is the name, and the words beside it that had to agree."""
        old, new = self.line.target, "".join(slot)
        start = Prefix.similarity(old, slot.before)
        rest = Postfix.similarity(old[start:], slot.after)
        while start < len(slot.before) and _LETTER.match(old[:start][-1:]):
            start -= 1
        end = len(old) - rest
        self._corrections.append(
            Correction(at, start, end, old[start:end], new[start : len(new) - rest])
        )
        moved = len(new) - len(old)
        kept = [(a + moved, b + moved) if a >= end else (a, b) for a, b in self.line.kept]
        self.line = self.line._replace(kept=kept)


def correct(lines: Sequence[Line], language: Language) -> list[Corrected]:
    """A name a round, until no line changes. So correcting the result changes nothing."""
    targets = Targets((entries for line in lines for _, entries in line.names), language)
    works = [_Work(line, targets, language) for line in lines]
    waiting = works
    encoded: dict[str, Pieces] = {}
    while waiting := [work for work in waiting if work.questions()]:
        asked = [(work, work.questions()[0]) for work in waiting]
        places = [work.known_place(at) for work, at in asked]
        both = zip(asked, places, strict=True)
        unknown = [work.asked(at) for (work, at), place in both if not place]
        projections = iter(project(unknown, language, encoded))
        for (work, at), place in zip(asked, places, strict=True):
            if not place and (found := next(projections)):
                place = (found.start, found.end) if _is_sure(found) else None
            work.take(at, place)
    return [work.result() for work in works]


def _is_sure(found: Projection) -> bool:
    """A translation may have left the name out, and then no word of it may be replaced."""
    return any(
        found.share >= share and found.coverage >= coverage and found.likeness >= likeness
        for share, coverage, likeness in _SURE_ENOUGH
    )


def _faults(outcomes: Sequence[Outcome]) -> int:
    return sum((allowed is None) + (forbidden is not None) for allowed, forbidden in outcomes)


def _touches(stretch: Stretch, others: Sequence[Stretch]) -> bool:
    return any(start < stretch[1] and stretch[0] < end for start, end in others)


def _set_in(slot: Slot, old: Slot, language: Language) -> Slot:
    """With the old one's capital, and with no word run into the next."""
    before, name, after = slot
    may_have_one = _OPENING.match(before) or not language.capitalises_nouns
    if old.name.partition(" ")[0].istitle() and name.islower() and may_have_one:
        name = name[0].upper() + name[1:]
    if not name[-1].isalnum() and after.startswith(name[-1]):
        after = after[1:]

    def space(joint: str, old_joint: str) -> str:
        return (
            " " if _TWO_LETTERS.fullmatch(joint) and not _TWO_LETTERS.fullmatch(old_joint) else ""
        )

    before += space(before[-1:] + name[0], before[-1:] + old.name[0])
    return Slot(before, name, space(name[-1] + after[:1], old.name[-1] + after[:1]) + after)
