"""Splitting and merging whole clusters of MC2, by sequential allocation (Dahl 2003).

A split seats two documents apart, and then the rest of their cluster one at a time, each on a side
drawn from its conditional given those already seated. The split's probability, divided by that of
proposing it, is then a product with one factor per document. A merge is the reverse move, and
computes the same product with each document sent to the side that it is on.

Two copies of one cluster can explain the same words by different topics, and then never merge while
the topics are held. So a second form of the move also redraws the topics of the second side.
Half of its attempts favour a very small side, which lets a large cluster absorb stray documents.
"""

import math
from dataclasses import dataclass

import numpy as np

from topic_kernels.arrays import Array, Floats, Indices
from topic_kernels.compiled import jit
from topic_kernels.topics.mc2_clusters import Evidence, locate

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
