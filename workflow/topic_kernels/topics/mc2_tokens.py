"""The compiled steps of the MC2 sampler that visit every token."""

import numpy as np

from topic_kernels.arrays import Array, Floats
from topic_kernels.compiled import jit


@jit
def tally(rows: Array, columns: Array, height: int, width: int) -> Array:
    """How often each (row, column) pair occurs."""
    counts = np.zeros((height, width), dtype=np.int32)
    for i in range(len(rows)):
        counts[rows[i], columns[i]] += 1
    return counts


@jit
def draw_topics(
    position: int,
    words: Array,
    token_clusters: Array,
    topics: Array,
    word_topic: Array,
    cluster_topic: Array,
    topic_sizes: Array,
    weights: Floats,
    n_topics: int,
    v: float,
    eta: float,
    word_prior: float,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """Redraw each token's topic from `position` on; return where it stopped, and the topic count.

    `weights[n_topics]` is the unbroken rest of the stick. The pass stops early when the tables
    have no column left for a new topic. An emptied topic keeps its weight until the pass ends.
    """
    n_words, capacity = word_topic.shape
    smoothing = n_words * word_prior
    factor = np.empty(capacity)  # the part of a topic's odds that does not depend on the word
    cumulative = np.empty(capacity)
    cluster = -1
    for i in range(position, len(words)):
        if n_topics == capacity:
            return i, n_topics
        if token_clusters[i] != cluster:
            cluster = token_clusters[i]
            for m in range(n_topics):
                popularity = cluster_topic[cluster, m] + v * weights[m]
                factor[m] = popularity / (topic_sizes[m] + smoothing)
        word, topic = words[i], topics[i]
        word_topic[word, topic] -= 1
        cluster_topic[cluster, topic] -= 1
        topic_sizes[topic] -= 1
        popularity = cluster_topic[cluster, topic] + v * weights[topic]
        factor[topic] = popularity / (topic_sizes[topic] + smoothing)

        total = 0.0
        for m in range(n_topics):
            total += factor[m] * (word_topic[word, m] + word_prior)
            cumulative[m] = total
        point = rng.random() * (total + v * weights[n_topics] / n_words)
        topic = 0
        for m in range(n_topics):  # counting has no branch to mispredict, as a search would
            topic += cumulative[m] < point
        if topic == n_topics:
            kept = rng.random() ** (1 / eta)  # Beta(eta, 1)
            weights[topic + 1] = weights[topic] * kept
            weights[topic] *= 1 - kept
            n_topics += 1

        topics[i] = topic
        word_topic[word, topic] += 1
        cluster_topic[cluster, topic] += 1
        topic_sizes[topic] += 1
        popularity = cluster_topic[cluster, topic] + v * weights[topic]
        factor[topic] = popularity / (topic_sizes[topic] + smoothing)
    return len(words), n_topics


@jit
def draw_tables(cluster_topic: Array, prior: Floats, rng: np.random.Generator) -> Floats:
    """Each topic's number of tables: Antoniak draws, summed over the clusters."""
    tables = np.zeros(len(prior))
    for k in range(len(cluster_topic)):
        for m in range(len(prior)):
            opened = min(cluster_topic[k, m], 1)
            for seated in range(1, cluster_topic[k, m]):
                opened += rng.random() * (prior[m] + seated) < prior[m]
            tables[m] += opened
    return tables
