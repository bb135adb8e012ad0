"""Brings new rows into the form that a method's training rows had."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from topic_kernels.corpus import Corpus, Kind
from topic_kernels.data.text import Tokenizer
from topic_kernels.data.words import count_terms
from topic_kernels.errors import InputError
from topic_kernels.features.base import View
from topic_kernels.kernels.checks import finite_rows
from topic_kernels.labels import Labels
from topic_kernels.readers.reading import Form, is_numbering
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Matrix, Sparse
from topic_kernels.utils.digests import digests, is_masked, masked


@storable(
    *("kind", "first_index", "tokenizer", "text_columns", "vocabulary"),
    *("context_column", "context_vocabulary", "label_column"),
    *("label_columns", "several_labels"),
)
@dataclass(eq=False)
class InputSchema:
    """What the training rows looked like.

    Attributes:
        kind, vocabulary: as for the training `Corpus`, but a word of one document is `masked`.
        text_columns: the training file's columns that held its texts.
        first_index: the number of the first column, if the training file was LibSVM's.
        tokenizer: None if the training rows were numbers.
        context_column, context_vocabulary: the tags, if the method reads them.
        label_column: the training file's column of labels, if it had one.
        label_columns: or else its columns of 0 and 1, one for each label.
        several_labels: what was made of a row with several, as in `ReadOptions`.
    """

    kind: Kind
    first_index: int | None
    tokenizer: Tokenizer | None
    text_columns: list[str]
    vocabulary: list[str]
    context_column: str | None
    context_vocabulary: list[str]
    label_column: str | None = None
    label_columns: list[str] = field(default_factory=list)
    several_labels: str | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        origin = corpus.origin
        return cls(
            kind=corpus.kind,
            first_index=origin.first_index,
            tokenizer=None if corpus.texts is None else corpus.tokenizer,
            text_columns=origin.text_columns,
            vocabulary=corpus.vocabulary,
            context_column=origin.context_column,
            context_vocabulary=corpus.context_vocabulary,
            label_column=origin.label_column,
            label_columns=origin.label_columns,
            several_labels=Form.of(corpus).several_labels,
        )

    @property
    def several(self) -> bool:
        """Whether a row can have several labels."""
        return self.several_labels == "all"

    def for_storing(self, corpus: Corpus, views: Sequence[View]) -> Self:
        """Without the words or tags that no view reads, and with those of one document masked."""
        words, originals = self.vocabulary, np.unique(corpus.copies())
        if self.tokenizer and all(view.kind.reads == "texts" for view in views):
            words = []
        elif self.kind == "counts" and not is_numbering(words):
            words = _with_rare_masked(words, corpus.counted()[originals])
        if corpus.context is None or not any(view.reads_context for view in views):
            return replace(self, vocabulary=words, context_column=None, context_vocabulary=[])
        tags = _with_rare_masked(self.context_vocabulary, corpus.context[originals])
        return replace(self, vocabulary=words, context_vocabulary=tags)

    @property
    def form(self) -> Form:
        numbers = "counts" if self.kind == "counts" else "features"
        return Form(
            content="text" if self.tokenizer else numbers,
            columns=self.text_columns if self.tokenizer else self.vocabulary,
            label_column=self.label_column,
            label_columns=self.label_columns,
            several_labels=self.several_labels,
            first_index=self.first_index,
            tags=self.context_vocabulary,
        )

    def corpus(self, given: Any) -> Corpus:
        """A `Corpus`, texts or rows of numbers, as a corpus over the training rows' columns."""
        batch = self.form.aligned(given if isinstance(given, Corpus) else self._as_corpus(given))
        values = batch.values if batch.texts is None else self.count(batch.texts)
        return replace(
            batch,
            values=values,
            kind=self.kind,
            vocabulary=self.vocabulary,
            tokenizer=self.tokenizer,
        )

    def count(self, texts: Sequence[str]) -> Sparse:
        """The texts' counts of the training vocabulary."""
        assert self.tokenizer
        return count_terms(texts, self.tokenizer).of(self._digests)

    @cached_property
    def _digests(self) -> Array:
        found = digests(self.vocabulary).tolist()
        pairs = zip(self.vocabulary, found, strict=True)
        return np.array([int(w[1:], 16) if is_masked(w) else own for w, own in pairs], np.uint64)

    def _as_corpus(self, given: Any) -> Corpus:
        if self.tokenizer:
            texts = as_texts(given, self.text_columns)
            return _numbered(len(texts), texts=texts)
        names = [str(name) for name in getattr(given, "columns", [])]
        if self.vocabulary and set(names) >= set(self.vocabulary):
            given = given.iloc[:, [names.index(name) for name in self.vocabulary]]
            names = []
        values = finite_rows(given)
        if is_numbering(names):  # which no names at all are too
            width = values.shape[1]
            names = self.vocabulary if width == len(self.vocabulary) else [*map(str, range(width))]
        return _numbered(values.shape[0], values=values, vocabulary=names)


@contextmanager
def naming_rows(file: object, first_row: int = 1) -> Iterator[None]:
    """Add the place to an error. A model knows neither the file nor where in it a batch starts."""
    try:
        yield
    except InputError as problem:
        place = f"{file}, counting from row {first_row}" if first_row > 1 else file
        raise InputError(f"{place}: {problem}") from problem


def _with_rare_masked(words: list[str], counts: Matrix) -> list[str]:
    documents = (counts != 0).sum(axis=0)
    return [word if n > 1 else masked(word) for word, n in zip(words, documents, strict=True)]


def as_texts(given: Any, columns: list[str]) -> list[str]:
    """The texts of a list, an array, a series, or a data frame's only or named `columns`."""
    if isinstance(given, str | bytes):
        raise InputError("Give a list of texts. Write a single text as [text].")
    if hasattr(given, "columns"):
        if columns and set(columns) <= set(given.columns):
            given = given[columns]
        elif len(given.columns) != 1:
            raise InputError("The data frame has several columns. Give the one with the texts.")
        by_column = [as_texts(given[name], []) for name in given.columns]
        return ["\n".join(cells) for cells in zip(*by_column, strict=True)]
    texts = list(given)
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(
                f"Row {row} (counting from 0) is a {type(text).__name__}, not a text. "
                'Give a text for each row, and "" for a missing one.'
            )
    return texts


def _numbered(rows: int, **content: Any) -> Corpus:
    return Corpus([str(row) for row in range(rows)], Labels.none(rows), **content)
