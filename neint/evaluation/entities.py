"""Where a text has a sentence's names, by the thesis's rule and by the strict one."""

import unicodedata
from collections.abc import Callable, Sequence

from neint.languages.bare import bare
from neint.text.sentence import Sentence
from neint.text.words import occurrences

TypedName = tuple[str, str]
Forms = Sequence[str]
"""A name, and any variants of it that count as well."""
Rule = Callable[[Sequence[Forms], str], list[range | None]]
"""Gives each name's place in a text, or None. Names and text are in NFC."""


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def names_of(sentence: Sentence) -> list[TypedName]:
    return [(composed(sentence.name(entity)), entity.type) for entity in sentence.entities]


def anywhere(names: Sequence[Forms], text: str) -> list[range | None]:
    """The thesis's algorithm 3: the name's string occurs in the text."""
    starts = ([(text.find(form), len(form)) for form in forms] for forms in names)
    return [next((range(at, at + size) for at, size in found if at >= 0), None) for found in starts]


class Strictly:
    """A name must stand on word boundaries, in a stretch of the text that serves no other name.

    Longer names are placed first. A leading article and a possessive are no part of a name.
    """

    def __init__(self, language: str) -> None:
        self._language = language

    def bare(self, name: str) -> str:
        return bare(name, self._language)

    def __call__(self, names: Sequence[Forms], text: str) -> list[range | None]:
        forms = [(self.bare(form), index) for index, forms in enumerate(names) for form in forms]
        places: list[range | None] = [None] * len(names)
        used: set[int] = set()
        for form, index in sorted(forms, key=lambda item: -len(item[0])):
            if places[index] is None:
                places[index] = next(filter(used.isdisjoint, occurrences(form, text)), None)
                used.update(places[index] or ())
        return places
