"""Batches of pairs of like lengths, which need little padding."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from ne_translator.engine import Pairs
from neint.engines.packing import Batch, Ints, one_to_a_row

_LENGTHS_A_BUCKET = 4
"""Of targets. Within a bucket, pairs go by the lengths of their sources."""
_SOURCE_ROOM = 2
"""A batch's sources have at most this many times its tokens, which bounds its memory."""


class Buckets:
    def __init__(self, pairs: Pairs, batch_tokens: int) -> None:
        self._pairs, self._tokens = pairs, batch_tokens
        self._sources, self._targets = (side.lengths + 1 for side in pairs)

    def once(self) -> Iterator[Batch]:
        return map(self._batch, self._epoch(0, 0))

    def forever(self, seed: int, *, skip: int = 0) -> Iterator[Batch]:
        """Shuffled anew for each epoch, from the one after the first `skip`."""
        epochs = (chosen for epoch in count() for chosen in self._epoch(seed, epoch))
        return map(self._batch, islice(epochs, skip, None))

    def _epoch(self, seed: int, epoch: int) -> list[Ints]:
        draw = np.random.default_rng([seed, epoch])
        buckets = self._targets // _LENGTHS_A_BUCKET
        # Sources rise in one bucket and fall in the next, so that a batch can span both.
        sources = np.where(buckets % 2, -self._sources, self._sources)
        order = np.lexsort((draw.random(len(buckets)), sources, buckets))
        costs = np.maximum(self._targets, self._sources / _SOURCE_ROOM)[order]
        batch_of = (np.cumsum(costs) - costs) // self._tokens
        batches = np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)
        return [batches[index] for index in draw.permutation(len(batches))]

    def _batch(self, chosen: Ints) -> Batch:
        return Batch(*(one_to_a_row(side, chosen) for side in self._pairs))
