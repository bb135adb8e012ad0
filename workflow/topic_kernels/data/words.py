"""The one word splitter. Its rules are data, so that a stored model keeps its own."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import regex

from topic_kernels.storage import storable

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
