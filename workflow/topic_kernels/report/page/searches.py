"""The parameter searches, as data for the page's three-dimensional view."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from topic_kernels.report.results import Results
from topic_kernels.report.selection import Names
from topic_kernels.report.style import kernel_colour, kernel_title
from topic_kernels.report.surfaces import mean_surface, tick


def searches(experiments: dict[str, str], results: Results) -> list[dict[str, Any]]:
    """Each run's surfaces, kernel by kernel. `experiments` gives a few words on each one's grid."""
    names, found = Names(results), []
    for experiment, grid in experiments.items():
        rows = results.surfaces[results.surfaces["experiment"] == experiment]
        for _, run in rows.groupby(["dataset", "features", "variant"], sort=False):
            first = run.iloc[0]
            words = [names(key, first[key]) for key in ("dataset", "features", "variant")]
            kernels = [_surface(one, results) for _, one in run.groupby("kernel", sort=False)]
            found.append({"title": ", ".join(filter(None, [*words, grid])), "kernels": kernels})
    return found


def _surface(rows: pd.DataFrame, results: Results) -> dict[str, Any]:
    """At each split's largest training size."""
    largest = rows["train_size"] == rows.groupby("split")["train_size"].transform("max")
    one_search = replace(results)
    one_search.surfaces = rows[largest].assign(train_size=0)
    surface, kernel = mean_surface(one_search, {}), rows["kernel"].iloc[0]
    axis, ticks = surface.ticks()
    percent = np.round(100 * surface.scores, 2).tolist()
    return {
        "title": kernel_title(kernel),
        "colour": kernel_colour(kernel),
        "xTicks": [tick(place) for place in np.log2(surface.C)],
        "yTitle": axis,
        "yTicks": ticks,
        "scores": [[None if np.isnan(score) else score for score in row] for row in percent],
    }
