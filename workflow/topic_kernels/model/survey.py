"""Several chains of LDA fitted to a corpus, and what can be said of each topic without labels."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import frequent_columns
from topic_kernels.errors import InputError
from topic_kernels.features.embeddings import SentenceEmbeddings
from topic_kernels.kernels.divergence import js_divergence
from topic_kernels.labels import Labels
from topic_kernels.model.default import pruning_for, topic_counts_for
from topic_kernels.topics.base import TopicModel
from topic_kernels.topics.ensemble import TopicEnsemble
from topic_kernels.topics.quality import coherence
from topic_kernels.utils.arrays import Floats, Indices, Sparse
from topic_kernels.utils.digests import derive_seed
from topic_kernels.utils.progress import progress

MOST_FITTED = 20_000  # documents; the others are only folded in
WORDS = 10
TYPICAL_DOCUMENTS = 3
SAME_TOPIC = 0.4  # the least overlap at which two chains' topics count as one
HANDFUL = 5  # documents
FEWEST_MAPPED, MOST_MAPPED = 10, 1500  # documents
NEIGHBOURS = 15  # on the map, the dots around a topic's word
RELEVANCE = 0.3  # Sievert and Shirley's lambda: 1 ranks words by probability, 0 by lift


@dataclass(frozen=True)
class Topic:
    """One topic of the shown chain.

    Attributes:
        number: its place by share, from 1.
        share: its mean proportion in the documents that have words.
        distinctive: words that it uses far more than the corpus does, apart from its top `words`.
        signature: the word that best tells it from the corpus as a whole, or "" if it is empty.
        main_documents: the fewest distinct documents that hold half of its words.
        coherence: the mean NPMI of its top words, or None if the topic is empty.
        chains: how many chains found it, the shown one included.
        typical: the corpus's rows with the most of it, without repeats.
    """

    number: int
    share: float
    words: list[str]
    distinctive: list[str]
    signature: str
    main_documents: int
    coherence: float | None
    chains: int
    typical: list[int]

    @property
    def is_from_a_handful(self) -> bool:
        return self.main_documents <= HANDFUL


class ClassTopics(NamedTuple):
    label: str
    documents: int
    shares: Floats  # each topic's mean proportion in them


class Map(NamedTuple):
    """Some `rows` as `points` in the unit square, and where topics have clusters, by number."""

    rows: Indices
    points: Floats
    clusters: dict[int, Floats]
    embeddings: str | None


@dataclass(frozen=True)
class Survey:
    """The topics of the chain that agrees best with the others, and every document's place.

    Attributes:
        proportions: documents x `topics`. A document with none of the model's words has equal ones.
        positions: documents x all chains' topics, as `TopicEnsemble` gives them.
        worded: the rows that have any of the model's words.
        distinct: those of them that repeat no earlier row.
        fitted: how many documents the chains were fitted to.
    """

    corpus: Corpus
    topics: list[Topic]
    proportions: Floats
    positions: Floats
    worded: Indices
    distinct: Indices
    chains: int
    fitted: int
    vocabulary: int

    def leading(self, rows: Indices) -> tuple[Indices, Floats]:
        """The number of each row's largest topic, and that topic's proportion."""
        return self.proportions[rows].argmax(axis=1) + 1, self.proportions[rows].max(axis=1)

    def classes(self, most: int) -> list[ClassTopics]:
        """The topics of the largest classes. A row with several labels counts for each."""
        labels = Labels(self.corpus.labels[self.worded])
        sizes = Counter(labels.sizes())
        sums = labels.indicator(sizes).T @ self.proportions[self.worded]
        totals = dict(zip(sizes, sums, strict=True))
        return [ClassTopics(name, n, totals[name] / n) for name, n in sizes.most_common(most)]


def survey_corpus(
    corpus: Corpus, n_topics: int | None, chains: int, seed: int, n_jobs: int | None = None
) -> Survey:
    """Fit `chains` chains of topics to a counted corpus. Without `n_topics`, its size decides."""
    documents = int((~corpus.all_zero()).sum())
    n_topics, pruning = n_topics or topic_counts_for(documents)[0], pruning_for(corpus, documents)
    originals = np.flatnonzero((corpus.copies() == np.arange(len(corpus))) & ~corpus.all_zero())
    fitted = sample_of(originals, MOST_FITTED, derive_seed(seed, "fitted"))
    columns = frequent_columns(corpus.counted()[fitted], **pruning)
    if len(fitted) < 2 or len(columns) < 2:
        raise InputError(
            f"Topics need at least two different documents and two words, but there are "
            f"{len(fitted)} and {len(columns)}. Check --text-column and --stop-words."
        )
    counts = corpus.counted()[:, columns]
    ensemble = TopicEnsemble(
        [n_topics] * chains, n_jobs=n_jobs, random_state=derive_seed(seed, "topics")
    ).fit(counts[fitted])
    with progress("Placing the documents"):
        positions = ensemble.transform(counts)

    overlaps = matched_overlaps([member.components_ for member in ensemble.members_])
    shown = int(overlaps.sum(axis=(1, 2)).argmax())
    proportions = positions[:, shown * n_topics : (shown + 1) * n_topics] * chains
    worded = np.flatnonzero(counts.sum(axis=1))
    distinct = np.intersect1d(worded, originals)
    shares = proportions[worded].mean(axis=0)
    order = np.argsort(-shares, kind="stable")

    model, vocabulary = ensemble.members_[shown], [corpus.vocabulary[one] for one in columns]
    top, distinctive = _leading_words(model, counts[fitted], vocabulary)
    signatures = signature_words(model.components_, shares)
    lengths = counts[distinct].sum(axis=1)
    coherences = coherence(model, counts[fitted], WORDS)
    topics = [
        Topic(
            number=number,
            share=float(shares[topic]),
            words=top[topic],
            distinctive=distinctive[topic],
            signature=vocabulary[signatures[topic]] if top[topic] else "",
            main_documents=_holding_half(lengths * proportions[distinct, topic]),
            coherence=float(coherences[topic]) if top[topic] else None,
            chains=int((overlaps[shown, :, topic] >= SAME_TOPIC).sum()) if top[topic] else 1,
            typical=_typical(proportions[:, topic], distinct, n_topics) if top[topic] else [],
        )
        for number, topic in enumerate(order, start=1)
    ]
    sizes = {"chains": chains, "fitted": len(fitted), "vocabulary": len(columns)}
    return Survey(corpus, topics, proportions[:, order], positions, worded, distinct, **sizes)


def sample_of(rows: Indices, most: int, seed: int) -> Indices:
    """At most `most` of the rows, drawn at random and kept in order."""
    return np.sort(np.random.default_rng(seed).permutation(rows)[:most])


def matched_overlaps(chains: list[Floats]) -> Floats:
    """`[a, b, k]` is the overlap of chain a's topic k with its partner in chain b.

    Topics are paired one to one. Their overlap is the probability that they have in common: the
    sum over words of the smaller of the two probabilities.
    """
    overlaps = np.ones((len(chains), len(chains), len(chains[0])))
    for a, b in combinations(range(len(chains)), 2):
        pairs = 1 - cdist(chains[a], chains[b], "cityblock") / 2
        in_a, in_b = linear_sum_assignment(pairs, maximize=True)
        overlaps[a, b, in_a] = overlaps[b, a, in_b] = pairs[in_a, in_b]
    return overlaps


def _leading_words(
    model: TopicModel, counts: Sparse, vocabulary: list[str]
) -> tuple[list[list[str]], list[list[str]]]:
    """Each topic's top and distinctive words, among those that it has any token of."""
    overall = counts.sum(axis=0) / counts.sum()
    top, distinctive = [], []
    for weights in model.components_:
        used = np.flatnonzero(weights > weights.min())  # the rest have the prior's weight alone
        used = used[np.argsort(-weights[used], kind="stable")]
        others = used[WORDS:]
        relevance = np.log(weights[others]) - (1 - RELEVANCE) * np.log(overall[others])
        relevant = others[np.argsort(-relevance, kind="stable")]
        relevant = relevant[weights[relevant] > overall[relevant]]
        top.append([vocabulary[word] for word in used[:WORDS]])
        distinctive.append([vocabulary[word] for word in relevant[:WORDS]])
    return top, distinctive


