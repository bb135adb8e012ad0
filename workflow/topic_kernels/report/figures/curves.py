"""A measure against the training size or the number of topics."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from topic_kernels.arrays import Floats
from topic_kernels.report.convergence import mark
from topic_kernels.report.figures.canvas import WIDTH, lettered, panels
from topic_kernels.report.figures.lettering import extent
from topic_kernels.report.figures.scores import (
    Method,
    by_panel,
    chosen,
    explain_marks,
    methods,
    percent,
)
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.results import Results
from topic_kernels.study.schema.figures import CurvesFigure

_ACROSS = {
    "train_size": "Training documents",
    "train_per_class": "Training documents per class",
    "dimension": "Number of topics",
}
# For a logit axis, the roundest first.
_PERCENTS = (50, 90, 99, 10, 80, 95, 98, 20, 70, 60, 97, 99.5, 99.8, 5, 2, 30, 40, 85, 96, 98.5, 75)


def curves(entry: CurvesFigure, results: Results) -> Figure:
    """A row of panels for each measure, and a line for each method, with its deviations."""
    x, split_by = entry.x, entry.panels
    measures = [entry.measure, *entry.also]
    rows = chosen(entry, results.scores, [x, *measures])
    lines = methods(rows, results, but=[split_by, "features"] if x == "dimension" else [split_by])
    columns = rows[split_by].nunique()
    # Panels of one data set are there to be compared, so they share a scale.
    sharey = "row" if rows["dataset"].nunique() == 1 and not entry.logit else False
    titles = [_title(method, entry.labels) for method in lines]
    longest = max(extent(title, 7.5)[0] for title in titles)
    in_a_row = max(1, min(5, int(WIDTH / (longest + 0.55))))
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
                means, deviations = np.array([percent(p, measures[row]) for p in points.values()]).T
                whiskers: dict[str, Any] = {"elinewidth": 0.6, "capsize": 1.5}
                panel.errorbar(list(points), means, deviations, **whiskers, **_style(method))
                levels.extend(means)
        _mark_places(panel, np.sort(part[x].unique()))
        if entry.logit:
            _spread_the_top(panel, min(levels), max(levels))
        panel.set_title(lettered(title, number, len(axes)))
        panel.grid(axis="y")
        if column == 0:
            scale = ", logit scale" if entry.logit else ""
            panel.set_ylabel(MEASURES[measures[row]].heading + scale)
        panel.set_xlabel(_ACROSS[x] if row == len(measures) - 1 else "")
    keys = [Line2D([], [], **_style(method)) for method in lines]
    figure.legend(keys, titles, loc="outside lower center", ncols=in_a_row)
    explain_marks(figure, rows)
    return figure


def _title(method: Method, labels: dict[str, str]) -> str:
    name = f"{method.rows['features'].iloc[0]}/{method.kernel}"
    return labels.get(name, method.title) + mark(method.rows)


def _style(method: Method) -> dict[str, Any]:
    """The majority class is a level to beat, and is drawn as one."""
    level = {"marker": "", "linestyle": ":"} if method.kernel == "majority" else {}
    return method.style | level


def _mark_places(panel: Axes, places: Floats) -> None:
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
