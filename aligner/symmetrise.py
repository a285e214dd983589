"""Merges the links of the two directions by grow-diag-final-and (Koehn et al. 2005)."""

import numpy as np
from numba import njit

from aligner.corpus import Corpus, Links, Offsets, Words


def grow_diag_final_and(source: Corpus, target: Corpus, forward: Words, reverse: Words) -> Links:
    """`forward` holds a source position for each target token, and `reverse` the opposite."""
    return Links(*_merge_all(source.offsets, target.offsets, forward, reverse))


@njit(cache=True, nogil=True)
def _merge_all(
    source_offsets: Offsets, target_offsets: Offsets, forward: Words, reverse: Words
) -> tuple[Words, Offsets]:
    positions = np.empty((len(forward) + len(reverse), 2), np.int32)
    offsets = np.zeros(len(source_offsets), np.int64)
    size = 0
    for sentence in range(len(offsets) - 1):
        source_of = forward[target_offsets[sentence] : target_offsets[sentence + 1]]
        target_of = reverse[source_offsets[sentence] : source_offsets[sentence + 1]]
        size += _merge(source_of, target_of, positions[size:])
        offsets[sentence + 1] = size
    return positions[:size], offsets


@njit(cache=True, nogil=True)
def _merge(source_of: Words, target_of: Words, merged: Words) -> int:
    """Write one sentence pair's links to `merged`, and return their number.

    The result depends on the order in which links are tried: by source, then target position.
    """
    n, m = len(target_of), len(source_of)
    union = [(i, j) for i in range(n) for j in range(m) if source_of[j] == i or target_of[i] == j]
    linked = np.zeros((n + 2, m + 2), np.bool_)  # with a border, so (i, j) is at [i + 1, j + 1]
    source_linked, target_linked = np.zeros(n, np.bool_), np.zeros(m, np.bool_)

    def link(i: int, j: int) -> None:
        linked[i + 1, j + 1] = source_linked[i] = target_linked[j] = True

    for i, j in union:
        if source_of[j] == i and target_of[i] == j:
            link(i, j)
    growing = True
    while growing:
        growing = False
        for i, j in union:
            if not (source_linked[i] and target_linked[j]) and linked[i : i + 3, j : j + 3].any():
                link(i, j)
                growing = True
    for is_forward in (True, False):
        for i, j in union:
            if (source_of[j] == i) == is_forward and not (source_linked[i] or target_linked[j]):
                link(i, j)

    size = 0
    for i, j in union:
        if linked[i + 1, j + 1]:
            merged[size, 0], merged[size, 1] = i, j
            size += 1
    return size