def signature_words(topics: Floats, shares: Floats) -> Indices:
    """For each topic, a word that is likely in it, and whose tokens are mostly its own."""
    joint = shares[:, None] * topics
    return (topics * (joint / joint.sum(axis=0)) ** 2).argmax(axis=1)


def _holding_half(words: Floats) -> int:
    held = np.sort(words)[::-1].cumsum()
    return int(np.searchsorted(held, held[-1] / 2)) + 1


def _typical(proportions: Floats, rows: Indices, n_topics: int) -> list[int]:
    leading = rows[np.argsort(-proportions[rows], kind="stable")[:TYPICAL_DOCUMENTS]]
    return leading[proportions[leading] > 1 / n_topics].tolist()


def map_of(survey: Survey, seed: int, embeddings: SentenceEmbeddings | None = None) -> Map:
    """A sample of the documents, placed by their topics or else by a transformer's `embeddings`."""
    rows = sample_of(survey.distinct, MOST_MAPPED, derive_seed(seed, "mapped"))
    if len(rows) < FEWEST_MAPPED:
        return Map(rows[:0], np.empty((0, 2)), {}, None)
    if embeddings:
        sample = survey.corpus.take(rows)
        vectors = embeddings.fit(sample).transform(sample)
        distances = cdist(vectors, vectors)
    else:
        vectors = np.sqrt(survey.positions[rows])
        distances = np.sqrt(js_divergence(survey.positions[rows]))
    with progress("Drawing the map"):
        points = lay_out(vectors, distances, derive_seed(seed, "map"))
    clusters = clusters_of(points, survey.leading(rows)[0])
    return Map(rows, points, clusters, embeddings.model if embeddings else None)


def lay_out(vectors: Floats, distances: Floats, seed: int) -> Floats:
    """Points in the unit square, by t-SNE on the distances. It starts from the vectors' PCA."""
    start = PCA(2, random_state=seed).fit_transform(vectors)
    points = TSNE(
        metric="precomputed",
        init=1e-4 * start / (start[:, 0].std() or 1),  # the scale that t-SNE expects
        perplexity=min(30, (len(vectors) - 1) / 3),
        max_iter=500,
        random_state=seed,
    ).fit_transform(distances)
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-12)


def clusters_of(points: Floats, leading: Indices) -> dict[int, Floats]:
    """The point at the heart of each topic's largest cluster. The commonest topic comes first.

    A topic may lead in several places, whose middle is another's. One that is nowhere in the
    majority has no cluster.
    """
    clusters = {}
    for number, count in Counter(leading.tolist()).most_common():
        own = points[leading == number]
        nearest = np.argsort(cdist(own, points), axis=1, kind="stable")[:, :count]
        is_own = leading[nearest] == number
        surrounded = is_own[:, :NEIGHBOURS].mean(axis=1) > 0.5
        if count >= 3 and surrounded.any():
            # Nearer dots weigh more, so the best is well inside a wide patch of its own colour.
            depth = is_own @ (1 / np.sqrt(np.arange(1, count + 1)))
            clusters[number] = own[(depth * surrounded).argmax()]
    return clusters
