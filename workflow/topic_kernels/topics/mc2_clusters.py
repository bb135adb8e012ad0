"""The compiled steps of the MC2 sampler that move documents between clusters.

Every factor of a document's conditional is a rising factorial, Gamma(a + c + n) / Gamma(a + c), or
the inverse of one: n is a count of the document's, c the same count of the cluster's, and a a
prior. So a document is a row of counts (one for itself, its totals, its topics, its tags), and its
log odds for a cluster are two look-ups a column in a table of log-gamma values.
"""

import math
from typing import NamedTuple

import numpy as np

from topic_kernels.arrays import Array, Floats
from topic_kernels.compiled import jit

SIZE = 0  # the column that is 1 for every document, and so counts a cluster's members
NEGLIGIBLE = -40.0  # log odds against the best cluster that a float64 sum cannot register


class Evidence(NamedTuple):
    """The documents' rows of counts, in CSR form, and each column's log-gamma table."""

    starts: Array
    columns: Array
    amounts: Array
    offsets: Array
    table: Floats


@jit
def join_rows(
    dense: Array, starts: Array, columns: Array, amounts: Array
) -> tuple[Array, Array, Array]:
    """The CSR form of a dense matrix with a CSR matrix to its right."""
    height, width = dense.shape
    new_starts = np.zeros(height + 1, dtype=np.int64)
    new_columns = np.empty(dense.size + len(columns), dtype=np.int32)
    new_amounts = np.empty(dense.size + len(columns), dtype=np.int32)
    end = 0
    for j in range(height):
        for column in range(width):
            if dense[j, column]:
                new_columns[end], new_amounts[end] = column, dense[j, column]
                end += 1
        for entry in range(starts[j], starts[j + 1]):
            new_columns[end], new_amounts[end] = width + columns[entry], amounts[entry]
            end += 1
        new_starts[j + 1] = end
    return new_starts, new_columns[:end], new_amounts[:end]


@jit
def log_gamma_table(offsets: Array, priors: Floats, powers: Floats, alpha: float) -> Floats:
    """At `offsets[c] + n`, the log of (Gamma(priors[c] + n) / Gamma(priors[c])) ** powers[c]."""
    table = np.empty(offsets[-1])
    for column in range(len(priors)):
        total = 0.0
        for n in range(offsets[column + 1] - offsets[column]):
            table[offsets[column] + n] = powers[column] * total
            total += math.log(alpha if column == SIZE and n == 0 else priors[column] + n)
    return table


@jit
def _add(evidence: Evidence, j: int, counts: Array, cluster: int, sign: int) -> None:
    for entry in range(evidence.starts[j], evidence.starts[j + 1]):
        counts[evidence.columns[entry], cluster] += sign * evidence.amounts[entry]


@jit
def cluster_counts(evidence: Evidence, clusters: Array, capacity: int) -> Array:
    """Columns x clusters: the sums of the members' rows. Cluster -1 means not yet seated."""
    counts = np.zeros((len(evidence.offsets) - 1, capacity), dtype=np.int32)
    for j in range(len(clusters)):
        if clusters[j] >= 0:
            for entry in range(evidence.starts[j], evidence.starts[j + 1]):
                counts[evidence.columns[entry], clusters[j]] += evidence.amounts[entry]
    return counts


@jit
def _choose(evidence: Evidence, j: int, counts: Array, scores: Floats, uniform: float) -> int:
    """Add document j's log odds to `scores`, and draw a cluster from the result."""
    table = evidence.table
    for entry in range(evidence.starts[j], evidence.starts[j + 1]):
        column = evidence.columns[entry]
        # Unsigned indices spare the test for a negative one.
        without = np.uint64(evidence.offsets[column])
        joined = without + np.uint64(evidence.amounts[entry])
        for k in range(len(scores)):
            held = np.uint64(counts[column, k])
            scores[k] += table[joined + held] - table[without + held]
    best = -np.inf
    for k in range(len(scores)):
        best = max(best, scores[k])
    total = 0.0
    for k in range(len(scores)):
        if scores[k] - best > NEGLIGIBLE:
            total += math.exp(scores[k] - best)
        scores[k] = total
    return locate(scores, uniform)


@jit
def locate(cumulative: Floats, uniform: float) -> int:
    """The index that a uniform number draws from cumulative odds."""
    point = (1 - uniform) * cumulative[-1]
    index = 0
    for i in range(len(cumulative) - 1):
        index += cumulative[i] < point
    return index


