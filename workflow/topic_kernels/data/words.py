"""The one word splitter, whose rules a stored model keeps, and the counting of what it finds."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple, Protocol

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


class Found(NamedTuple):
    """What some strings consist of.

    Attributes:
        matrix: strings x items, with an entry of 1 for each occurrence, in reading order.
        items: the distinct items, in the order in which they first occur.
    """

    matrix: Sparse
    items: list[str]

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]]) -> "Found":
        numbers: dict[str, int] = defaultdict(count().__next__)
        number_of, columns, starts = numbers.__getitem__, array("i"), array("i", [0])
        for row in rows:
            columns.extend(map(number_of, row))
            starts.append(len(columns))
        return cls(_ones(np.asarray(columns), np.asarray(starts), len(numbers)), list(numbers))

    def then(self, inner: "Found") -> "Found":
        """What the strings consist of, if their items consist of `inner`'s."""
        columns, starts = _in_reading_order(self.matrix, inner.matrix)
        return Found(_ones(columns, starts, len(inner.items)), inner.items)


@storable("patterns", "repairs", "skipped", "runs")
@dataclass(frozen=True)
class Splitter:
    """Cuts pieces of text without spaces into terms. Patterns are those of `regex`.

    Attributes:
        patterns: each match of each is a word. A piece of ASCII letters alone is always one word.
        repairs: patterns and their replacements, which apply before Unicode's NFKC.
        skipped: a pattern for what is left out, or None.
        runs: if given, the terms are each word's runs of so many characters, from 2 up, after
            a space is added at each end.
    """

    patterns: tuple[str, ...]
    repairs: tuple[tuple[str, str], ...] = _REPAIRS
    skipped: str | None = None
    runs: tuple[int, ...] = ()

    def find(self, pieces: Sequence[str]) -> Found:
        words = self.words(pieces, str.lower)
        return words.then(_character_runs(words.items, self.runs)) if self.runs else words

    def words(self, pieces: Sequence[str], cased: Callable[[str], str]) -> Found:
        """The pieces are cleaned as the lines of one text, which spares a call for each."""
        text = self.repaired("\n".join(pieces))
        if self.skipped:
            text = compiled(self.skipped).sub(" ", text)
        parts = Found.of(map(str.split, cased(text).split("\n")[: len(pieces)]))
        searches = [compiled(pattern).findall for pattern in self.patterns]

        def words_in(part: str) -> list[str]:
            if part.isascii() and part.isalpha():
                return [part]
            return [word for search in searches for word in search(part)]

        return parts.then(Found.of(map(words_in, parts.items)))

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
# Most pieces between spaces recur. So the texts are cut into pieces once, and each distinct piece,
# word and term is analysed once. scikit-learn would analyse every occurrence, for every view.

_BLOCK_ROWS = 10_000
_ODD_NUMBER = np.uint64(0x9E3779B97F4A7C15)  # stored models rely on it


class TermFinder(Protocol):
    def find(self, pieces: Sequence[str]) -> Found:
        """The terms of pieces of text without spaces."""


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


def count_terms(
    texts: Sequence[str], finder: TermFinder, longest: int = 1, *, pairs: bool = False
) -> TermCounts:
    """With `longest` above 1, runs of up to so many terms count too, joined by spaces.

    With `pairs`, each term counts only with the one before it, or with the start of its text.
    """
    pieces, counted = _cut_into_pieces(tuple(texts))
    if (key := (finder, longest, pairs)) not in counted:
        if pairs or longest > 1:
            single = count_terms(texts, finder)
            counted[key] = _as_pairs(single) if pairs else _with_runs(single, longest)
        else:
            matrix, terms = finder.find(pieces.items)
            counted[key] = TermCounts(pieces.matrix, matrix, digests(terms), terms)
    return counted[key]


def terms_of(text: str, finder: TermFinder) -> list[str]:
    """One text's terms, in order."""
    pieces = Found.of([text.split()])
    matrix, terms = pieces.then(finder.find(pieces.items))
    return [terms[column] for column in matrix.indices]


@lru_cache(maxsize=1)  # every view of a corpus, and every fold, reads the same texts
def _cut_into_pieces(texts: tuple[str, ...]) -> tuple[Found, dict[object, TermCounts]]:
    return Found.of(map(str.split, texts)), {}


def _as_pairs(single: TermCounts) -> TermCounts:
    sequence, starts = _in_reading_order(single.pieces_in_texts, single.terms_in_pieces)
    keys = (single.digests * _ODD_NUMBER)[np.roll(sequence, 1)]
    keys[starts[starts < len(keys)]] = 0
    keys += single.digests[sequence]
    columns, pairs = pd.factorize(keys)
    del keys
    return TermCounts(_ones(columns, starts, len(pairs)), _identity(len(pairs)), pairs, [])


def _character_runs(words: list[str], sizes: Sequence[int]) -> Found:
    """The runs of characters in words with a space at each end, in no order within a word.

    A run is numbered from its last character and the number of the run before that, so only the
    distinct runs are ever spelt out.
    """
    text = "".join(map(" {} ".format, words))
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    lengths = np.fromiter(map(len, words), np.int32, len(words)) + 2
    word_of = np.repeat(np.arange(len(words), dtype=np.int32), lengths)
    room = np.cumsum(lengths)[word_of] - np.arange(len(codes))
    starts, numbers = np.arange(len(codes)), codes.astype(np.int64)
    runs: list[str] = []
    rows, columns = [], []
    for size in range(2, max(sizes) + 1):
        fits = room[starts] >= size
        starts = starts[fits]
        numbers, distinct = pd.factorize(numbers[fits] << 21 | codes[starts + size - 1])
        if size in sizes:
            rows.append(word_of[starts])
            columns.append((len(runs) + numbers).astype(np.int32))
            examples = np.empty(len(distinct), np.intp)
            examples[numbers] = starts
            runs += [text[start : start + size] for start in examples.tolist()]
    word_of = np.concatenate(rows)
    ends = np.cumsum(np.bincount(word_of, minlength=len(words)))
    by_word = np.concatenate(columns)[np.argsort(word_of, kind="stable")]
    return Found(_ones(by_word, np.append(0, ends), len(runs)), runs)


def _with_runs(single: TermCounts, longest: int) -> TermCounts:
    """The runs are found among the terms' numbers, so that each is spelt out only once."""
    sequence, text_starts = _in_reading_order(single.pieces_in_texts, single.terms_in_pieces)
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


def _in_reading_order(outer: Sparse, inner: Sparse) -> tuple[Array, Array]:
    """The entries of `inner` for each entry of `outer`, and where each row of `outer` starts."""
    gathered = inner[outer.indices]
    return gathered.indices, gathered.indptr[outer.indptr]


def _ones(columns: Array, starts: Array, width: int) -> Sparse:
    columns, starts = columns.astype(np.int32, copy=False), starts.astype(np.int32, copy=False)
    return sparse.csr_array((np.ones_like(columns), columns, starts), (len(starts) - 1, width))


def _identity(size: int) -> Sparse:
    return sparse.eye_array(size, dtype=np.int32, format="csr")
