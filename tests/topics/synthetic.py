"""Small synthetic corpora with planted topics."""

import numpy as np

from topic_kernels.topics.hlda import HLDA
from topic_kernels.topics.lda import LDA


def planted_topics(documents=90, topics=3, words_each=8, length=40, seed=0):
    """Counts, topics and proportions. Each topic has its own block of words."""
    generator = np.random.default_rng(seed)
    blocks = np.kron(np.eye(topics), np.full(words_each, 1 / words_each))
    proportions = generator.dirichlet(np.full(topics, 0.1), documents)
    return generator.multinomial(length, proportions @ blocks), blocks, proportions


def planted_clusters(documents, length, tags, seed=0):
    """Counts, tags and clusters, drawn from MC2 with 10 clusters, 10 topics and 100 words."""
    generator = np.random.default_rng(seed)
    clusters = generator.integers(10, size=documents)
    weights = generator.dirichlet(np.full(10, 0.5), 10)
    words = weights @ generator.dirichlet(np.full(100, 0.1), 10)
    counts = generator.multinomial(length, words[clusters])
    context = generator.multinomial(tags, generator.dirichlet(np.full(50, 0.1), 10)[clusters])
    return counts, context, clusters


def planted_tree(documents=120, seed=0):
    """Counts and leaves, from a root with two branches of two leaves each."""
    generator = np.random.default_rng(seed)
    nodes = np.kron(np.eye(7), np.full(8, 1 / 8))
    leaves = np.arange(documents) % 4
    paths = np.column_stack([0 * leaves, 1 + leaves // 2, 3 + leaves])
    shares = generator.dirichlet([10, 10, 10], documents)
    return generator.multinomial(60, np.einsum("dl,dlw->dw", shares, nodes[paths])), leaves


def planted_hlda():
    """The model that `planted_tree` draws from, smoothed a little."""
    model = HLDA()
    model.components_ = 0.99 * np.kron(np.eye(7), np.full(8, 1 / 8)) + 0.01 / 56
    model.parents_, model.levels_ = np.array([[-1, 0, 0, 1, 1, 2, 2], [0, 1, 1, 2, 2, 2, 2]])
    model.node_documents_ = np.array([4, 2, 2, 1, 1, 1, 1])
    model.level_prior_, model.n_features_in_ = np.full(3, 10.0), 56
    return model


def overlapping_topics(documents=12, topics=4, words=15, seed=0):
    """Counts, topics and an uneven prior, with every word possible in every topic."""
    generator = np.random.default_rng(seed)
    return (
        generator.poisson(1.0, (documents, words)).astype(float),
        generator.dirichlet(np.ones(words), topics),
        generator.uniform(0.2, 1.5, topics),
    )


def fitted(topics, prior=None, kind=LDA):
    """A model with the given topics, as if it had been fitted."""
    model = kind(len(topics))
    model.components_, model.n_features_in_ = topics, topics.shape[1]
    model.prior_ = np.full(len(topics), 0.1) if prior is None else prior
    return model
