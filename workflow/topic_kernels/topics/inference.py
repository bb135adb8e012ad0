"""Deterministic inference for one document at a time, against fixed topics.

Fold-in and mean-field inference are one iteration. Given a weight t_k for each topic, the tokens
of word w are shared out as phi_wk = t_k beta_kw / sum_j t_j beta_jw, and then
gamma_k = prior_k + sum_w n_w phi_wk. Fold-in takes t = gamma; mean field takes t = exp(psi(gamma)).
A word that no topic can produce says nothing about the topics, and is passed over.
"""

import math

import numpy as np
from scipy import sparse, special

from topic_kernels.errors import InputError
from topic_kernels.utils.arrays import Array, Floats, Matrix, Sparse
from topic_kernels.utils.compiled import jit

MAX_STEPS = 1000
TOLERANCE = 1e-7  # the largest change in a proportion at which a document has converged

# Keeps the products of weights and probabilities clear of underflow.
_LEAST_LOG_WEIGHT = -200.0
_LEAST_PROBABILITY = 1e-200
_VECTORISE = {"reassoc", "contract"}


def fold_in(counts: Matrix, topics: Floats, prior: Floats, *, steps: int = MAX_STEPS) -> Floats:
    """Each document's topic proportions. An empty document gets the prior's mean.

    They maximise sum_w n_w log(theta . beta_w) + sum_k prior_k log theta_k. That is strictly
    concave, so the answer depends on no starting point and no seed. A document stops on
    convergence or after `steps` updates.
    """
    gamma = _iterate(counts, topics, prior, False, steps, TOLERANCE)
    return gamma / gamma.sum(axis=1, keepdims=True)


def mean_field(
    counts: Matrix,
    topics: Floats,
    prior: Floats,
    *,
    steps: int = MAX_STEPS,
    tolerance: float = TOLERANCE,
) -> Floats:
    """The posterior Dirichlet parameters gamma of Blei, Ng and Jordan (2003).

    A document starts at prior + length / K, and stops on convergence or after `steps` updates.
    """
    return _iterate(counts, topics, prior, True, steps, tolerance)


def expected_log(gamma: Floats) -> Floats:
    """E[log theta] under Dirichlet(gamma), along the last axis."""
    return special.digamma(gamma) - special.digamma(gamma.sum(axis=-1, keepdims=True))


def topic_weights(gamma: Floats) -> Floats:
    """The mean-field t = exp(E[log theta]), scaled to a largest of 1, which phi does not notice."""
    logs = special.digamma(gamma)
    return np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), _LEAST_LOG_WEIGHT))


def word_ratios(counts: Matrix, weights: Floats, topics: Floats) -> Sparse:
    """r_w = n_w / sum_k t_k beta_kw, so that n_w phi_wk = t_k beta_kw r_w."""
    rows, mixed = _mixture(counts, weights, topics)
    ratios = np.divide(rows.data, mixed, out=np.zeros_like(mixed), where=mixed > _LEAST_PROBABILITY)
    return sparse.csr_array((ratios, rows.indices.copy(), rows.indptr.copy()), shape=rows.shape)


def log_likelihood(counts: Matrix, weights: Floats, topics: Floats) -> Floats:
    """sum_w n_w log sum_k t_k beta_kw for each document."""
    rows, mixed = _mixture(counts, weights, topics)
    terms = rows.data * np.log(mixed, out=np.zeros_like(mixed), where=mixed > _LEAST_PROBABILITY)
    return sparse.csr_array((terms, rows.indices, rows.indptr), shape=rows.shape).sum(axis=1)


def lower_bound(counts: Matrix, topics: Floats, prior: Floats, gamma: Floats) -> Floats:
    """Each document's bound on log p(words): the slides' equation 9, at the best phi for gamma."""
    rows = _checked(counts, topics)
    logs = expected_log(gamma)
    lengths = rows @ topics.any(axis=0).astype(np.float64)
    words = log_likelihood(rows, topic_weights(gamma), topics) + lengths * logs.max(axis=1)
    return words + ((prior - gamma) * logs).sum(axis=1) + _log_beta(gamma) - _log_beta(prior)


def _log_beta(parameters: Floats) -> Floats:
    return special.gammaln(parameters).sum(axis=-1) - special.gammaln(parameters.sum(axis=-1))


