"""A carrier takes a name through a backend. This is how each writes one in, and gets it back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import regex

from neint.backends.base import Ask, Backend
from neint.languages import Language
from neint.names.matching import Match, Matcher
from neint.names.tokens import Strictness
from neint.names.wanted import Marked, Wanted
from neint.text.sentence import UNTYPED

MOST_NAMES = 12
"""In one ask. A line with more goes in parts."""
_NUMBERS = range(1, 2 * MOST_NAMES)
"""Enough to pass over those that a line has already."""


class Carrier(NamedTuple):
    name: str
    marks: Mapping[str, Sequence[str]] = {}
    """What it may put in a name's place, by the name's type. With none, the name is not masked."""

    def __hash__(self) -> int:
        return hash(self.name)

    def suits(self, name: Wanted, backend: Backend) -> bool:
        if self is GLOSSARY:
            return backend.takes_glossary
        if self is INLINE:
            return name.filling.text != name.name and backend.can_write(name.filling.text)
        return True


def _numbered(pattern: str) -> Carrier:
    return Carrier(pattern.format(1), {UNTYPED: [pattern.format(number) for number in _NUMBERS]})


PLAIN = Carrier("plain")
"""The name stays as it is, for the translator may get it right."""
GLOSSARY = Carrier("glossary")
INLINE = Carrier("inline")
"""The target is written into the source."""
CORRECTED = Carrier("corrected")
"""No other took the name, and it was written over what the translator made of it."""
STAND_IN = Carrier(
    "stand-in",
    {
        "PER": ("Brennan", "Lindgren", "Kendrick", "Dalton", "Redford", "Garland", "Tennant"),
        "LOC": ("Denver", "Toronto", "Belmont", "Nairobi", "Portland", "Glasgow", "Kampala"),
        "ORG": ("Nokia", "Samsung", "Toyota", "Panasonic", "Lenovo", "Motorola", "Kodak"),
        UNTYPED: ("Belkin", "Tandor", "Marlon", "Zelda", "Pandora", "Kalimba", "Sandoval"),
    },
)
"""Names that most languages leave as they are. None starts with a vowel, or ends in an s."""
PLACEHOLDERS = tuple(map(_numbered, ("NAME{}", "__{}__", "[{}]")))
MASKS = (STAND_IN, *PLACEHOLDERS)

_TRACE_OF_A_PLACEHOLDER = regex.compile(
    r"(?i:name\s?\d)|(?<!\p{L})\p{L}{2,8}\d\d?(?!\d)|_\s*\d|\d\s*_|[\[【]\s*\d+|\d\s*[\]】]"
)


class Packed(NamedTuple):
    """A line as a backend gets it."""

    ask: Ask
    marks: dict[int, str]
    """What stands for each masked name, by the name's place among those of the line."""


def pack(line: Marked, carriers: Sequence[Carrier]) -> Packed:
    text, glossary = line.sentence.text, {}
    marks: dict[int, str] = {}
    pieces, position = [], 0
    for at, ((span, name), carrier) in enumerate(zip(line.placed(), carriers, strict=True)):
        written = name.filling.text if carrier is INLINE else name.name
        if carrier is GLOSSARY:
            glossary[name.name] = name.filling.text
        elif mark := _free_mark(carrier, name, line, list(marks.values())):
            written = marks[at] = mark
        pieces += [text[position : span.start], written]
        position = span.end
    return Packed(Ask("".join([*pieces, text[position:]]), tuple(glossary.items())), marks)


def _free_mark(carrier: Carrier, name: Wanted, line: Marked, used: list[str]) -> str | None:
    """One that can be taken for nothing else in the line."""
    if not carrier.marks:
        return None
    taken = " ".join([line.sentence.text, *(one.filling.text for one in line.names)]).lower()
    marks = carrier.marks.get(name.type) or carrier.marks[UNTYPED]
    return next((mark for mark in marks if mark not in used and mark.lower() not in taken), None)


class Unpacked(NamedTuple):
    text: str
    written: dict[int, int]
    """How often the output has each masked name's mark."""
    is_clean: bool
    """Nothing is left of a mark. A lost one may be there in a form that nobody can recognise."""


def unpack(
    output: str, packed: Packed, line: Marked, language: Language, spellings: Mapping[str, str]
) -> Unpacked:
    """Put each masked name's filling in the place of its mark.

    `spellings` has the translator's own of the stand-ins, for a target in another script.
    """
    if not packed.marks:
        return Unpacked(output, {}, is_clean=True)
    owners = {mark: at for at, mark in packed.marks.items()}
    written = dict.fromkeys(packed.marks, 0)
    text, rest, position = "", "", 0
    for match in _marks_in(language, tuple(spellings.items())).find(output):
        at = next((owners[mark] for mark in match.values if mark in owners), None)
        if at is not None:
            written[at] += 1
            between = output[position : match.start]
            filling, position = _inflected(line.names[at], match, output, language)
            text, rest = _followed_by(text + between, filling, language), f"{rest}{between} "
    rest += output[position:]
    has_traces = _count_traces(rest) > _count_traces(line.sentence.text)
    has_traces |= any(mark.lower() in rest.lower() for mark in owners)
    is_clean = all(written.values()) and not has_traces
    return Unpacked(text + output[position:], written, is_clean)


def _count_traces(text: str) -> int:
    return len(_TRACE_OF_A_PLACEHOLDER.findall(text))


def _inflected(name: Wanted, mark: Match, output: str, language: Language) -> tuple[str, int]:
    """The filling, with the genitive's ending if the mark has it, and where the output goes on."""
    if language.genitive and output.startswith(language.genitive, mark.end):
        return language.in_genitive(name.filling.text), mark.end + len(language.genitive)
    return name.filling.text, mark.end


def _followed_by(text: str, filling: str, language: Language) -> str:
    """A term takes a capital at the start, and a name with its own article takes no second."""
    if not text.strip() and filling.islower():
        return text + filling[0].upper() + filling[1:]
    if language.opens_with_article(filling):
        text = language.without_last_article(text)
    return text + filling


@cache
def _marks_in(language: Language, spellings: tuple[tuple[str, str], ...]) -> Matcher:
    marks = chain.from_iterable(chain.from_iterable(one.marks.values() for one in MASKS))
    forms = [*((mark, mark) for mark in marks), *((form, mark) for mark, form in spellings)]
    return Matcher.of_values(forms, language, Strictness.FORMS)
