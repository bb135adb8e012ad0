"""Methods side by side, as bars with deviations."""

from collections import Counter

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from topic_kernels.report.convergence import mark
from topic_kernels.report.figures.canvas import INK, MUTED, lettered, panels
from topic_kernels.report.figures.scores import (
    at_largest_size,
    by_panel,
    chosen,
    explain_marks,
    methods,
    percent,
)
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.results import Results
from topic_kernels.report.style import kernel_colour, kernel_title
from topic_kernels.study.schema.figures import BarsFigure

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
    mean, deviation = percent(rows, measure)
    whisker = {"ecolor": INK, "elinewidth": 0.7, "capthick": 0.7}
    panel.bar(x, mean, width, yerr=deviation, capsize=1.5, error_kw=whisker, **filling)
    above: dict = {"xytext": (0, 2), "textcoords": "offset points", "ha": "center", "va": "bottom"}
    panel.annotate(f"{mean:.1f}{mark(rows)}", (x, mean + deviation), fontsize=6, **above)
