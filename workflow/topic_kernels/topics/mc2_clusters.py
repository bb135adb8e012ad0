"""The compiled steps of the MC2 sampler that move documents between clusters.

Every factor of a document's conditional is a rising factorial, Gamma(a + c + n) / Gamma(a + c), or
the inverse of one: n is a count of the document's, c the same count of the cluster's, and a a
prior. So a document is a row of counts (one for itself, its totals, its topics, its tags), and its
log odds for a cluster are two look-ups a column in a table of log-gamma values.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.compiled import jit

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


# Splitting and merging whole clusters of MC2, by sequential allocation (Dahl 2003).
#
# A split seats two documents apart, and then the rest of their cluster one at a time, each on a
# side drawn from its conditional given those already seated. The split's probability, divided by
# that of proposing it, is then a product with one factor per document. A merge is the reverse move,
# and computes the same product with each document sent to the side that it is on.
#
# Two copies of one cluster can explain the same words by different topics, and then never merge
# while the topics are held. So a second form of the move also redraws the topics of the second
# side. Half of its attempts favour a very small side, which lets a large cluster absorb stray
# documents.

FIRST, SECOND = 0, 1  # the sides of a split
# Nats by which a split may lead before an attempt to redraw is given up. A move and its reverse
# would give up at the same point, so this keeps detailed balance.
HOPELESS = 30.0


@dataclass(frozen=True)
class Style:
    """How moves are proposed. Any style leaves the posterior unchanged.

    Attributes:
        splits: the share of attempts that are splits.
        lean: log odds added to the first side. A large lean sheds or absorbs a few documents.
    """

    splits: float = 0.5
    lean: float = 0.0


@dataclass(frozen=True)
class Tokens:
    """The tokens and their topics, with a posterior draw of the topics' word probabilities."""

    starts: Array
    words: Array
    documents: Array
    topics: Array
    document_topic: Array
    psi: Floats  # words x topics
    prior: Floats  # v times the live topics' weights
    v: float

    def of(self, documents: Indices) -> Indices:
        """The places of these documents' tokens."""
        lengths = self.starts[documents + 1] - self.starts[documents]
        ends = np.cumsum(lengths)
        return np.repeat(self.starts[documents + 1] - ends, lengths) + np.arange(ends[-1])

    def replace(self, places: Indices, topics: Array) -> bool:
        """Give these tokens new topics unless that would empty one, and say whether it was done."""
        counts = self.document_topic.copy()
        np.subtract.at(counts, (self.documents[places], self.topics[places]), 1)
        np.add.at(counts, (self.documents[places], topics), 1)
        if not counts.any(axis=0).all():
            return False
        self.topics[places], self.document_topic[:] = topics, counts
        return True


@dataclass(frozen=True)
class Proposal:
    """A move between one cluster and two sides. `log_ratio` is that for accepting the split."""

    splitting: bool
    first: Indices
    second: Indices
    log_ratio: float

    def accepted(self, rng: np.random.Generator, lead: float = 0.0) -> bool:
        """The Metropolis-Hastings test, when the split has `lead` more nats in its favour."""
        for_split = self.log_ratio + lead
        return -rng.standard_exponential() < (for_split if self.splitting else -for_split)

    def apply(self, clusters: Array) -> None:
        """Move the second side, and keep the clusters numbered without gaps."""
        if self.splitting:
            clusters[self.second] = clusters.max() + 1
        else:
            emptied = clusters[self.second[0]]
            clusters[self.second] = clusters[self.first[0]]
            clusters[clusters > emptied] -= 1


def split_or_merge(
    evidence: Evidence, clusters: Array, style: Style, rng: np.random.Generator
) -> None:
    """Attempt one move that holds the tokens' topics, which `evidence` counts."""
    proposal = propose(evidence, clusters, style, rng)
    if proposal and proposal.accepted(rng):
        proposal.apply(clusters)


def split_or_merge_redrawing(
    evidence: Evidence, tokens: Tokens, clusters: Array, style: Style, rng: np.random.Generator
) -> None:
    """Attempt one move that redraws the second side's topics. `evidence` holds no topics.

    As in `jump_clusters`, a move that would empty a topic is refused.
    """
    proposal = propose(evidence, clusters, style, rng)
    if not proposal or proposal.log_ratio > HOPELESS:
        return
    places = rng.permutation(tokens.of(proposal.second))
    old = tokens.topics[places]
    new = np.empty_like(old)
    held = tokens.document_topic[proposal.first].sum(axis=0)
    lead = redraw(
        tokens.words[places],
        old,
        new,
        tokens.psi,
        np.array([tokens.prior, tokens.prior + held]),
        np.array([tokens.v, tokens.v + held.sum()]),
        proposal.splitting,
        rng.random(len(places)),
        np.empty(len(held)),
    )
    if lead <= HOPELESS and proposal.accepted(rng, lead) and tokens.replace(places, new):
        proposal.apply(clusters)


