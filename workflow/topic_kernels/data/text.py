"""From texts to word counts: tokenising, stop words and pruning."""

import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import numpy as np
import regex
from scipy import sparse

from topic_kernels.arrays import Indices, Matrix, Sparse
from topic_kernels.corpus import Corpus
from topic_kernels.data.stop_words import (
    is_language,
    language_code,
    language_stop_words,
    published_stop_words,
    read_stop_words,
)
from topic_kernels.errors import InputError
from topic_kernels.storage import storable

_UNSPACED_SCRIPTS = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
)
_UNSPACED_LETTER = rf"[[{_UNSPACED_SCRIPTS}]&&\p{{L}}]"
_SPACED = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED_SCRIPTS}]]"
_WORD = regex.compile(
    rf"(?P<unspaced>(?:{_UNSPACED_LETTER}\p{{M}}*)+)|{_SPACED}(?:'?{_SPACED}|\p{{M}})*", regex.V1
)
_ADDRESS_OR_MARKUP = regex.compile(
    r"(?:(?:https?|ftp)://|\bwww\.)[!-~]*|&(?:amp;)*(?:amp|lt|gt|quot|nbsp|#\d+|#x[0-9a-f]+);"
    r"|</?(?:br|div|span|li|ul|ol|em|strong)\b|\bhref=",
    regex.IGNORECASE,
)
_APOSTROPHE = regex.compile(r"[\u2019\u02bc\u00b4]|&#0?39;|&#x27;|&apos;")
# Soft hyphens, joiners and emoji selectors: unseen, so they must not tell two words apart.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}--\u200b]", regex.V1)
# English endings (cat's, we'll), and the elided articles of French and Italian (l'eau, dell'anno).
_CLITIC = regex.compile(
    r"(?:'(?:s|re|ve|ll|d|m))+$|^(?:[cdjlmnst]|\w*qu|un|(?:a|da|de|ne|su|que)ll)'", regex.IGNORECASE
)
_LETTER = regex.compile(r"\P{M}\p{M}*")
_PUNCTUATION = '.,;:!?"()[]*'

_REMEMBERED_PIECES = 200_000
_LONGEST_REMEMBERED = 40


@storable("stop_words", "min_length", "lowercase", "character_ngrams", "stop_list", "turkish")
@dataclass(frozen=True)
class Tokenizer:
    """Splits a text in any script into words, leaving out numbers, web addresses and stop words.

    Attributes:
        stop_words: a language's name or code, "none", the words themselves, or the path of a file
            of them, which is read at once so that a stored model never needs it.
        min_length: shorter words are dropped. Character n-grams are exempt.
        lowercase: whether to fold case. Stop words match in any case either way.
        character_ngrams: "auto" cuts runs in scripts without spaces into pairs of characters;
            True also cuts all other words into runs of four; False cuts nothing.
        stop_list: the named language's words, kept so that a stored model never changes. It is
            None in a model of format 1, which uses the list as published.
        turkish: set by Turkish stop words. Dotted and dotless I are then cased as in Turkish, and
            a suffix after an apostrophe is dropped.

    >>> Tokenizer().tokens("Don't feed Zoë's 3 cats: https://example.org/cats 東京都")
    ['feed', 'zoë', 'cats', '東京', '京都']
    """

    stop_words: str | tuple[str, ...] | None = "english"
    min_length: int = 2
    lowercase: bool = True
    character_ngrams: Literal["auto"] | bool = "auto"
    stop_list: tuple[str, ...] | None = field(default=None, init=False, repr=False)
    turkish: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.min_length < 1:
            raise InputError(f"min_length is {self.min_length}. Make it 1 or more.")
        if self.character_ngrams not in ("auto", True, False):
            raise InputError(
                f"character_ngrams is {self.character_ngrams!r}. Choose auto, true or false."
            )
        given: Any = self.stop_words
        if isinstance(given, str) and is_language(given):
            object.__setattr__(self, "stop_list", tuple(sorted(language_stop_words(given))))
            object.__setattr__(self, "turkish", language_code(given) == "tr")
        elif given is not None:
            words = read_stop_words(given) if isinstance(given, str | Path) else tuple(given)
            object.__setattr__(self, "stop_words", words)

    def tokens(self, text: str) -> list[str]:
        return _pieces(self).tokens(text)


