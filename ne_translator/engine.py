"""What an engine is: something that learns to map sequences of integers to sequences of integers.

Sentence models and the name model both train through this protocol.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

UNK = 0
"""The id of input that the vocabulary cannot spell. No engine writes it."""
EOS = 1
"""The id that ends a sequence. Engines add and remove it themselves."""

Streams = Sequence[Sequence[int]]
"""A sequence's ids, then each of its factor streams."""
Progress = Callable[[int, int], None]
"""Called with the amount of work done and the total."""


def no_progress(done: int, total: int) -> None:
    """Report nothing."""


@dataclass(frozen=True)
class Sequences:
    """Sequences of tokens, stored end to end.

    `tokens` has a row per token: its id, then its value in each factor stream. Sequence `i` is
    the rows from `offsets[i]` to `offsets[i + 1]`.
    """

    tokens: NDArray[np.int32]
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, sequences: Iterable[Sequence[int]]) -> Sequences:
        """Collect sequences that have no factors."""
        return cls.of_streams(((ids,) for ids in sequences), factors=0)

    @classmethod
    def of_streams(cls, sequences: Iterable[Streams], *, factors: int) -> Sequences:
        collected = _Collector(factors)
        for streams in sequences:
            collected.add(streams)
        return collected.sequences()

    @classmethod
    def load(cls, path: Path) -> Sequences:
        """Open what `append_to` wrote. The tokens stay on the disk until they are read."""
        offsets = np.concatenate(
            [[0], np.fromfile(path.with_suffix(".lengths"), np.int64).cumsum()]
        )
        tokens = np.memmap(path.with_suffix(".tokens"), np.int32, "c")
        return cls(np.asarray(tokens).reshape(offsets[-1], -1), offsets)

    def append_to(self, path: Path) -> None:
        for suffix, numbers in ((".tokens", self.tokens), (".lengths", self.lengths)):
            with path.with_suffix(suffix).open("ab") as file:
                file.write(numbers.tobytes())

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> NDArray[np.int32]:
        return self.tokens[self.offsets[index] : self.offsets[index + 1]]

    def ids(self, index: int) -> NDArray[np.int32]:
        """Of one sequence, without its factors."""
        return self.tokens[self.offsets[index] : self.offsets[index + 1], 0]


class _Collector:
    """Gathers sequences at four bytes a token."""

    def __init__(self, factors: int) -> None:
        self._columns = [array("i") for _ in range(1 + factors)]
        self._offsets = array("q", [0])

    def add(self, streams: Streams) -> None:
        for column, stream in zip(self._columns, streams, strict=True):
            column.fromlist(list(stream))  # faster than `extend`
        self._offsets.append(len(self._columns[0]))

    def sequences(self) -> Sequences:
        tokens = np.stack([np.asarray(column, np.int32) for column in self._columns], axis=1)
        return Sequences(tokens, np.asarray(self._offsets, np.int64))


class Pairs(NamedTuple):
    sources: Sequences
    targets: Sequences

    @classmethod
    def of(cls, pairs: Iterable[tuple[Streams, Sequence[int]]], *, factors: int = 0) -> Pairs:
        """Collect each pair's source streams and target ids."""
        sources, targets = _Collector(factors), _Collector(0)
        for streams, ids in pairs:
            sources.add(streams)
            targets.add([ids])
        return cls(sources.sequences(), targets.sequences())


@dataclass(frozen=True)
class Factors:
    """The number of values in each source factor stream, and how their embeddings join a word's."""

    sizes: tuple[int, ...] = ()
    combine: Literal["sum", "concat"] = "sum"


@dataclass(frozen=True)
class Task:
    """What to learn. Source and target share one vocabulary."""

    train: Pairs
    dev: Pairs
    vocabulary_size: int
    factors: Factors = Factors()


class Validation(NamedTuple):
    """The dev loss, in nats per target token, after some updates and seconds of training."""

    update: int
    loss: float
    seconds: float


class Hypothesis(NamedTuple):
    """An output and, where its engine tells, its mean log-probability per token."""

    ids: list[int]
    score: float | None


class Decoder(Protocol):
    def decode(
        self, sources: Sequences, *, beam: int, progress: Progress = no_progress
    ) -> list[list[Hypothesis]]:
        """Give between one and `beam` hypotheses for each source, the best first."""


class Engine(Protocol):
    def train(self, task: Task, folder: Path, progress: Progress = no_progress) -> list[Validation]:
        """Train a model into `folder`, going on from a checkpoint there. Returns its history."""

    def load(self, folder: Path) -> Decoder:
        """Open a model that `train` wrote."""
