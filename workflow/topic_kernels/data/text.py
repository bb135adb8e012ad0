"""From texts to word counts: tokenising, stop words and pruning."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from string import ascii_lowercase
from typing import Any, Literal, TypedDict

import numpy as np
import regex
import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from topic_kernels.corpus import Corpus
from topic_kernels.data.words import (
    PLAIN_WORDS,
    UNSPACED_LETTER,
    WORDS_AND_MARKS,
    Found,
    Splitter,
    compiled,
    count_terms,
    terms_of,
)
from topic_kernels.errors import InputError, unknown
from topic_kernels.readers.sources import Source
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Indices, Matrix

_NAMES_AND_CODES = """
    afrikaans af  arabic ar  armenian hy  basque eu  bengali bn  breton br  bulgarian bg
    catalan ca  chinese zh  croatian hr  czech cs  danish da  dutch nl  english en  esperanto eo
    estonian et  finnish fi  french fr  galician gl  german de  greek el  gujarati gu  hausa ha
    hebrew he  hindi hi  hungarian hu  indonesian id  irish ga  italian it  japanese ja  korean ko
    kurdish ku  latin la  latvian lv  lithuanian lt  malay ms  marathi mr  norwegian no  persian fa
    polish pl  portuguese pt  romanian ro  russian ru  slovak sk  slovenian sl  somali so  sotho st
    spanish es  swahili sw  swedish sv  tagalog tl  thai th  turkish tr  ukrainian uk  urdu ur
    vietnamese vi  yoruba yo  zulu zu
"""
LANGUAGES = dict(zip(_NAMES_AND_CODES.split()[::2], _NAMES_AND_CODES.split()[1::2], strict=True))

LEAST_COVERAGE = 0.12  # the right list covered 13% or more of 20 languages, and a wrong one 10%
_LATIN = regex.compile(r"\p{Latin}")

# What comes before "n't": scikit-learn's list lacks these contractions.
_NEGATED = "ai are ca could did do does had has have is might must sha should was were wo would"


# Some lists of Stopwords ISO were once decoded in the wrong code page, or mistyped.
_GARBLED = {
    "tr": str.maketrans("ýþðţđ", "\u0131şğşğ"),
    "lt": str.maketrans("àèæëáðøûþ", "ąčęėįšųūž"),
    "hu": str.maketrans("õ\u043e", "őo"),
    "no": str.maketrans("ûö", "øæ"),
    "es": str.maketrans("ì", "í"),
}
_ROMANIAN_COMMAS = str.maketrans("şţ", "șț")  # the list has only the older letters with cedillas


def language_code(name: str) -> str:
    return LANGUAGES.get(name.lower(), name.lower())


def is_language(name: str) -> bool:
    """Whether `name` is a language's name or code, or "none", and so not the path of a file."""
    return name.lower() in {"none", *LANGUAGES, *LANGUAGES.values()}


@cache
def language_stop_words(name: str) -> frozenset[str]:
    """A language's published list, with its garbled letters mended."""
    code = language_code(name)
    words = frozenset(word.translate(_GARBLED.get(code, {})) for word in published_stop_words(code))
    return words | {word.translate(_ROMANIAN_COMMAS) for word in words if code == "ro"}


def published_stop_words(name: str) -> frozenset[str]:
    """scikit-learn's list for English, and that of Stopwords ISO for any other language."""
    code = language_code(name)
    if code == "none":
        return frozenset()
    if code == "en":
        return frozenset([*ENGLISH_STOP_WORDS, *(f"{verb}n't" for verb in _NEGATED.split())])
    return frozenset(stopwordsiso.stopwords(code))


def likeliest_language(words: Mapping[str, int]) -> str:
    """The language whose list covers most of these counted words, or "none" if no list suits them.

    Even the right list can cover little: Korean joins its particles to words, and headlines drop
    theirs. It is then chosen only if the script leaves no doubt, or English is about the best.
    """
    others = {word: count for word, count in words.items() if not _LATIN.match(word)}
    if is_other_script := 2 * sum(others.values()) > sum(words.values()):
        words = others
    covered = {
        name: sum(words[word] for word in language_stop_words(name) & words.keys())
        for name in LANGUAGES
    }
    best, second, *_ = sorted(covered, key=covered.__getitem__, reverse=True)
    if covered[best] > max(covered["english"], LEAST_COVERAGE * sum(words.values())):
        return best
    if is_other_script:
        return best if covered[best] > 4 * covered[second] else "none"
    return "english" if 2 * covered["english"] >= covered[best] else "none"


def read_stop_words(path: str | Path) -> tuple[str, ...]:
    """The words of a file, set apart by spaces, commas or lines. A `#` starts a comment."""
    file = Path(path).expanduser()
    if not file.is_file():
        if file.suffix or len(file.parts) > 1:
            raise InputError(f"{path}: no such file of stop words. Check --stop-words.")
        raise unknown("stop-word language or file", str(path), ["auto", "none", *LANGUAGES])
    source = Source.at(file).decoded(None)
    if source.encoding is None:
        raise InputError(f"{path} is not a text file. Give --stop-words one with a word a line.")
    text = source.text()
    lines = (line.partition("#")[0].replace(",", " ") for line in text.splitlines())
    return tuple(sorted({word for line in lines for word in line.split()}))


AUTO = "auto"
SAMPLE_TEXTS, SAMPLE_CHARACTERS = 500, 1000  # enough to tell the language

