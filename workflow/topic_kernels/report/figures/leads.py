"""A method's lead over its best rival on each data set, with its interval."""

from typing import Any

from matplotlib.figure import Figure

from topic_kernels.report.convergence import MARK
from topic_kernels.report.figures.canvas import INK, MUTED, VERDICT_COLOURS, lettered
from topic_kernels.report.figures.lettering import fitted
from topic_kernels.report.leads import ACCURACY, find_leads
from topic_kernels.report.results import Results
from topic_kernels.study.schema.figures import LeadsFigure

_WIDTH, _ROW = 3.9, 0.19  # inches: one column of a journal, or the side of the report's findings
_COLOURS = dict(zip(("ahead", "behind", "level"), VERDICT_COLOURS.values(), strict=True))


def leads(entry: LeadsFigure, results: Results) -> Figure:
    """A panel for each of the entry's `leads`, on one scale. A dot is hollow if it may be zero."""
    found = [find_leads(one, results) for one in entry.leads]
    rows = [len(one) for one in found]
    figure = Figure((_WIDTH, _ROW * sum(rows) + 0.4 * len(rows) + 0.4), layout="constrained")
    axes = figure.subplots(len(rows), sharex=True, squeeze=False, height_ratios=rows)[:, 0]
    for number, (panel, own) in enumerate(zip(axes, found, strict=True)):
        panel.axvline(0, color=INK, linewidth=0.8)
        for place, lead in enumerate(own):
            colour = _COLOURS[lead.side]
            panel.plot([100 * lead.low, 100 * lead.high], [place, place], color=colour)
            face = "white" if lead.side == "level" else colour
            panel.plot(100 * lead.size, place, "o", color=colour, markerfacecolor=face)
            size = ACCURACY.number(lead.size, signed=True) + lead.mark
            beside: dict[str, Any] = {"xycoords": panel.get_yaxis_transform(), "va": "center"}
            beside |= {"textcoords": "offset points", "fontsize": 7.5}
            panel.annotate(size, (1, place), (27, 0), ha="right", **beside)
            panel.annotate(fitted(lead.rival, 7.5, 0.7), (1, place), (31, 0), color=MUTED, **beside)
        names = [fitted(lead.dataset, 7.5, 1.5) for lead in own]
        panel.set_yticks(range(len(own)), names, fontsize=7.5)
        panel.set_ylim(len(own) - 0.4, -0.6)
        panel.tick_params("y", length=0)
        panel.spines["left"].set_visible(False)
        panel.grid(axis="x")
        panel.set_title(lettered(entry.leads[number].title, number, len(rows)))
    axes[-1].set_xlabel("Lead in accuracy (points)")
    if any(lead.mark for own in found for lead in own):
        figure.supxlabel(f"{MARK} Some of these fits did not converge.", fontsize=7)
    return figure
