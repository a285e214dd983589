"""Learns which chunks of target letters each source letter stands for, and cuts words into them.

A link is a source letter with one of its chunks, which may be empty: x with кс, or h with nothing.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ne_translator.joint.letters import Floats, Ints, Rows, first_of, starts_of

_ITERATIONS = 8
_LEAST_COUNT = 0.05
"""Expected uses of a link that is kept."""
_SHARE_WITHIN_REACH = 0.98
_SPARE_LETTERS = 2
"""The longest chunk is this much longer than the length ratio that most pairs stay under."""
_LEAST_PROBABILITY = 1e-300
"""A pair that is less likely has no cut, or would overflow when divided by."""
_HASH_STEP = 6_364_136_223_846_793_005
"""A multiplier of Knuth's, which spreads keys over 64 bits."""
_NO_HEAD = -1
UNCUT = -1
"""In the place of all the links of a pair that they cannot spell."""


class Links(NamedTuple):
    """Sorted by letter and then by head, so that each letter's links are a range."""

    letters: Ints
    heads: Ints
    """The first letter of each chunk, or `_NO_HEAD` if it is empty."""
    chunks: Rows
    scores: Floats
    """The log probability of the chunk, given the letter."""

    def cut(self, sources: Rows, targets: Rows) -> tuple[Rows, Floats]:
        """Each pair's likeliest links, one for each source letter, and their summed score."""
        links, scores = _cut(self, sources, targets)
        return Rows(links, sources.starts), scores

    def spell(self, rows: Rows) -> list[str]:
        chunks = self.chunks.take(rows.values)
        return Rows(chunks.values, chunks.starts[rows.starts]).words()

    def take(self, kept: NDArray[np.integer]) -> "Links":
        return Links(
            self.letters[kept], self.heads[kept], self.chunks.take(kept), self.scores[kept]
        )


def learn_links(sources: Rows, targets: Rows) -> Links:
    """By expectation maximisation over all the ways to cut each target."""
    ratios = targets.lengths / sources.lengths
    longest = int(np.quantile(ratios, _SHARE_WITHIN_REACH)) + _SPARE_LETTERS
    edges, letters, places, lengths = _list_edges(sources, targets, longest)
    # At first, a chunk is the likelier the nearer it is to the usual length.
    weights = np.exp(-np.abs(lengths - np.median(ratios)))
    for _ in range(_ITERATIONS):
        counts = _expected_counts(edges, weights, sources.lengths, targets.lengths, longest)
        weights = counts / np.maximum(np.bincount(letters, counts)[letters], _LEAST_COUNT)
    heads = np.where(lengths > 0, targets.values.take(places, mode="clip"), _NO_HEAD)
    kept = np.flatnonzero(counts >= _LEAST_COUNT)
    kept = kept[np.lexsort((heads[kept], letters[kept]))]
    starts = starts_of(lengths[kept])
    within = np.repeat(places[kept] - starts[:-1], lengths[kept]) + np.arange(starts[-1])
    chunks = Rows(targets.values[within], starts)
    return Links(letters[kept], heads[kept], chunks, np.log(weights[kept]).astype(np.float32))


@njit(cache=True)
def _reach(letter: int, letters: int, target: int, longest: int) -> tuple[int, int]:
    """The first and last place in the target at which a source letter's chunk can start."""
    return max(0, target - (letters - letter) * longest), min(target, letter * longest)


@njit(cache=True)
def _list_edges(sources: Rows, targets: Rows, longest: int) -> tuple[Ints, Ints, Ints, Ints]:
    """The link on each edge of each pair's lattice. Then each link's letter, place and length."""
    # numba takes these containers' types from their first items, which serve nothing else.
    ids, links = {0: 0}, [(0, 0, 0)]  # an id is found by a hash of the letter and the chunk
    edges = []
    for pair in range(len(sources.starts) - 1):
        source = sources.values[sources.starts[pair] : sources.starts[pair + 1]].astype(np.int64)
        start, size = targets.starts[pair], targets.starts[pair + 1] - targets.starts[pair]
        for i, letter in enumerate(source):
            first, last = _reach(i, len(source), size, longest)
            soonest, _ = _reach(i + 1, len(source), size, longest)
            for j in range(first, last + 1):
                key = letter
                for end in range(j, min(size, j + longest) + 1):
                    if end > j:
                        key = key * _HASH_STEP + targets.values[start + end - 1]
                    if end >= soonest:
                        if key not in ids:
                            ids[key] = len(links)
                            links.append((letter, start + j, end - j))
                        edges.append(np.int32(ids[key]))
    found = np.array(links).astype(np.int32)
    return np.array(edges), found[:, 0].copy(), found[:, 1].copy(), found[:, 2].copy()


