"""Sentences as integers, and links between their words."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.int32]
Offsets = NDArray[np.int64]


@dataclass(frozen=True)
class Corpus:
    """One side of a parallel corpus. Sentence `i` is `words[offsets[i] : offsets[i + 1]]`."""

    words: Words
    offsets: Offsets

    @classmethod
    def of(cls, sentences: Iterable[Iterable[Hashable]]) -> Corpus:
        numbers: dict[Hashable, int] = defaultdict(count().__next__)
        words, offsets = array("i"), array("q", [0])
        for sentence in sentences:
            words.extend(map(numbers.__getitem__, sentence))
            offsets.append(len(words))
        return cls(np.asarray(words, np.int32), np.asarray(offsets, np.int64))

    def __len__(self) -> int:
        return len(self.offsets) - 1


@dataclass(frozen=True)
class Links:
    """Each sentence pair's links, as rows of a source and a target position, counted from 0."""

    positions: Words
    offsets: Offsets

    @classmethod
    def of(cls, sentences: Iterable[Iterable[tuple[int, int]]]) -> Links:
        positions, offsets = array("i"), array("q", [0])
        for links in sentences:
            positions.extend(position for link in sorted(links) for position in link)
            offsets.append(len(positions) // 2)
        return cls(np.asarray(positions, np.int32).reshape(-1, 2), np.asarray(offsets, np.int64))

    @classmethod
    def load(cls, path: Path) -> Links:
        with np.load(path) as stored:
            return cls(stored["positions"], stored["offsets"])

    def save(self, path: Path) -> None:
        np.savez(path, positions=self.positions, offsets=self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> list[list[int]]:
        return self.positions[self.offsets[index] : self.offsets[index + 1]].tolist()

    def pharaoh(self) -> Iterator[str]:
        """A line such as `0-0 1-2` for each sentence pair."""
        return (" ".join([f"{i}-{j}" for i, j in self[index]]) for index in range(len(self)))
