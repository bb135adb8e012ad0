"""Deterministic inference under a fitted MC2: a document's cluster, and its tokens' topics.

A document may join any fitted cluster or open a new one. Under cluster k its topics follow a
Dirichlet-multinomial with parameter c_k + v eps, so each case is an LDA document with that prior.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, softmax

from topic_kernels.arrays import Array, Floats, Sparse
from topic_kernels.storage import storable
from topic_kernels.topics.inference import lower_bound, mean_field

SHORTLIST = 8  # fitted clusters weighed in full for a document, at most
MARGIN = 30.0  # nats behind the best fitted cluster at which one is left off the shortlist
TOLERANCE = 1e-5
BLOCK = 2**22  # numbers in the largest temporary table


@storable("popularity", "topic_priors", "tag_priors")
@dataclass
class ClusterPosterior:
    """What the last state says of the clusters: a row for each, and a last row for a new one.

    Attributes:
        popularity: each cluster's size, then alpha.
        topic_priors: c_k + v eps.
        tag_priors: each cluster's tag counts plus their prior.
    """

    popularity: Floats
    topic_priors: Floats
    tag_priors: Floats

    def infer(self, counts: Sparse, context: Sparse, topics: Floats) -> tuple[Array, Floats]:
        """Each document's likeliest fitted cluster, and its tokens' expected shares of topics."""
        step = max(1, BLOCK // max(len(self.popularity), SHORTLIST * len(topics)))
        parts = [
            self._infer(counts[start : start + step], context[start : start + step], topics)
            for start in range(0, counts.shape[0], step)
        ]
        clusters, shares = zip(*parts, strict=True)
        return np.concatenate(clusters), np.concatenate(shares)

    def _infer(self, counts: Sparse, context: Sparse, topics: Floats) -> tuple[Array, Floats]:
        before_words = np.log(self.popularity) + self._context_likelihood(context)
        candidates = self._candidates(before_words, counts, topics)
        scores = np.full(candidates.shape, -np.inf)
        shares = np.zeros((*candidates.shape, len(topics)))
        for cluster in np.unique(candidates[candidates >= 0]):
            rows, places = np.nonzero(candidates == cluster)
            documents, prior = counts[rows], self.topic_priors[cluster]
            gamma = mean_field(documents, topics, prior, tolerance=TOLERANCE)
            bound = lower_bound(documents, topics, prior, gamma)
            scores[rows, places] = before_words[rows, cluster] + bound
            shares[rows, places] = topic_shares(gamma - prior, prior)
        best = candidates[np.arange(len(scores)), scores[:, :-1].argmax(axis=1)]
        return best, (softmax(scores, axis=1)[:, :, None] * shares).sum(axis=1)

    def _context_likelihood(self, context: Sparse) -> Floats:
        """Documents x clusters: the Dirichlet-multinomial log probability of the tags."""
        scores = np.zeros((context.shape[0], len(self.popularity)))
        masses = self.tag_priors.sum(axis=1)
        for row in np.flatnonzero(np.diff(context.indptr)):
            entries = slice(*context.indptr[row : row + 2])
            held, amounts = self.tag_priors[:, context.indices[entries]], context.data[entries]
            scores[row] = (gammaln(held + amounts) - gammaln(held)).sum(axis=1)
            scores[row] -= gammaln(masses + amounts.sum()) - gammaln(masses)
        return scores

    def _candidates(self, before_words: Floats, counts: Sparse, topics: Floats) -> Array:
        """The best fitted clusters by their mean topic weights (-1 pads), then the new cluster."""
        new = len(self.popularity) - 1
        scores = before_words[:, :new] + np.hstack(list(self._mean_likelihoods(counts, topics)))
        order = np.argsort(-scores, axis=1, kind="stable")[:, :SHORTLIST]
        ranked = np.take_along_axis(scores, order, axis=1)
        order[ranked < ranked[:, :1] - MARGIN] = -1
        return np.column_stack([order, np.full(len(order), new)])

    def _mean_likelihoods(self, counts: Sparse, topics: Floats) -> Iterator[Floats]:
        means = self.topic_priors[:-1] / self.topic_priors[:-1].sum(axis=1, keepdims=True)
        step = max(1, BLOCK // topics.shape[1])
        for start in range(0, len(means), step):
            yield counts @ np.log(means[start : start + step] @ topics).T


def topic_shares(topic_counts: Floats, fallback: Floats) -> Floats:
    """Rows of topic counts, normalised. A document without tokens gets `fallback`'s shares."""
    rows = np.where(topic_counts.any(axis=1, keepdims=True), topic_counts, fallback)
    return rows / rows.sum(axis=1, keepdims=True)
