"""Paired bootstrap resampling (Koehn 2004) over per-sentence counts."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
_SEED = 12345
_ROUNDING_ERROR = 1e-9
_LINES_AT_ONCE = 1024

Floats = NDArray[np.float64]


class Counts(NamedTuple):
    """A row of counts for each sentence, and how a sum of rows makes a score. NaN is no score."""

    rows: Floats
    score: Callable[[Floats], float]


class Estimate(NamedTuple):
    """A score on the test set, and on each resample of it."""

    value: float
    resampled: Floats
    rows: Floats
    """Each line's counts, as the mean over the seeds."""

    def interval(self) -> tuple[float, float] | None:
        """The middle 95% of the resamples."""
        if np.isnan(self.value):
            return None
        low, high = np.nanpercentile(self.resampled, [2.5, 97.5])
        return float(low), float(high)

    def p_value(self, baseline: "Estimate") -> float | None:
        """Two-sided: how often chance alone moves the difference by as much as its size."""
        differences = self.resampled - baseline.resampled
        differences = differences[~np.isnan(differences)]
        if not len(differences):
            return None
        observed = self.value - baseline.value
        as_large = np.abs(differences - observed) >= abs(observed) - _ROUNDING_ERROR
        resampled = float((as_large.sum() + 1) / (len(differences) + 1))
        return max(resampled, self._least_p(baseline))

    def _least_p(self, baseline: "Estimate") -> float:
        """How often the lines that differ would all favour one system, by the toss of a coin.

        Resamples of very few lines are all alike, and would take any difference for certain.
        """
        differing = int((self.rows != baseline.rows).any(axis=1).sum())
        return min(1.0, 2 * 0.5**differing)


class Bootstrap:
    """One set of resamples, shared by all systems and metrics so that they are paired."""

    def __init__(self, lines: Sequence[list[str]]) -> None:
        """Lines are drawn by the rank of their texts, so their order in the file plays no part."""
        self._order = np.array(sorted(range(len(lines)), key=lines.__getitem__))

    @cached_property
    def _weights(self) -> NDArray[np.uint8]:
        """Resamples x lines: how often each is drawn. It is large, so it is made late."""
        count, random = len(self._order), np.random.default_rng(_SEED)
        weights = np.empty((RESAMPLES, count), np.uint8)
        for row in weights:
            row[:] = np.bincount(self._order[random.integers(count, size=count)], minlength=count)
        return weights

    def _totals(self, rows: Floats) -> Floats:
        """Of each resample. A few lines at a time, since the weights are turned into floats."""
        parts = (slice(at, at + _LINES_AT_ONCE) for at in range(0, len(rows), _LINES_AT_ONCE))
        return np.sum([self._weights[:, part].astype(np.float64) @ rows[part] for part in parts], 0)

    def estimate(self, seeds: Sequence[Counts], system: str) -> Estimate:
        """The mean over a system's seeds. Each resample draws the seeds anew too.

        Seeds are not paired: the same seed gives two systems no more in common than any other.
        """
        values = [counts.score(counts.rows.sum(axis=0)) for counts in seeds]
        scores = np.array([list(map(counts.score, self._totals(counts.rows))) for counts in seeds])
        drawn = np.random.default_rng([_SEED, *system.encode()]).integers(
            len(seeds), size=scores.shape
        )
        resampled = np.take_along_axis(scores, drawn, 0).mean(axis=0)
        rows = np.mean([counts.rows for counts in seeds], axis=0)
        return Estimate(float(np.mean(values)), resampled, rows)
