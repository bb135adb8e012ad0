"""What a classifier promises and costs, and which classes it confuses."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from topic_kernels.analysis.estimates import means_and_deviations
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.ranking import recommended
from topic_kernels.analysis.results import Results, select
from topic_kernels.analysis.selection import METHOD, at_largest_size
from topic_kernels.model.names import kernel_colour
from topic_kernels.report.figures.canvas import (
    FAINT,
    INK,
    MUTED,
    POINTS,
    WIDTH,
    data_title,
    extent,
    fitted,
    heading,
    lettered,
    panels,
    plain_log_ticks,
)
from topic_kernels.report.figures.scores import (
    Series,
    by_panel,
    chosen,
    common_title,
    explain_marks,
    methods,
    ranked,
)
from topic_kernels.study.records import KEY
from topic_kernels.study.schema.figures import ScoresFigure, TimeFigure

_ERRORS: dict[str, tuple[str, dict[str, Any]]] = {
    "error": ("Test error", {"marker": "o", "markersize": 5}),
    "loo_bound": ("Leave-one-out bound", {"marker": "s", "markerfacecolor": "white"}),
    "radius_margin_bound": ("Radius-margin bound", {"marker": "x", "markersize": 5}),
}
_LEAST_PERCENT = 0.01  # a logarithmic axis has no zero
_TIMES = {"fit_seconds": "Training", "test_seconds": "Prediction"}


def bounds(entry: ScoresFigure, results: Results) -> Figure:
    """For each data set and method, the mean test error beside the means of its two bounds."""
    rows = at_largest_size(chosen(entry, results.scores, ["loo_bound"]))
    rows = rows.assign(error=1 - rows["accuracy"])
    found = methods(rows, results, but=["dataset"])
    count = rows["dataset"].nunique()
    figure, axes = panels(count, 3, 0.24 * len(found) + 0.6, 0.55, sharex=True, sharey=True)
    for number, (title, part) in enumerate(by_panel(figure, rows, results, "dataset")):
        panel = axes[number]
        panel.axvline(100, color=MUTED, linewidth=0.7, linestyle=":")
        for place, method in enumerate(found):
            own = method.within(part)
            means = (100 * own[list(_ERRORS)].mean()).clip(lower=_LEAST_PERCENT)
            panel.plot([means.min(), means.max()], [place] * 2, color=FAINT, linewidth=2.5)
            for column, (_, mark) in _ERRORS.items():
                panel.plot(means[column], place, color=kernel_colour(method.kernel), **mark)
        panel.set(xscale="log", xlabel="Error (%)", title=lettered(title, number, count))
        panel.tick_params("y", length=0)
        panel.grid(axis="x")
    plain_log_ticks(axes[0].xaxis, _decades(axes[0]) + 1)
    axes[0].set_yticks(range(len(found)), [method.marked_title for method in found])
    axes[0].set_ylim(len(found) - 0.5, -0.5)
    shared = [figure.get_suptitle(), f"{rows['train_size'].max():,} training documents"]
    heading(figure, ", ".join(filter(None, shared)))
    keys = [Line2D([], [], color=INK, linestyle="", label=t, **m) for t, m in _ERRORS.values()]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
    explain_marks(figure, rows)
    return figure


def time(entry: TimeFigure, results: Results) -> Figure:
    """A measure against the time to train and to predict, with a point for each variant.

    Times are medians, because the first split also pays for loading compiled code.
    """
    rows = at_largest_size(chosen(entry, results.scores, [entry.measure, *_TIMES]))
    found = methods(rows, results, but=["variant"])
    figure, axes = panels(len(_TIMES), len(_TIMES), 2.6, 0.5, sharey=True)
    for number, (panel, column) in enumerate(zip(axes, _TIMES, strict=True)):
        for method in found:
            _variants(panel, method, column, entry)
        documents = rows["train_size" if column == "fit_seconds" else "test_size"].max()
        title = lettered(f"{_TIMES[column]}, {documents:,} documents", number, len(axes))
        panel.set(xscale="log", xlabel="CPU time (s)", title=title)
        panel.margins(x=0.2, y=0.12)
        if _decades(panel) < 1:  # or no round number may fall on the axis
            panel.set_xlim(np.sqrt(np.prod(panel.get_xlim()) * np.array([0.1, 10])))
        plain_log_ticks(panel.xaxis, _decades(panel))
        panel.grid()
    axes[0].set_ylabel(MEASURES[entry.measure].heading)
    heading(figure, common_title(rows, results, ["dataset", "features"]))
    keys = dict(zip(*reversed(axes[0].get_legend_handles_labels()), strict=True))
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=4)
    explain_marks(figure, rows)
    return figure


def _variants(panel: Axes, method: Series, column: str, entry: TimeFigure) -> None:
    """Approximate fits are hollow and joined. An exact one is solid, with a line at its level."""
    for approximate, rows in method.rows.groupby("approximate", sort=False):
        variants = dict(list(rows.groupby("variant", sort=False)))
        seconds = [max(own[column].median(), 1e-4) for own in variants.values()]
        means, deviations = means_and_deviations(variants.values(), entry.measure)
        look: dict = {"markerfacecolor": "white"} if approximate else {"linestyle": ""}
        label = f"{method.marked_title}, {'approximate' if approximate else 'exact'}"
        style: dict = method.style | look | {"markersize": 5, "elinewidth": 0.7, "label": label}
        panel.errorbar(seconds, means, deviations, **style)
        for variant, x, mean, deviation in zip(variants, seconds, means, deviations, strict=True):
            side = -1 if approximate else 1
            panel.annotate(
                entry.labels.get(variant, variant),
                (x, mean + side * deviation),
                (0, 3 * side),
                textcoords="offset points",
                ha="center",
                va="top" if approximate else "bottom",
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
                fontsize=7,
            )
            if not approximate:
                panel.axhline(mean, color=style["color"], linewidth=0.7, linestyle=":")


def _decades(panel: Axes) -> float:
    return float(np.ptp(np.log10(panel.get_xlim())))


MOST_CLASSES = 100
MOST_WITH_NUMBERS = 30


def confusion(entry: ScoresFigure, results: Results) -> Figure:
    """The share of each true class that went to each predicted one, over all test rows."""
    best = recommended(ranked(entry, results))
    fits = at_largest_size(select(chosen(entry, results.scores), best[METHOD].to_dict()))
    counts = confusion_counts(results.predictions.merge(fits[KEY], on=KEY))
    n = len(counts)
    totals = counts.sum(axis=1).to_numpy()
    shares = 100 * counts.to_numpy() / np.maximum(totals, 1)[:, None]

    cell = float(np.clip(4.8 / n, 0.085, 0.7))
    size = min(7.5, 0.85 * cell * POINTS)
    names = [fitted(name, size, 1.5) for name in counts.index]
    if len(set(names)) < n:  # shortening has made two alike
        names = [f"{number}. {name}" for number, name in enumerate(names, start=1)]
    longest = max(extent(name, size)[0] for name in names)
    upright = longest > 0.9 * cell
    width = max(0.7 * WIDTH, n * cell + longest + 1.7)
    figure = Figure((width, n * cell + longest * upright + 1.0), layout="compressed")
    panel = figure.subplots()
    shades = PowerNorm(0.5, 0, 100)  # so that rare mistakes show
    image = panel.imshow(shares, cmap="Blues", norm=shades, interpolation="none")
    panel.set_xticks(range(n), names, fontsize=size, rotation=90 * upright)
    sized = [f"{name} ({total:,})" for name, total in zip(names, totals, strict=True)]
    panel.set_yticks(range(n), sized, fontsize=size)
    panel.set(xlabel="Predicted class", ylabel="True class (test rows)")
    panel.tick_params(length=0)
    panel.spines[:].set_visible(True)
    if n <= MOST_WITH_NUMBERS:
        look: dict = {"ha": "center", "va": "center", "in_layout": False}
        look["fontsize"] = min(9, 0.45 * cell * POINTS)
        for row, column in np.argwhere(shares > 0):
            share = shares[row, column]
            text = "<1" if share < 0.5 else f"{share:.0f}"
            panel.text(column, row, text, color="white" if share > 36 else INK, **look)
    else:  # guides from a cell to its labels
        edges = np.arange(4.5, n - 1, 5)
        for draw in (panel.hlines, panel.vlines):
            draw(edges, -0.5, n - 0.5, color="#CCCCCC", linewidth=0.3)
    scale = figure.colorbar(image, shrink=min(1, 3 / (n * cell)), aspect=min(25, 8 * n * cell))
    scale.set_ticks([0, 5, 25, 50, 100])
    scale.set_label("Share of the true class (%)")
    heading(figure, f"{data_title(results, best['dataset'])}: {best['title']}")
    return figure


def confusion_counts(predictions: pd.DataFrame, most: int = MOST_CLASSES) -> pd.DataFrame:
    """True classes by predicted ones. Past `most` classes, the smallest are joined into one."""
    pairs = predictions[["label", "predicted"]].astype(str)
    sizes = pairs["label"].value_counts()
    classes = sorted({*pairs["label"], *pairs["predicted"]}, key=_numbers_first)
    if len(classes) > most:
        kept = sorted(classes, key=lambda name: -sizes.get(name, 0))[: most - 1]
        others = f"({len(classes) - len(kept)} other classes)"
        pairs = pairs.where(pairs.isin(kept), others)
        classes = [*sorted(kept, key=_numbers_first), others]
    counts = pairs.value_counts().unstack(fill_value=0)
    return counts.reindex(index=classes, columns=classes, fill_value=0)


def _numbers_first(name: str) -> tuple[float, str, str]:
    return float(name) if name.isdecimal() else np.inf, name.casefold(), name
