"""From held-out values to several labels a row: each label's probability, and its threshold."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, log_expit

from topic_kernels.arrays import Array, Floats
from topic_kernels.scores import Scores
from topic_kernels.storage import storable

# A label's log odds are a slope times a value of about 0 to 1, plus an offset. These are the
# deviations of normal priors on the two: for all labels together, and for one label around that.
_POOLED_DEVIATIONS, _OWN_DEVIATIONS = np.array([20.0, 10.0]), np.array([5.0, 1.5])
_NEWTON_STEPS = 25
_STEPS_OF_VALUES = 200  # for all labels together, values are rounded to one part in so many
HALF_TRUSTED = 3  # a label with so many rows moves a quarter of the way to its own threshold


@storable("slopes", "offsets", "thresholds", "at_least_one")
@dataclass(frozen=True, eq=False)
class LabelRule:
    """A label's log odds are `slopes * values + offsets`, and it is given over its threshold.

    Attributes:
        thresholds: in log odds. They aim at F1, so they mostly lie under even odds.
        at_least_one: whether a row always gets a label, as nearly every training row had one.
    """

    slopes: Floats
    offsets: Floats
    thresholds: Floats
    at_least_one: bool

    @classmethod
    def fit(cls, values: Floats, truth: Array) -> Self:
        """From held-out values and a mask of the true labels, both rows x labels."""
        slopes, offsets = label_logits(values, truth)
        logits, sizes = slopes * values + offsets, truth.sum(axis=0)
        common = _best_threshold(logits.ravel(), truth.ravel())
        own = np.array(list(map(_best_threshold, logits.T, truth.T)))
        thresholds = common + (own - common) * sizes / (sizes + HALF_TRUSTED) / 2
        return cls(slopes, offsets, thresholds, bool(truth.any(axis=1).mean() > 0.98))

    def scores(self, values: Floats) -> Scores:
        logits = self.slopes * values + self.offsets
        return Scores.of_several(logits, self.thresholds, at_least_one=self.at_least_one)


def label_logits(values: Floats, truth: Array) -> tuple[Floats, Floats]:
    """Each label's slope and offset. Those of a rare label stay near those of all together."""
    pooled, _ = pooled_logits(values, truth)
    slopes, offsets = _logistic(values, truth, np.ones(1), pooled, _OWN_DEVIATIONS)
    return np.maximum(slopes, 0.1), offsets


def pooled_logits(values: Floats, truth: Array) -> tuple[Floats, float]:
    """One slope and offset for all labels, and the log loss for a row under them."""
    steps = np.rint(values * _STEPS_OF_VALUES).astype(np.intp).ravel()
    least = steps.min()
    rows, hits = (np.bincount(steps - least, one)[:, None] for one in (None, truth.ravel()))
    levels, shares = (np.arange(len(rows))[:, None] + least) / _STEPS_OF_VALUES, hits / rows.clip(1)
    slope, offset = _logistic(levels, shares, rows, np.zeros(2), _POOLED_DEVIATIONS)
    logits = slope * levels + offset
    loss = -(hits * log_expit(logits) + (rows - hits) * log_expit(-logits)).sum() / len(values)
    return np.concatenate([slope, offset]), float(loss)


def _logistic(
    values: Floats, shares: Array, weights: Array, prior: Floats, deviations: Floats
) -> Floats:
    """The slope and the offset of each column's logistic regression, by Newton's method."""
    point, precisions = np.tile(prior, (values.shape[1], 1)), deviations**-2.0
    for _ in range(_NEWTON_STEPS):
        chances = expit(point[:, 0] * values + point[:, 1])
        errors, spreads = weights * (chances - shares), weights * chances * (1 - chances)
        gradient = np.column_stack([(errors * values).sum(axis=0), errors.sum(axis=0)])
        moments = np.column_stack([(spreads * values**power).sum(axis=0) for power in range(3)])
        curvature = moments[:, [[2, 1], [1, 0]]] + np.diag(precisions)
        gradient += precisions * (point - prior)
        step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
        size = np.abs(step).max(axis=1, keepdims=True)
        point -= step / np.maximum(1, size / 2)  # a full step from afar can overshoot
        if size.max() < 1e-3:
            break
    return point.T


def _best_threshold(values: Floats, truth: Array) -> float:
    """The one with the highest F1, halfway between two neighbouring values."""
    order = np.argsort(-values, kind="stable")
    f1 = np.cumsum(truth[order]) / (truth.sum() + np.arange(1, len(order) + 1))
    last = int(f1.argmax())
    return float(values[order[last : last + 2]].mean())
