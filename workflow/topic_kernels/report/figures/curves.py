"""A measure against the training size or the number of topics."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from pandas import Index

from topic_kernels.arrays import Floats
from topic_kernels.report.figures.canvas import Entry, lettered, panels
from topic_kernels.report.figures.scores import MEASURES, Method, by_panel, chosen, methods, percent
from topic_kernels.report.results import Results

_ACROSS = {
    "train_size": "Training documents",
    "train_per_class": "Training documents a class",
    "dimension": "Number of topics",
}
_LEGEND_COLUMNS = 5


def curves(entry: Entry, results: Results) -> Figure:
    """A row of panels for each measure, and a line for each method, with its deviations."""
    x, split_by = entry["x"], entry["panels"]
    measures = [entry["measure"], *entry["also"]]
    rows = chosen(entry, results.scores, [x, *measures])
    lines = methods(rows, results, but=[split_by, *["features"] * (x == "dimension")])
    columns = rows[split_by].nunique()
    # Panels of one data set are there to be compared, so they share a scale.
    sharey = "row" if rows["dataset"].nunique() == 1 else False
    legend_rows = -(-len(lines) // _LEGEND_COLUMNS)
    figure, axes = panels(
        columns * len(measures), columns, 2.4, 0.5 + 0.18 * legend_rows, sharey=sharey
    )
    parts = by_panel(figure, rows, results, split_by)
    for number, panel in enumerate(axes):
        row, column = divmod(number, columns)
        title, part = parts[column]
        places = np.sort(part[x].unique()).astype(float)
        _mark_places(panel, places)
        for rank, method in enumerate(lines):
            shift = (rank - (len(lines) - 1) / 2) * min(0.012, 0.07 / len(lines))
            _line(panel, method, part.index, x, measures[row], places, shift)
        panel.set_title(lettered(title, number, len(axes)))
        panel.grid(axis="y")
        panel.set_ylabel(MEASURES[measures[row]] if column == 0 else "")
        panel.set_xlabel(_ACROSS[x] if row == len(measures) - 1 else "")
    figure.legend(
        [Line2D([], [], **_style(method)) for method in lines],
        [method.title for method in lines],
        loc="outside lower center",
        ncols=_LEGEND_COLUMNS if len(lines) <= _LEGEND_COLUMNS else 3,
    )
    return figure


def _mark_places(panel: Axes, places: Floats) -> None:
    if places[-1] > 6 * places[0]:
        panel.set_xscale("log")
        panel.minorticks_off()
    panel.set_xticks(places, [f"{place:,.0f}" for place in places])


def _style(method: Method) -> dict:
    """The majority class is a level to beat, and is drawn as one."""
    level = {"marker": "", "linestyle": ":"} if method.kernel == "majority" else {}
    return method.style | level


def _line(
    panel: Axes, method: Method, shown: Index, x: str, measure: str, places: Floats, shift: float
) -> None:
    """`shift` moves it sideways by a share of the axis, so that error bars do not hide another."""
    points = method.rows[method.rows.index.isin(shown)].groupby(x)
    if not len(points):
        return
    across = np.array([place for place, _ in points], float)
    means, deviations = np.array([percent(rows, measure) for _, rows in points]).T
    if panel.get_xscale() == "log":
        across *= (places[-1] / places[0]) ** shift
    else:
        across += (places[-1] - places[0]) * shift
    panel.errorbar(across, means, deviations, elinewidth=0.7, **_style(method))
