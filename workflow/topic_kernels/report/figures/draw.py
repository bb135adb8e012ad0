"""From a figure's entry in the config to its files."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from topic_kernels.analysis.results import Results
from topic_kernels.report.figures import (
    diagnostics,
    leads,
    methods,
    plates,
    ranks,
    searches,
    specification,
    topics,
    tree,
)
from topic_kernels.report.figures.canvas import STYLE, add_fallback_fonts, settle
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.utils.files import atomic

KINDS: dict[str, Callable[[Any, Results], Figure]] = {
    "curves": methods.curves,
    "bars": methods.bars,
    "leaderboard": methods.leaderboard,
    "leads": leads.leads,
    "lead-curves": leads.lead_curves,
    "widths": leads.widths,
    "specification": specification.specification,
    "confusion": diagnostics.confusion,
    "bounds": diagnostics.bounds,
    "time": diagnostics.time,
    "critical-difference": ranks.critical_difference,
    "surfaces": searches.surfaces,
    "top-words": topics.top_words,
    "proportions": topics.proportions,
    "tree": tree.tree,
    "traces": topics.traces,
    "images": topics.images,
    "plates": plates.plates,
}
# No date and no version, so that the same results give the same bytes.
_UNSTAMPED = {
    ".pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    ".png": {"Software": None},
}


def draw_figure(entry: FigureEntry, results: Results, paths: Sequence[str | Path]) -> Figure:
    """Draw an entry, and write it to every path, as PDF or PNG, or to none."""
    with mpl.rc_context(), warnings.catch_warnings(), ExitStack() as files:
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        mpl.rcdefaults()  # a user's own matplotlibrc must not change the files
        mpl.rcParams.update(STYLE)
        mpl.rcParams["pdf.fonttype"] = 42 if entry.truetype else 3
        figure = KINDS[entry.kind](entry, results)
        add_fallback_fonts(figure)
        settle(figure)
        for path in map(Path, paths):
            metadata = {"Title": entry.title, **_UNSTAMPED[path.suffix]}
            figure.savefig(files.enter_context(atomic(path)), metadata=metadata)
    return figure
