"""Finds the names of a list in running text."""

import unicodedata
from collections.abc import Iterable, Iterator

from ne_translator.names import lookup_key, unify_dots
from neint.text.words import is_boundary


class NameFinder:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {
            unicodedata.normalize(form, lookup_key(name))
            for name in names
            for form in ("NFC", "NFD")
        }
        lengths: dict[str, set[int]] = {}
        for name in self._names:
            lengths.setdefault(name[0], set()).add(len(name))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}

    def find(self, text: str) -> Iterator[range]:
        """From left to right, the longest name at each place, on word boundaries."""
        text = unify_dots(text).replace("\N{NO-BREAK SPACE}", " ")
        taken = 0
        for start, first in enumerate(text):
            if start < taken:
                continue
            for length in self._lengths.get(first, ()):
                end = start + length
                is_name = end <= len(text) and text[start:end] in self._names
                if is_name and is_boundary(text, start) and is_boundary(text, end):
                    yield range(start, taken := end)
                    break
