"""Leads in accuracy: on each data set, as labels grow, and by the kernel's width."""

import json
import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from topic_kernels.analysis.convergence import FIGURE_NOTE, MARK, NOTE
from topic_kernels.analysis.leads import find_leads
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import pick, scores_of
from topic_kernels.errors import InputError
from topic_kernels.model.names import kernel_colour, kernel_marker, kernel_title
from topic_kernels.report.figures.canvas import (
    ACCENT,
    INK,
    MUTED,
    VERDICT_COLOURS,
    data_title,
    features_title,
    fitted,
    lettered,
    panels,
)
from topic_kernels.report.figures.methods import mark_places
from topic_kernels.report.figures.scores import explain_marks
from topic_kernels.study.schema.figures import LeadsFigure

_WIDTH, _ROW = 4.1, 0.165  # inches: one column of a journal, or the side of the report's findings
_BEHIND = VERDICT_COLOURS["contradicted"]


def leads(entry: LeadsFigure, results: Results) -> Figure:
    """A panel for each of the entry's `leads`, on one scale, with each rival's name beside it."""
    found = [find_leads(one, results) for one in entry.leads]
    rows = [len(one) for one in found]
    figure = Figure((_WIDTH, _ROW * sum(rows) + 0.35 * len(rows) + 0.4), layout="constrained")
    axes = figure.subplots(len(rows), sharex=True, squeeze=False, height_ratios=rows)[:, 0]
    for number, (panel, own) in enumerate(zip(axes, found, strict=True)):
        beside: dict[str, Any] = {"xycoords": panel.get_yaxis_transform(), "va": "center"}
        beside |= {"textcoords": "offset points", "fontsize": 7.5}
        for place, lead in enumerate(own.itertuples()):
            _dot(panel, lead, place, ACCENT if lead.lead > 0 else _BEHIND)
            size = MEASURES["accuracy"].number(lead.lead, signed=True)
            panel.annotate(size, (1, place), (25, 0), ha="right", **beside)
            rival = fitted(kernel_title(lead.rival), 7.5, 0.7) + ("" if lead.converged else MARK)
            panel.annotate(rival, (1, place), (29, 0), color=MUTED, **beside)
        _name_rows(panel, own, results)
        panel.set_title(lettered(entry.leads[number].title, number, len(rows)))
    axes[-1].set_xlabel("Lead in accuracy (points)")
    if not pd.concat(found)["converged"].all():
        figure.supxlabel(FIGURE_NOTE, fontsize=7)
    return figure


def lead_curves(entry: LeadsFigure, results: Results) -> Figure:
    """A panel for each data set, with each kernel's lead against the labels for each class."""
    found = pd.concat(find_leads(one, results) for one in entry.leads)
    if found["train_per_class"].isna().any():
        raise InputError(f"The figure {entry.title!r} needs experiments that draw rows by class.")
    count, columns = found["dataset"].nunique(), 4
    figure, axes = panels(count, columns, 1.35, 0.65, sharey=True)
    for panel, (dataset, part) in zip(axes, found.groupby("dataset", sort=False), strict=True):
        panel.axhline(0, color=kernel_colour(part["rival"].iloc[0]), linewidth=1)
        for kernel, own in part.groupby("kernel", sort=False):
            look, sizes = _look(kernel), own["train_per_class"]
            ends = 100 * own["low"], 100 * own["high"]
            panel.fill_between(sizes, *ends, color=look["color"], alpha=0.15, linewidth=0)
            panel.plot(sizes, 100 * own["lead"], **look)
        mark_places(panel, np.sort(part["train_per_class"].unique()))
        panel.set_title(data_title(results, dataset) + ("" if part["converged"].all() else MARK))
        panel.grid(axis="y")
    axes[0].set_ylim(100 * found["lead"].min() - 1, 100 * found["lead"].max() + 1)
    for panel in axes[-columns:]:
        panel.set_xlabel("Labels per class")
    figure.supylabel(f"{entry.leads[0].title} (points)")
    rival = found["rival"].iloc[0]
    keys = [Line2D([], [], color=kernel_colour(rival), label=kernel_title(rival))]
    keys += [Line2D([], [], label=kernel_title(k), **_look(k)) for k in found["kernel"].unique()]
    note = {} if found["converged"].all() else {"title": NOTE, "title_fontsize": 7}
    figure.legend(handles=keys, loc="outside lower center", ncols=min(len(keys), 4), **note)
    return figure


def widths(entry: LeadsFigure, results: Results) -> Figure:
    """TMK as a function of the divergence at the width of each of two `leads`, and those leads."""
    figure, (shape, accuracy) = panels(2, 2, 2.2, 0.35)
    divergences, keys = np.linspace(0, math.log(2)), []
    for lead, colour in zip(entry.leads, (_BEHIND, ACCENT), strict=False):
        fits = pick(scores_of(lead, results), lead.a)
        width = fits["params"].map(lambda params: json.loads(params)["sigma2"])
        for one in width.groupby(fits["dataset"]).median():
            shape.plot(divergences, np.exp(-divergences / one), color=colour, linewidth=0.9)
        found = find_leads(lead, results)
        for place, one in enumerate(found.itertuples()):
            _dot(accuracy, one, place, colour)
        keys.append(Line2D([], [], color=colour, marker="o", label=lead.title))
    _name_rows(accuracy, found, results)
    shape.set(xlabel="Divergence between two documents", ylabel="Their similarity under TMK")
    shape.set(xlim=divergences[[0, -1]], ylim=(0, 1.03), title="(a) The kernel, for each data set")
    accuracy.set(xlabel="Lead in accuracy (points)", title="(b) Its lead over the best baseline")
    figure.legend(handles=keys, loc="outside lower center", ncols=2)
    explain_marks(figure, found)
    return figure


def _look(kernel: str) -> dict[str, Any]:
    return {"color": kernel_colour(kernel), "marker": kernel_marker(kernel), "markersize": 3}


def _dot(panel: Axes, lead: Any, place: int, colour: str) -> None:
    panel.plot([100 * lead.low, 100 * lead.high], [place, place], color=colour)
    panel.plot(100 * lead.lead, place, "o", color=colour)


def _name_rows(panel: Axes, found: pd.DataFrame, results: Results) -> None:
    """By data set. One that has several rows also gets its features, on a line of their own."""
    names = [
        f"{data_title(results, one.dataset)}\n{features_title(results, one.features)}"
        if (found["dataset"] == one.dataset).sum() > 1
        else fitted(data_title(results, one.dataset), 7.5, 1.5)
        for one in found.itertuples()
    ]
    panel.axvline(0, color=INK, linewidth=0.8)
    panel.set_yticks(range(len(found)), names, fontsize=7.5, linespacing=0.95)
    for label in panel.get_yticklabels():
        label.set_fontsize(5.5 if "\n" in label.get_text() else 7.5)
    panel.set_ylim(len(found) - 0.4, -0.6)
    panel.tick_params("y", length=0)
    panel.spines["left"].set_visible(False)
    panel.grid(axis="x")