def propose(
    evidence: Evidence, clusters: Array, style: Style, rng: np.random.Generator
) -> Proposal | None:
    """A split or a merge of a random document's cluster, or None if there can be none.

    A split takes its second document from the same cluster. A merge takes it from one of the other
    clusters, which are equally likely whatever their sizes.
    """
    splitting = rng.random() < style.splits
    first, n_clusters = rng.integers(len(clusters)), int(clusters.max()) + 1
    if splitting:
        other = clusters[first]
    elif n_clusters > 1:
        other = (clusters[first] + rng.integers(1, n_clusters)) % n_clusters
    else:
        return None
    rest = np.flatnonzero((clusters == clusters[first]) | (clusters == other))
    rest = rest[rest != first]
    if len(rest) == 0:
        return None
    candidates = rest[clusters[rest] == other]
    second = candidates[rng.integers(len(candidates))]
    members = np.concatenate([[first, second], rng.permutation(rest[rest != second])])

    sides = (clusters[members] != clusters[first]).astype(np.int64)
    counts = np.zeros((2, len(evidence.offsets) - 1), dtype=np.int32)
    uniforms = rng.random(len(members))
    log_ratio = allocate(*evidence, members, sides, counts, splitting, style.lean, uniforms)

    other_clusters = n_clusters if splitting else n_clusters - 1
    picks_merge = (1 - style.splits) / (other_clusters * sides.sum())
    picks_split = style.splits / len(rest)
    log_ratio += math.log(picks_merge / picks_split)
    return Proposal(splitting, members[sides == FIRST], members[sides == SECOND], log_ratio)


@jit
def allocate(
    starts: Array,
    columns: Array,
    amounts: Array,
    offsets: Array,
    table: Floats,
    members: Indices,
    sides: Array,
    counts: Array,
    splitting: bool,
    lean: float,
    uniforms: Floats,
) -> float:
    """Seat `members` in turn on their `sides`, which are drawn here if `splitting`.

    Returns log p(split) - log p(merged) - log q(these sides). The first five arguments are an
    `Evidence`, and `counts` starts at 0.
    """
    log_ratio = 0.0
    for place in range(len(members)):
        entries = range(starts[members[place]], starts[members[place] + 1])
        on_first = on_second = on_merged = 0.0
        for entry in entries:
            column = columns[entry]
            without, joined = offsets[column], offsets[column] + amounts[entry]
            first, second = counts[FIRST, column], counts[SECOND, column]
            on_first += table[joined + first] - table[without + first]
            on_second += table[joined + second] - table[without + second]
            on_merged += table[joined + first + second] - table[without + first + second]
        if place < 2:
            sides[place] = place
        else:
            either = np.logaddexp(on_first + lean, on_second)
            if splitting:
                sides[place] = SECOND if uniforms[place] < math.exp(on_second - either) else FIRST
            log_ratio -= (on_first + lean if sides[place] == FIRST else on_second) - either
        log_ratio += (on_first if sides[place] == FIRST else on_second) - on_merged
        for entry in entries:
            counts[sides[place], columns[entry]] += amounts[entry]
    return log_ratio


@jit
def redraw(
    words: Array,
    old: Array,
    new: Array,
    psi: Floats,
    urns: Floats,
    masses: Floats,
    splitting: bool,
    uniforms: Floats,
    cumulative: Floats,
) -> float:
    """Draw the `new` topics of the second side's tokens in turn, and return the split's lead.

    Two Polya urns of topics predict each word: the second side's own, and the merged cluster's.
    The urn that the move leads to draws the token's topic, and the other replays its `old` one.
    The lead is the log ratio of their predictions. It is returned early if it passes HOPELESS.
    """
    drawing, replaying = (0, 1) if splitting else (1, 0)
    lead = 0.0
    for n in range(len(words)):
        drawn = replayed = 0.0
        for m in range(len(cumulative)):
            drawn += urns[drawing, m] * psi[words[n], m]
            replayed += urns[replaying, m] * psi[words[n], m]
            cumulative[m] = drawn
        gain = math.log(drawn / (masses[drawing] + n) / (replayed / (masses[replaying] + n)))
        lead += gain if splitting else -gain
        if lead > HOPELESS:
            break
        new[n] = locate(cumulative, uniforms[n])
        urns[drawing, new[n]] += 1
        urns[replaying, old[n]] += 1
    return lead
