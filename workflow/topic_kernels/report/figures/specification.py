"""Specification curves: a claim's effect under each reading, above the options that made it."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results
from topic_kernels.report.figures.canvas import (
    FAINT,
    INK,
    VERDICT_COLOURS,
    WIDTH,
    lettered,
    plain_log_ticks,
)
from topic_kernels.report.tables.verdicts import statement
from topic_kernels.study.schema.figures import SpecificationFigure
from topic_kernels.study.schema.protocol import AS_WRITTEN

_CURVE, _OPTION, _TITLE = 0.95, 0.105, 0.45  # inches


def specification(entry: SpecificationFigure, results: Results) -> Figure:
    claims = [name for name in entry.claims if name in results.claims.index]
    readings = [results.readings[results.readings["claim"] == name] for name in claims]
    options = [_options(own, results) for own in readings]
    columns = min(entry.columns, len(claims))
    most = [max(map(len, options[top : top + columns])) for top in range(0, len(claims), columns)]
    heights = [inches for count in most for inches in (_CURVE, _OPTION * max(count, 1))]
    figure = Figure((WIDTH, sum(heights) + _TITLE * len(most) + 0.4), layout="constrained")
    grid = figure.add_gridspec(len(heights), columns, height_ratios=heights)
    for number, name in enumerate(claims):
        row, column = divmod(number, columns)
        curve = figure.add_subplot(grid[2 * row, column])
        rows = readings[number].sort_values("effect", kind="stable").reset_index(drop=True)
        claim = results.claims.loc[name]
        _draw_curve(curve, rows, claim)
        below = figure.add_subplot(grid[2 * row + 1, column], sharex=curve)
        _draw_options(below, rows, options[number])
        curve.set_title(lettered(statement(claim), number, len(claims)))
    keys = [
        Line2D([], [], color=colour, marker="o", label=verdict.capitalize())
        for verdict, colour in VERDICT_COLOURS.items()
    ]
    keys += [
        Line2D([], [], label=name.replace("-", " ").capitalize(), **_ring(name))
        for name in results.specification.names
        if any((own["reading"] == name).any() for own in readings)
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
    return figure


def _options(readings: pd.DataFrame, results: Results) -> list[tuple[str, str, str]]:
    """Each option that was tried: its choice, its name and its title."""
    return [
        (name, key, option.title)
        for name, choice in results.specification.choices.items()
        for key, option in choice.options.items()
        if (readings[name] == key).any()
    ]


def _ring(reading: str) -> dict:
    """The hollow mark around a named reading's dot."""
    marker = "s" if reading == AS_WRITTEN else "D"
    return {"marker": marker, "color": INK, "fillstyle": "none", "linestyle": ""}


def _draw_curve(panel: Axes, rows: pd.DataFrame, claim: pd.Series) -> None:
    is_ratio, measure = claim["scale"] == "ratio", MEASURES[claim["measure"]]
    effect, low, high = (
        rows[one] * (1 if is_ratio else 10**measure.power) for one in ("effect", "low", "high")
    )
    colours = rows["verdict"].map(VERDICT_COLOURS).tolist()
    panel.axhline(float(is_ratio), color=INK, linewidth=0.6)
    panel.vlines(rows.index, low, high, colors=colours, linewidth=0.7)
    panel.scatter(rows.index, effect, s=_dot(rows), c=colours, linewidths=0, zorder=3)
    for place, name in rows["reading"].items():
        if "=" not in name:
            panel.plot(place, effect[place], markersize=6, **_ring(name))
    if is_ratio:
        panel.set_yscale("log")
        plain_log_ticks(panel.yaxis, float(np.log10(high.max() / low.min())))
    unit = measure.gap_unit
    panel.set_ylabel("Ratio" if is_ratio else f"Effect ({unit})" if unit else "Effect", size=7)
    panel.set(xticks=[], xlim=(-1, len(rows)))
    panel.spines["bottom"].set_visible(False)
    panel.grid(axis="y")


def _draw_options(panel: Axes, rows: pd.DataFrame, options: list[tuple[str, str, str]]) -> None:
    choices = list(dict.fromkeys(choice for choice, _, _ in options))
    for height, (choice, option, _) in enumerate(options):
        if choices.index(choice) % 2 == 0:
            panel.axhspan(height - 0.5, height + 0.5, color=FAINT, alpha=0.6, linewidth=0)
        taken = rows[rows[choice] == option]
        colours = taken["verdict"].map(VERDICT_COLOURS).tolist()
        panel.scatter(taken.index, [height] * len(taken), s=_dot(rows), c=colours, linewidths=0)
    titles = [textwrap.shorten(title, 26, placeholder="…") for _, _, title in options]
    panel.set_yticks(range(len(options)), titles, size=6)
    panel.set_ylim(max(len(options), 1) - 0.5, -0.5)
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)


def _dot(rows: pd.DataFrame) -> float:
    """An area in square points, at which neighbours do not touch."""
    return min(12, (170 / len(rows)) ** 2 + 1)
