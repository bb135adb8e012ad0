"""The classifiers that a kernel must beat to be worth its cost. Fitted, they are plain arrays."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from topic_kernels.arrays import Array, Floats, Matrix
from topic_kernels.kernels import checks
from topic_kernels.kernels.preparations import TfidfWeighting
from topic_kernels.storage import storable
from topic_kernels.svm.folds import make_folds


class _Baseline(ABC):
    classes_: Array

    @abstractmethod
    def scores(self, counts: Matrix) -> Floats:
        """A column for each class. The highest wins."""

    def predict(self, counts: Matrix) -> Array:
        return self.classes_[self.scores(counts).argmax(axis=1)]

    def predict_with_margin(self, counts: Matrix) -> tuple[Array, Floats]:
        scores = self.scores(counts)
        second, first = np.sort(scores, axis=1)[:, -2:].T
        return self.classes_[scores.argmax(axis=1)], first - second


@storable(classes="classes_", shares="shares_")
class Majority(_Baseline):
    """Always the commonest training class."""

    def fit(self, counts: Matrix, labels: Array, groups: Array | None = None) -> Self:
        self.classes_, sizes = np.unique(labels, return_counts=True)
        self.shares_ = sizes / sizes.sum()
        return self

    def scores(self, counts: Matrix) -> Floats:
        return np.tile(self.shares_, (counts.shape[0], 1))


@dataclass
class _LinearInWords(_Baseline):
    """A scikit-learn model over the training rows' words. Without `folds`, it is not tuned."""

    GRID: ClassVar[dict[str, list[float]]]

    balanced: bool
    folds: int | None
    scoring: str
    seed: int

    def _fitted(self, model: Any, rows: Matrix, labels: Array, groups: Array | None) -> Any:
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if self.folds is None:
            model.fit(rows, codes)
        else:
            _, folds = make_folds(self.folds, self.classes_, codes, groups, self.seed, len(codes))
            search = GridSearchCV(model, self.GRID, scoring=self.scoring, cv=folds).fit(rows, codes)
            model, self.best_score_ = search.best_estimator_, float(search.best_score_)
        self.params_ = {name: getattr(model, name) for name in self.GRID}
        return model


@storable(
    "balanced",
    "folds",
    "scoring",
    "seed",
    classes="classes_",
    columns="columns_",
    weights="weights_",
    intercepts="intercepts_",
    params="params_",
    best_score="best_score_",
)
class NaiveBayes(_LinearInWords):
    """Multinomial naive Bayes."""

    GRID: ClassVar = {"alpha": [3, 1, 0.3, 0.1, 0.03, 0.01, 0.003]}

    def fit(self, counts: Matrix, labels: Array, groups: Array | None = None) -> Self:
        self.columns_ = np.flatnonzero(checks.measures(counts).sum(axis=0))
        model = MultinomialNB(fit_prior=not self.balanced)
        model = self._fitted(model, counts[:, self.columns_], labels, groups)
        self.weights_, self.intercepts_ = model.feature_log_prob_.T, model.class_log_prior_
        return self

    def scores(self, counts: Matrix) -> Floats:
        return counts[:, self.columns_] @ self.weights_ + self.intercepts_


@storable(
    "balanced",
    "folds",
    "scoring",
    "seed",
    classes="classes_",
    weighting="weighting_",
    weights="weights_",
    intercepts="intercepts_",
    params="params_",
    best_score="best_score_",
)
class LinearTfidf(_LinearInWords):
    """LIBLINEAR on the `tfidf` kernel's rows. With no Gram matrix, it is exact at any size."""

    GRID: ClassVar = {"C": [1 / 16, 1 / 4, 1, 4]}

    def fit(self, counts: Matrix, labels: Array, groups: Array | None = None) -> Self:
        self.weighting_ = TfidfWeighting().fit(counts)
        rows = self.weighting_.transform(counts)
        rows.indices, rows.indptr = sparse.safely_cast_index_arrays(rows, np.int32)
        weights = "balanced" if self.balanced else None
        model = LinearSVC(class_weight=weights, dual=True, tol=1e-2, random_state=self.seed)
        model = self._fitted(model, rows, labels, groups)
        # Two classes have one hyperplane, which is shared out between them.
        sides = np.array([[-0.5, 0.5]]) if len(self.classes_) == 2 else np.eye(len(self.classes_))
        self.weights_, self.intercepts_ = model.coef_.T @ sides, model.intercept_ @ sides
        return self

    def scores(self, counts: Matrix) -> Floats:
        return self.weighting_.transform(counts) @ self.weights_ + self.intercepts_
