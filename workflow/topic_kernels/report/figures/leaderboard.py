"""The methods that were tried on one data set, ranked, with their intervals."""

import math

import pandas as pd
from matplotlib.figure import Figure

from topic_kernels.report.convergence import MARK, NOTE
from topic_kernels.report.figures.canvas import heading, panels
from topic_kernels.report.figures.scores import chosen, common_title, ranked
from topic_kernels.report.measures import MEASURES, Measure
from topic_kernels.report.results import Results
from topic_kernels.study.schema.figures import ScoresFigure


def leaderboard(entry: ScoresFigure, results: Results) -> Figure:
    """Every method's mean and 95% interval, the best at the top and the recommended in bold."""
    measure, board = MEASURES[entry.measure], ranked(entry, results)
    scale = 10**measure.power
    figure, [panel] = panels(1, 1, 0.21 * len(board), 1.0)
    for place, (method, row) in enumerate(board):
        ends = [scale * row["low"], scale * row["high"]]
        panel.plot(ends, [place, place], color=method.style["color"])
        panel.plot(scale * row["mean"], place, markersize=5, **method.style)
    panel.set_yticks(range(len(board)), [method.title for method, _ in board], fontsize=7.5)
    panel.set_ylim(len(board) - 0.4, -0.6)
    numbers = panel.secondary_yaxis("right")
    numbers.set_yticks(range(len(board)), [_summary(row, measure) for _, row in board])
    for side in (panel, numbers):
        side.tick_params("y", length=0)
        side.spines[["left", "right"]].set_visible(False)
        for label, (_, row) in zip(side.get_yticklabels(), board, strict=True):
            label.set_fontweight("bold" if row["recommended"] else "normal")
    panel.grid()
    panel.set_xlabel(f"{measure.heading}, with its 95% interval")
    notes = ["In bold is the simplest method that is as good as the best."]
    if not all(row["converged"] for _, row in board):
        notes.append(NOTE)
    figure.supxlabel(" ".join(notes), fontsize=7)
    heading(figure, common_title(chosen(entry, results.scores), results, ["dataset", "tuning"]))
    return figure


def _summary(row: pd.Series, measure: Measure) -> str:
    mean = measure.number(row["mean"]) + ("" if row["converged"] else MARK)
    if math.isnan(row["low"]):
        return mean
    return f"{mean}  ({measure.interval(row['low'], row['high'])})"
