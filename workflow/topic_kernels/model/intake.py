"""Brings new rows into the form that a method's training rows had."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Matrix, Sparse
from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.data.text import Tokenizer, word_counter
from topic_kernels.errors import InputError
from topic_kernels.kernels.checks import finite_rows
from topic_kernels.storage import storable


@storable(
    *("kind", "format", "first_index", "tokenizer", "text_columns", "vocabulary"),
    *("context_column", "context_vocabulary", "label_column"),
)
@dataclass(eq=False)
class Intake:
    """What the training rows looked like.

    Attributes:
        kind, vocabulary: as for the training `Corpus`.
        format, text_columns: the training file's format, and the columns that held its texts.
        first_index: the number of the first column, if the training file was LibSVM's.
        tokenizer: None if the training rows were numbers.
        context_column, context_vocabulary: the tags, if the method reads them.
        label_column: the training file's column of labels, if it had one.
    """

    kind: str
    format: str | None
    first_index: int | None
    tokenizer: Tokenizer | None
    text_columns: list[str]
    vocabulary: list[str]
    context_column: str | None
    context_vocabulary: list[str]
    label_column: str | None = None

    @classmethod
    def of(cls, corpus: Corpus, tokenizer: Tokenizer | None, *, with_context: bool) -> Self:
        return cls(
            kind=corpus.kind,
            format=corpus.notes.get("format"),
            first_index=corpus.notes.get("first_index"),
            tokenizer=tokenizer,
            text_columns=corpus.notes.get("text_columns") or [],
            vocabulary=corpus.vocabulary,
            context_column=corpus.notes.get("context_column") if with_context else None,
            context_vocabulary=corpus.context_vocabulary if with_context else [],
            label_column=corpus.notes.get("label_column"),
        )

    def corpus(self, given: Any) -> Corpus:
        """A `Corpus`, texts or rows of numbers, as a corpus over the training rows' columns."""
        batch = given if isinstance(given, Corpus) else self._as_corpus(given)
        if (batch.texts is None) != (self.tokenizer is None):
            trained, found = ("texts", "numbers") if self.tokenizer else ("numbers", "texts")
            raise InputError(
                f"The model was trained on {trained}, but these rows read as {found}. "
                "Check the file, or say what it holds with --content."
            )
        values = self._numbers(batch) if batch.texts is None else self.count(batch.texts)
        aligned: dict[str, Any] = {"kind": self.kind, "vocabulary": self.vocabulary}
        return replace(batch, values=values, context=self._context(batch), **aligned)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "count"}

    @cached_property
    def count(self) -> Callable[[Iterable[str]], Sparse]:
        """The vocabulary is indexed once, for all batches."""
        assert self.tokenizer
        return word_counter(self.tokenizer, self.vocabulary)

    def _as_corpus(self, given: Any) -> Corpus:
        if self.tokenizer:
            texts = as_texts(given, self.text_columns)
            return _numbered(len(texts), texts=texts)
        names = [str(name) for name in getattr(given, "columns", [])]
        if self.vocabulary and set(names) >= set(self.vocabulary):
            given = given.iloc[:, [names.index(name) for name in self.vocabulary]]
            names = []
        values = finite_rows(given)
        if values.shape[1] != len(self.vocabulary):
            raise InputError(
                f"The model was trained on {len(self.vocabulary)} columns, but these rows have "
                f"{values.shape[1]}. Give the same columns."
            )
        names = self.vocabulary if not names or _is_numbering(names) else names
        notes = {"format": self.format}
        return _numbered(values.shape[0], values=values, vocabulary=names, notes=notes)

    def _numbers(self, batch: Corpus) -> Matrix:
        """The batch's columns in the model's order: by name where names can be trusted."""
        values, names, wanted = batch.counted(), batch.vocabulary, self.vocabulary
        numbered = [_is_numbering(names), _is_numbering(wanted)]
        # Formats differ in where they start counting, so numbers are names only within one.
        comparable = (
            batch.notes.get("format") == self.format if all(numbered) else not any(numbered)
        )
        omits_zeros = sparse.issparse(values) or batch.notes.get("format") == "libsvm"
        open_ended = omits_zeros and (all(numbered) or self.kind == "counts")
        if not (comparable and (open_ended or set(names) >= set(wanted))):
            if len(names) != len(wanted) and not (omits_zeros and numbered[0]):
                raise InputError(
                    f"The model was trained on {len(wanted)} columns, but these rows have "
                    f"{len(names)}. Give the same columns, and the same --vocabulary if any."
                )
            if not all(numbered):
                warnings.warn(
                    "The columns are not named as in training: matched by order.", stacklevel=2
                )
            values, names = values[:, : len(wanted)], wanted[: len(names)]
        aligned = _aligned(values, names, wanted)
        return aligned if sparse.issparse(values) or self.kind == "counts" else aligned.toarray()

    def _context(self, batch: Corpus) -> Matrix | None:
        if not self.context_vocabulary:
            return None
        if batch.context is None:
            return sparse.csr_array((len(batch), len(self.context_vocabulary)), dtype=np.int32)
        return _aligned(batch.context, batch.context_vocabulary, self.context_vocabulary)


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
    return Corpus([str(row) for row in range(rows)], np.full(rows, UNLABELLED), **content)


def _is_numbering(names: list[str]) -> bool:
    return any(names == [str(first + n) for n in range(len(names))] for first in (0, 1))


def _aligned(values: Matrix, names: list[str], wanted: list[str]) -> Matrix:
    """The `wanted` columns, with zeros for those that are not among `names`."""
    if names == wanted:
        return sparse.csr_array(values)
    place = {name: column for column, name in enumerate(names)}
    blank = sparse.csr_array((values.shape[0], 1), dtype=values.dtype)
    padded = sparse.hstack([sparse.csr_array(values), blank], format="csr")
    return padded[:, [place.get(name, len(names)) for name in wanted]]
