"""Beam search for a word's likeliest links. All beams take one source letter at each step."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ne_translator.joint.alignment import Links, link_range
from ne_translator.joint.letters import Floats, Ints, Rows
from ne_translator.joint.ngrams import EDGE, ROOT, START, Ngrams, first_child, follow

_WIDEST_GAP = 14.0
"""In log probability. What is further behind the best beam is dropped."""


class _Beams(NamedTuple):
    """Each is steps x beams, with the best beam first. A score of -inf marks a free place."""

    scores: Floats
    nodes: Ints
    parents: Ints


def search(links: Links, model: Ngrams, sources: Rows, beam: int) -> tuple[Ints, Rows]:
    """Up to `beam` rows of links for each source, the best first, and whose each row is."""
    owners, found, starts = _search(links, model, sources, beam)
    return owners, Rows(found, starts)


@njit(cache=True, nogil=True)
def _search(links: Links, model: Ngrams, sources: Rows, beam: int) -> tuple[Ints, Ints, Ints]:
    words = len(sources.starts) - 1
    owners, starts = np.empty(words * beam, np.int32), np.zeros(words * beam + 1, np.int32)
    found, rows = np.empty(len(sources.values) * beam, np.int32), 0
    for word in range(words):
        source = sources.values[sources.starts[word] : sources.starts[word + 1]]
        scores = np.full((len(source) + 1, beam), -np.inf, np.float32)
        beams = _Beams(scores, np.empty(scores.shape, np.int32), np.empty(scores.shape, np.int32))
        beams.scores[0, 0], beams.nodes[0, 0] = 0, START
        for step in range(len(source)):
            first, last = link_range(links.letters, source[step])
            _advance(model, beams, step, first, last)
        for rank in _ranked_ends(model, beams):
            owners[rows], starts[rows + 1] = word, starts[rows] + len(source)
            _trace(model, beams, rank, found[starts[rows] : starts[rows + 1]])
            rows += 1
    return owners[:rows], found[: starts[rows]], starts[: rows + 1]


@njit(cache=True)
def _advance(model: Ngrams, beams: _Beams, step: int, first: int, last: int) -> None:
    """Extend each beam by each link of a range, and keep the best."""
    scores, nodes, parents = beams.scores[step + 1], beams.nodes[step + 1], beams.parents[step + 1]
    last_offered_by = np.full(last - first, -1)
    for parent in range(len(scores)):
        node, before = beams.nodes[step, parent], beams.scores[step, parent]
        # A link gets its probability from the longest history that it has followed.
        while before > max(scores[-1], scores[0] - _WIDEST_GAP):
            for child in range(first_child(model, node, first), first_child(model, node, last)):
                link, score = model.symbols[child] - first, before + model.scores[child]
                if last_offered_by[link] != parent and score > scores[-1]:
                    at = len(scores) - 1
                    while at and scores[at - 1] < score:
                        scores[at], nodes[at] = scores[at - 1], nodes[at - 1]
                        parents[at] = parents[at - 1]
                        at -= 1
                    scores[at], nodes[at], parents[at] = score, child, parent
                last_offered_by[link] = parent
            if node == ROOT:
                break
            before += model.backoffs[node]
            node = model.shorter[node]


@njit(cache=True)
def _ranked_ends(model: Ngrams, beams: _Beams) -> Ints:
    ends = beams.scores[-1][beams.scores[-1] > -np.inf]
    for rank in range(len(ends)):
        ends[rank] += follow(model, beams.nodes[-1, rank], EDGE)[1]
    return np.argsort(-ends).astype(np.int32)


@njit(cache=True)
def _trace(model: Ngrams, beams: _Beams, rank: int, links: Ints) -> None:
    for step in range(len(links), 0, -1):
        links[step - 1] = model.symbols[beams.nodes[step, rank]]
        rank = beams.parents[step, rank]
