"""The one word splitter, whose rules a stored model keeps, and the counting of what it finds."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, count
from typing import Protocol

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Indices, Sparse
from topic_kernels.utils.digests import digests

_UNSPACED_SCRIPTS = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
)
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED_SCRIPTS}]]"
UNSPACED_LETTER = rf"(?:[[{_UNSPACED_SCRIPTS}]&&\p{{L}}]\p{{M}}*)"
SPACED_WORD = rf"{_SPACED_LETTER}(?:'?{_SPACED_LETTER}|\p{{M}})*"

_REPAIRS = (
    (r"[\u2019\u02bc\u00b4]|&#0?39;|&#x27;|&apos;", "'"),
    # Soft hyphens, joiners and emoji selectors: unseen, so they must not tell two words apart.
    (r"[\p{Default_Ignorable_Code_Point}--\u200b]", ""),
)
_ADDRESS_OR_MARKUP = (
    r"(?i-f)(?:(?:https?|ftp)://|\bwww\.)[!-~]*|&(?:amp;)*(?:amp|lt|gt|quot|nbsp|#\d+|#x[0-9a-f]+);"
    r"|</?(?:br|div|span|li|ul|ol|em|strong)\b|\bhref="
)


@cache
def compiled(pattern: str) -> regex.Pattern:
    return regex.compile(pattern, regex.V1)


@storable("patterns", "repairs", "skipped", "runs")
@dataclass(frozen=True)
class Splitter:
    """Cuts a piece of text without spaces into terms. Patterns are those of `regex`.

    Attributes:
        patterns: each match of each is a word. A piece of ASCII letters alone is always one word.
        repairs: patterns and their replacements, which apply before Unicode's NFKC.
        skipped: a pattern for what is left out, or None.
        runs: if given, the terms are each word's runs of so many characters, padded with spaces.
    """

    patterns: tuple[str, ...]
    repairs: tuple[tuple[str, str], ...] = _REPAIRS
    skipped: str | None = None
    runs: tuple[int, ...] = ()

    def terms_in(self, piece: str) -> list[str]:
        words = self.words_in(piece, str.lower)
        if not self.runs:
            return words
        return [
            padded[start : start + size]
            for padded in map(" {} ".format, words)
            for size in self.runs
            for start in range(len(padded) + 1 - size)
        ]

    def words_in(self, piece: str, cased: Callable[[str], str]) -> list[str]:
        if piece.isascii() and piece.isalpha():
            return [cased(piece)]
        piece = self.repaired(piece)
        if self.skipped:
            piece = compiled(self.skipped).sub(" ", piece)
        return [
            word
            for part in cased(piece).split()
            for pattern in self.patterns
            for word in compiled(pattern).findall(part)
        ]

    def repaired(self, text: str) -> str:
        for pattern, replacement in self.repairs:
            text = compiled(pattern).sub(replacement, text)
        return unicodedata.normalize("NFKC", text)


PLAIN_WORDS = Splitter((f"{UNSPACED_LETTER}+|{SPACED_WORD}",), skipped=_ADDRESS_OR_MARKUP)
# Scripts without spaces give their characters, and each pair of neighbours.
WORDS_AND_MARKS = Splitter((rf"{SPACED_WORD}|\X", f"(?=({UNSPACED_LETTER}{{2}}))"))
CHARACTER_RUNS = Splitter((r".+",), runs=(3, 4, 5))


# Counts of the terms in texts, for any way of finding terms.
#
# Most pieces between spaces recur. So the texts are cut into pieces once, and each distinct piece
# is analysed once. scikit-learn's vectorisers would analyse every occurrence, for every view.

_BLOCK_ROWS = 10_000
_ODD_NUMBER = np.uint64(0x9E3779B97F4A7C15)  # stored models rely on it


class TermFinder(Protocol):
    def terms_in(self, piece: str) -> Sequence[str]:
        """The terms of a piece of text without spaces, in order."""


@dataclass(frozen=True, eq=False)
class TermCounts:
    """The counts of `terms` in texts, as a product that is far smaller than its result."""

    pieces_in_texts: Sparse
    terms_in_pieces: Sparse
    digests: Array
    terms: list[str]  # empty for pairs, which are too many to spell out

    def documents(self, rows: Indices | None = None) -> Indices:
        """How many of these texts hold each term."""
        texts = self.pieces_in_texts if rows is None else self.pieces_in_texts[rows]
        found = np.zeros(len(self.digests), np.intp)
        for top in range(0, texts.shape[0], _BLOCK_ROWS):
            block = texts[top : top + _BLOCK_ROWS] @ self.terms_in_pieces
            found += np.bincount(block.indices, minlength=len(found))
        return found

    def of(self, wanted: Array) -> Sparse:
        """The counts, texts x terms, of the terms that have these digests."""
        columns = pd.Index(wanted).get_indexer(self.digests)
        found = np.flatnonzero(columns >= 0)
        places = (found.astype(np.int32), columns[found].astype(np.int32))
        moves = sparse.csr_array((np.ones_like(places[0]), places), (len(columns), len(wanted)))
        counts = self.pieces_in_texts @ (self.terms_in_pieces @ moves)
        counts.sort_indices()
        return counts


def count_terms(texts: Sequence[str], finder: TermFinder, longest: int = 1) -> TermCounts:
    """With `longest` above 1, runs of up to so many terms count too, joined by spaces."""
    pieces_in_texts, pieces, counted = _cut_into_pieces(tuple(texts))
    if (finder, longest) not in counted:
        terms_in_pieces, terms = _numbered(map(finder.terms_in, pieces))
        counts = TermCounts(pieces_in_texts, terms_in_pieces, digests(terms), terms)
        counted[finder, longest] = counts if longest == 1 else _with_runs(counts, longest)
    return counted[finder, longest]


def count_pairs(texts: Sequence[str], finder: TermFinder) -> TermCounts:
    """Each term together with the one before it, or with the start of its text."""
    single = count_terms(texts, finder)
    sequence, starts = _in_reading_order(single)
    keys = (single.digests * _ODD_NUMBER)[np.roll(sequence, 1)]
    keys[starts[starts < len(keys)]] = 0
    keys += single.digests[sequence]
    columns, pairs = pd.factorize(keys)
    del keys
    entries = np.ones_like(sequence), columns.astype(np.int32), starts
    counts = sparse.csr_array(entries, (len(texts), len(pairs)))
    return TermCounts(counts, _identity(len(pairs)), pairs, [])


@lru_cache(maxsize=1)  # every view of a corpus, and every fold, reads the same texts
def _cut_into_pieces(
    texts: tuple[str, ...],
) -> tuple[Sparse, list[str], dict[tuple[TermFinder, int], TermCounts]]:
    return *_numbered(map(str.split, texts)), {}


def _numbered(rows: Iterable[Sequence[str]]) -> tuple[Sparse, list[str]]:
    """A matrix with an entry for each item of each row, in reading order, and its columns."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns = [list(map(numbers.__getitem__, row)) for row in rows]
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    flat = np.fromiter(chain.from_iterable(columns), np.int32, starts[-1])
    shape = (len(columns), len(numbers))
    return sparse.csr_array((np.ones_like(flat), flat, starts), shape), list(numbers)


