"""Methods side by side: as bars, as curves and as a leaderboard."""

import math
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from topic_kernels.analysis.convergence import MARK, mark, note
from topic_kernels.analysis.estimates import means_and_deviations
from topic_kernels.analysis.measures import MEASURES, Measure
from topic_kernels.analysis.reproduction import Published
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import at_largest_size
from topic_kernels.model.names import kernel_colour, kernel_marker, kernel_title
from topic_kernels.report.figures.canvas import (
    INK,
    MUTED,
    WIDTH,
    extent,
    heading,
    lettered,
    panels,
)
from topic_kernels.report.figures.scores import (
    Series,
    by_panel,
    chosen,
    common_title,
    explain_marks,
    methods,
    ranked,
    reread,
)
from topic_kernels.study.schema.figures import BarsFigure, CurvesFigure, ScoresFigure
from topic_kernels.utils.arrays import Floats

_HATCHES = ("", "/////", ".....", "xxxxx", "-----", "\\\\\\\\\\", "|||||", "ooo")


def bars(entry: BarsFigure, results: Results) -> Figure:
    """A group of bars for each kernel, in its colour, with a filling for each of its features."""
    measure, split_by = entry.measure, entry.panels
    rows = at_largest_size(chosen(entry, results.scores, [measure]))
    found = methods(rows, results, but=[split_by])
    kernels = list(rows["kernel"].unique())
    details = list(dict.fromkeys(method.detail for method in found))
    count = rows[split_by].nunique()
    figure, axes = panels(count, 2 if len(found) <= 12 else 1, 2.5, 0.55, sharey=True)
    parts = by_panel(figure, rows, results, split_by)
    present = [[method for method in found if len(method.within(part))] for _, part in parts]
    width = 0.84 / max(max(Counter(one.kernel for one in own).values()) for own in present)
    for number, (title, part) in enumerate(parts):
        panel = axes[number]
        for method in present[number]:
            twins = [one for one in present[number] if one.kernel == method.kernel]
            x = kernels.index(method.kernel) + (twins.index(method) - (len(twins) - 1) / 2) * width
            hatch = len(details) - 1 - details.index(method.detail)
            filling = _filling(kernel_colour(method.kernel), hatch)
            _bar(panel, x, 0.9 * width, method.within(part), measure, filling)
        panel.set_xticks(range(len(kernels)), map(kernel_title, kernels))
        if sum(len(kernel_title(kernel)) for kernel in kernels) > 40:
            panel.tick_params("x", labelrotation=30, labelrotation_mode="xtick")
        panel.tick_params("x", length=0)
        panel.set_title(lettered(title, number, count))
        panel.grid(axis="y")
        panel.margins(y=0.1)
        panel.set_xlim(-0.55, len(kernels) - 0.45)
    axes[0].set_ylabel(MEASURES[measure].heading)
    if len(details) > 1:
        keys = [Patch(**_filling(MUTED, slot)) for slot in reversed(range(len(details)))]
        figure.legend(keys, details, loc="outside lower center", ncols=min(len(details), 4))
    explain_marks(figure, rows)
    return figure


def _filling(colour: str, number: int) -> dict:
    hatch = _HATCHES[number % len(_HATCHES)]
    face = "white" if hatch else colour
    return {"facecolor": face, "edgecolor": colour, "hatch": hatch, "linewidth": 0.8}


def _bar(
    panel: Axes, x: float, width: float, rows: pd.DataFrame, measure: str, filling: dict
) -> None:
    [mean], [deviation] = means_and_deviations([rows], measure)
    whisker = {"ecolor": INK, "elinewidth": 0.7, "capthick": 0.7}
    panel.bar(x, mean, width, yerr=deviation, capsize=1.5, error_kw=whisker, **filling)
    above: dict = {"xytext": (0, 2), "textcoords": "offset points", "ha": "center", "va": "bottom"}
    panel.annotate(f"{mean:.1f}{mark(rows)}", (x, mean + deviation), fontsize=6, **above)


_ACROSS = {
    "train_size": "Training documents",
    "train_per_class": "Training documents per class",
    "dimension": "Number of topics",
}
_PUBLISHED: dict[str, Any] = {"linestyle": (0, (4, 2)), "linewidth": 0.9, "zorder": 1}
# For a logit axis, the roundest first.
_PERCENTS = (50, 90, 99, 10, 80, 95, 98, 20, 70, 60, 97, 99.5, 99.8, 5, 2, 30, 40, 85, 96, 98.5, 75)


