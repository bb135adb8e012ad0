"""Users' words on a figure: cut to fit, measured, and set in a font that has their letters."""

import unicodedata
import warnings
from collections.abc import Iterable
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

FONT = "DejaVu Sans"  # comes with matplotlib, so it is the same everywhere
POINTS = 72  # in an inch


def shortened(text: str, most: int) -> str:
    """One line of at most `most` characters. The middle goes, as labels often differ at the end.

    >>> shortened("comp.sys.ibm.pc.hardware", 12)
    'comp.s…dware'
    """
    line = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    line = " ".join(line.split())
    if len(line) <= most:
        return line
    return f"{line[: most // 2]}…{line[len(line) - (most - 1) // 2 :]}"


def fitted(text: str, size: float, inches: float) -> str:
    """The text, shortened until it is no wider than `inches` at `size` points."""
    line = shortened(text, round(inches * POINTS / size * 4))
    while len(line) > 3 and extent(line, size)[0] > inches:
        line = shortened(text, len(line) - 1)
    return line


def wrapped(words: Iterable[str], size: float, inches: float) -> list[str]:
    """The words in lines no wider than `inches` at `size` points."""
    lines: list[str] = []
    for word in (fitted(word, size, inches) for word in words):
        if lines and extent(f"{lines[-1]} {word}", size)[0] <= inches:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def extent(text: str, size: float) -> tuple[float, float, float]:
    """The width, height and descent in inches of one line at `size` points."""
    font = FontProperties(family=families_for(text), size=size)
    width, height, descent = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return width / POINTS, height / POINTS, descent / POINTS


def families_for(text: str) -> list[str]:
    """Our font, then the system's fonts for any letters that it lacks."""
    return list(dict.fromkeys([FONT, *filter(None, map(_family_with, text))]))


def add_fallback_fonts(figure: Figure) -> None:
    lacking: set[str] = set()
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily(families_for(text.get_text()))
            lacking.update(letter for letter in text.get_text() if not _family_with(letter))
    if lacking:
        warnings.warn(
            f"No installed font has {len(lacking)} of the figure's characters, such as "
            f"{min(lacking)!r}, so boxes stand for them. Install a font for that script, such as "
            "Noto Sans, delete matplotlib's cache folder, and draw again.",
            stacklevel=2,
        )


@cache
def _family_with(letter: str) -> str | None:
    if letter.isascii():
        return FONT
    return next((name for name in _families() if ord(letter) in _letters_of(name)), None)


@cache
def _families() -> list[str]:
    """Regular text fonts, sans-serif first. The rest of matplotlib's own are for formulas."""
    names = {
        font.name
        for font in fontManager.ttflist
        if (font.style, font.weight) == ("normal", 400)
        and "mpl-data" not in font.fname
        and "Emoji" not in font.name
    }
    return [FONT, *sorted(names, key=lambda name: ("Sans" not in name, name))]


@cache
def _letters_of(family: str) -> frozenset[int]:
    try:
        return frozenset(get_font(findfont(FontProperties(family=[family]))).get_charmap())
    except (OSError, RuntimeError):  # a damaged font is of no use, and the next may be
        return frozenset()