def _with_runs(single: TermCounts, longest: int) -> TermCounts:
    """The runs are found among the terms' numbers, so that each is spelt out only once."""
    sequence, text_starts = _in_reading_order(single)
    lengths = np.diff(text_starts)
    text_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    terms, rows, columns = list(single.terms), [text_of], [sequence]
    starts = np.arange(len(sequence))
    for size in range(1, longest):
        ends = np.minimum(starts + size, len(sequence) - 1)
        goes_on = (ends == starts + size) & (text_of[ends] == text_of[starts])
        starts, known = starts[goes_on], len(terms)
        keys = columns[-1][goes_on].astype(np.int64) * known + sequence[starts + size]
        numbers, runs = pd.factorize(keys)
        pairs = zip((runs // known).tolist(), (runs % known).tolist(), strict=True)
        terms += [f"{terms[head]} {terms[last]}" for head, last in pairs]
        rows.append(text_of[starts])
        columns.append((known + numbers).astype(np.int32))
    places = np.concatenate(rows), np.concatenate(columns)
    counts = sparse.csr_array((np.ones_like(places[0]), places), (len(lengths), len(terms)))
    return TermCounts(counts, _identity(len(terms)), digests(terms), terms)


def _in_reading_order(single: TermCounts) -> tuple[Array, Array]:
    """The column of every term of every text, and where among them each text starts."""
    by_piece = single.terms_in_pieces[single.pieces_in_texts.indices]
    return by_piece.indices, by_piece.indptr[single.pieces_in_texts.indptr]


def _identity(size: int) -> Sparse:
    return sparse.eye_array(size, dtype=np.int32, format="csr")
