"""The page that every figure is drawn on: one style, one width, and panels or a blank sheet."""

import unicodedata
import warnings
from collections.abc import Iterable
from functools import cache
from itertools import chain
from string import ascii_lowercase
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from topic_kernels.analysis.results import Results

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


WIDTH = 7.2  # inches: a journal's two columns
INK, MUTED, FAINT = "#222222", "#666666", "#E4E4E4"
# Whatever belongs to no kernel, such as a topic.
ACCENT, WASH = "#2B5C8A", "#D5E3F0"
VERDICT_COLOURS = {"supported": ACCENT, "contradicted": "#B4400A", "inconclusive": "#777777"}
_TITLE_SIZE = 8
_BOLD = 1.16  # how much wider bold type is

STYLE: dict[Any, Any] = {
    "font.family": FONT,
    "font.size": 8,
    "text.parse_math": False,  # a "$" in a label is a dollar
    "text.color": INK,
    "text.hinting": "no_hinting",  # text is then as wide in the PNG as in the PDF
    "savefig.dpi": 200,
    "axes.titlesize": _TITLE_SIZE,
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.handlelength": 2.6,
    "legend.handletextpad": 0.5,
    "figure.labelsize": 8,
    **{
        f"{tick}.{key}": value
        for tick in ("xtick", "ytick")
        for key, value in {
            "color": MUTED,
            "labelcolor": INK,
            "labelsize": 7,
            "major.size": 2.5,
            "major.width": 0.6,
            "minor.size": 1.5,
            "minor.width": 0.4,
        }.items()
    },
}


def panels(
    count: int, columns: int, height: float, extra: float = 0.0, **options: Any
) -> tuple[Figure, list[Axes]]:
    """`count` panels in rows `height` inches tall, with `extra` inches for a legend or heading."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((WIDTH, rows * height + extra), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def sheet(height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    """A blank page whose coordinates are inches from its top left corner."""
    figure = Figure((width, height))
    page = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    page.set_axis_off()
    return figure, page


def lettered(title: str, number: int, count: int) -> str:
    """A panel's title, with its letter if it is one of several."""
    return f"({ascii_lowercase[number]}) {title}" if 1 < count <= len(ascii_lowercase) else title


def heading(figure: Figure, text: str) -> None:
    """One line above all the panels, naming the data. A long one is set smaller."""
    width, height = figure.get_size_inches()
    size = min(8.5, 8.5 * (width - 0.12) / (_BOLD * extent(text, 8.5)[0]))
    on_sheet: dict[str, Any] = {} if figure.get_layout_engine() else {"y": 1 - 0.06 / height}
    figure.suptitle(text, x=0.06 / width, ha="left", weight="bold", size=size, **on_sheet)


def settle(figure: Figure) -> None:
    """Lay the panels out once for every format, wrapping titles that are wider than theirs."""
    layout = figure.get_layout_engine()
    if layout is None:
        return
    layout.execute(figure)
    changed = False
    for panel in figure.axes:
        if title := panel.get_title("left"):
            inches = panel.get_position(original=True).width * figure.get_figwidth()
            lines = (wrapped(line.split(), _TITLE_SIZE, inches) for line in title.splitlines())
            fitting = "\n".join(chain.from_iterable(lines))
            panel.set_title(fitting, loc="left", family=families_for(fitting))
            changed |= fitting != title
    if changed:
        layout.execute(figure)
    figure.set_layout_engine(None)


def data_title(results: Results, dataset: str, features: str | None = None) -> str:
    """A long title loses its middle, since its end says if the data is a stand-in."""
    title = shortened(results.dataset_title(dataset), 48)
    return title if features is None else f"{title}, {features_title(results, features)}"


def features_title(results: Results, features: str) -> str:
    return shortened("raw features" if features == "raw" else results.features_title(features), 32)


def plain_log_ticks(axis: Axis, decades: float) -> None:
    """Label a logarithmic axis 0.1, 1, 10, and in between where it is short."""
    steps = (1,) if decades > 3 else (1, 3) if decades > 1.6 else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())
