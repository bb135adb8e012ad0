"""The classifiers that a kernel must beat to be worth its cost. Fitted, they are plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.special import log_softmax
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB

from topic_kernels.arrays import Array, Floats, Matrix
from topic_kernels.storage import storable
from topic_kernels.svm.folds import make_folds


class _Scored:
    classes_: Array

    def log_probabilities(self, counts: Matrix) -> Floats:
        raise NotImplementedError

    def decision_function(self, counts: Matrix) -> Floats:
        scores = self.log_probabilities(counts)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, counts: Matrix) -> Array:
        return self.classes_[self.log_probabilities(counts).argmax(axis=1)]


@storable
class Majority(_Scored):
    """Always the commonest training class."""

    def fit(self, counts: Matrix, labels: Array) -> Self:
        self.classes_, sizes = np.unique(labels, return_counts=True)
        self.log_shares_ = np.log(sizes / sizes.sum())
        return self

    def log_probabilities(self, counts: Matrix) -> Floats:
        return np.tile(self.log_shares_, (counts.shape[0], 1))


@storable
@dataclass
class NaiveBayes(_Scored):
    """scikit-learn's multinomial naive Bayes over the training rows' words, smoothing searched."""

    GRID: ClassVar = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)

    alphas: Sequence[float]
    balanced: bool
    folds: int
    scoring: str
    seed: int

    def fit(self, counts: Matrix, labels: Array, groups: Array) -> Self:
        self.columns_ = np.flatnonzero(counts.sum(axis=0))
        self.classes_, codes = np.unique(labels, return_inverse=True)
        seen = counts[:, self.columns_]
        model = MultinomialNB(alpha=self.alphas[0], fit_prior=not self.balanced)
        if len(self.alphas) > 1:
            _, folds = make_folds(self.folds, self.classes_, codes, groups, self.seed, len(codes))
            search = GridSearchCV(model, {"alpha": self.alphas}, scoring=self.scoring, cv=folds)
            model = search.fit(seen, codes).best_estimator_
            self.best_score_ = float(search.best_score_)
        else:
            model.fit(seen, codes)
        self.params_ = {"alpha": model.alpha}
        self.log_words_, self.log_shares_ = model.feature_log_prob_.T, model.class_log_prior_
        return self

    def log_probabilities(self, counts: Matrix) -> Floats:
        return log_softmax(counts[:, self.columns_] @ self.log_words_ + self.log_shares_, axis=1)
