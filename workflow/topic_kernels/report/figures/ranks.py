"""Kernels ranked over several data sets (Demšar, JMLR 7, 2006)."""

import math
import textwrap

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topic_kernels.analysis.ranking import Ranking, rank_kernels
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import at_largest_size
from topic_kernels.errors import InputError
from topic_kernels.model.names import kernel_colour, kernel_marker, kernel_title
from topic_kernels.report.figures.canvas import (
    INK,
    MUTED,
    WIDTH,
    data_title,
    fitted,
    lettered,
    sheet,
)
from topic_kernels.report.figures.scores import chosen
from topic_kernels.study.schema.figures import ScoresFigure

_LEFT, _RIGHT = 1.9, WIDTH - 1.9  # the ends of the axis, in inches
_ROW, _BAR, _NOTE = 0.19, 0.075, 0.13


def critical_difference(entry: ScoresFigure, results: Results) -> Figure:
    """No score is imputed. One diagram has every data set, and a second every kernel."""
    means = _means(entry, results)
    tables = [means.dropna(axis=1), means.dropna()] if means.isna().any(axis=None) else [means]
    tables = [table for table in tables if len(table) >= 2 and len(table.columns) >= 3]
    if not tables:
        raise InputError(
            f"The figure {entry.title!r} needs at least three kernels that all ran on the same "
            "two or more data sets. Add experiments to it, or widen its `where`."
        )
    diagrams = [(table, rank_kernels(table), _notes(table, means, results)) for table in tables]
    heights = [_height(ranking) + _NOTE * len(notes) + 0.15 for _, ranking, notes in diagrams]
    figure, page = sheet(sum(heights))
    for number, (table, ranking, notes) in enumerate(diagrams):
        top = sum(heights[:number])
        p = "p < 0.001" if ranking.p_value < 0.001 else f"p = {ranking.p_value:.3f}"
        title = f"{len(table.columns)} kernels on {len(table)} data sets (Friedman test, {p})"
        page.text(0.06, top + 0.18, lettered(title, number, len(tables)), fontsize=8.5)
        _diagram(page, ranking, top + 0.8)
        page.text(0.06, top + _height(ranking), "\n".join(notes), fontsize=7, color=MUTED, va="top")
    return figure


def _means(entry: ScoresFigure, results: Results) -> pd.DataFrame:
    rows = at_largest_size(chosen(entry, results.scores, [entry.measure]))
    if rows.duplicated(["dataset", "kernel", "split"]).any():
        raise InputError(
            f"The figure {entry.title!r} finds several results for one kernel on one data set. "
            "Pick one tuning, and one kind of features for each data set, with `where`."
        )
    return rows.pivot_table(entry.measure, "dataset", "kernel", sort=False)


def _notes(table: pd.DataFrame, means: pd.DataFrame, results: Results) -> list[str]:
    note = f"Data: {'; '.join(data_title(results, name) for name in table.index)}."
    if absent := [kernel_title(name) for name in means if name not in table]:
        note += f" Left out, because they did not run on all of these: {'; '.join(absent)}."
    return textwrap.wrap(note, 130)


def _height(ranking: Ranking) -> float:
    return 1.0 + _BAR * len(ranking.cliques()) + _ROW * math.ceil(len(ranking.ranks) / 2)


def _diagram(page: Axes, ranking: Ranking, axis: float) -> None:
    k = len(ranking.ranks)

    def x(rank: float) -> float:
        return _LEFT + (rank - 1) / (k - 1) * (_RIGHT - _LEFT)

    rule: dict = {"color": INK, "linewidth": 0.7}
    page.plot([_LEFT, _RIGHT], [axis, axis], **rule)
    for rank in range(1, k + 1):
        page.plot([x(rank)] * 2, [axis, axis - 0.05], **rule)
        page.text(x(rank), axis - 0.08, str(rank), ha="center", fontsize=7)
    page.text(_LEFT - 0.15, axis - 0.08, "Mean rank", ha="right", fontsize=7.5)
    page.plot([_LEFT, x(1 + ranking.difference)], [axis - 0.33] * 2, marker="|", **rule)
    label = f"Critical difference {ranking.difference:.2f}"
    page.text(_LEFT - 0.15, axis - 0.33, label, ha="right", va="center", fontsize=7.5)

    cliques = ranking.cliques()
    for number, (first, last) in enumerate(cliques):
        y = axis + 0.11 + _BAR * number
        page.plot([x(first) - 0.03, x(last) + 0.03], [y, y], color=INK, linewidth=2.2, zorder=3)
    for place, (kernel, rank) in enumerate(ranking.ranks.items()):
        better = place < k / 2
        y = axis + 0.2 + _BAR * len(cliques) + _ROW * (place if better else k - 1 - place)
        end, side = (_LEFT - 0.1, -1) if better else (_RIGHT + 0.1, 1)
        look: dict = {"color": kernel_colour(kernel), "marker": kernel_marker(kernel)}
        page.plot([x(rank), x(rank), end], [axis, y, y], markevery=[0, 2], linewidth=0.9, **look)
        name = f"{fitted(kernel_title(kernel), 7.5, 1.3)}  {rank:.2f}"
        align = "right" if better else "left"
        page.text(end + 0.08 * side, y, name, ha=align, va="center", fontsize=7.5)
