"""Intervals and tests for scores from overlapping splits.

Splits share training rows, so their scores are correlated and the usual standard error is too
small. Nadeau and Bengio (Inference for the generalization error, 2003) replace the variance of the
mean of n scores, s^2 / n, by s^2 (1 / n + test size / training size).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

ROUNDING = 1e-12  # a difference this small is left by arithmetic, not by the data


@dataclass(frozen=True)
class Estimate:
    """A mean over splits with its standard error. One split gives no error, and so no evidence."""

    mean: float
    error: float
    splits: int

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        if self.splits < 2:
            return np.nan, np.nan
        half = float(stdtrit(self.splits - 1, (1 + level) / 2)) * self.error
        return self.mean - half, self.mean + half

    def p_above(self, bound: float = 0.0) -> float:
        """The one-sided p-value for "the true mean is above `bound`"."""
        return self._p(self.mean - bound)

    def p_below(self, bound: float = 0.0) -> float:
        return self._p(bound - self.mean)

    def _p(self, lead: float) -> float:
        if self.splits < 2:
            return 1.0
        if self.error < ROUNDING:  # every split agrees, and a tie is not a lead
            return 0.0 if lead > ROUNDING else 1.0
        return float(stdtr(self.splits - 1, -lead / self.error))


def corrected_estimate(values: ArrayLike, test_share: float) -> Estimate:
    """From one score, or one paired difference, a split. `test_share` is test / training size."""
    scores = np.asarray(values, dtype=float)
    if len(scores) < 2:
        return Estimate(float(scores.mean()), np.nan, len(scores))
    variance = scores.var(ddof=1) * (1 / len(scores) + test_share)
    return Estimate(float(scores.mean()), float(np.sqrt(variance)), len(scores))


def corrected_interval(
    values: ArrayLike, test_share: float, level: float = 0.95
) -> tuple[float, float]:
    """The Nadeau-Bengio interval of the mean. It is (nan, nan) for a single split.

    >>> [round(end, 3) for end in corrected_interval([0.80, 0.82, 0.84], test_share=0.5)]
    [0.741, 0.899]
    """
    return corrected_estimate(values, test_share).interval(level)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's step-down adjustment, in the order given."""
    raw = np.asarray(p_values, dtype=float)
    order = np.argsort(raw, kind="stable")
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1.0)
