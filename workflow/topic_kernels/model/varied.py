"""Rows that between them cover a corpus, for when there is no label to go by."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from topic_kernels.arrays import Indices, Matrix

MOST_CLUSTERED = 10_000


def varied_rows(positions: Matrix, candidates: Indices, count: int, seed: int) -> Indices:
    """`count` of the candidate rows: the most central of each of as many clusters of k-means."""
    if count >= len(candidates):
        return candidates
    most = max(MOST_CLUSTERED, 2 * count)
    rows = np.sort(np.random.default_rng(seed).permutation(candidates)[:most])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = KMeans(count, n_init=1, random_state=seed)
        distances = clusters.fit_transform(positions[rows]).min(axis=1)
    central_first = np.argsort(distances, kind="stable")
    chosen = central_first[np.unique(clusters.labels_[central_first], return_index=True)[1]]
    # Documents that coincide can leave clusters empty. Other documents then make up the number.
    return rows[np.concatenate([chosen, np.setdiff1d(central_first, chosen)])[:count]]