class _Pieces(dict[str, tuple[str, ...]]):
    """The tokens of each stretch between spaces. Most stretches recur, and are analysed once."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.lower = _lower_turkish if tokenizer.turkish else _lower
        given = tokenizer.stop_list or tokenizer.stop_words or ()
        words = published_stop_words(given) if isinstance(given, str) else given
        self.stop_words = frozenset(self.lower(_normalise(word)) for word in words)

    def tokens(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self.__getitem__, text.split())))

    def __missing__(self, piece: str) -> tuple[str, ...]:
        tokens = tuple(self._analyse(piece))
        if len(piece) <= _LONGEST_REMEMBERED:
            if len(self) >= _REMEMBERED_PIECES:
                self.clear()
            self[piece] = tokens
        return tokens

    def _analyse(self, piece: str) -> Iterator[str]:
        tokenizer = self.tokenizer
        word = piece.strip(_PUNCTUATION)
        if word.isascii() and word.isalpha():  # by far the commonest case, and it needs no pattern
            yield from self._kept(self.lower(word) if tokenizer.lowercase else word)
            return
        piece = _ADDRESS_OR_MARKUP.sub(" ", _normalise(piece))
        for match in _WORD.finditer(self.lower(piece) if tokenizer.lowercase else piece):
            word = match[0]
            if match["unspaced"] and tokenizer.character_ngrams:
                yield from (pair for pair in _ngrams(word, 2) if pair not in self.stop_words)
            elif tokenizer.turkish:
                yield from self._kept(word.partition("'")[0])
            elif "'" in word and _lower(word) not in self.stop_words:
                yield from self._kept(_CLITIC.sub("", word))
            else:
                yield from self._kept(word)

    def _kept(self, word: str) -> list[str]:
        too_short = len(word) < self.tokenizer.min_length
        if too_short or not word[0].isalpha() or self.lower(word) in self.stop_words:
            return []
        return _ngrams(f"_{word}_", 4) if self.tokenizer.character_ngrams is True else [word]


@lru_cache(maxsize=4)
def _pieces(tokenizer: Tokenizer) -> _Pieces:
    return _Pieces(tokenizer)


def _normalise(text: str) -> str:
    if text.isascii() and "&" not in text:
        return text
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", _APOSTROPHE.sub("'", text)))


def _lower(text: str) -> str:
    # Python lowers the Turkish dotted capital I to an i with a second dot.
    return text.replace("\u0130", "i").lower()


def _lower_turkish(text: str) -> str:
    return _lower(text.replace("I", "\u0131"))


def _ngrams(word: str, size: int) -> list[str]:
    letters = _LETTER.findall(word)
    starts = range(max(1, len(letters) - size + 1))
    return ["".join(letters[start : start + size]) for start in starts]


def count_words(
    texts: Iterable[str], tokenizer: Tokenizer, *, ngrams: int = 1
) -> tuple[Sparse, list[str]]:
    """Counts, a row a text, and their columns: every word found, sorted.

    With `ngrams=2`, neighbouring tokens are also counted as pairs, joined by a space.
    """
    from sklearn.feature_extraction.text import CountVectorizer

    texts = list(texts)
    if not any(map(tokenizer.tokens, texts)):
        return sparse.csr_array((len(texts), 0), dtype=np.int32), []
    vectorizer = CountVectorizer(
        tokenizer=_pieces(tokenizer).tokens,
        token_pattern=None,
        lowercase=False,
        ngram_range=(1, ngrams),
        dtype=np.int32,
    )
    counts = sparse.csr_array(vectorizer.fit_transform(texts))
    counts.sort_indices()
    return counts, vectorizer.get_feature_names_out().tolist()


def word_counter(
    tokenizer: Tokenizer, vocabulary: Sequence[str], *, ngrams: int = 1
) -> Callable[[Iterable[str]], Sparse]:
    """A function that counts batch after batch against one vocabulary, which it indexes once."""
    # Not scikit-learn's vectoriser, which takes longer to import than a prediction takes to make.
    columns = {word: column for column, word in enumerate(vocabulary)}

    def count(texts: Iterable[str]) -> Sparse:
        found, starts = array("i"), [0]
        for tokens in map(_pieces(tokenizer).tokens, texts):
            terms = list(tokens)
            for size in range(2, ngrams + 1):
                terms += (" ".join(tokens[n : n + size]) for n in range(len(tokens) - size + 1))
            found.extend([columns[term] for term in terms if term in columns])
            starts.append(len(found))
        ones = np.ones(len(found), dtype=np.int32)
        indices = np.array(found, dtype=np.int32), np.array(starts, dtype=np.int32)
        counts = sparse.csr_array((ones, *indices), (len(starts) - 1, len(vocabulary)))
        counts.sum_duplicates()
        return counts

    return count


def count_corpus(corpus: Corpus, tokenizer: Tokenizer) -> Corpus:
    """The corpus with its texts counted. One without texts is returned as it is."""
    if corpus.texts is None:
        return corpus
    counts, vocabulary = count_words(corpus.texts, tokenizer)
    return replace(corpus, values=counts, kind="counts", vocabulary=vocabulary)


def frequent_columns(
    counts: Matrix, *, min_documents: int, max_share: float, max_words: int | None = None
) -> Indices:
    """The columns, in order, found in at least `min_documents` rows and at most `max_share` of all.

    Past `max_words`, those found in the most rows are kept, the earlier one on a tie.
    """
    documents = np.asarray((counts != 0).sum(axis=0)).ravel()
    share = documents / max(1, counts.shape[0])
    kept = np.flatnonzero((documents >= min_documents) & (share <= max_share))
    return np.sort(kept[np.argsort(-documents[kept], kind="stable")[:max_words]])
