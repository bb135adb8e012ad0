"""How well a clustering agrees with known classes."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn import metrics

from topic_kernels.errors import InputError


def cluster_scores(labels: ArrayLike, clusters: ArrayLike) -> dict[str, float]:
    """Normalised mutual information, purity, Rand index and pairwise F-score, each in 0..1.

    NMI divides by the mean of the two entropies. NMI and purity rise with the number of clusters
    even by chance, so read them beside that number.

    >>> scores = cluster_scores(["a", "a", "b", "b"], [0, 0, 0, 1])
    >>> scores["purity"], scores["rand_index"], scores["f_score"]
    (0.75, 0.5, 0.4)
    """
    truth, found = np.asarray(labels), np.asarray(clusters)
    if truth.ndim != 1 or truth.shape != found.shape or not truth.size:
        raise InputError(
            f"The labels have shape {truth.shape} and the clusters {found.shape}. "
            "Give one of each for every document."
        )
    table = metrics.cluster.contingency_matrix(truth, found, sparse=True)
    (_, merged), (split, together) = metrics.pair_confusion_matrix(truth, found)
    pairs = 2 * together + merged + split
    return {
        "nmi": float(metrics.normalized_mutual_info_score(truth, found)),
        "purity": float(table.max(axis=0).sum() / truth.size),
        "rand_index": float(metrics.rand_score(truth, found)),
        "f_score": float(2 * together / pairs) if pairs else 1.0,
    }