@jit
def draw_clusters(
    position: int,
    evidence: Evidence,
    clusters: Array,
    counts: Array,
    n_clusters: int,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """Redraw each document's cluster from `position` on, given its tokens' topics.

    Clusters stay numbered without gaps, and the first empty one stands for a new one. Returns
    where the pass stopped, which is early if `counts` is full, and the number of clusters.
    """
    for j in range(position, len(clusters)):
        if n_clusters == counts.shape[1]:
            return j, n_clusters
        old = np.int64(clusters[j])
        if old >= 0:
            _add(evidence, j, counts, old, np.int64(-1))
            if counts[SIZE, old] == 0:
                n_clusters -= 1
                for column in range(len(counts)):
                    counts[column, old] = counts[column, n_clusters]
                    counts[column, n_clusters] = 0
                for other in range(len(clusters)):
                    if clusters[other] == n_clusters:
                        clusters[other] = old
        new = _choose(evidence, j, counts, np.zeros(n_clusters + 1), rng.random())
        n_clusters = max(n_clusters, new + 1)
        clusters[j] = new
        _add(evidence, j, counts, new, np.int64(1))
    return len(clusters), n_clusters


@jit
def jump_clusters(
    evidence: Evidence,
    clusters: Array,
    counts: Array,
    token_starts: Array,
    words: Array,
    topics: Array,
    topic_sizes: Array,
    cluster_topic: Floats,
    word_topic: Floats,
    log_word_cluster: Array,
    rng: np.random.Generator,
) -> None:
    """Redraw each document's cluster with its tokens' topics summed out, then those topics.

    `cluster_topic` and `word_topic` are posterior draws of the probabilities, and `evidence` holds
    no topics. The move is a Gibbs step among the states that have the present clusters and topics,
    so one that would empty either is refused.
    """
    n_topics = len(topic_sizes)
    cumulative = np.empty(n_topics)
    for j in range(len(clusters)):
        old = np.int64(clusters[j])
        if counts[SIZE, old] == 1:
            continue
        first, last = token_starts[j], token_starts[j + 1]
        scores = _word_scores(words[first:last], log_word_cluster)
        _add(evidence, j, counts, old, np.int64(-1))
        new = _choose(evidence, j, counts, scores, rng.random())
        if new != old:
            proposed = np.empty(last - first, dtype=np.int32)
            for i in range(first, last):
                total = 0.0
                for m in range(n_topics):
                    total += cluster_topic[new, m] * word_topic[words[i], m]
                    cumulative[m] = total
                proposed[i - first] = locate(cumulative, rng.random())
            if _replace_topics(topics[first:last], proposed, topic_sizes):
                clusters[j] = new
        _add(evidence, j, counts, np.int64(clusters[j]), np.int64(1))


@jit
def _word_scores(words: Array, log_word_cluster: Array) -> Floats:
    """The log likelihood of a document's tokens in each cluster. Equal words are adjacent."""
    distinct = np.zeros(len(words) + 3, dtype=np.int32)
    repeats = np.zeros(len(words) + 3, dtype=np.float32)
    last = -1
    for i in range(len(words)):
        last += i == 0 or words[i] != words[i - 1]
        distinct[last] = words[i]
        repeats[last] += 1
    scores = np.zeros(log_word_cluster.shape[1])
    for i in range(0, last + 1, 4):  # four words for each pass over the scores
        a, b = log_word_cluster[distinct[i]], log_word_cluster[distinct[i + 1]]
        c, d = log_word_cluster[distinct[i + 2]], log_word_cluster[distinct[i + 3]]
        n_a, n_b, n_c, n_d = repeats[i], repeats[i + 1], repeats[i + 2], repeats[i + 3]
        for k in range(len(scores)):
            scores[k] += n_a * a[k] + n_b * b[k] + n_c * c[k] + n_d * d[k]
    return scores


@jit
def _replace_topics(topics: Array, proposed: Array, topic_sizes: Array) -> bool:
    """Overwrite `topics` unless that would empty a topic, and say whether it was done."""
    sizes = topic_sizes.copy()
    for i in range(len(topics)):
        sizes[topics[i]] -= 1
        sizes[proposed[i]] += 1
    for m in range(len(sizes)):
        if sizes[m] == 0:
            return False
    for m in range(len(sizes)):
        topic_sizes[m] = sizes[m]
    for i in range(len(topics)):
        topics[i] = proposed[i]
    return True
