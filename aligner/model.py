"""fast_align's model (Dyer, Chahuneau and Smith 2013), as run with `-d -o -v`.

It is IBM model 2 with a prior that favours the diagonal, trained by EM with variational Bayes.
Below, a sentence has `n` source words, from which its `m` target words are generated.

A target word's posterior depends on no other target word. So a pass visits the corpus one target
word type at a time, and holds that type's probabilities in a dense array indexed by source word.
That needs no hash table and no memory per pair of tokens.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from aligner.corpus import Corpus, Links, Offsets, Words
from aligner.symmetrise import grow_diag_final_and

ITERATIONS = 5
_NULL_PROBABILITY = 0.08
_ALPHA = 0.01
_FIRST_PROBABILITY = 1e-9
_FIRST_TENSION = 4.0
_TENSION_STEPS, _TENSION_RATE = 8, 20
_LEAST_TENSION, _MOST_TENSION = 0.1, 14.0
"""All these numbers are fast_align's."""
_ROUNDING_ERROR = 1e-12

Floats = NDArray[np.float64]


class _Index(NamedTuple):
    """The corpus by target word type. The null word is source word number `null`."""

    source_words: Words
    null: int
    places: Offsets
    """Where each type's occurrences start in `starts` and `sizes`."""
    starts: NDArray[np.uint32]
    """For each target token, its sentence's start in `source_words`."""
    sizes: NDArray[np.uint16]
    """A row per target token: n, m and its position."""
    entries: Offsets
    """Where each type's entries start in `partners`, and in the table of probabilities."""
    partners: Words
    """The source words that share a sentence with each type."""


