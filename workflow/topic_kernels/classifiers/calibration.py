"""Probabilities for a classifier that has none, learned from rows that a refit did not see."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from topic_kernels.arrays import Array, Floats, Indices
from topic_kernels.classifiers.base import Classifier, Problem
from topic_kernels.kernels.base import Params, Rows
from topic_kernels.storage import storable

FOLDS = 10  # with fewer, a refit's margins are smaller than those of the fit to all rows
ENOUGH_ROWS = 2000  # no further fold is refitted once this many rows have been held out
LEAST_GAP = 1e-9  # keeps the predicted class strictly the likeliest


def gaps_of(classifier: Any, rows: Rows) -> Floats:
    """How far each class's score lies below the predicted class's, of shape (n, classes).

    Only the predicted class has a gap of 0. A classifier without `class_scores` tells only its
    margin, so all the other classes are taken to lie that far behind.
    """
    if hasattr(classifier, "class_scores"):
        codes, scores = classifier.class_scores(rows)
        gaps = scores[np.arange(len(codes)), codes, None] - scores
    else:
        labels, margins = classifier.predict_with_margin(rows)
        codes = (labels[:, None] == classifier.classes_).argmax(axis=1)
        gaps = np.repeat(margins[:, None], len(classifier.classes_), axis=1)
    gaps = np.maximum(gaps, np.finfo(np.float32).tiny, dtype=float)
    gaps[np.arange(len(codes)), codes] = 0
    return gaps


@storable("step", "slope", "knee")
@dataclass(frozen=True)
class Calibration:
    """Gives a class that lies `gap` behind the log odds -(step + slope * ln(1 + gap / knee)).

    With a large knee this is a softmax with a temperature, which suits an SVM. A small one tames
    scores that grow with a document's length, such as those of naive Bayes.
    """

    step: float
    slope: float
    knee: float

    @classmethod
    def fit(cls, gaps: Floats, codes: Indices) -> "Calibration":
        """The least log loss of whether each prediction is right, which is what users act on.

        `gaps` is of shape (n, classes), and the true classes `codes` of shape (n,). As in Platt's
        method, one imagined row in each class softens the targets, so that a few rows that were
        all predicted rightly do not lead to certainty.
        """
        from scipy.optimize import minimize
        from scipy.special import logsumexp

        n, n_classes = gaps.shape
        if not n:
            return cls(0.0, 1e-3, 1.0)  # with no evidence, the classes are about equally likely
        right = (n * (gaps.argmin(axis=1) == codes) + 1) / (n + n_classes)
        unit = float(gaps.mean())

        def at(point: Floats) -> "Calibration":
            step, slope, knee = point[0], np.exp(point[1]), np.exp(point[2])
            return cls(float(step), float(slope * (1 + knee)), float(unit * knee))

        def loss(point: Floats) -> float:
            logs = at(point).log_probabilities(gaps)
            others = logsumexp(logs, axis=1, b=gaps > 0)
            return -float(np.mean(right * logs.max(axis=1) + (1 - right) * others))

        bounds = [(0, 20), (-7, 7), (-7, 5)]
        return at(minimize(loss, np.zeros(3), method="L-BFGS-B", bounds=bounds).x)

    def log_probabilities(self, gaps: Floats) -> Floats:
        """Of shape (n, classes), as `gaps` is."""
        behind = LEAST_GAP + self.step + self.slope * np.log1p(gaps / self.knee)
        odds = np.where(gaps > 0, -behind, 0)
        return odds - np.log(np.exp(odds).sum(axis=1, keepdims=True))


def calibrate(
    classifier: Classifier, problem: Problem, params: Params, unseen: Callable[[Indices], Rows]
) -> Calibration:
    """Refit at the chosen `params` without one fold after another, and learn from those folds.

    `unseen(places)` gives some of the problem's rows as they would be if they were new.
    """
    from topic_kernels.labels import encode_labels  # late: prediction needs none of its imports

    classes, codes = encode_labels(problem.labels)
    settings = replace(problem.settings, diagnostics=False, spectrum=[])
    gaps, truth = [np.empty((0, len(classes)))], [codes[:0]]
    for held in _held_out(codes, problem.groups, problem.seed):
        train, test = np.flatnonzero(~held), np.flatnonzero(held)
        part = replace(
            problem,
            rows=problem.rows[train],
            labels=problem.labels[train],
            groups=problem.groups[train],
            settings=settings,
            params=params,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the fit to all rows has said it already
            fitted, _ = classifier.fit(part)
        gaps.append(gaps_of(fitted, unseen(test)))
        truth.append(codes[test])
        if sum(map(len, truth)) >= ENOUGH_ROWS:
            break
    return Calibration.fit(np.concatenate(gaps), np.concatenate(truth))


def _held_out(codes: Indices, groups: Indices, seed: int) -> Iterator[Array]:
    """A mask for each fold. A group that a class cannot do without stays in training."""
    from topic_kernels.svm.folds import deal_evenly

    group_of = np.unique(groups, return_inverse=True)[1]
    fold_of = deal_evenly(codes, group_of, FOLDS, seed)
    for fold in range(FOLDS):
        needed = ~np.isin(codes, codes[fold_of != fold])
        held = (fold_of == fold) & ~np.isin(group_of, group_of[needed])
        if held.any():
            yield held