@njit(cache=True)
def _expected_counts(
    edges: Ints, weights: NDArray[np.float64], sources: Ints, targets: Ints, longest: int
) -> NDArray[np.float64]:
    """Forward and backward. `sources` and `targets` are lengths."""
    counts, edge = np.zeros(len(weights)), 0
    forward = np.zeros((sources.max() + 1, targets.max() + 1))
    backward = np.zeros_like(forward)
    for letters, size in zip(sources, targets):  # noqa: B905  (numba has no `strict`)
        forward[: letters + 1, : size + 1] = backward[: letters + 1, : size + 1] = 0
        forward[0, 0] = 1
        for i in range(letters):
            first, last = _reach(i, letters, size, longest)
            soonest, _ = _reach(i + 1, letters, size, longest)
            for j in range(first, last + 1):
                for end in range(max(j, soonest), min(size, j + longest) + 1):
                    forward[i + 1, end] += forward[i, j] * weights[edges[edge]]
                    edge += 1
        if forward[letters, size] < _LEAST_PROBABILITY:
            continue
        backward[letters, size], back = 1 / forward[letters, size], edge
        for i in range(letters - 1, -1, -1):
            first, last = _reach(i, letters, size, longest)
            soonest, _ = _reach(i + 1, letters, size, longest)
            for j in range(last, first - 1, -1):
                for end in range(min(size, j + longest), max(j, soonest) - 1, -1):
                    back -= 1
                    onwards = weights[edges[back]] * backward[i + 1, end]
                    backward[i, j] += onwards
                    counts[edges[back]] += forward[i, j] * onwards
    return counts


@njit(cache=True, nogil=True)
def _cut(links: Links, sources: Rows, targets: Rows) -> tuple[Ints, Floats]:
    chosen = np.full(len(sources.values), UNCUT, np.int32)
    totals = np.empty(len(sources.starts) - 1, np.float32)
    for pair in range(len(totals)):
        start, end = sources.starts[pair], sources.starts[pair + 1]
        target = targets.values[targets.starts[pair] : targets.starts[pair + 1]]
        totals[pair] = _viterbi(links, sources.values[start:end], target, chosen[start:end])
    return chosen, totals


@njit(cache=True)
def _viterbi(links: Links, source: Ints, target: Ints, chosen: Ints) -> float:
    chunks, starts = links.chunks
    heads, scores = links.heads, links.scores
    best = np.full((len(source) + 1, len(target) + 1), -np.inf, np.float32)
    came_by = np.empty(best.shape, np.int32)
    best[0, 0] = 0
    for i in range(len(source)):
        first, last = link_range(links.letters, source[i])
        for j in range(len(target) + 1):
            if best[i, j] == -np.inf:
                continue
            next_letter = target[j] if j < len(target) else _NO_HEAD
            for head in (_NO_HEAD, next_letter):
                for link in range(first_of(heads, first, last, head), last):
                    if heads[link] != head:
                        break
                    end, at = j, starts[link]
                    while at < starts[link + 1] and end < len(target) and chunks[at] == target[end]:
                        end, at = end + 1, at + 1
                    if at == starts[link + 1] and best[i, j] + scores[link] > best[i + 1, end]:
                        best[i + 1, end], came_by[i + 1, end] = best[i, j] + scores[link], link
    if best[-1, -1] > -np.inf:
        end = len(target)
        for i in range(len(source), 0, -1):
            link = chosen[i - 1] = came_by[i, end]
            end -= starts[link + 1] - starts[link]
    return best[-1, -1]


@njit(cache=True)
def link_range(letters: Ints, letter: int) -> tuple[int, int]:
    first = first_of(letters, 0, len(letters), letter)
    return first, first_of(letters, first, len(letters), letter + 1)
