"""Spreads a classifier's scores over a graph of documents (Zhou et al. 2004; Huang et al. 2021).

Documents that lie close together mostly share a label, and with few labels a neighbourhood's mean
score is less noisy than one document's. So a document gets

    (1 - strength) * its own scores + strength * the mean of its neighbours' smoothed scores.

Its neighbours are always documents of the training corpus, and never others of its own batch.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from topic_kernels.classifiers.base import FitReport
from topic_kernels.classifiers.calibration import fit_logits
from topic_kernels.data.text import frequent_columns
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.features.terms import Lsa
from topic_kernels.kernels.base import Rows
from topic_kernels.kernels.preparations import TfidfWeighting
from topic_kernels.scores import Scores
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices, Sparse

FEWEST_NODES, MOST_NODES = 500, 8000  # a larger corpus is sampled, which bounds time and the file
MOST_LABELS = 1000
NEIGHBOURS = 50
STRENGTHS = (0.0, 0.3, 0.55, 0.8)
STEPS = 6  # of a walk on the graph

WORD_DIMENSIONS, TOPIC_DIMENSIONS, TOPIC_SHARE = 256, 64, 0.15
MOST_WORDS = 10_000
_NODES_PER_DIMENSION = 10  # with fewer, the positions would spell out the documents' words
_SAME_PLACE = 0.01  # a distance, well above the rounding of stored positions


@storable("topics", "centre", "directions", "words", "nodes")
@dataclass(frozen=True, eq=False)
class Graph:
    """Gives documents positions by their words and topics, and finds the nodes nearest to them.

    Attributes:
        topics: the name of the features that hold the topics' proportions.
        centre, directions: the mean and the principal directions of their square roots.
        words: an LSA in which every direction has the same variance.
        nodes: the positions of some documents, in a random order.
    """

    topics: str
    centre: Floats
    directions: Floats
    words: Lsa
    nodes: Array

    def positions(self, features: FeatureSet, rows: Indices) -> Floats:
        topics = (np.sqrt(features[self.topics].rows[rows]) - self.centre) @ self.directions
        words = self.words.project(features.corpus.counted()[rows])
        shares = np.sqrt([TOPIC_SHARE, 1 - TOPIC_SHARE])
        return np.hstack([shares[0] * normalize(topics), shares[1] * normalize(words)])

    def links(self, features: FeatureSet, rows: Indices) -> Sparse:
        """Each row's weights on its nearest nodes, which add up to 1. It is not its own neighbour.

        A weight falls to 0 at the last neighbour, so a tie for that place decides nothing.
        """
        distances, nodes = self._index.kneighbors(self.positions(features, rows))
        weights = (distances[:, -1:] - distances) * (distances > _SAME_PLACE) + 1e-12
        starts = np.arange(len(rows) + 1) * NEIGHBOURS
        entries = normalize(weights, "l1").ravel(), nodes.ravel(), starts
        return sparse.csr_array(entries, (len(rows), len(self.nodes)))

    @cached_property
    def _index(self) -> NearestNeighbors:
        index = NearestNeighbors(n_neighbors=NEIGHBOURS, algorithm="brute")
        return index.fit(self.nodes.astype(float))


@lru_cache(maxsize=1)  # it reads no label, so every split and every round can share it
def _graph_of(features: FeatureSet, topics: str) -> tuple[Graph, Indices, Sparse] | None:
    """The graph, the rows that are its nodes, and one step of a walk; None if it would be tiny."""
    corpus, seed = features.corpus, features.seed
    seen = np.arange(len(corpus)) if features.seen is None else features.seen
    seen = seen[np.unique(corpus.copies()[seen], return_index=True)[1]]
    rows = np.random.default_rng(seed).permutation(seen)[:MOST_NODES]
    counts = corpus.counted()[rows]
    columns = frequent_columns(counts, min_documents=5, max_share=0.5, max_words=MOST_WORDS)
    rows = rows[counts[:, columns].sum(axis=1) > 0]  # one without words would be near to all
    if len(rows) < FEWEST_NODES:
        return None
    counts = corpus.counted()[rows][:, columns]
    most = len(rows) // _NODES_PER_DIMENSION
    weighting = TfidfWeighting().fit(counts)
    tfidf = weighting.transform(counts).astype(np.float32)
    _, sizes, words = randomized_svd(tfidf, min(WORD_DIMENSIONS, most), n_iter=3, random_state=seed)
    words /= np.maximum(sizes, 1e-3 * sizes[0])[:, None]
    roots = np.sqrt(features[topics].rows[rows])
    centre = roots.mean(axis=0)
    axes = randomized_svd(roots - centre, min(TOPIC_DIMENSIONS, most), n_iter=3, random_state=seed)
    graph = Graph(topics, centre, axes[2].T, Lsa(columns, weighting, words.T.copy()), np.empty(0))
    graph = replace(graph, nodes=graph.positions(features, rows).astype(np.float16))
    links = graph.links(features, rows)
    return graph, rows, normalize(links + links.T, "l1").astype(np.float32)


@storable("graph", "own", "values")
@dataclass(frozen=True, eq=False)
class Smoothing:
    """A document's logits are `own` times the classifier's, plus its neighbours' mean `values`."""

    graph: Graph
    own: float
    values: Floats

    def scores(self, scores: Scores, features: FeatureSet, rows: Indices) -> Scores:
        """From the classifier's `scores` for these rows."""
        return Scores.of(self.own * scores.values + self.graph.links(features, rows) @ self.values)

    @classmethod
    def fit(
        cls, features: FeatureSet, topics: str, rows: Rows, train: Indices, report: FitReport
    ) -> tuple[Self | None, FitReport]:
        """The smoothing whose left-out rows have the least log loss, if any, and the new report.

        `rows` are what the classifier reads of the whole corpus. A left-out row's neighbours are
        scored by the fit that left it out, so its label cannot come back to it through them.
        """
        documents = len(features.corpus if features.seen is None else features.seen)
        if not report.refits or len(train) > min(MOST_LABELS, documents / 2):
            return None, report
        if not (found := _graph_of(features, topics)):
            return None, report
        graph, nodes, step = found
        refits = report.refits(rows[np.concatenate([train, nodes])])
        own, of_nodes = np.split(refits.values, [len(train)])
        walks = [of_nodes.reshape(len(nodes), -1).astype(np.float32)]
        for _ in range(STEPS):
            walks.append(step @ walks[-1])
        links, trials = graph.links(features, train), []
        for strength in STRENGTHS:
            spread = walks[-1]
            for walk in walks[-2::-1]:
                spread = (1 - strength) * walk + strength * spread
            values = (1 - strength) * own + strength * (links @ spread).reshape(own.shape)
            left_out = values[np.arange(len(train)), refits.folds]
            logits = fit_logits(left_out, refits.codes, refits.weights)
            trials.append(
                (logits, strength, left_out, spread.reshape(of_nodes.shape)[:, -1].copy())
            )
        logits, strength, left_out, spread = min(trials, key=lambda trial: trial[0].loss)
        if not strength:
            return None, report

        scores = Scores.of(logits.sharpness * (left_out + logits.offsets))
        report = replace(
            report,
            params=report.params | {"smoothing": strength},
            cv_score=float(np.average(scores.winners == refits.codes, weights=refits.weights)),
            left_out=(np.arange(len(train)), scores),
        )
        # The classifier's logits hold its own sharpness and offsets, which the new ones replace.
        kept = (1 - strength) * logits.sharpness
        values = logits.sharpness * (strength * spread + logits.offsets) - kept * refits.offsets
        return cls(graph, kept / refits.sharpness, values), report
