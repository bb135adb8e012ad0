"""Why a document got its label: what the label loses when a word or a topic is taken out.

Every weight is measured by running the whole model on the document without that evidence. So it
is the model's own answer, whatever its features and its classifier.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse, islice
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus
from topic_kernels.data.words import PLAIN_WORDS, SPACED_WORD, UNSPACED_LETTER, compiled
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.features.topic_fit import TopicFit
from topic_kernels.kernels.base import Preparation
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.labels import Labels
from topic_kernels.model.input_schema import InputSchema
from topic_kernels.model.recipe import Input
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix
from topic_kernels.utils.digests import is_masked
from topic_kernels.utils.progress import progress

MOST_ROWS = 20_000
_CELLS = 2**22  # of one matrix between new rows and kept rows

# The kernel whose pairwise part measures nearness, by what a model's first input is.
_MEASURES = {"distributions": "tmk", "fisher": "tmk", "counts": "tfidf", "vectors": "rbf"}


@storable("ids", "source", "preparation", "rows")
@dataclass(eq=False)
class Neighbours:
    """The ids of training documents, and their prepared `rows` of the features `source`."""

    ids: list[str]
    source: Input
    preparation: Preparation
    rows: Matrix

    @classmethod
    def of(cls, features: FeatureSet, first: Input, train: Indices, seed: int) -> Self:
        """Keep the rows `train`, or a seeded sample of `MOST_ROWS` if there are more."""
        kept = np.sort(np.random.default_rng(seed).permutation(train)[:MOST_ROWS])
        kernel = KERNELS[_MEASURES.get(first.needs, "rbf")]
        source = Input(kernel.name, first.features, kernel.needs)
        rows = source.rows(features)[kept]
        # Sparse vectors, such as TF-IDF, come weighted already, and scaling would undo that.
        preparation = kernel.preparation(not sparse.issparse(rows)).fit(rows)
        rows, ids = preparation.transform(rows), features.corpus.typed_ids()
        compact = rows.astype(np.float32 if sparse.issparse(rows) else np.float16)
        return cls([ids[row] for row in kept], source, preparation, compact)

    def nearest(self, features: FeatureSet, count: int) -> list[list[str]]:
        """For each new document, the ids of the `count` nearest, the nearest first.

        A document in which the features find nothing has none.
        """
        kernel, kept = KERNELS[self.source.kernel], self.rows.astype(float)
        rows = self.preparation.transform(self.source.rows(features))
        size, found = max(1, _CELLS // len(self.ids)), []
        for top in range(0, rows.shape[0], size):
            values = kernel.pairwise(rows[top : top + size], kept)
            distances = -values if self.source.needs == "counts" else values
            for order in np.argsort(distances, axis=1, kind="stable")[:, :count]:
                found.append([self.ids[row] for row in order])
        blank = features[self.source.features].blank()
        return [[] if empty else ids for ids, empty in zip(found, blank, strict=True)]


WORDS, TOPICS, NEAREST = 5, 3, 3  # how many of each an explanation names
TOPIC_WORDS = 5
TRIALS = 128  # a document with more distinct words has them tried in groups first
TRIED_TOPICS = 24
_BATCH_BYTES = 2**26  # the trials of one batch share the work of analysing their words

# Scripts without spaces are cut into pairs of characters.
_WORD = compiled(f"({SPACED_WORD}|{UNSPACED_LETTER}{{1,2}})")


class Evidence(NamedTuple):
    """A word, or a topic by its top words.

    Attributes:
        weight: how far the label's log odds against the next class fall without it.
        removed: the document's words that were taken out to measure that.
    """

    name: str
    weight: float
    removed: tuple[str, ...]


@dataclass(frozen=True)
class Explanation:
    """What spoke most for one document's label, the weightiest first.

    Attributes:
        words: words of the text, or for rows of numbers, the names of columns.
        topics: empty if the model has none.
        nearest: the ids of the nearest training documents, the nearest first.
        others: with several labels a row, the same for its further labels, the likeliest first.
            `label` is then None for a row that got none.
    """

    label: Any
    words: list[Evidence]
    topics: list[Evidence]
    nearest: list[str]
    others: tuple["Explanation", ...] = ()


class Document:
    """One row of a corpus, as distinct `words` that can be taken out of it.

    `counts` has a row for each of them over the corpus's columns.
    """

    def __init__(self, corpus: Corpus, row: int, schema: InputSchema) -> None:
        self.corpus, self.row = corpus, row
        if corpus.texts is None:
            self.values = sparse.csr_array(corpus.counted()[[row]])
            self.columns = self.values.nonzero()[1]
            self.words = [corpus.vocabulary[column] for column in self.columns]
            self.counts = sparse.eye_array(self.values.shape[1], format="csr")[self.columns]
            self.size = 8 * self.values.shape[1]
        else:
            text = PLAIN_WORDS.repaired(corpus.texts[row])
            self.pieces = _WORD.split(text)  # words are at the odd places
            self.occurrences: dict[str, list[int]] = {}
            for place in range(1, len(self.pieces), 2):
                self.occurrences.setdefault(self.pieces[place].lower(), []).append(place)
            self.words = list(self.occurrences)
            self.counts, self.size = schema.count(self.words), len(text) + 1

    def without(self, removals: Sequence[Indices]) -> Corpus:
        """A copy of the document for each removal, which lists places among `words`."""
        corpus, n = self.corpus, len(removals)
        copies = replace(
            corpus,
            ids=[f"trial {trial}" for trial in range(n)],
            labels=Labels.none(n),
            context=None if corpus.context is None else corpus.context[[self.row] * n],
            values=None,
            texts=[""] * n,
            tasks={},
            cells=None,
        )
        if corpus.texts is not None:
            return replace(copies, texts=[self._text_without(places) for places in removals])
        values = self.values.toarray().repeat(n, axis=0)
        for copy, places in zip(values, removals, strict=True):
            copy[self.columns[places]] = 0
        as_given = sparse.csr_array(values) if sparse.issparse(corpus.values) else values
        return replace(copies, values=as_given, texts=None)

    def _text_without(self, places: Indices) -> str:
        pieces = list(self.pieces)
        for place in places:
            for occurrence in self.occurrences[self.words[place]]:
                pieces[occurrence] = " "
        return "".join(pieces)


def explain(
    features: FeatureSet,
    labels: list[list[str]],
    predict_proba: Callable[[Corpus], Floats],
    classes: Array,
    neighbours: Neighbours,
    schema: InputSchema,
) -> list[Explanation]:
    """Why each document of `features` got its `labels` from the model with these parts."""
    corpus, explanations = features.corpus, []
    if not len(corpus):
        return []
    nearest = neighbours.nearest(features, NEAREST)
    likeliest = np.argsort(-predict_proba(corpus), axis=1, kind="stable")
    topic_views = [features[name] for name, spec in features.specs.items() if spec.models]

    def lead(code: int, trials: Corpus) -> Floats:
        chances = predict_proba(trials)
        rivals = 1 - chances[:, [code]] if schema.several else np.delete(chances, code, axis=1)
        own, rival = np.log(
            np.maximum([chances[:, code], rivals.max(axis=1)], np.finfo(float).tiny)
        )
        return own - rival

    with progress("Explaining", len(corpus)) as advance:
        for row, given in enumerate(labels):
            topics = [(view.learned, view.rows[row]) for view in topic_views]
            document = Document(corpus, row, schema)
            first, *others = [
                Explanation(
                    classes.tolist()[code],
                    *_weigh(document, partial(lead, code), topics),
                    nearest[row],
                )
                for code in likeliest[row][np.isin(classes[likeliest[row]], given)]
            ] or [Explanation(None, [], [], nearest[row])]
            explanations.append(replace(first, others=tuple(others)))
            advance(1)
    return explanations


def _weigh(
    document: Document,
    lead: Callable[[Corpus], Floats],
    topics: Iterable[tuple[TopicFit, Floats]],
) -> tuple[list[Evidence], list[Evidence]]:
    """The words and the topics that weigh most.

    Args:
        lead: the label's log odds against the next class, for each row of a corpus.
        topics: each of the model's topic models, with the document's proportions under it.
    """

    def losses(removals: list[Indices]) -> Floats:
        trials, size = [np.arange(0), *removals], max(1, _BATCH_BYTES // document.size)
        batches = (trials[top : top + size] for top in range(0, len(trials), size))
        leads = np.concatenate([lead(document.without(batch)) for batch in batches])
        return leads[0] - leads[1:]

    places = np.arange(len(document.words))
    while len(places) > TRIALS:
        groups = np.array_split(places, TRIALS // 2)
        places = np.concatenate([groups[g] for g in np.argsort(-losses(groups))[: TRIALS // 8]])
    words = [(document.words[place], np.array([place])) for place in places]
    found = sorted(_topics_in(document, topics), key=lambda topic: -topic[0])[:TRIED_TOPICS]
    themes = [(name, removal) for _, name, removal in found]
    weights = losses([removal for _, removal in words + themes])
    return (
        _weightiest(document, words, weights[: len(words)])[:WORDS],
        _weightiest(document, themes, weights[len(words) :])[:TOPICS],
    )


def _topics_in(
    document: Document, topics: Iterable[tuple[TopicFit, Floats]]
) -> Iterator[tuple[float, str, Indices]]:
    """Each topic's proportion, its name, and the words that it most likely gave rise to."""
    for fit, proportions in topics:
        counts = document.counts[:, fit.columns]
        places, columns = counts.nonzero()
        sources = (proportions[:, None] * fit.model.components_[:, columns]).argmax(axis=0)
        for topic in np.unique(sources):
            likeliest = fit.columns[np.argsort(-fit.model.components_[topic], kind="stable")]
            words = (document.corpus.vocabulary[word] for word in likeliest)
            name = " ".join(islice(filterfalse(is_masked, words), TOPIC_WORDS))
            yield float(proportions[topic]), name, np.unique(places[sources == topic])


def _weightiest(
    document: Document, tried: list[tuple[str, Indices]], weights: Floats
) -> list[Evidence]:
    """Those that speak for the label. Trifles and near repeats of a weightier one are left out."""
    named: set[int] = set()
    evidence, least = [], max(1e-9, weights.max(initial=0) / 100)
    for trial in np.argsort(-weights, kind="stable"):
        name, places = tried[trial]
        if weights[trial] > least and 2 * len(named.intersection(places)) < len(places):
            named.update(places)
            removed = tuple(document.words[place] for place in places)
            evidence.append(Evidence(name, float(weights[trial]), removed))
    return evidence