def curves(entry: CurvesFigure, results: Results) -> Figure:
    """A row of panels for each measure, and a line for each method, with its deviations."""
    x, split_by = entry.x, entry.panels
    measures = [entry.measure, *entry.also]
    rows = reread(entry, chosen(entry, results.scores, [x, *measures]), results)
    published = Published(results.published_file if entry.published else None)
    # Features set lines apart only if neither the axis nor the panels do.
    is_told = x == "dimension" or rows.groupby(split_by)["features"].nunique().max() == 1
    lines = methods(rows, results, but=[split_by, "features"] if is_told else [split_by])
    columns = rows[split_by].nunique()
    # Panels of one data set are there to be compared, so they share a scale.
    sharey = "row" if rows["dataset"].nunique() == 1 and not entry.logit else False
    titles = [_title(method, entry.labels) for method in lines]
    longest = max(extent(title, 7.5)[0] for title in titles)
    in_a_row = max(1, min(5 + entry.published, int(WIDTH / (longest + 0.55))))
    legend = 0.18 * -(-len(lines) // in_a_row)
    height = 2.4 if len(lines) <= 5 else 3.0
    figure, axes = panels(columns * len(measures), columns, height, 0.5 + legend, sharey=sharey)
    parts = by_panel(figure, rows, results, split_by)
    for number, panel in enumerate(axes):
        row, column = divmod(number, columns)
        title, part = parts[column]
        levels = []
        for method in lines:
            if points := dict(list(method.within(part).groupby(x))):
                means, deviations = means_and_deviations(points.values(), measures[row])
                whiskers: dict[str, Any] = {"elinewidth": 0.6, "capsize": 1.5}
                panel.errorbar(list(points), means, deviations, **whiskers, **_style(method))
                levels.extend(means)
                for level in _published(method.within(part), measures[row], published):
                    panel.axhline(level, color=kernel_colour(method.kernel), **_PUBLISHED)
        mark_places(panel, np.sort(part[x].unique()))
        if entry.logit:
            _spread_the_top(panel, min(levels), max(levels))
        panel.set_title(lettered(title, number, len(axes)))
        panel.grid(axis="y")
        if column == 0:
            scale = ", logit scale" if entry.logit else ""
            panel.set_ylabel(MEASURES[measures[row]].heading + scale)
        panel.set_xlabel(_ACROSS[x] if row == len(measures) - 1 else "")
    keys = [Line2D([], [], **_style(method)) for method in lines]
    if entry.published:
        keys.append(Line2D([], [], color=MUTED, **_PUBLISHED))
        titles.append("Published")
    figure.legend(keys, titles, loc="outside lower center", ncols=in_a_row)
    explain_marks(figure, rows)
    return figure


def _published(rows: pd.DataFrame, measure: str, published: Published) -> list[float]:
    """In percent, what is published for any of a method's sizes."""
    fits = rows.drop_duplicates(["experiment", "train_size"]).to_dict("records")
    values = {published.figure(fit, measure).value for fit in fits}
    return [100 * float(value) for value in sorted(values) if value]


def _title(method: Series, labels: dict[str, str]) -> str:
    name = f"{method.rows['features'].iloc[0]}/{method.kernel}"
    return labels.get(name, method.title) + mark(method.rows)


def _style(method: Series) -> dict[str, Any]:
    """The majority class is a level to beat, and is drawn as one."""
    level = {"marker": "", "linestyle": ":"} if method.kernel == "majority" else {}
    return method.style | level


def mark_places(panel: Axes, places: Floats) -> None:
    if places[-1] > 6 * places[0]:
        panel.set_xscale("log")
        panel.minorticks_off()
    panel.set_xticks(places, [f"{place:,.0f}" for place in places])


def _spread_the_top(panel: Axes, low: float, high: float) -> None:
    """A logit axis in percent, on which scores near 100 stay apart."""
    ends = _logit([low, high])
    ends += np.array([-1, 1]) * max(0.06 * np.ptp(ends), 0.2)
    panel.set_yscale("function", functions=(_logit, _percent))
    ticks: list[float] = []
    for tick in _PERCENTS:
        if all(abs(_logit(tick) - _logit(other)) > np.ptp(ends) / 16 for other in ticks):
            ticks.append(tick)
    panel.set_yticks(sorted(ticks), [f"{tick:g}" for tick in sorted(ticks)])
    panel.set_ylim(*_percent(ends))


def _logit(percents: Any) -> Floats:
    shares = np.clip(np.asarray(percents) / 100, 1e-4, 1 - 1e-4)
    return np.log(shares / (1 - shares))


def _percent(logits: Any) -> Floats:
    return 50 + 50 * np.tanh(np.asarray(logits) / 2)


def leaderboard(entry: ScoresFigure, results: Results) -> Figure:
    """Every method's mean and 95% interval, the best at the top and the recommended in bold."""
    measure, table = MEASURES[entry.measure], ranked(entry, results)
    scale, board = 10**measure.power, [row for _, row in table.iterrows()]
    figure, [panel] = panels(1, 1, 0.21 * len(board), 1.0)
    for place, row in enumerate(board):
        colour, marker = kernel_colour(row["kernel"]), kernel_marker(row["kernel"])
        panel.plot([scale * row["low"], scale * row["high"]], [place, place], color=colour)
        panel.plot(scale * row["mean"], place, markersize=5, color=colour, marker=marker)
    panel.set_yticks(range(len(board)), [row["title"] for row in board], fontsize=7.5)
    panel.set_ylim(len(board) - 0.4, -0.6)
    numbers = panel.secondary_yaxis("right")
    numbers.set_yticks(range(len(board)), [_summary(row, measure) for row in board])
    for side in (panel, numbers):
        side.tick_params("y", length=0)
        side.spines[["left", "right"]].set_visible(False)
        for label, row in zip(side.get_yticklabels(), board, strict=True):
            label.set_fontweight("bold" if row["recommended"] else "normal")
    panel.grid()
    panel.set_xlabel(f"{measure.heading}, with its 95% interval")
    notes = f"In bold is the simplest method that is as good as the best. {note(table)}"
    figure.supxlabel(notes.strip(), fontsize=7)
    heading(figure, common_title(chosen(entry, results.scores), results, ["dataset", "tuning"]))
    return figure


def _summary(row: pd.Series, measure: Measure) -> str:
    mean = measure.number(row["mean"]) + ("" if row["converged"] else MARK)
    if math.isnan(row["low"]):
        return mean
    return f"{mean}  ({measure.interval(row['low'], row['high'])})"
