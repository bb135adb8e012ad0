"""TF-IDF of a text's words, and of the character n-grams within them.

Both keep what the topics' tokeniser drops. Stop words, digits and punctuation blur topics, but
they tell a classifier about style, and they need no list for the text's language.
"""

import unicodedata
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, count, repeat
from typing import NamedTuple, Self

import numpy as np
import regex
from scipy import sparse

from topic_kernels.arrays import Floats, Indices, Sparse
from topic_kernels.errors import InputError
from topic_kernels.storage import storable

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_WORD = regex.compile(rf"[\w--{_UNSPACED}]+|\X", regex.V1)
_UNSPACED_PAIR = regex.compile(rf"{_UNSPACED}{{2}}")


class Tally(NamedTuple):
    """Counts of pieces and of terms. The first two list each row's entries in reading order."""

    pieces_in_texts: Sparse
    terms_in_pieces: Sparse
    terms_in_texts: Sparse
    terms: list[str]


class _Tfidf(ABC):
    """Rows of (1 + ln count) x idf with unit length, where idf = 1 + ln((1 + n) / (1 + df))."""

    idf_: Floats
    joined_terms_: str  # one text opens far faster than a list of a hundred thousand

    def __init__(self, min_documents: int, max_terms: int) -> None:
        self.min_documents = min_documents
        self.max_terms = max_terms

    @abstractmethod
    def terms_in(self, piece: str) -> list[str]:
        """The terms of a stretch of text without spaces."""

    @property
    def vocabulary(self) -> list[str]:
        """The term of each column."""
        return self.joined_terms_.split("\n")

    def fit(self, texts: Sequence[str]) -> Self:
        """Learn the terms and their weights. No labels are needed."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Sequence[str]) -> Sparse:
        """`fit` and `transform`, with one pass over the texts."""
        return self.fit_tally(self.tally(texts), np.arange(len(texts)))

    def tally(self, texts: Sequence[str]) -> Tally:
        """Count every term. This is most of the work, and it learns nothing."""
        in_texts, pieces = _counted(map(_pieces, texts))
        in_pieces, terms = _counted(map(self.terms_in, pieces))
        return Tally(in_texts, in_pieces, in_texts @ in_pieces, terms)

    def fit_tally(self, tally: Tally, seen: Indices) -> Sparse:
        """Fit to the texts `seen` as if there were no others, and return the rows of all."""
        pieces = _by_first_use(tally.pieces_in_texts[seen])
        used = _by_first_use(tally.terms_in_pieces[pieces])
        if not len(used):
            raise InputError(f"All {len(seen):,} texts are empty. Check the text column.")
        documents = np.bincount(tally.terms_in_texts[seen].indices)
        commonest = used[np.argsort(-documents[used], kind="stable")[: self.max_terms]]
        kept = commonest[documents[commonest] >= min(self.min_documents, documents.max())]
        self.joined_terms_ = "\n".join(tally.terms[column] for column in kept.tolist())
        self.idf_ = 1 + np.log((1 + len(seen)) / (1 + documents[kept]))
        vars(self).pop("_columns", None)
        return self._weighted(tally.terms_in_texts[:, kept])

    def transform(self, texts: Sequence[str]) -> Sparse:
        """A sparse matrix, texts x terms. A text without a known term is a row of zeros."""
        in_texts, pieces = _counted(map(_pieces, texts))
        width = len(self.idf_)
        columns = [list(map(self._columns.get, self.terms_in(p), repeat(width))) for p in pieces]
        return self._weighted(in_texts @ _matrix(columns, width + 1)[:, :width])

    @cached_property
    def _columns(self) -> dict[str, int]:
        return dict(zip(self.vocabulary, count()))

    def _weighted(self, counts: Sparse) -> Sparse:
        counts.sort_indices()
        rows = counts.astype(float)
        rows.data = (1 + np.log(rows.data)) * self.idf_[rows.indices]
        lengths = np.sqrt(rows.power(2).sum(axis=1))
        rows.data /= np.repeat(lengths, np.diff(rows.indptr))
        return rows


@storable("min_documents", "max_terms", terms="joined_terms_", idf="idf_")
class WordTfidf(_Tfidf):
    """TF-IDF of words, numbers and marks. Scripts without spaces give characters and pairs.

    Args:
        min_documents: terms in fewer of the fitted texts are dropped.
        max_terms: beyond this many, the terms in the most texts are kept.

    >>> WordTfidf().fit(["It's 20% off!"]).vocabulary
    ['it', "'", 's', '20', '%', 'off', '!']
    """

    def __init__(self, min_documents: int = 1, max_terms: int = 100_000) -> None:
        super().__init__(min_documents, max_terms)

    def terms_in(self, piece: str) -> list[str]:
        if piece.isascii() and piece.isalnum():  # by far the commonest case
            return [piece]
        return _WORD.findall(piece) + _UNSPACED_PAIR.findall(piece, overlapped=True)


@storable("min_documents", "max_terms", terms="joined_terms_", idf="idf_")
class CharacterTfidf(_Tfidf):
    """TF-IDF of runs of three to five characters within words, which are padded with spaces.

    Runs match across inflections, compounds and misspellings. The arguments are `WordTfidf`'s.

    >>> CharacterTfidf().fit(["Cat"]).vocabulary
    [' ca', 'cat', 'at ', ' cat', 'cat ', ' cat ']
    """

    def __init__(self, min_documents: int = 2, max_terms: int = 100_000) -> None:
        super().__init__(min_documents, max_terms)

    def terms_in(self, piece: str) -> list[str]:
        padded = f" {piece} "
        return [padded[at : at + size] for size in (3, 4, 5) for at in range(len(piece) + 3 - size)]


def _pieces(text: str) -> list[str]:
    """The stretches between spaces. Most of them recur, and each is analysed only once."""
    return unicodedata.normalize("NFKC", text).replace("’", "'").lower().split()


def _counted(rows: Iterable[list[str]]) -> tuple[Sparse, list[str]]:
    """How often each row holds each item, and the items in the order of their first use."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns = [list(map(numbers.__getitem__, row)) for row in rows]
    return _matrix(columns, len(numbers)), list(numbers)


def _by_first_use(counts: Sparse) -> Indices:
    """The columns that have an entry, in the order of their first."""
    firsts = np.full(counts.shape[1], counts.nnz)
    np.minimum.at(firsts, counts.indices, np.arange(counts.nnz))
    return counts.indices[np.sort(firsts[firsts < counts.nnz])]


def _matrix(columns: list[list[int]], width: int) -> Sparse:
    starts = np.cumsum([0, *map(len, columns)])
    flat = np.fromiter(chain.from_iterable(columns), np.int32, starts[-1])
    ones = np.ones(len(flat), np.int32)
    return sparse.csr_array((ones, flat, starts.astype(np.int32)), shape=(len(columns), width))
