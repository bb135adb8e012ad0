"""The Markov chain of MC2 (Nguyen et al., ICML 2014), in that paper's notation.

The state is a topic for each token, a cluster for each document, the global topic weights and
three concentrations. Each step tallies the counts that it needs, in tables with spare room that
are made again, larger, when they fill: neither topics nor clusters have a limit.

With phi, tau and psi integrated out, and c_km tokens of topic m in cluster k, a sweep has these
steps. Steps 4 and 5 take turns, one in each sweep.

1. Draw each token's topic, in proportion to (c_km + v eps_m) times the word's predictive
   probability under m. A new topic has odds v eps_new / V for V words, and breaks the rest of eps's
   stick.
2. Draw the table counts from the Antoniak distribution, then v and eta by auxiliary variables, and
   then eps.
3. Split and merge clusters, with the tokens' topics held.
4. Draw each document's cluster, in proportion to the cluster's size (alpha for a new one), times
   the Dirichlet-multinomial likelihoods of the document's tags and of its topic counts.
5. Draw each document's cluster and topics together. A long document's topics were drawn to suit its
   cluster, so step 4 seldom moves it. This step draws tau and psi from their posterior, picks a
   cluster with the document's topics summed out, and redraws those topics if the document moved. It
   neither opens nor closes a cluster or a topic.
6. Split and merge clusters, redrawing the topics of the tokens that move.
7. Draw alpha by an auxiliary variable.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from topic_kernels.topics.mc2_clusters import (
    Evidence,
    Style,
    Tokens,
    cluster_counts,
    draw_clusters,
    join_rows,
    jump_clusters,
    log_gamma_table,
    split_or_merge,
    split_or_merge_redrawing,
)
from topic_kernels.utils.arrays import Array, Floats, Sparse
from topic_kernels.utils.compiled import jit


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


SPARE = 16  # empty columns in a fresh table of topics or clusters
FLOOR = 1e-100  # a gamma draw of small shape underflows to 0, which has no logarithm
HOLDING = Style()
# Redrawing is there to merge. Its large splits cost much and seldom pass, so they are rare.
REDRAWING = (Style(splits=0.05), Style(lean=3.0))


@dataclass(frozen=True)
class Priors:
    """Dirichlet parameters of words and tags; Gamma shape and rate of the concentrations."""

    word: float
    tag: float
    shape: float
    rate: float


class Sampler:
    """A chain over integer counts. It starts with random topics and each document alone.

    Attributes:
        topics: each token's topic.
        clusters: each document's cluster.
        weights: epsilon: the live topics' global weights, then the sum of all the others'.
        alpha, v, eta: the concentrations of the clusters, a cluster's topics, and the weights.
    """

    def __init__(
        self, counts: Sparse, context: Sparse, priors: Priors, n_topics: int, seed: int
    ) -> None:
        self.priors = priors
        self.rng = np.random.default_rng(seed)
        self.n_documents, self.n_words = counts.shape
        self.lengths = counts.sum(axis=1).astype(np.int64)
        self.token_starts = np.append(0, np.cumsum(self.lengths))
        self.words = np.repeat(counts.indices, counts.data.astype(np.int64)).astype(np.int32)
        self.clusters = np.arange(self.n_documents, dtype=np.int32)
        self.documents = np.repeat(self.clusters, self.lengths)
        self.tag_rows = (
            context.indptr.astype(np.int64),
            context.indices.astype(np.int32),
            context.data.astype(np.int32),
        )
        self.tags_per_document = context.sum(axis=1).astype(np.int64)
        self.tag_totals = context.sum(axis=0).astype(np.int64)

        self.attempts = math.isqrt(self.n_documents)  # splits and merges of each style in a sweep
        self.jumps_next = False

        n_topics = min(n_topics, len(self.words))
        self.topics = self.rng.permutation(len(self.words)).astype(np.int32) % n_topics
        self.weights = np.full(n_topics + 1, 1 / (n_topics + 1))
        self.alpha = self.v = self.eta = priors.shape / priors.rate

    @property
    def n_topics(self) -> int:
        return len(self.weights) - 1

    @property
    def n_clusters(self) -> int:
        return int(self.clusters.max()) + 1

    def word_topic(self, spare: int = 0) -> Array:
        return tally(self.words, self.topics, self.n_words, self.n_topics + spare)

    def document_topic(self) -> Array:
        return tally(self.documents, self.topics, self.n_documents, self.n_topics)

    def cluster_topic(self) -> Array:
        return tally(self._token_clusters(), self.topics, self.n_clusters, self.n_topics)

    def sweep(self) -> None:
        """Redraw every variable. The two costly ways to move single documents take turns."""
        self.sweep_topics()
        evidence = self.evidence(with_topics=True)
        self.regroup(evidence)
        if not self.jumps_next:
            self.sweep_clusters(evidence)
        evidence, psi = self.evidence(with_topics=False), self.draw_psi()
        if self.jumps_next:
            self.jump(evidence, psi)
        self.regroup_redrawing(evidence, psi)
        self.draw_alpha()
        self.jumps_next = not self.jumps_next

    def sweep_topics(self) -> None:
        """Redraw all but the clusters. While each document is alone, this samples an HDP."""
        token_clusters = self._token_clusters()
        position = 0
        while position < len(self.words):
            capacity = self.n_topics + SPARE
            word_topic = self.word_topic(SPARE)
            cluster_topic = tally(token_clusters, self.topics, self.n_clusters, capacity)
            sizes = word_topic.sum(axis=0)
            weights = np.append(self.weights, np.zeros(SPARE))
            position, n_topics = draw_topics(
                position,
                self.words,
                token_clusters,
                self.topics,
                word_topic,
                cluster_topic,
                sizes,
                weights,
                self.n_topics,
                self.v,
                self.eta,
                self.priors.word,
                self.rng,
            )
            self.weights = weights[: n_topics + 1]
        live = np.flatnonzero(sizes)
        if len(live) < self.n_topics:
            self.topics = (np.cumsum(sizes > 0, dtype=np.int32) - 1).take(self.topics)
        self._draw_weights(cluster_topic.take(live, axis=1), self.weights[live])

    def sweep_clusters(self, evidence: Evidence) -> None:
        """Redraw each document's cluster given its topic counts. Clusters open and close here."""
        position, n_clusters = 0, self.n_clusters
        while position < self.n_documents:
            counts = cluster_counts(evidence, self.clusters, n_clusters + SPARE)
            position, n_clusters = draw_clusters(
                position, evidence, self.clusters, counts, n_clusters, self.rng
            )

    def jump(self, evidence: Evidence, psi: Floats) -> None:
        """Redraw each document's cluster and topics together.

        A long document's topics were drawn to suit its cluster, and so hold it there.
        """
        tau = np.tile(self.v * self.weights, (self.n_clusters, 1))
        cluster_topic = self.cluster_topic()
        tau[:, :-1] += cluster_topic
        tau = np.ascontiguousarray(self._dirichlet(tau)[:, :-1])
        word_cluster = psi @ tau.T
        jump_clusters(
            evidence,
            self.clusters,
            cluster_counts(evidence, self.clusters, self.n_clusters),
            self.token_starts,
            self.words,
            self.topics,
            cluster_topic.sum(axis=0),
            tau,
            psi,
            np.log(word_cluster, out=word_cluster).astype(np.float32),  # half the memory to read
            self.rng,
        )

    def regroup(self, evidence: Evidence) -> None:
        """Try to split and merge clusters, given the tokens' topics."""
        for _ in range(self.attempts):
            split_or_merge(evidence, self.clusters, HOLDING, self.rng)

    def regroup_redrawing(self, evidence: Evidence, psi: Floats) -> None:
        """Try to split and merge clusters, with new topics for the tokens that move."""
        tokens = Tokens(
            starts=self.token_starts,
            words=self.words,
            documents=self.documents,
            topics=self.topics,
            document_topic=self.document_topic(),
            psi=psi,
            prior=self.v * self.weights[:-1],
            v=self.v,
        )
        for style in REDRAWING * self.attempts:
            split_or_merge_redrawing(evidence, tokens, self.clusters, style, self.rng)

    def draw_psi(self) -> Floats:
        """Words x topics: the topics' word probabilities, drawn from their posterior."""
        return np.ascontiguousarray(self._dirichlet(self.word_topic().T + self.priors.word).T)

    def draw_alpha(self) -> None:
        self.alpha = self._concentration(self.alpha, [self.n_documents], self.n_clusters)

    def log_likelihood(self) -> float:
        """Per token, the log probability of the words and their topics, given the rest."""
        words = _log_marginal(
            self.word_topic().T,
            np.full(self.n_words, self.priors.word),
            self.n_words * self.priors.word,
        )
        topics = _log_marginal(self.cluster_topic(), self.v * self.weights[:-1], self.v)
        return (words + topics) / len(self.words)

    def _token_clusters(self) -> Array:
        return np.repeat(self.clusters, self.lengths)

    def _draw_weights(self, cluster_topic: Array, weights: Floats) -> None:
        tables = draw_tables(cluster_topic, self.v * weights, self.rng)
        self.v = self._concentration(self.v, cluster_topic.sum(axis=1), tables.sum())
        # Eta's update has the weights summed out, so they must be drawn after it.
        self.eta = self._concentration(self.eta, [tables.sum()], len(tables))
        self.weights = self._dirichlet(np.append(tables, self.eta))

    def _concentration(self, value: float, customers: Array | list, tables: float) -> float:
        """The auxiliary-variable update of Teh et al. (2006), for restaurants of given sizes."""
        sizes = np.asarray(customers, dtype=np.float64)
        sizes = sizes[sizes > 0]
        flips = self.rng.random(len(sizes)) * (sizes + value) < sizes
        shape = self.priors.shape + tables - flips.sum()
        rate = self.priors.rate - np.log(self.rng.beta(value + 1, sizes)).sum()
        return max(float(self.rng.standard_gamma(shape) / rate), FLOOR)

    def _dirichlet(self, parameters: Floats) -> Floats:
        draws = self.rng.standard_gamma(parameters) + FLOOR
        return draws / draws.sum(axis=-1, keepdims=True)

    def evidence(self, *, with_topics: bool) -> Evidence:
        """What the documents say of their clusters. It holds until topics or weights change."""
        # Each block: the documents' counts, their priors, and the power of their factor.
        n_tags = len(self.tag_totals)
        blocks = [
            (np.ones(self.n_documents), [0.0], 1.0),
            (self.tags_per_document, [max(n_tags, 1) * self.priors.tag], -1.0),
        ]
        if with_topics:
            blocks.append((self.lengths, [self.v], -1.0))
            blocks.append((self.document_topic(), list(self.v * self.weights[:-1]), 1.0))
        dense = np.column_stack([block[0] for block in blocks]).astype(np.int32, order="C")
        priors = [prior for _, values, _ in blocks for prior in values]
        powers = [power for _, values, power in blocks for _ in values]
        offsets = np.append(0, np.cumsum(np.append(dense.sum(axis=0), self.tag_totals) + 1))
        table = log_gamma_table(
            offsets,
            np.append(priors, np.full(n_tags, self.priors.tag)),
            np.append(powers, np.ones(n_tags)),
            self.alpha,
        )
        starts, columns, amounts = join_rows(dense, *self.tag_rows)
        return Evidence(starts, columns, amounts, offsets, table)


def _log_marginal(counts: Array, prior: Floats, mass: float) -> float:
    """The Dirichlet-multinomial log probability of sequences with these rows of counts."""
    rows, columns = np.nonzero(counts)
    cells = gammaln(counts[rows, columns] + prior[columns]) - gammaln(prior[columns])
    return float(cells.sum() - (gammaln(counts.sum(axis=1) + mass) - gammaln(mass)).sum())
