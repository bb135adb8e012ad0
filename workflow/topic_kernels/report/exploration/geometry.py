"""What the documents' topic proportions say about where they lie: a map, and a varied few."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.manifold import TSNE

from topic_kernels.arrays import Floats, Indices
from topic_kernels.kernels.divergence import js_divergence
from topic_kernels.report.exploration.survey import sample_of

FEWEST_MAPPED = 10
MOST_CLUSTERED = 20_000


def lay_out(positions: Floats, seed: int) -> Floats:
    """Points in the unit square, by t-SNE on the square root of the Jensen-Shannon divergence."""
    start = PCA(2, random_state=seed).fit_transform(np.sqrt(positions))
    points = TSNE(
        metric="precomputed",
        init=1e-4 * start / (start[:, 0].std() or 1),  # the scale that t-SNE expects
        perplexity=min(30, (len(positions) - 1) / 3),
        max_iter=500,
        random_state=seed,
    ).fit_transform(np.sqrt(js_divergence(positions)))
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-12)


def varied_rows(positions: Floats, candidates: Indices, count: int, seed: int) -> Indices:
    """`count` of the candidate rows: the most central of each of as many clusters, largest first.

    The clusters are those of k-means on the proportions' square roots, whose Euclidean distance
    (Hellinger's) is close to the divergence's root and, unlike it, has a mean.
    """
    if count >= len(candidates):
        return candidates
    rows = sample_of(candidates, max(MOST_CLUSTERED, 2 * count), seed)
    roots = np.sqrt(positions[rows])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = KMeans(count, n_init=1, random_state=seed).fit(roots)
    distances = np.linalg.norm(roots - clusters.cluster_centers_[clusters.labels_], axis=1)
    central_first = np.argsort(distances, kind="stable")
    _, leaders, sizes = np.unique(
        clusters.labels_[central_first], return_index=True, return_counts=True
    )
    chosen = central_first[leaders[np.argsort(-sizes, kind="stable")]]
    # Documents that coincide can leave clusters empty. Other documents then make up the number.
    return rows[np.concatenate([chosen, np.setdiff1d(central_first, chosen)])[:count]]
