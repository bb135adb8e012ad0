"""From a classifier's scores to probabilities, learned on rows that a fit did not see."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, logsumexp

from topic_kernels.classifiers.base import Classifier, Problem, scores_of
from topic_kernels.kernels.base import Params, Rows
from topic_kernels.label_sets import LabelSets
from topic_kernels.labels import Labels, encode_labels
from topic_kernels.scores import Scores
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.folds import deal_evenly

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


FOLDS = 10  # with fewer, a refit's margins are smaller than those of the fit to all rows
ENOUGH_ROWS = 2000  # no further fold is refitted once this many rows have been held out
LEAST_GAP = 1e-9  # keeps the predicted class strictly the likeliest
SHARPNESS_RANGE = (0.1, 200.0)
OFFSET_DEVIATION = 0.1  # of the offsets' normal prior, where a row's own class has the target 1


@storable("step", "slope", "knee", "margin_only")
@dataclass(frozen=True)
class Calibration:
    """Gives a class that lies `gap` behind the winner the log odds -(step + slope * bent gap).

    The bent gap is ln(1 + gap / knee). A large knee suits an SVM, and a small one tames scores
    that grow with a document's length, such as those of naive Bayes. With no knee the gap stays
    as it is, so the defaults are the softmax.

    `margin_only` marks one that a stored model learned from margins alone. Every other class is
    then taken to lie as far behind as the second.

    With several labels a row, each has its own two numbers, and log odds `slope * score - step`.
    """

    step: float | Floats = 0.0
    slope: float | Floats = 1.0
    knee: float | None = None
    margin_only: bool = False

    def probabilities(self, scores: Scores) -> Floats:
        """Of shape (n, classes). A single winner is always the likeliest."""
        if scores.winners.ndim == 2:
            return expit(self.slope * scores.values - self.step)
        return np.exp(self._log_probabilities(_gaps(scores, margin_only=self.margin_only)))

    @classmethod
    def fit(cls, scores: Scores, codes: Indices) -> "Calibration":
        """The least log loss of whether each winner is the true class, which users act on."""
        gaps = _gaps(scores)
        right = _softened(scores.winners == codes, gaps.shape[1])
        unit = float(gaps.mean())

        def at(point: Floats) -> "Calibration":
            step, slope, knee = point[0], np.exp(point[1]), np.exp(point[2])
            return cls(float(step), float(slope * (1 + knee)), float(unit * knee))

        def loss(point: Floats) -> float:
            logs = at(point)._log_probabilities(gaps)
            others = logsumexp(logs, axis=1, b=gaps > 0)
            return -float(np.mean(right * logs.max(axis=1) + (1 - right) * others))

        bounds = [(0, 20), (-7, 7), (-7, 5)]
        return at(minimize(loss, np.zeros(3), method="L-BFGS-B", bounds=bounds).x)

    def _log_probabilities(self, gaps: Floats) -> Floats:
        bent = gaps if self.knee is None else np.log1p(gaps / self.knee)
        behind = LEAST_GAP + self.step + self.slope * bent
        return log_softmax(np.where(gaps > 0, -behind, 0), axis=1)


class Logits(NamedTuple):
    """The scores `sharpness * (values + offsets)`, and the mean log loss of their softmax."""

    sharpness: float
    offsets: Floats
    loss: float


def fit_logits(values: Floats, codes: Indices, weights: Floats) -> Logits:
    """Turn held-out regression values (n x classes) into scores that are calibrated already.

    Least squares pulls a small class's values down further than its share warrants, and the
    offsets undo that. They can change a winner, so this is part of a classifier's own fit.
    """
    n, n_classes = values.shape
    targets = _softened(np.eye(n_classes)[codes], n_classes)
    weights = (weights / weights.mean())[:, None]

    def objective(point: Floats) -> tuple[float, Floats]:
        sharpness, standard_offsets = np.exp(point[0]), point[1:]
        logits = sharpness * (values + OFFSET_DEVIATION * standard_offsets)
        logs = log_softmax(logits, axis=1)
        slopes = weights * (np.exp(logs) - targets)
        loss = standard_offsets @ standard_offsets / 2 - np.vdot(weights * targets, logs)
        by_offset = sharpness * OFFSET_DEVIATION * slopes.sum(axis=0) + standard_offsets
        return loss / n, np.append(np.vdot(slopes, logits), by_offset) / n

    start = np.append(np.log(5), np.zeros(n_classes))
    bounds = [np.log(SHARPNESS_RANGE), *[(None, None)] * n_classes]
    best = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds)
    return Logits(float(np.exp(best.x[0])), OFFSET_DEVIATION * best.x[1:], float(best.fun))


def calibrate(
    classifier: Classifier, problem: Problem, params: Params, unseen: Callable[[Indices], Rows]
) -> Calibration:
    """Refit at the chosen `params` without one fold after another, and learn from those folds.

    `unseen(places)` gives some of the problem's rows as they would be if they were new.
    """
    _, codes = encode_labels(problem.labels.strata())
    sets = LabelSets.of(problem.labels)
    settings = replace(problem.settings, diagnostics=False, spectrum=[])
    scores, tested = [], []
    for held in _held_out(codes, problem.groups, problem.seed):
        train, test = np.flatnonzero(~held), np.flatnonzero(held)
        part = replace(
            problem,
            rows=problem.rows[train],
            labels=Labels(problem.labels[train]),
            groups=problem.groups[train],
            settings=settings,
            params=params,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the fit to all rows has said it already
            fitted, _ = classifier.fit(part)
        found = scores_of(fitted, unseen(test))
        scores.append(_over_all(sets.classes, fitted.classes_, found) if sets else found)
        tested.append(test)
        if sum(map(len, tested)) >= ENOUGH_ROWS:
            break
    if not scores:
        return Calibration(0.0, 1e-3, 1.0)  # with no evidence, the classes are about equally likely
    joined, rows = Scores.joined(scores), np.concatenate(tested)
    if sets:
        slopes, offsets = label_logits(joined.values, sets.mask[rows])
        return Calibration(-offsets, slopes)
    return Calibration.fit(joined, codes[rows])


def _over_all(classes: Array, known: Array, scores: Scores) -> Scores:
    """A fold's training rows may lack a rare label, which then gets the lowest score."""
    values = np.full((len(scores.values), len(classes)), scores.values.min())
    values[:, np.searchsorted(classes, known)] = scores.values
    return Scores.of_several(values)


def _held_out(codes: Indices, groups: Indices, seed: int) -> Iterator[Array]:
    """A mask for each fold. A group that a class cannot do without stays in training."""
    group_of = np.unique(groups, return_inverse=True)[1]
    fold_of = deal_evenly(codes, group_of, FOLDS, seed)
    for fold in range(FOLDS):
        needed = ~np.isin(codes, codes[fold_of != fold])
        held = (fold_of == fold) & ~np.isin(group_of, group_of[needed])
        if held.any():
            yield held


def _gaps(scores: Scores, *, margin_only: bool = False) -> Floats:
    """How far each class lies behind the winner, of shape (n, classes). Only the winner has 0."""
    won = scores.winners[:, None] == np.arange(scores.values.shape[1])
    behind = scores.margins[:, None] if margin_only else scores.values[won][:, None] - scores.values
    return np.where(won, 0, np.maximum(behind, np.finfo(np.float32).tiny, dtype=float))


def _softened(targets: Array, n_classes: int) -> Floats:
    """Platt's imagined row in each class, so that a few right answers do not lead to certainty."""
    return (len(targets) * targets + 1) / (len(targets) + n_classes)
