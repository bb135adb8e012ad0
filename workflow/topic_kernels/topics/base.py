"""The contract that every topic model keeps."""

import warnings
from abc import ABC, abstractmethod
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from topic_kernels.errors import InputError
from topic_kernels.storage import fitted
from topic_kernels.topics.inference import fold_in
from topic_kernels.utils.arrays import Floats, Indices, Matrix, Sparse
from topic_kernels.utils.transformers import NonNegativeTransformer

MAX_TOPICS = 10_000
MAX_TABLE_ENTRIES = 10**9
MAX_STEPS = 10**7
# tomotopy samples in single precision and numbers its topics in 16 bits.
CONCENTRATIONS = (1e-5, 1e3)
FEWEST_USEFUL_TOPICS = 3


def check_whole(name: str, value: object, least: int = 1, most: int = MAX_STEPS) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise InputError(f"{name} is {value!r}. Give a whole number from {least} to {most:,}.")


def check_topic_count(name: str, value: object, counts: Sparse) -> int:
    n_topics = check_whole(name, value, most=MAX_TOPICS)
    if n_topics * sum(counts.shape) > MAX_TABLE_ENTRIES:
        raise InputError(
            f"{n_topics:,} topics for {counts.shape[0]:,} documents and {counts.shape[1]:,} words "
            f"need over {MAX_TABLE_ENTRIES:,} numbers. Lower {name}, or prune the vocabulary."
        )
    return n_topics


# What every fitted topic model stores, by field.
TOPIC_FIELDS = fitted("components", "prior", "sample_proportions", "trace")


class DegenerateFitWarning(UserWarning):
    """A fit ended with too few topics to be useful. The message says what to change."""


class TopicModel(NonNegativeTransformer, ABC):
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

    def _proportions(self, counts: Sparse) -> Floats:
        return fold_in(counts, self.components_, self.prior_)

    def _counts(self, X: Matrix, *, reset: bool) -> Sparse:
        checked = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=reset)
        check_non_negative(checked, type(self).__name__)
        counts = sparse.csr_array(checked, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        if reset and counts.nnz == 0:
            raise InputError(
                f"All {counts.shape[0]:,} documents are empty, so there are no topics to learn. "
                "Check the text, and that stop words and pruning leave some words."
            )
        return counts

    def _concentration(self, name: str) -> float:
        """The constructor's argument of this name, checked."""
        value = getattr(self, name)
        least, most = CONCENTRATIONS
        if (
            isinstance(value, Real)
            and not isinstance(value, bool)
            and least <= float(value) <= most
        ):
            return float(value)
        raise InputError(f"{name} is {value!r}. Give a number from {least:g} to {most:g}.")

    def _warn_if_degenerate(self, remedy: str, collapse: str | None) -> None:
        """`remedy` says how to get more topics, and `collapse` is any other problem."""
        too_few = (
            f"{type(self).__name__} ended with only {self.n_topics_} topic(s), too few to tell "
            f"documents apart. {remedy}, or fix the number with LDA."
        )
        if problem := too_few if self.n_topics_ < FEWEST_USEFUL_TOPICS else collapse:
            warnings.warn(problem, DegenerateFitWarning, stacklevel=4)

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    @property
    def _n_features_out(self) -> int:
        return self.n_topics_
