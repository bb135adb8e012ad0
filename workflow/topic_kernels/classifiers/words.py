"""The baselines that a kernel must beat to be worth its cost. Fitted, they are plain arrays."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from topic_kernels.classifiers.base import Classifier, FitReport, Fitted, Problem
from topic_kernels.errors import InputError
from topic_kernels.kernels import checks
from topic_kernels.kernels.preparations import TfidfWeighting
from topic_kernels.label_sets import LabelSets
from topic_kernels.registry import look
from topic_kernels.scores import Scores
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix
from topic_kernels.utils.folds import make_folds

SMOOTHINGS = [3, 1, 0.3, 0.1, 0.03, 0.01, 0.003]
PENALTIES = [1 / 16, 1 / 4, 1, 4]


@storable("shares", "several", classes="classes_")
@dataclass(eq=False)
class Majority:
    """Always the commonest training class."""

    classes_: Array
    shares: Floats
    several: bool = False

    def scores(self, rows: Matrix) -> Scores:
        values = np.tile(self.shares, (rows.shape[0], 1))
        return (
            Scores.of_several(values, 1, at_least_one=True) if self.several else Scores.of(values)
        )


@storable("columns", "weights", "intercepts", classes="classes_")
@dataclass(eq=False)
class NaiveBayes:
    """Multinomial naive Bayes over `columns`, the words of the training rows."""

    classes_: Array
    columns: Indices
    weights: Floats
    intercepts: Floats

    def scores(self, rows: Matrix) -> Scores:
        return Scores.of(rows[:, self.columns] @ self.weights + self.intercepts)


@storable("weighting", "weights", "intercepts", "several", classes="classes_")
@dataclass(eq=False)
class LinearTfidf:
    """LIBLINEAR on the `tfidf` kernel's rows. With no Gram matrix, it is exact at any size."""

    classes_: Array
    weighting: TfidfWeighting
    weights: Floats
    intercepts: Floats
    several: bool = False

    def scores(self, rows: Matrix) -> Scores:
        values = self.weighting.transform(rows) @ self.weights + self.intercepts
        return Scores.of_several(values) if self.several else Scores.of(values)


def _fit_majority(problem: Problem) -> tuple[Fitted, FitReport]:
    labels = problem.labels
    classes, sizes = map(np.array, zip(*labels.sizes().items(), strict=True))
    return Majority(classes, sizes / len(labels), labels.several), FitReport()


def _check_words(problem: Problem) -> None:
    if not problem.rows.shape[1]:
        raise InputError(
            f"{problem.name} reads words, but the texts have none besides stop words. Use the "
            "default classifier, which also reads numbers and symbols, or give --stop-words none."
        )


def _fit_naive_bayes(problem: Problem) -> tuple[Fitted, FitReport]:
    _check_words(problem)
    columns = np.flatnonzero(checks.measures(problem.rows).sum(axis=0))
    model = MultinomialNB(fit_prior=problem.settings.class_weight != "balanced")
    classes, model, score = _tuned(model, problem.rows[:, columns], problem, alpha=SMOOTHINGS)
    fitted = NaiveBayes(classes, columns, model.feature_log_prob_.T, model.class_log_prior_)
    return fitted, FitReport({"alpha": model.alpha}, cv_score=score)


def _fit_linear_tfidf(problem: Problem) -> tuple[Fitted, FitReport]:
    _check_words(problem)
    weighting = TfidfWeighting().fit(problem.rows)
    rows = weighting.transform(problem.rows)
    rows.indices, rows.indptr = sparse.safely_cast_index_arrays(rows, np.int32)
    weights = problem.settings.class_weight
    model = LinearSVC(class_weight=weights, dual=True, tol=1e-2, random_state=problem.seed)
    if sets := LabelSets.of(problem.labels):
        return _one_against_rest(model, weighting, rows, sets), FitReport({"C": model.C})
    classes, model, score = _tuned(model, rows, problem, C=PENALTIES)
    # Two classes have one hyperplane, which is shared out between them.
    sides = np.array([[-0.5, 0.5]]) if len(classes) == 2 else np.eye(len(classes))
    fitted = LinearTfidf(classes, weighting, model.coef_.T @ sides, model.intercept_ @ sides)
    return fitted, FitReport({"C": model.C}, bool(model.n_iter_ < model.max_iter), cv_score=score)


def _one_against_rest(
    model: LinearSVC, weighting: TfidfWeighting, rows: Matrix, sets: LabelSets
) -> LinearTfidf:
    """The usual script for several labels: C is not tuned, and every threshold is 0."""
    weights, intercepts = np.zeros((rows.shape[1], len(sets.classes))), np.ones(len(sets.classes))
    for label in np.flatnonzero(~sets.mask.all(axis=0)):
        model.fit(rows, sets.mask[:, label])
        [weights[:, label]], [intercepts[label]] = model.coef_, model.intercept_
    return LinearTfidf(sets.classes, weighting, weights, intercepts, several=True)


def _tuned(
    model: Any, rows: Matrix, problem: Problem, **grid: list[float]
) -> tuple[Array, Any, float | None]:
    """The classes, the scikit-learn model fitted to their numbers, and its search's best score."""
    classes, codes = np.unique(problem.labels, return_inverse=True)
    if problem.params or not problem.tuned:
        return classes, model.set_params(**problem.params or {}).fit(rows, codes), None
    settings = problem.settings
    _, folds = make_folds(settings.folds, classes, codes, problem.groups, problem.seed, len(codes))
    search = GridSearchCV(model, grid, scoring=settings.scoring, cv=folds).fit(rows, codes)
    return classes, search.best_estimator_, float(search.best_score_)


_of_counts = partial(Classifier, takes="counts", several_labels=True)
BASELINES = (
    _of_counts("majority", _fit_majority, **look("Majority class", "#888888", ".")),
    Classifier("naive-bayes", _fit_naive_bayes, "counts", **look("Naive Bayes", "#444444", "8")),
    _of_counts("tfidf-linear", _fit_linear_tfidf, **look("TF-IDF (linear SVM)", "#6B6B1F", "*")),
)
