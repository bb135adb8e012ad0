"""Counts, TF-IDF and LSA of the terms in texts: words, runs of words, and runs of characters.

`words`, `pairs` and `characters` keep what the topics' tokeniser drops. Stop words, digits and
punctuation blur topics, but they tell a classifier about style, and need no list for the language.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import frequent_columns
from topic_kernels.data.words import (
    CHARACTER_RUNS,
    WORDS_AND_MARKS,
    TermCounts,
    TermFinder,
    count_terms,
)
from topic_kernels.errors import InputError
from topic_kernels.features.base import Features, View
from topic_kernels.kernels.preparations import TfidfWeighting
from topic_kernels.registry import look
from topic_kernels.storage import storable
from topic_kernels.topics.base import MAX_TOPICS, check_whole
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix, Sparse

MOST_TERMS = 100_000
MOST_ENTRIES = 16_000_000  # about the character n-grams of 15 million characters


@storable(
    "finder", "longest", "min_documents", "max_terms", "pairs", "max_entries", digests="digests_"
)
@dataclass(eq=False)
class TermCounter:
    """Counts the terms that it was fitted to. It knows them by their digests alone.

    Attributes:
        finder: a `Splitter` or a `Tokenizer`.
        longest: runs of up to so many neighbouring terms count as terms too.
        min_documents: terms in fewer of the fitted texts are dropped.
        max_terms: beyond this many, the terms in the most texts are kept.
        pairs: whether only pairs of neighbouring terms count.
        max_entries: if the counts would have more entries, a sample of the terms is kept.
    """

    finder: TermFinder
    longest: int = 1
    min_documents: int = 1
    max_terms: int | None = None
    pairs: bool = False
    max_entries: int | None = None

    def fit(self, corpus: Corpus, rows: Indices | None = None) -> Self:
        """Choose the terms from the texts `rows`, or from all, as if there were no others."""
        counts = self._counts(corpus)
        documents = counts.documents(rows)
        enough = max(1, min(self.min_documents, documents.max(initial=0)))
        kept = np.flatnonzero(documents >= enough)
        kept = kept[np.argsort(counts.digests[kept])]  # which is as good as shuffled
        kept = kept[np.sort(np.argsort(-documents[kept], kind="stable")[: self.max_terms])]
        if self.max_entries:
            kept = kept[np.cumsum(documents[kept]) <= self.max_entries]
        self.digests_ = np.unique(counts.digests[kept])
        return self

    def transform(self, corpus: Corpus) -> Sparse:
        """A sparse matrix, texts x terms."""
        return self._counts(corpus).of(self.digests_)

    def _counts(self, corpus: Corpus) -> TermCounts:
        return count_terms(corpus.texts or [], self.finder, self.longest, pairs=self.pairs)


@storable("counter", weighting="weighting_")
@dataclass(eq=False)
class TermTfidf:
    """The TF-IDF of a counter's terms. A text without a known term is a row of zeros."""

    counter: TermCounter

    def fit(self, corpus: Corpus, rows: Indices | None = None) -> Self:
        counts = self.counter.fit(corpus, rows).transform(corpus)
        if not counts.shape[1]:
            raise InputError(f"All {len(corpus):,} texts are empty. Check the text column.")
        self.weighting_ = TfidfWeighting().fit(counts if rows is None else counts[rows])
        return self

    def transform(self, corpus: Corpus) -> Sparse:
        return self.weighting_.transform(self.counter.transform(corpus))


def _learn_tfidf(finder: TermFinder, view: View, **own: Any) -> TermTfidf:
    counter = TermCounter(finder, max_terms=MOST_TERMS, **own)
    return TermTfidf(replace(counter, **view.spec.options)).fit(view.corpus, view.seen)


def _learn_ngrams(view: View) -> TermCounter | None:
    if view.corpus.texts is None:
        return None
    options, tokenizer = view.spec.options, view.corpus.tokenizer
    if options.get("keep_stop_words"):
        tokenizer = replace(tokenizer, stop_words="none")
    return TermCounter(tokenizer, options.get("longest", 2)).fit(view.corpus)


def _ngram_counts(view: View) -> Matrix:
    """A corpus without texts has only its own counts."""
    return view.learned.transform(view.corpus) if view.learned else view.corpus.counted()


def _without_known_terms(view: View) -> Array:
    return view.rows.count_nonzero(axis=1) == 0


_tfidf_features = partial(
    Features, reads="texts", options=("min_documents", "max_terms"), blank=_without_known_terms
)
WORDS = _tfidf_features(
    "words", learn=partial(_learn_tfidf, WORDS_AND_MARKS), **look("Words", "#999933", "*")
)
PAIRS = _tfidf_features(
    "pairs",
    learn=partial(
        _learn_tfidf, WORDS_AND_MARKS, min_documents=2, pairs=True, max_entries=MOST_ENTRIES // 2
    ),
    **look("Pairs of words", "#44AA99", "1"),
)
CHARACTERS = _tfidf_features(
    "characters",
    learn=partial(_learn_tfidf, CHARACTER_RUNS, min_documents=2, max_entries=MOST_ENTRIES),
    **look("Character n-grams", "#AA4499", "x"),
)
NGRAMS = Features(
    "ngrams",
    _ngram_counts,
    options=("longest", "keep_stop_words"),
    learn=_learn_ngrams,
    gives_counts=True,
    relearns=False,  # whoever reads counts gives no weight to a column unseen in training
    **look("Word n-grams", "#999933", "*"),
)

LSA_DIMENSIONS = 100


@storable("columns", "weighting", "directions")
@dataclass(frozen=True, eq=False)
class Lsa:
    """Latent semantic analysis (Deerwester et al. 1990), on the words that a topic model would see.

    It holds the leading singular `directions` (words x dimensions) of these columns' TF-IDF.
    """

    columns: Indices
    weighting: TfidfWeighting
    directions: Floats

    def transform(self, corpus: Corpus) -> Floats:
        return self.project(corpus.counted())

    def project(self, counts: Matrix) -> Floats:
        return self.weighting.transform(counts[:, self.columns]) @ self.directions


def _learn_lsa(view: View) -> Lsa:
    wanted = view.spec.options.get("dimensions", LSA_DIMENSIONS)
    dimensions = check_whole("dimensions", wanted, most=MAX_TOPICS)
    counts = view.corpus.counted() if view.seen is None else view.corpus.counted()[view.seen]
    columns = frequent_columns(counts, **view.pruning)
    if not len(columns):
        raise InputError(f"No word is left after pruning with {view.pruning}. Lower min_documents.")
    weighting = TfidfWeighting().fit(counts[:, columns])
    rows = weighting.transform(counts[:, columns])
    _, _, directions = randomized_svd(rows, min(dimensions, *rows.shape), random_state=view.seed)
    return Lsa(columns, weighting, np.ascontiguousarray(directions.T))


LSA = Features(
    "lsa", reads="counts", options=("dimensions",), learn=_learn_lsa, **look("LSA", "#0072B2", "s")
)
