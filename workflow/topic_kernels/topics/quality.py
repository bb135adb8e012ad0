"""How good a fitted topic model is, judged without labels."""

import numpy as np
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.topics.base import TopicModel, check_whole
from topic_kernels.topics.inference import log_likelihood
from topic_kernels.utils.arrays import Floats, Matrix


def coherence(model: TopicModel, counts: Matrix, top: int = 10) -> Floats:
    """Each topic's mean NPMI over pairs of its `top` words, counted by document, from -1 to 1.

    NPMI is log(P(u, v) / (P(u) P(v))) / -log P(u, v). A pair that is never seen together scores
    -1, and one that is in every document 1. A vocabulary of one word has no pairs, and scores 0.
    """
    present = sparse.csc_array(model.checked_counts(counts) > 0, dtype=np.float64)
    leading = model.top_words(check_whole("top", top, least=2))
    first, second = np.triu_indices(leading.shape[1], k=1)
    scores = np.zeros((len(leading), max(len(first), 1)))
    for topic, words in enumerate(leading):
        shares = (present[:, words].T @ present[:, words]).toarray() / present.shape[0]
        both, apart = shares[first, second], shares[first, first] * shares[second, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(both / apart) / -np.log(both)
        scores[topic, : len(first)] = np.select([both == 0, both == 1], [-1.0, 1.0], npmi)
    return scores.mean(axis=1)


def diversity(model: TopicModel, top: int = 25) -> float:
    """The share of distinct words among all topics' `top` words: 1 when no two topics overlap."""
    words = model.top_words(check_whole("top", top))
    return len(np.unique(words)) / words.size


def held_out_likelihood(model: TopicModel, counts: Matrix, seed: int = 0) -> float:
    """Log likelihood per token by document completion, on documents that the model has not seen.

    A seeded coin sends each token to one of two halves. Proportions are inferred from the first,
    and the second is scored. Fractional counts are rounded.
    """
    rows = model.checked_counts(counts)
    tokens = np.rint(rows.data).astype(np.int64)
    shown, hidden = rows.copy(), rows.copy()
    shown.data[:] = np.random.default_rng(seed).binomial(tokens, 0.5)
    hidden.data[:] = tokens - shown.data
    if not hidden.data.any():
        raise InputError("No token was left to hold out. Pass more documents, with whole counts.")
    total = log_likelihood(hidden, model.transform(shown), model.components_).sum()
    return float(total / hidden.sum())
