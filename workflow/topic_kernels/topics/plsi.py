"""Probabilistic latent semantic indexing, by expectation maximisation."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from topic_kernels.storage import storable
from topic_kernels.topics.base import TOPIC_FIELDS, TopicModel, check_topic_count, check_whole
from topic_kernels.topics.gibbs import checkpoints, normalised
from topic_kernels.topics.inference import log_likelihood, word_ratios
from topic_kernels.utils.arrays import Sparse
from topic_kernels.utils.progress import progress

# pLSI has no prior. This much of one token makes fold-in unique, and defined for empty documents.
FOLD_IN_PRIOR = 0.01
# EM drives entries towards zero, and arithmetic on subnormal numbers is very slow.
_FLOOR = 1e-100


@storable(**TOPIC_FIELDS)
@dataclass(eq=False, repr=False)
class PLSI(TopicModel):
    """Probabilistic latent semantic indexing (Hofmann 1999): P(w | d) = sum_k theta_dk beta_kw.

    The maximum-likelihood fit is also a non-negative matrix factorisation under the
    Kullback-Leibler loss. Proportions are by fold-in.

    Args:
        n_topics: the number of topics, K.
        iterations: EM steps.
        eta: added to each word's expected count in each topic once the fit has ended, so that no
            word of a new document is impossible.
        random_state: the seed of the starting point.

    Examples:
        >>> counts = [[9, 8, 0, 0], [0, 0, 7, 9], [8, 9, 0, 0], [0, 0, 9, 9]]
        >>> PLSI(2).fit_transform(counts).max(axis=1).round(1)
        array([1., 1., 1., 1.])
    """

    n_topics: int = 20
    _: KW_ONLY
    iterations: int = 200
    eta: float = 0.01
    random_state: Any = 0

    def _fit(self, counts: Sparse) -> None:
        n_topics = check_topic_count("n_topics", self.n_topics, counts)
        iterations = check_whole("iterations", self.iterations)
        eta = self._concentration("eta")
        generator = np.random.default_rng(self._seed())
        topics = normalised(generator.exponential(size=(n_topics, counts.shape[1])))
        proportions = np.full((counts.shape[0], n_topics), 1 / n_topics)
        traced, trace = set(checkpoints(iterations)), []
        with progress("Fitting pLSI", iterations) as advance:
            for done in range(1, iterations + 1):
                ratios = word_ratios(counts, proportions, topics)
                by_document = proportions * (ratios @ topics.T) + _FLOOR
                by_word = topics * (ratios.T @ proportions).T + _FLOOR
                proportions, topics = normalised(by_document), normalised(by_word)
                if done in traced:
                    total = log_likelihood(counts, proportions, topics).sum()
                    trace.append((done, total / counts.sum()))
                advance(1)
        self.trace_ = np.array(trace)
        self.components_ = np.ascontiguousarray(normalised(by_word + eta))
        self.prior_ = FOLD_IN_PRIOR * by_word.sum(axis=1) / by_word.sum()
        proportions[np.diff(counts.indptr) == 0] = self.prior_ / FOLD_IN_PRIOR
        self.sample_proportions_ = proportions
