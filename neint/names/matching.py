"""Finds the names of a list in running text."""

import unicodedata
from collections.abc import Iterable, Iterator

from ahocorasick import STORE_LENGTH, Automaton

from ne_translator.names import unify_dots
from neint.text.words import is_boundary


class NameFinder:
    def __init__(self, keys: Iterable[str]) -> None:
        """`keys` are names as `lookup_key` gives them."""
        self._automaton = Automaton(STORE_LENGTH)
        for key in keys:
            self._automaton.add_word(key)
            if not unicodedata.is_normalized("NFD", key):
                self._automaton.add_word(unicodedata.normalize("NFD", key))
        self._automaton.make_automaton()

    def find_all(self, text: str) -> Iterator[range]:
        """Every name on word boundaries, also where they overlap."""
        if not len(self._automaton):
            return
        text = unify_dots(text).replace("\N{NO-BREAK SPACE}", " ")
        for last, length in self._automaton.iter(text):
            start, end = last + 1 - length, last + 1
            if is_boundary(text, end) and is_boundary(text, start):
                yield range(start, end)

    def find(self, text: str) -> Iterator[range]:
        """From left to right, the longest name at each place."""
        taken = 0
        for place in sorted(self.find_all(text), key=lambda place: (place.start, -place.stop)):
            if place.start >= taken:
                taken = place.stop
                yield place
