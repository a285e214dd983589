"""Packs sentence pairs into rows of one width, so that every batch has one shape.

A batch is a source and a target array of rows x width x channels. The channels are each token's
SEGMENT (which of the row's sentences it belongs to, from 1; 0 is padding), its POSITION in that
sentence, and from TOKEN on its id and factors. Every sentence ends in EOS.
"""

from collections.abc import Iterator
from itertools import chain, count, islice, pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ne_translator.engine import EOS, Pairs, Sequences

SEGMENT, POSITION, TOKEN = range(3)
_OPEN_ROWS = 64
_SENTENCES_A_ROW = 4
_WIDTH_STEP = 8
"""A row's width is a multiple of this, which suits attention kernels."""

Ints = NDArray[np.int64]


class Batch(NamedTuple):
    source: NDArray[np.int32]
    target: NDArray[np.int32]


class Packer:
    def __init__(self, pairs: Pairs, batch_tokens: int) -> None:
        self._pairs = pairs
        self._lengths = np.stack([side.lengths + 1 for side in pairs], axis=1)
        # Attention costs the square of the width, so rows are no wider than filling them needs.
        # Each side gets its own width, in proportion, or the longer side would fill up first.
        means = self._lengths.mean(axis=0)
        sentences = max(_SENTENCES_A_ROW, (self._lengths.max(axis=0) / means).min())
        widths = np.maximum(sentences * means, self._lengths.max(axis=0))
        self._widths = (np.ceil(widths / _WIDTH_STEP) * _WIDTH_STEP).astype(np.int64)
        rows = _first_fit(self._lengths, self._order(0, 0), self._widths).max() + 1
        target_tokens = self._lengths[:, 1].sum()
        self.rows = int(np.clip(round(batch_tokens * rows / target_tokens), 1, rows))

    def _order(self, seed: int, epoch: int) -> Ints:
        return np.random.default_rng([seed, epoch]).permutation(len(self._lengths))

    def _rows(self, seed: int, epoch: int) -> Iterator[Ints]:
        """The pairs in each row of an epoch."""
        order = self._order(seed, epoch)
        row_of = _first_fit(self._lengths, order, self._widths)
        members = order[np.argsort(row_of, kind="stable")]
        ends = np.cumsum(np.bincount(row_of))
        return (members[start:end] for start, end in pairwise(chain([0], ends)))

    def once(self) -> Iterator[Batch]:
        """Every pair exactly once."""
        rows = self._rows(0, 0)
        while chosen := list(islice(rows, self.rows)):
            yield self._batch(chosen)

    def forever(self, seed: int, *, skip: int = 0) -> Iterator[Batch]:
        """Full batches, shuffled anew for each epoch, from the one after the first `skip`."""
        epochs = (row for epoch in count() for row in self._rows(seed, epoch))
        rows = islice(epochs, skip * self.rows, None)
        while True:
            yield self._batch(list(islice(rows, self.rows)))

    def _batch(self, rows: list[Ints]) -> Batch:
        members, sizes = np.concatenate(rows), np.array([len(row) for row in rows])
        source, target = (
            _fill(side.tokens, side.offsets, members, sizes, self.rows, width)
            for side, width in zip(self._pairs, self._widths, strict=True)
        )
        return Batch(source, target)


def one_to_a_row(sequences: Sequences, chosen: Ints) -> NDArray[np.int32]:
    """Lay out the chosen sequences as one side of a batch, each in a row of its own."""
    width = sequences.lengths[chosen].max() + 1
    sizes = np.ones_like(chosen)
    return _fill(sequences.tokens, sequences.offsets, chosen, sizes, len(chosen), width)


@njit(cache=True)
def _first_fit(lengths: Ints, order: Ints, widths: Ints) -> Ints:
    """Put each pair in the first open row with room on both sides.

    When there is none, a new row replaces the fullest. Returns the row of each pair in `order`.
    """
    room = np.zeros((_OPEN_ROWS, 2), np.int64)
    open_rows = np.zeros(_OPEN_ROWS, np.int64)
    row_of = np.empty(len(order), np.int64)
    rows = 0
    for index, pair in enumerate(order):
        source, target = lengths[pair]
        for slot in range(_OPEN_ROWS):
            if source <= room[slot, 0] and target <= room[slot, 1]:
                break
        else:
            slot = int(np.argmin(room[:, 0] * room[:, 1]))
            room[slot, 0], room[slot, 1] = widths
            open_rows[slot] = rows
            rows += 1
        room[slot, 0] -= source
        room[slot, 1] -= target
        row_of[index] = open_rows[slot]
    return row_of


@njit(cache=True)
def _fill(
    tokens: NDArray[np.int32], offsets: Ints, members: Ints, sizes: Ints, rows: int, width: int
) -> NDArray[np.int32]:
    streams = tokens.shape[1]
    side = np.zeros((rows, width, TOKEN + streams), np.int32)
    taken = 0
    for row, size in enumerate(sizes):
        column = 0
        for segment in range(size):
            start, end = offsets[members[taken]], offsets[members[taken] + 1]
            taken += 1
            for position in range(end - start + 1):
                side[row, column, SEGMENT] = segment + 1
                side[row, column, POSITION] = position
                if start + position == end:
                    side[row, column, TOKEN] = EOS
                else:
                    for stream in range(streams):
                        side[row, column, TOKEN + stream] = tokens[start + position, stream]
                column += 1
    return side
