"""Weighs the scores of a word's spellings into probabilities."""

import numpy as np
from numpy.typing import NDArray

from ne_translator.joint.letters import Ints

Reals = NDArray[np.float64]
_STEPS = 12
_PULL_OF_FIRST_GUESS = 20.0
"""It decides the weights where there are only a few names to learn them from."""
_WIDEST_GAP = 15.0
"""No one score puts a spelling further behind the word's best than this."""
_LEAST = -1e4
"""In the place of -inf, which cannot be subtracted from itself."""


def relative(scores: NDArray[np.floating], owners: Ints) -> Reals:
    """Spellings x scores, less the best that the word has of each. `owners` must be sorted."""
    scores = np.maximum(scores, _LEAST, dtype=np.float64)
    best = np.maximum.reduceat(scores, _firsts(owners))[_groups(owners)]
    return np.maximum(scores - best, -_WIDEST_GAP)


def shares(totals: Reals, owners: Ints) -> Reals:
    """The softmax within each word."""
    groups = _groups(owners)
    odds = np.exp(totals - np.maximum.reduceat(totals, _firsts(owners))[groups])
    return odds / np.bincount(groups, odds)[groups]


def best_first(totals: Reals, owners: Ints, most: int) -> NDArray[np.int64]:
    """The rows of each word's best few spellings."""
    order = np.lexsort((-totals, owners))
    ranks = np.arange(len(owners)) - _firsts(owners)[_groups(owners)]
    return order[ranks < most]


def fit_weights(scores: Reals, owners: Ints, are_right: NDArray[np.bool_], guess: Reals) -> Reals:
    """Those that make the right spellings likeliest, by Newton's method."""
    has_right = np.isin(owners, owners[are_right])
    if not has_right.any():
        return guess
    scores, owners, are_right = scores[has_right], owners[has_right], are_right[has_right]
    weights = guess / 2  # from weights that are too sure, Newton's steps overshoot
    for _ in range(_STEPS):
        totals = scores @ weights
        believed = shares(totals, owners)
        wanted = shares(np.where(are_right, totals, -np.inf), owners)
        gradient = (wanted - believed) @ scores - _PULL_OF_FIRST_GUESS * (weights - guess)
        means = np.add.reduceat(believed[:, None] * scores, _firsts(owners))
        curvature = (believed[:, None] * scores).T @ scores - means.T @ means
        weights += np.linalg.solve(curvature + _PULL_OF_FIRST_GUESS * np.eye(len(guess)), gradient)
    return weights


def _firsts(owners: Ints) -> NDArray[np.int64]:
    return np.flatnonzero(np.diff(owners, prepend=-1))


def _groups(owners: Ints) -> NDArray[np.int64]:
    return np.cumsum(np.diff(owners, prepend=-1) > 0) - 1
