"""Stop words, by language or from a file."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from topic_kernels.errors import InputError, unknown
from topic_kernels.readers.sources import Source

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
    """The language whose list covers most of these counted words; English if none covers enough."""
    covered = {
        name: sum(words[word] for word in language_stop_words(name) & words.keys())
        for name in LANGUAGES
    }
    best = max(covered, key=covered.__getitem__)
    return (
        best
        if covered[best] > max(covered["english"], LEAST_COVERAGE * sum(words.values()))
        else "english"
    )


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
