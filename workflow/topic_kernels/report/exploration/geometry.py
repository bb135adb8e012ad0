"""A map of the documents, from their topic proportions."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from topic_kernels.arrays import Floats
from topic_kernels.kernels.divergence import js_divergence

FEWEST_MAPPED = 10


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
