"""Whether an output has a sentence's names, by the thesis's rule and by the strict one."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from neint.text.sentence import ENTITY_TYPES, Sentence
from neint.text.words import occurrences

TypedName = tuple[str, str]
Rule = Callable[[Sequence[str], str], list[bool]]
"""Says of each name whether the text has it."""

_ARTICLES = {
    "en": "the|an?",
    "de": "de[rmns]|die|das",
    "fr": "l[ea]s?|l['’]",
    "es": "el|l[ao]s?",
    "it": "il|l[aoe]|gli|i|l['’]",
    "pt": "[ao]s?",
    "nl": "de|het",
}
_POSSESSIVE = re.compile(r"(?<=\w)\s?(?:['’]s|(?<=[sßxz])['’])$")


def names_of(sentence: Sentence) -> list[TypedName]:
    return [(sentence.name(entity), entity.type) for entity in sentence.entities]


def anywhere(names: Sequence[str], text: str) -> list[bool]:
    """The thesis's algorithm 3: the name's string occurs in the text."""
    return [name in text for name in names]


class Strictly:
    """A name must stand on word boundaries, in a stretch of the text that serves no other name.

    Longer names are placed first. A leading article and a possessive are no part of a name.
    """

    def __init__(self, language: str) -> None:
        articles = _ARTICLES.get(language, "(?!)")
        self._article = re.compile(rf"^(?:{articles})(?:\s+|(?<=['’]))(?=\S)", re.IGNORECASE)
        # In Los Angeles and Den Haag the capital makes the article part of the name.
        self._only_lower_case = language not in ("en", "de")

    def bare(self, name: str) -> str:
        if not (self._only_lower_case and name[:1].isupper()):
            name = self._article.sub("", name)
        return _POSSESSIVE.sub("", name)

    def __call__(self, names: Sequence[str], text: str) -> list[bool]:
        bare = [self.bare(name) for name in names]
        found = [False] * len(names)
        used: set[int] = set()
        for index in sorted(range(len(names)), key=lambda index: -len(bare[index])):
            for place in occurrences(bare[index], text):
                if used.isdisjoint(place):
                    used.update(place)
                    found[index] = True
                    break
        return found


def find_names(names: Sequence[TypedName], text: str, rule: Rule) -> list[bool]:
    return rule([_composed(name) for name, _ in names], _composed(text))


def count_hits(
    names: Sequence[Sequence[TypedName]], texts: Sequence[str], rule: Rule
) -> NDArray[np.float64]:
    """By sentence and entity type: the names that its text has, and all its names."""
    counts = np.zeros((len(texts), len(ENTITY_TYPES), 2))
    for row, wanted, text in zip(counts, names, texts, strict=True):
        for (_, type), hit in zip(wanted, find_names(wanted, text, rule), strict=True):
            row[ENTITY_TYPES.index(type)] += hit, 1
    return counts


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
