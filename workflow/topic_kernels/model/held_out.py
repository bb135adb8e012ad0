"""The features that training documents would have if the topics had not been learned from them.

Topics describe their own documents better than new ones, above all through rare words. Held-out
scores would inherit that, and probabilities learned from them would be too sure.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from topic_kernels.arrays import Floats, Indices, Sparse
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.features.topic_fit import TopicFit
from topic_kernels.kernels.base import Rows
from topic_kernels.model.recipe import Input

SMOOTHING = 0.01  # the usual prior weight of a word in a topic
_BLOCK_ROWS = 500


class HeldOutFeatures:
    """Makes the features of some rows of the corpus, with their words out of every topic."""

    def __init__(self, features: FeatureSet) -> None:
        self._features = features
        views = [features[name] for name, spec in features.specs.items() if spec.models]
        self._forgetful = {
            view.name: _ForgetfulFit(view.learned, view.learned.counts(features.corpus), view.rows)
            for view in views
        }

    def rows(self, inputs: Sequence[Input], rows: Indices) -> list[Rows]:
        """What each input reads. Fisher scores and Gibbs samples belong to the fit as it is."""
        seen, unseen = self._features, self.features(rows)
        samples = any(seen[name].kind.fitted_rows_only for name in seen.specs)
        return [
            one.rows(seen)[rows]
            if samples or one.needs == "fisher" or not self._forgetful
            else one.rows(unseen)
            for one in inputs
        ]

    def features(self, rows: Indices) -> FeatureSet:
        features = self._features
        learned = {name: features[name].learned for name in features.specs}
        learned |= {name: fit.without(rows) for name, fit in self._forgetful.items()}
        return replace(features, corpus=features.corpus.take(rows), learned=learned)


class _ForgetfulFit:
    def __init__(self, fit: TopicFit, counts: Sparse, proportions: Floats) -> None:
        self.fit, self.counts, self.proportions = fit, counts, proportions
        self.total = _topic_counts(counts, proportions, fit.model.components_) + SMOOTHING

    def without(self, rows: Indices) -> TopicFit:
        """Each word keeps the part of its weight in a topic that the other documents gave it."""
        topics = self.fit.model.components_
        theirs = _topic_counts(self.counts[rows], self.proportions[rows], topics)
        kept = topics * (1 - theirs / self.total)
        model = copy(self.fit.model)
        vars(model)["components_"] = kept / kept.sum(axis=1, keepdims=True)
        return replace(self.fit, model=model, ids=[])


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
