"""Fisher scores: the gradient of a document's log likelihood in a topic model's parameters."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import special
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted, validate_data

from topic_kernels.errors import InputError, unknown
from topic_kernels.kernels.fisher import FisherRows
from topic_kernels.storage import storable
from topic_kernels.topics.base import TopicModel, check_whole
from topic_kernels.topics.hlda import HLDA, rows_by_path
from topic_kernels.topics.inference import expected_log, mean_field, topic_weights, word_ratios
from topic_kernels.topics.lda import LDA
from topic_kernels.topics.plsi import PLSI
from topic_kernels.utils.arrays import Floats, Indices, Matrix, Sparse
from topic_kernels.utils.transformers import NonNegativeTransformer

GAMMA_STEPS = 2
MAX_GAMMA_STEPS = 50
# A step smaller than this share of a document's gamma is rounding error, and counts as none.
_NOISE = 1e-9


def dirichlet_parameters(model: TopicModel, counts: Matrix) -> Floats:
    """The posterior Dirichlet parameters gamma, which are the slides' "LDA" features."""
    return mean_field(_dirichlet_counts(model, counts), model.components_, model.prior_)


def alpha_score(model: TopicModel, counts: Matrix) -> Floats:
    """The slides' equation 6: E[log theta] under the posterior, less that under the prior."""
    return expected_log(dirichlet_parameters(model, counts)) - expected_log(model.prior_)


def gamma_score(model: TopicModel, counts: Matrix, steps: int = GAMMA_STEPS) -> Floats:
    """The slides' equation 8, after `steps` updates from gamma = alpha + length / K.

    It is proportional to the next update, so a document that has converged scores exactly zero.
    """
    steps = check_whole("steps", steps, 0, MAX_GAMMA_STEPS)
    problem = _dirichlet_counts(model, counts), model.components_, model.prior_
    gamma = mean_field(*problem, steps=steps, tolerance=0)
    update = mean_field(*problem, steps=steps + 1, tolerance=0) - gamma
    total = gamma.sum(axis=1, keepdims=True)
    update *= np.abs(update).max(axis=1, keepdims=True) > _NOISE * total
    shared = special.polygamma(1, total) * update.sum(axis=1, keepdims=True)
    return special.polygamma(1, gamma) * update - shared


def fisher_rows(model: TopicModel, counts: Matrix) -> FisherRows:
    """Every score of every document in factored form, which is what the Fisher kernels take."""
    rows, topics = model.checked_counts(counts), model.components_
    if isinstance(model, HLDA):
        family, (mixing, weights) = "hlda", _on_paths(model, rows, model.paths(counts))
    elif isinstance(model, PLSI):
        weights = model.transform(counts)
        family, mixing = "plsi", weights
    else:
        gamma = mean_field(rows, topics, model.prior_)
        family, mixing = "lda", expected_log(gamma) - expected_log(model.prior_)
        weights = topic_weights(gamma)

    return FisherRows(family, mixing, weights, word_ratios(rows, weights, topics), topics)


def _on_paths(model: HLDA, counts: Sparse, paths: Indices) -> tuple[Floats, Floats]:
    """Which nodes each document passes through, and its mean-field weights on them."""
    passes, weights = np.zeros((2, counts.shape[0], model.n_topics_))
    for path, rows in rows_by_path(paths):
        gamma = mean_field(counts[rows], model.components_[path], model.level_prior_)
        passes[np.ix_(rows, path)] = 1
        weights[np.ix_(rows, path)] = topic_weights(gamma)
    return passes, weights


def _dirichlet_counts(model: TopicModel, counts: Matrix) -> Sparse:
    if isinstance(model, HLDA | PLSI):
        raise InputError(
            f"{type(model).__name__} has no Dirichlet over all its topics, so no alpha or gamma. "
            "Use LDA or HDP, or ask for the Fisher kernel's rows with output='rows'."
        )
    return model.checked_counts(counts)


@storable(model="model_")
@dataclass(eq=False, repr=False)
class FisherScores(NonNegativeTransformer):
    """Fits a topic model, and describes documents by its Fisher scores (Chandalia and Beal 2006).

    Args:
        model: an unfitted topic model; `LDA()` if None.
        output: "alpha" for psi(gamma_k) - psi(sum gamma) - psi(alpha_k) + psi(sum alpha),
            "gamma" for the bound's gradient in gamma after `steps` updates, or "dirichlet" for
            gamma itself: K features each. "rows" gives the `FisherRows` that
            `KernelSVC(kernel="fisher")` takes, and is the only output for HLDA and PLSI.
        steps: mean-field updates before the gamma score is taken.

    Attributes:
        model_: the fitted topic model.

    Examples:
        >>> counts = [[9, 8, 0, 0], [0, 0, 7, 9], [8, 9, 0, 0], [0, 0, 9, 9]]
        >>> FisherScores(LDA(2, sweeps=50)).fit_transform(counts).shape
        (4, 2)
    """

    model: TopicModel | None = None
    _: KW_ONLY
    output: str = "alpha"
    steps: int = GAMMA_STEPS

    def fit(self, X: Matrix, y: object = None) -> Self:
        """Fit a copy of the topic model to a documents x words matrix. `y` is ignored."""
        model = LDA() if self.model is None else self.model
        if not isinstance(model, TopicModel):
            raise InputError(f"model is {model!r}. Give a topic model, such as LDA(50).")
        self._scorer()
        self.model_ = clone(model).fit(validate_data(self, X, accept_sparse="csr"))
        return self

    def transform(self, X: Matrix) -> Any:
        """The chosen output, a row for each document."""
        check_is_fitted(self)
        return self._scorer()(self.model_, validate_data(self, X, accept_sparse="csr", reset=False))

    def _scorer(self) -> Any:
        steps = check_whole("steps", self.steps, 0, MAX_GAMMA_STEPS)
        scorers = {
            "alpha": alpha_score,
            "gamma": lambda model, counts: gamma_score(model, counts, steps),
            "dirichlet": dirichlet_parameters,
            "rows": fisher_rows,
        }
        if self.output not in list(scorers):
            raise unknown("output", self.output, scorers)
        return scorers[self.output]

    @property
    def _n_features_out(self) -> int:
        return self.model_.n_topics_
