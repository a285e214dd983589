"""An n-gram model with modified Kneser-Ney smoothing, as a tree of arrays.

A node is an n-gram. Its children, which are one symbol longer, lie side by side, sorted by symbol.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ne_translator.joint.letters import Floats, Ints, Rows, first_of, starts_of

ROOT = 0
EDGE = -1
"""The symbol before and after each row."""
START = 1
"""The node of `EDGE` alone."""
_SHORTEST_PRUNED = 2
"""What follows a history of this length or more that was seen only once is not kept."""
_UNSEEN = -20.0
"""The log probability of a symbol that training never showed."""
_DISCOUNT_RANGE = 0.3, 0.97
"""As shares of the count. A small corpus gives wild estimates."""
_DISCOUNTED_COUNTS = 3
"""Counts of this and more share one discount."""


class Ngrams(NamedTuple):
    symbols: Ints
    scores: Floats
    """The log probability of a node's last symbol, given the others."""
    backoffs: Floats
    """The log of the share that a node leaves to symbols that never followed it."""
    shorter: Ints
    """The node without its first symbol."""
    children: Ints
    """Those of node `i` are from `children[i]` to `children[i + 1]`."""

    def score(self, rows: Rows) -> Floats:
        """Each row's log probability."""
        return _score(self, rows)


def count_ngrams(rows: Rows, order: int) -> Ngrams:
    symbols, parents, shorter, counts, orders = _list_ngrams(rows, order)
    discounts = np.zeros(len(counts))
    for nodes in orders:
        discounts[nodes] = _discounts(counts[nodes])
    totals = np.maximum(np.bincount(parents[1:], counts[1:], len(counts)), 1)
    left = np.bincount(parents[1:], discounts[1:], len(counts)) / totals
    shares = np.full(len(counts), 1 / (orders[0].stop - orders[0].start))
    for nodes in orders:
        own = (counts[nodes] - discounts[nodes]) / totals[parents[nodes]]
        shares[nodes] = own + left[parents[nodes]] * shares[shorter[nodes]]
    backoffs = np.log(np.where(left > 0, left, 1))
    children = 1 + starts_of(np.bincount(parents[1:], minlength=len(counts)))
    return Ngrams(
        symbols.astype(np.int32),
        np.log(shares).astype(np.float32),
        backoffs.astype(np.float32),
        shorter.astype(np.int32),
        children,
    )


Longs = NDArray[np.int64]


def _list_ngrams(rows: Rows, order: int) -> tuple[Longs, Longs, Longs, Longs, list[slice]]:
    """Each node's last symbol, parent, shorter node and count, and the nodes of each order.

    As Kneser and Ney have it, an n-gram counts once for each symbol that was seen before it.
    """
    edges = np.stack([rows.starts[:-1], rows.starts[1:]], 1).ravel()
    text = np.insert(rows.values, edges, EDGE).astype(np.int64)
    firsts = np.repeat(starts_of(rows.lengths + 2)[:-1], rows.lengths + 2)
    depths = np.arange(len(text)) - firsts  # each symbol's place in its row
    alphabet = int(text.max()) - EDGE + 1
    ending = np.zeros(len(text), np.int64)  # the longest node so far that ends at each place
    is_context = np.ones(len(text), bool)  # whether that node may have children
    columns, orders = [np.zeros((4, 1), np.int64)], []  # the first column is the root's
    size = newest = 1  # the number of nodes, and the first node of the latest order
    cut_short = []  # nodes whose longer n-grams were pruned, which still count for them
    for length in range(1, order + 1):
        reaches = depths >= length - 1
        places = np.flatnonzero(reaches & np.roll(is_context, 1))
        cut_short.append(ending[reaches & ~np.roll(is_context, 1) & (ending >= newest)])
        before = ending[places - 1] if length > 1 else ROOT
        keys = before * alphabet + text[places] - EDGE
        distinct, example, ids, times = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        at = places[example]
        # An n-gram that cannot grow to the left keeps its plain count.
        starts_row = (depths[at] == length - 1) & (length > 1)
        plain_counts = times * (starts_row | (length == order))
        columns.append(np.stack([text[at], distinct // alphabet, ending[at], plain_counts]))
        ending[places], newest = size + ids, size
        is_context[:] = False
        is_context[places] = (times[ids] > 1) | (length < _SHORTEST_PRUNED)
        size += len(distinct)
        orders.append(slice(newest, size))
    symbols, parents, shorter, counts = np.concatenate(columns, 1)
    preceded = np.bincount(np.concatenate([shorter[1:], *cut_short]), minlength=size)
    counts = np.where(counts > 0, counts, preceded)
    return symbols, parents, shorter, counts, orders


def _discounts(counts: Longs) -> NDArray[np.float64]:
    """Chen and Goodman's estimates, from how many n-grams have each small count."""
    having = np.bincount(counts, minlength=_DISCOUNTED_COUNTS + 2) + 1
    small = np.arange(1, _DISCOUNTED_COUNTS + 1)
    usual = having[1] / (having[1] + 2 * having[2])
    estimates = small - (small + 1) * usual * having[small + 1] / having[small]
    bounded = np.clip(estimates, *(share * small for share in _DISCOUNT_RANGE))
    return np.concatenate([[0], bounded])[np.minimum(counts, _DISCOUNTED_COUNTS)]


@njit(cache=True)
def first_child(model: Ngrams, node: int, symbol: int) -> int:
    """The first whose symbol is no less than this one."""
    return first_of(model.symbols, model.children[node], model.children[node + 1], symbol)


@njit(cache=True)
def follow(model: Ngrams, node: int, symbol: int) -> tuple[int, float]:
    """The node after a symbol, and the symbol's log probability."""
    score = 0.0
    while True:
        child = first_child(model, node, symbol)
        if child < model.children[node + 1] and model.symbols[child] == symbol:
            return child, score + model.scores[child]
        if node == ROOT:
            return ROOT, score + _UNSEEN
        score += model.backoffs[node]
        node = model.shorter[node]


@njit(cache=True, nogil=True)
def _score(model: Ngrams, rows: Rows) -> Floats:
    totals = np.zeros(len(rows.starts) - 1, np.float32)
    for row in range(len(totals)):
        node = START
        for symbol in rows.values[rows.starts[row] : rows.starts[row + 1]]:
            node, score = follow(model, node, symbol)
            totals[row] += score
        totals[row] += follow(model, node, EDGE)[1]
    return totals