# English endings (cat's, we'll), and the elided articles of French and Italian (l'eau, dell'anno).
_CLITIC = regex.compile(
    r"(?:'(?:s|re|ve|ll|d|m))+$|^(?:[cdjlmnst]|\w*qu|un|(?:a|da|de|ne|su|que)ll)'", regex.IGNORECASE
)
_LETTERS = frozenset(ascii_lowercase)
_LETTER = regex.compile(r"\P{M}\p{M}*")


@storable(
    "stop_words", "min_length", "lowercase", "character_ngrams", "stop_list", "turkish", "splitter"
)
@dataclass(frozen=True)
class Tokenizer:
    """Splits a text in any script into words, leaving out numbers, web addresses and stop words.

    Attributes:
        stop_words: a language's name or code, "none", the words themselves, or the path of a file
            of them, which is read at once so that a stored model never needs it. With "auto",
            `count_corpus` takes the language whose list covers most of the corpus.
        min_length: shorter words are dropped. Character n-grams are exempt.
        lowercase: whether to fold case. Stop words match in any case either way.
        character_ngrams: "auto" cuts runs in scripts without spaces into pairs of characters;
            True also cuts all other words into runs of four; False cuts nothing.
        stop_list: the named language's words, kept so that a stored model never changes. It is
            None in a model of format 1, which uses the list as published.
        turkish: set by Turkish stop words. Dotted and dotless I are then cased as in Turkish, and
            a suffix after an apostrophe is dropped.
        splitter: the rules that find words, kept so that a stored model never changes.

    >>> Tokenizer().tokens("Don't feed Zoë's 3 cats: https://example.org/cats 東京都")
    ['feed', 'zoë', 'cats', '東京', '京都']
    """

    stop_words: str | tuple[str, ...] | None = "english"
    min_length: int = 2
    lowercase: bool = True
    character_ngrams: Literal["auto"] | bool = "auto"
    stop_list: tuple[str, ...] | None = field(default=None, init=False, repr=False)
    turkish: bool = field(default=False, init=False, repr=False)
    splitter: Splitter = field(default=PLAIN_WORDS, init=False, repr=False)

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
        elif given is not None and self.language != AUTO:
            words = read_stop_words(given) if isinstance(given, str | Path) else tuple(given)
            object.__setattr__(self, "stop_words", words)

    @property
    def language(self) -> str | None:
        """The name of the stop list, unless its words were given."""
        return self.stop_words if isinstance(self.stop_words, str) else None

    def tokens(self, text: str) -> list[str]:
        return terms_of(text, self)

    def find(self, pieces: Sequence[str]) -> Found:
        """The tokens of pieces of text without spaces."""
        words = self.splitter.words(pieces, self._lower if self.lowercase else str)
        return words.then(Found.of(map(self._tokens_of, words.items)))

    def _tokens_of(self, word: str) -> list[str]:
        if self.character_ngrams and compiled(UNSPACED_LETTER).match(word):
            return [pair for pair in _ngrams(word, 2) if pair not in self._stopped]
        if self.turkish:
            word = word.partition("'")[0]
        elif "'" in word and _lower(word) not in self._stopped:
            word = _CLITIC.sub("", word)
        if len(word) < self.min_length or not word[0].isalpha():
            return []
        if self._lower(word) in self._stopped:
            return []
        return _ngrams(f"_{word}_", 4) if self.character_ngrams is True else [word]

    @property
    def _lower(self) -> Callable[[str], str]:
        return _lower_turkish if self.turkish else _lower

    @cached_property
    def _stopped(self) -> frozenset[str]:
        given = self.stop_list or (self.language != AUTO and self.stop_words) or ()
        words = published_stop_words(given) if isinstance(given, str) else given
        return frozenset(self._lower(self.splitter.repaired(word)) for word in words)


def _lower(text: str) -> str:
    # Python lowers the Turkish dotted capital I to an i with a second dot.
    return text.replace("\u0130", "i").lower()


def _lower_turkish(text: str) -> str:
    return _lower(text.replace("I", "\u0131"))


def _ngrams(word: str, size: int) -> list[str]:
    letters = _LETTER.findall(word)
    starts = range(max(1, len(letters) - size + 1))
    return ["".join(letters[start : start + size]) for start in starts]


def count_corpus(corpus: Corpus, tokenizer: Tokenizer) -> Corpus:
    """The corpus with its texts counted. One without texts is returned as it is."""
    if corpus.texts is None:
        return corpus
    if tokenizer.language == AUTO:
        tokenizer = replace(tokenizer, stop_words=_language_of(corpus))
    counts = count_terms(corpus.texts, tokenizer)
    order = sorted(range(len(counts.terms)), key=counts.terms.__getitem__)
    values, vocabulary = counts.of(counts.digests[order]), [counts.terms[one] for one in order]
    return replace(corpus, values=values, kind="counts", vocabulary=vocabulary, tokenizer=tokenizer)


def _language_of(corpus: Corpus) -> str:
    texts = list(compress(corpus.texts or [], ~corpus.given_test())) or corpus.texts or []
    sample = (text[:SAMPLE_CHARACTERS] for text in texts[:: 1 + len(texts) // SAMPLE_TEXTS])
    terms = terms_of(" ".join(sample), WORDS_AND_MARKS)
    # Some lists have every letter of the alphabet, which says nothing of a language.
    return likeliest_language(Counter(t for t in terms if t[0].isalpha() and t not in _LETTERS))


class WordLimits(TypedDict, total=False):
    """A config's `pruning`: the arguments of `frequent_columns`."""

    min_documents: int
    max_share: float
    max_words: int | None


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
