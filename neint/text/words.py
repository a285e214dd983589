"""Words, for aligning and for matching names. They are spans too, so they line up with entities."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from neint.text.sentence import Span

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""For a character class: the scripts that put no space between words."""
SPACED_LETTER = rf"[\w--[{UNSPACED}]]"
WORD = regex.compile(rf"(?V1){SPACED_LETTER}+|\S\p{{M}}*")
"""A run of letters and digits, or any other character: a punctuation mark, a Chinese character."""
TOKEN = regex.compile(r"[^ \t]+")
"""A word of text that is already tokenised."""
_SPACED_LETTER = regex.compile(f"(?V1){SPACED_LETTER}")
_LATIN = regex.compile(r"\p{Latin}{2}")
_LETTERS = regex.compile(r"\w+")


class Words(NamedTuple):
    """How lines are cut into the words that links count."""

    tokenized: bool = False
    """Split on spaces and change nothing else. Otherwise, split off punctuation and fold case."""

    @property
    def _pattern(self) -> regex.Pattern[str]:
        return TOKEN if self.tokenized else WORD

    def of(self, line: str) -> list[str]:
        return self._pattern.findall(line, concurrent=False)  # to free the GIL would take longer

    def places(self, line: str) -> list[tuple[int, int]]:
        return _places(self._pattern, line)


@lru_cache(maxsize=2)
def _places(word: regex.Pattern[str], line: str) -> list[tuple[int, int]]:
    """Pairing asks about both sides of a pair twice."""
    return [one.span() for one in word.finditer(line, concurrent=False)]


def words_under(entity: Span, words: Sequence[tuple[int, int]]) -> range:
    """The positions of the words, given as starts and ends, that an entity overlaps."""
    first = bisect_right(words, entity.start, key=lambda word: word[1])
    return range(first, bisect_left(words, entity.end, key=lambda word: word[0]))


def join_words(words: Iterable[str], separator: str) -> tuple[str, list[tuple[int, int]]]:
    """A line and each word's place in it. Two words in Latin letters always get a space."""
    text, places, previous = "", [], ""
    for word in words:
        is_latin = len(previous + word) > 2 and _LATIN.fullmatch(previous[-1:] + word[0])
        text += " " if is_latin else separator if text else ""
        places.append((len(text), len(text) + len(word)))
        text, previous = text + word, word
    return text, places


def is_word(text: str) -> bool:
    """Unlike `str.isalnum`, this takes the vowel marks of Hindi or Arabic for letters."""
    return _LETTERS.fullmatch(text) is not None


def find_whole(words: str, line: str) -> tuple[int, int] | None:
    """Where they stand as whole words, so that Rom is not found in Rome."""
    start = -1
    while (start := line.find(words, start + 1)) >= 0:
        end = start + len(words)
        if not _SPACED_LETTER.search(line[max(start - 1, 0) : start] + line[end : end + 1]):
            return start, end
    return None