def align(
    source: Corpus,
    target: Corpus,
    *,
    threads: int = 2,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Links:
    """Align in both directions, and symmetrise by grow-diag-final-and."""
    done = count(1)

    def tick() -> None:
        progress(next(done), 2 * ITERATIONS)

    with ThreadPoolExecutor(min(threads, 2)) as pool:
        forward = pool.submit(align_one_way, source, target, tick)
        reverse = pool.submit(align_one_way, target, source, tick)
        return grow_diag_final_and(source, target, forward.result(), reverse.result())


def align_one_way(
    source: Corpus, target: Corpus, after_iteration: Callable[[], None] = lambda: None
) -> Words:
    """For each target token, the position of its source word in the sentence, or -1 for none."""
    if len(source) != len(target):
        raise ValueError(f"{len(source)} source sentences, but {len(target)} target sentences")
    if not len(source.words) or not len(target.words):
        return np.full(len(target.words), -1, np.int32)
    lengths = np.stack([np.diff(source.offsets), np.diff(target.offsets)], axis=1)
    if lengths.max() >= 2**15 or len(source.words) >= 2**32:
        raise ValueError("A sentence may have 32,767 words at most, and a corpus four billion")
    index = _index(source.words, source.offsets, target.words, target.offsets)
    shapes, frequencies = np.unique(lengths[lengths.all(axis=1)], axis=0, return_counts=True)
    table = np.full(len(index.partners), _FIRST_PROBABILITY)
    tension = _FIRST_TENSION
    for iteration in range(ITERATIONS - 1):
        observed = _expect(index, table, tension) / len(target.words)
        if iteration > 0:
            tension = _fit_tension(tension, observed, shapes, frequencies / len(target.words))
        _maximise(index, table)
        after_iteration()
    links = _in_corpus_order(_best_links(index, table, tension), index.places, target.words)
    after_iteration()
    return links


@njit(cache=True, nogil=True)
def _index(
    source_words: Words, source_offsets: Offsets, target_words: Words, target_offsets: Offsets
) -> _Index:
    types, null = target_words.max() + 1, source_words.max() + 1
    places = np.zeros(types + 1, np.int64)
    for word in target_words:
        places[word + 1] += 1
    places = np.cumsum(places)
    free = places.copy()
    starts = np.empty(len(target_words), np.uint32)
    sizes = np.empty((len(target_words), 3), np.uint16)
    for sentence in range(len(source_offsets) - 1):
        start, first = source_offsets[sentence], target_offsets[sentence]
        n, m = source_offsets[sentence + 1] - start, target_offsets[sentence + 1] - first
        for j in range(m):
            place = free[target_words[first + j]]
            free[target_words[first + j]] += 1
            starts[place] = start
            sizes[place, 0], sizes[place, 1], sizes[place, 2] = n, m, j

    entries = np.zeros(types + 1, np.int64)
    partners = np.empty(null + 1, np.int32)
    last_seen_with = np.full(null, -1, np.int32)
    size = 0
    for word in range(types):
        if len(partners) - size <= null:
            partners = np.concatenate((partners, np.empty_like(partners)))
        partners[size] = null
        size += 1
        for place in range(places[word], places[word + 1]):
            start, n = np.int64(starts[place]), np.int64(sizes[place, 0])
            for partner in source_words[start : start + n]:
                if last_seen_with[partner] != word:
                    last_seen_with[partner] = word
                    partners[size] = partner
                    size += 1
        entries[word + 1] = size
    return _Index(source_words, null, places, starts, sizes, entries, partners[:size])


@njit(cache=True, nogil=True, inline="always")
def _occurrence(index: _Index, place: int) -> tuple[int, int, int, int]:
    n, m, j = index.sizes[place]
    return np.int64(index.starts[place]), np.int64(n), np.int64(m), np.int64(j)  # type: ignore[return-value]


@njit(cache=True, nogil=True)
def _in_corpus_order(by_type: NDArray[np.int16], places: Offsets, target_words: Words) -> Words:
    links, free = np.empty(len(target_words), np.int32), places.copy()
    for token, word in enumerate(target_words):
        links[token] = by_type[free[word]]
        free[word] += 1
    return links


@njit(cache=True, nogil=True, inline="always", error_model="numpy")
def _score(
    words: Words, probabilities: Floats, j: int, m: int, tension: float, scores: Floats
) -> tuple[float, float]:
    """Score each source word as the origin of target position `j`.

    Returns the scores' sum, and the factor that turns a score into a probability. The prior falls
    by a constant ratio on each side of the diagonal, so three `exp` serve a whole sentence.
    """
    n = len(words)
    here = (j + 1) / m
    split = (j + 1) * n // m
    ratio = math.exp(-tension / n)
    priors = total = 0.0
    prior = math.exp(-tension * abs(split / n - here))
    for i in range(split - 1, -1, -1):
        scores[i] = score = prior * probabilities[words[i]]
        priors, total, prior = priors + prior, total + score, prior * ratio
    prior = math.exp(-tension * abs((split + 1) / n - here))
    for i in range(split, n):
        scores[i] = score = prior * probabilities[words[i]]
        priors, total, prior = priors + prior, total + score, prior * ratio
    return total, (1 - _NULL_PROBABILITY) / priors


@njit(cache=True, nogil=True, error_model="numpy")
def _expect(index: _Index, table: Floats, tension: float) -> float:
    """Replace the probabilities by expected counts. Returns the summed diagonal feature."""
    probabilities, counts = np.zeros(index.null + 1), np.zeros(index.null + 1)
    scores = np.empty(index.sizes[:, 0].max())
    feature = 0.0
    for word in range(len(index.places) - 1):
        for entry in range(index.entries[word], index.entries[word + 1]):
            probabilities[index.partners[entry]] = table[entry]
            counts[index.partners[entry]] = 0
        unaligned = probabilities[index.null] * _NULL_PROBABILITY
        for place in range(index.places[word], index.places[word + 1]):
            start, n, m, j = _occurrence(index, place)
            if n == 0:
                continue
            words = index.source_words[start : start + n]
            total, scale = _score(words, probabilities, j, m, tension, scores)
            evidence = unaligned + total * scale
            counts[index.null] += unaligned / evidence
            scale /= evidence
            # fast_align counts j from 0 in this feature, and from 1 everywhere else.
            step, here, distance = 1 / n, j / m, 0.0
            for i in range(n):
                counts[words[i]] += scores[i] * scale
                distance += abs((i + 1) * step - here) * scores[i]
            feature -= distance * scale
        for entry in range(index.entries[word], index.entries[word + 1]):
            table[entry] = counts[index.partners[entry]]
    return feature


@njit(cache=True, nogil=True, error_model="numpy")
def _maximise(index: _Index, table: Floats) -> None:
    """Replace the counts by their variational Bayes probabilities."""
    totals = np.zeros(index.null + 1)
    for entry, partner in enumerate(index.partners):
        totals[partner] += table[entry] + _ALPHA
    for partner, total in enumerate(totals):
        totals[partner] = _digamma(total) if total else 0.0
    for entry, partner in enumerate(index.partners):
        table[entry] = math.exp(_digamma(table[entry] + _ALPHA) - totals[partner])


@njit(cache=True, nogil=True, error_model="numpy")
def _best_links(index: _Index, table: Floats, tension: float) -> NDArray[np.int16]:
    probabilities = np.zeros(index.null + 1)
    scores = np.empty(index.sizes[:, 0].max())
    links = np.full(len(index.starts), -1, np.int16)
    for word in range(len(index.places) - 1):
        for entry in range(index.entries[word], index.entries[word + 1]):
            probabilities[index.partners[entry]] = table[entry]
        for place in range(index.places[word], index.places[word + 1]):
            start, n, m, j = _occurrence(index, place)
            if n == 0:
                continue
            words = index.source_words[start : start + n]
            _, scale = _score(words, probabilities, j, m, tension, scores)
            best = scores[:n].max()
            if best * scale <= probabilities[index.null] * _NULL_PROBABILITY:
                continue
            # A word that stands twice, equally far from the diagonal, ties with itself. In
            # fast_align rounding settles that, so such scores are computed again in its way.
            highest = 0.0
            for i in range(n):
                if scores[i] > best * (1 - _ROUNDING_ERROR):
                    prior = math.exp(-abs((i + 1) / n - (j + 1) / m) * tension)
                    if prior * probabilities[words[i]] > highest:
                        highest, links[place] = prior * probabilities[words[i]], i
    return links


@njit(cache=True, nogil=True, error_model="numpy")
def _fit_tension(tension: float, observed: float, shapes: Offsets, weights: Floats) -> float:
    """Take gradient steps towards a prior that expects the observed diagonal feature."""
    for _ in range(_TENSION_STEPS):
        expected = 0.0
        for shape, (n, m) in enumerate(shapes):
            for j in range(1, m + 1):
                # fast_align normalises with the two lengths swapped. Its links depend on that.
                normaliser = _diagonal_sums(j / n, m, j * m // n, tension)[0]
                feature = _diagonal_sums(j / m, n, j * n // m, tension)[1]
                expected += weights[shape] * feature / normaliser
        tension += _TENSION_RATE * (observed - expected)
        tension = min(max(tension, _LEAST_TENSION), _MOST_TENSION)
    return tension


@njit(cache=True, nogil=True, error_model="numpy")
def _diagonal_sums(here: float, n: int, split: int, tension: float) -> tuple[float, float]:
    """The unnormalised prior over `n` positions: its sum, and its sum weighted by the feature.

    Each side of the diagonal is a geometric series, summed in closed form.
    """
    ratio = math.exp(-tension / n)
    mass = weighted = 0.0
    # Swapped lengths can put the split past the end. There fast_align's unsigned count of the
    # terms wraps around, which makes that series endless.
    for first, terms in ((split, split), (split + 1, (n - split) % 2**32)):
        feature = -abs(first / n - here)
        prior, tail = math.exp(tension * feature), math.exp(-tension / n * terms)
        series = (1 - tail) / (1 - ratio)
        steps = (series - 1 - (terms - 1) * tail) / (1 - ratio)  # the sum of k * ratio**k
        mass += prior * series
        weighted += prior * (feature * series - steps / n)
    return mass, weighted


@njit(cache=True, nogil=True, error_model="numpy")
def _digamma(x: float) -> float:
    """By recurrence up to 7, then by the asymptotic series around x - 1/2."""
    numerator, denominator = 0.0, 1.0  # the recurrence's sum of reciprocals, in one division
    while x < 7:
        numerator, denominator, x = numerator * x + denominator, denominator * x, x + 1
    y = 1 / (x - 0.5) ** 2
    series = y * (1 / 24 - y * (7 / 960 - y * (31 / 8064 - y * 127 / 30720)))
    return math.log(x - 0.5) + series - numerator / denominator
