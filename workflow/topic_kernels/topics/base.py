"""The contract that every topic model keeps."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from topic_kernels.arrays import Floats, Indices, Matrix, Sparse

# What every fitted topic model stores, by field.
TOPIC_FIELDS = {
    "components": "components_",
    "prior": "prior_",
    "sample_proportions": "sample_proportions_",
    "trace": "trace_",
}


class DegenerateFitWarning(UserWarning):
    """A fit ended with too few topics to be useful. The message says what to change."""


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    """Counts in, topic proportions out: a row for every row, empty ones included.

    A fitted model is plain arrays, and `transform` gives a document the same answer alone or in
    any batch.

    Attributes:
        components_: the live topics, K x V in the input's column order; rows sum to 1.
        prior_: the Dirichlet parameter over a document's topics.
        sample_proportions_: the fitted documents' proportions in the fit's last state.
        trace_: rows of (sweep, log likelihood per token).
    """

    random_state: Any
    components_: Floats
    prior_: Floats
    sample_proportions_: Floats
    trace_: Floats

    def fit(self, X: Matrix, y: object = None) -> Self:
        """Learn topics from a documents x words matrix of counts. `y` is ignored."""
        self._fit(self._counts(X, reset=True))
        return self

    def transform(self, X: Matrix) -> Floats:
        """Each document's topic proportions."""
        return self._proportions(self.checked_counts(X))

    def checked_counts(self, X: Matrix) -> Sparse:
        """`X` as a sparse matrix, once it is known to be counts of the fitted model's words."""
        check_is_fitted(self)
        return self._counts(X, reset=False)

    @property
    def n_topics_(self) -> int:
        return len(self.components_)

    def top_words(self, count: int = 10) -> Indices:
        """The columns of each topic's likeliest words, the likeliest first."""
        return np.argsort(-self.components_, axis=1, kind="stable")[:, :count]

    @abstractmethod
    def _fit(self, counts: Sparse) -> None: ...

    @abstractmethod
    def _proportions(self, counts: Sparse) -> Floats: ...

    def _counts(self, X: Matrix, *, reset: bool) -> Sparse:
        checked = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=reset)
        check_non_negative(checked, type(self).__name__)
        counts = sparse.csr_array(checked, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    @property
    def _n_features_out(self) -> int:
        return self.n_topics_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags
