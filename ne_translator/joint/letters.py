"""Words as arrays of code points, in the form that the joint model reads and writes."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
_HANGUL = re.compile("[가-힣]+")


def fold(word: str) -> str:
    """In lower case, with each Korean syllable as its letters. NFC puts those together again."""
    lower = word.replace("İ", "i").lower()
    if lower.isascii():
        return lower
    return _HANGUL.sub(lambda match: unicodedata.normalize("NFD", match[0]), lower)


class Rows(NamedTuple):
    """Rows of numbers, end to end. Row `i` is from `starts[i]` to `starts[i + 1]`."""

    values: Ints
    starts: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> "Rows":
        """Their code points."""
        letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.int32)
        return cls(letters.copy(), starts_of(np.fromiter(map(len, words), np.int32, len(words))))

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def words(self) -> list[str]:
        text, starts = self.values.tobytes().decode("utf-32-le"), self.starts.tolist()
        return [text[start:end] for start, end in pairwise(starts)]

    def take(self, rows: NDArray[np.integer]) -> "Rows":
        lengths = self.lengths[rows]
        starts = starts_of(lengths)
        places = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return Rows(self.values[places], starts)

    def mirrored(self) -> "Rows":
        """Each row from its end to its start."""
        lasts = np.repeat(self.starts[:-1] + self.starts[1:] - 1, self.lengths)
        return Rows(self.values[lasts - np.arange(len(lasts))], self.starts)


def starts_of(lengths: NDArray[np.integer]) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)


@njit(cache=True)
def first_of(values: Ints, start: int, end: int, value: int) -> int:
    """In a range that is sorted, the first place that holds this value or a greater one."""
    low, high = np.int64(start), np.int64(end)
    while low < high:
        middle = (low + high) // 2
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return int(low)
