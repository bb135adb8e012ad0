"""The features that training documents would have if the topics had not been learned from them.

Topics describe their own documents better than new ones, above all through rare words. Held-out
scores would inherit that, and probabilities learned from them would be too sure.
"""

from copy import copy
from dataclasses import replace

import numpy as np

from topic_kernels.arrays import Floats, Indices, Sparse
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.features.topic_fit import TopicFit

SMOOTHING = 0.01  # the usual prior weight of a word in a topic
_BLOCK_ROWS = 500


def as_unseen(features: FeatureSet, rows: Indices) -> FeatureSet:
    """The features of these rows of the corpus, with their words taken out of every topic."""
    corpus, learned = features.corpus, {}
    for name, spec in features.specs.items():
        view = features[name]
        learned[name] = view.learned
        if spec.models:
            learned[name] = _forgetting(view.learned, view.learned.counts(corpus), view.rows, rows)
    return replace(features, corpus=corpus.take(rows), learned=learned)


def _forgetting(fit: TopicFit, counts: Sparse, proportions: Floats, rows: Indices) -> TopicFit:
    """Each word keeps the part of its weight in a topic that the other documents gave it."""
    topics = fit.model.components_
    total = _topic_counts(counts, proportions, topics) + SMOOTHING
    kept = topics * (1 - _topic_counts(counts[rows], proportions[rows], topics) / total)
    model = copy(fit.model)
    vars(model)["components_"] = kept / kept.sum(axis=1, keepdims=True)
    return replace(fit, model=model, ids=[])


def _topic_counts(counts: Sparse, proportions: Floats, topics: Floats) -> Floats:
    """How many of these documents' tokens of each word came from each topic, in expectation."""
    by_word, sums = np.ascontiguousarray(topics.T), np.zeros(topics.shape[::-1])
    for top in range(0, counts.shape[0], _BLOCK_ROWS):
        block = counts[top : top + _BLOCK_ROWS].astype(float).tocoo()
        shares = proportions[top : top + _BLOCK_ROWS]
        likelihoods = np.einsum("ik,ik->i", shares[block.row], by_word[block.col])
        block.data /= np.maximum(likelihoods, 1e-100)
        sums += block.T @ shares
    return topics * sums.T
