"""Whether MC2 finds the same number of clusters from any start, on planted and on real data.

    python -m tests.benchmarks.mc2_mixing CORPORA

CORPORA is the folder in which a run of `make paper` stored its corpora.
"""

import sys
from pathlib import Path

import numpy as np

from tests.topics.synthetic import planted_clusters
from topic_kernels import storage
from topic_kernels.topics.convergence import r_hat, settled_clusters
from topic_kernels.topics.mc2 import MC2

STARTS = (1, 10, 20, 60)
IMAGES = 400


def redrawn(counts, labels, rng):
    """Images of the same lengths, with words drawn from the frequencies of their class."""
    result = np.zeros_like(counts)
    for label in np.unique(labels):
        rows = labels == label
        frequencies = counts[rows].sum(axis=0) / counts[rows].sum()
        result[rows] = rng.multinomial(counts[rows].sum(axis=1), frequencies)
    return result


def cases(folder):
    counts, tags, _ = planted_clusters(documents=300, length=60, tags=4)
    yield "Synthetic, 10 clusters, with tags", counts, tags
    yield "The same without tags", counts, None
    rng = np.random.default_rng(0)
    corpus = storage.load(folder / "nuswide.npz", "corpus")
    images = corpus.take(rng.permutation(len(corpus))[:IMAGES])
    counts = images.counted().toarray().astype(np.int64)
    yield f"{IMAGES} NUS-WIDE images, without tags", counts, None
    yield "The same with words redrawn", redrawn(counts, images.labels, rng), None


if __name__ == "__main__":
    print(f"| Data | {' | '.join(f'From {start}' for start in STARTS)} | R-hat |")
    print("|---|" + "--:|" * (len(STARTS) + 1))
    for name, counts, tags in cases(Path(sys.argv[1])):
        fits = [MC2(initial_clusters=n, random_state=n).fit(counts, context=tags) for n in STARTS]
        ends = " | ".join(str(fit.n_clusters_) for fit in fits)
        agreement = r_hat([settled_clusters(fit.history_) for fit in fits])
        print(f"| {name} | {ends} | {agreement:.2f} |", flush=True)
