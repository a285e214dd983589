"""Strings as hashes that can be joined, so that a whole text's substrings are found at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
_BASE = np.uint64(0x9E3779B97F4A7C15)


class Hashed(NamedTuple):
    """An array of strings. Each is a polynomial in its letters, modulo 2⁶⁴."""

    keys: Keys
    powers: Keys
    """The base, to the power of each string's length."""

    @classmethod
    def of(cls, strings: Sequence[str]) -> Hashed:
        lengths = np.fromiter(map(len, strings), np.int64, len(strings))
        letters = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), np.uint32)
        powers = np.cumprod([np.uint64(1), *[_BASE] * lengths.max(initial=0)])
        ends = lengths.cumsum()
        after = np.repeat(ends, lengths) - np.arange(len(letters)) - 1
        sums = np.concatenate([np.zeros(1, np.uint64), (letters * powers[after]).cumsum()])
        return cls(sums[ends] - sums[ends - lengths], powers[lengths])

    def then(self, other: Hashed) -> Hashed:
        """Each string, followed by its like among the others."""
        return Hashed(self.keys * other.powers + other.keys, self.powers * other.powers)

    def at(self, places: Any) -> Hashed:
        return Hashed(self.keys[places], self.powers[places])


def find(known: Keys, keys: Keys) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Each key's place among those that are known and sorted, and whether it is there."""
    order = np.argsort(keys)  # a search in order stays in the processor's cache
    places = np.empty(len(keys), np.int64)
    places[order] = np.searchsorted(known, keys[order]).clip(max=len(known) - 1)
    return places, known[places] == keys
