"""The Fisher kernel's Gram matrix, on synthetic counts of the size of the Reuters study."""

import tracemalloc
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from tests.benchmarks.timing import Row, best_of
from tests.topics.synthetic import fitted
from topic_kernels.kernels.fisher import KERNELS
from topic_kernels.topics.fisher import fisher_rows

DOCUMENTS, TRAINING, TOPICS, WORDS, LENGTH = 8000, 2000, 50, 7500, 68


def synthetic_rows():
    """Documents drawn from LDA, with Zipf's law for the words."""
    generator = np.random.default_rng(0)
    frequencies = 1 / np.arange(10, WORDS + 10)
    topics = generator.dirichlet(500 * frequencies / frequencies.sum(), TOPICS) + 1e-7
    topics /= topics.sum(axis=1, keepdims=True)
    tokens = generator.multinomial(LENGTH, generator.dirichlet(np.full(TOPICS, 0.1), DOCUMENTS))
    documents = np.concatenate([np.repeat(np.arange(DOCUMENTS), column) for column in tokens.T])
    words = np.concatenate(
        [
            generator.choice(WORDS, n, p=topic)
            for n, topic in zip(tokens.sum(0), topics, strict=True)
        ]
    )
    counts = sparse.csr_array((np.ones(len(words)), (documents, words)), shape=(DOCUMENTS, WORDS))
    return fisher_rows(fitted(topics), counts)


def by_sparse_products(rows, others):
    words = np.zeros((len(rows), len(others)))
    for k, topic in enumerate(rows.topics):
        left = rows.word_factors.multiply(rows.topic_factors[:, [k]]).multiply(topic)
        right = others.word_factors.multiply(others.topic_factors[:, [k]])
        words += (left @ right.T).toarray()
    return rows.mixing @ others.mixing.T, words


def measure() -> Iterator[Row]:
    kernel, rows = KERNELS["fisher"], synthetic_rows()
    rows = kernel.preparation(False).fit(rows[:TRAINING]).transform(rows)
    training, results = rows[:TRAINING], {}

    def compute(pairwise):
        results[pairwise] = kernel.function(pairwise(rows, training), weight=1)

    with threadpool_limits(1):
        kernel.pairwise(training[:2], None)
        tracemalloc.start()
        compute(kernel.pairwise)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        ours = best_of(lambda: compute(kernel.pairwise))
        theirs = best_of(lambda: compute(by_sparse_products), repeats=1)
    np.testing.assert_allclose(*results.values(), atol=1e-10)
    task = f"Fisher Gram matrix, 8,000 x 2,000, K = 50, synthetic (peak {peak / 1e6:.0f} MB)"
    yield Row(task, "50 SciPy sparse products", ours, theirs, target=10)