def _checked(counts: Matrix, topics: Floats) -> Sparse:
    rows = sparse.csr_array(counts, dtype=np.float64)
    if rows.ndim != 2 or rows.shape[1] != topics.shape[1]:
        raise InputError(
            f"The counts have shape {rows.shape}, but the topics have {topics.shape[1]} words. "
            "Count words with the vocabulary that the model was fitted on."
        )
    return rows


def _compiled_arguments(rows: Sparse, topics: Floats) -> tuple[Array, Array, Floats]:
    """Always the same types, so that each function is compiled once."""
    by_word = np.require(topics.T, np.float64, ["C", "W"])
    return rows.indptr.astype(np.int64), rows.indices.astype(np.int64), by_word


def _mixture(counts: Matrix, weights: Floats, topics: Floats) -> tuple[Sparse, Floats]:
    rows = _checked(counts, topics)
    if weights.shape != (rows.shape[0], len(topics)):
        raise InputError(f"Give {rows.shape[0]} x {len(topics)} weights, not {weights.shape}.")
    weights = np.require(weights, np.float64, ["C", "W"])
    return rows, _mix(*_compiled_arguments(rows, topics), weights)


def _iterate(
    counts: Matrix, topics: Floats, prior: Floats, variational: bool, steps: int, tolerance: float
) -> Floats:
    rows = _checked(counts, topics)
    prior = np.array(prior, dtype=np.float64)
    if prior.shape != (len(topics),) or not (np.isfinite(prior) & (prior > 0)).all():
        raise InputError(f"The prior must be {len(topics)} positive numbers, one for each topic.")
    starts, words, by_word = _compiled_arguments(rows, topics)
    return _fixed_points(
        starts, words, by_word, rows.data.copy(), prior, variational, int(steps), float(tolerance)
    )


@jit(fastmath=_VECTORISE)
def _mix(starts: Array, words: Array, by_word: Floats, weights: Floats) -> Floats:
    mixed = np.empty(len(words))
    for document in range(len(weights)):
        for entry in range(starts[document], starts[document + 1]):
            word, total = words[entry], 0.0
            for k in range(weights.shape[1]):
                total += weights[document, k] * by_word[word, k]
            mixed[entry] = total
    return mixed


@jit
def _digamma(x: float) -> float:
    """Ten steps of the recurrence, summed as one fraction, then the asymptotic series."""
    above, below = 0.0, 1.0
    if x < 10.0:
        for _ in range(10):
            above, below = above * x + below, below * x
            x += 1.0
    y = 1.0 / (x * x)
    tail = 1 / 240 - y * (1 / 132 - y * 691 / 32760)
    series = y * (1 / 12 - y * (1 / 120 - y * (1 / 252 - y * tail)))
    return math.log(x) - 0.5 / x - series - above / below


@jit(fastmath=_VECTORISE)
def _fixed_points(
    starts: Array,
    words: Array,
    by_word: Floats,
    counts: Floats,
    prior: Floats,
    variational: bool,
    steps: int,
    tolerance: float,
) -> Floats:
    n_topics = len(prior)
    result = np.empty((len(starts) - 1, n_topics))
    weights, support = np.empty(n_topics), np.empty(n_topics)
    for document in range(len(result)):
        gamma = result[document]
        length = 0.0
        for entry in range(starts[document], starts[document + 1]):
            length += counts[entry]
        for k in range(n_topics):
            gamma[k] = prior[k] + length / n_topics
        for _ in range(steps):
            largest, total = 0.0, 0.0
            for k in range(n_topics):
                largest = max(largest, gamma[k])
                total += gamma[k]
                support[k] = 0.0
            if variational:
                peak = _digamma(largest)
                for k in range(n_topics):
                    weights[k] = math.exp(max(_digamma(gamma[k]) - peak, _LEAST_LOG_WEIGHT))
            else:
                for k in range(n_topics):
                    weights[k] = gamma[k] / largest
            for entry in range(starts[document], starts[document + 1]):
                word, mixed = words[entry], 0.0
                for k in range(n_topics):
                    mixed += weights[k] * by_word[word, k]
                if mixed > _LEAST_PROBABILITY:
                    ratio = counts[entry] / mixed
                    for k in range(n_topics):
                        support[k] += ratio * by_word[word, k]
            change = 0.0
            for k in range(n_topics):
                updated = prior[k] + weights[k] * support[k]
                change = max(change, abs(updated - gamma[k]))
                gamma[k] = updated
            if change <= tolerance * total:
                break
    return result
