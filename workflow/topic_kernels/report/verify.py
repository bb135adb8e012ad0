"""Compare a fresh run with the reference: `python -m topic_kernels.report.verify RUN REFERENCE`.

Samplers differ between processors, so a cell need not repeat exactly. Its mean over the splits may
differ by `SLACK`, for another draw of the topic model, plus `ERRORS` standard errors.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.study.records import KEY, read_records

SLACK = 0.015
ERRORS = 3
CELL = [column for column in KEY if column != "split"]


def compare_runs(fresh: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell of the fresh run's experiments. A cell that one run lacks differs."""
    shared = set(fresh["experiment"]) & set(reference["experiment"])
    if not shared:
        raise InputError("The two runs share no experiment, so there is nothing to compare.")
    ours, theirs = (
        scores[scores["experiment"].isin(shared)]
        .groupby(CELL)["accuracy"]
        .agg(["mean", "sem", "count"])
        .fillna({"sem": 0})
        for scores in (fresh, reference)
    )
    ours, theirs = ours.align(theirs)
    cells = pd.DataFrame({"fresh": ours["mean"], "reference": theirs["mean"]})
    cells["tolerance"] = SLACK + ERRORS * np.hypot(ours["sem"], theirs["sem"])
    close = (cells["fresh"] - cells["reference"]).abs() <= cells["tolerance"]
    return cells.assign(differs=~close | (ours["count"] != theirs["count"])).reset_index()


def main(run: str, reference: str) -> int:
    try:
        fresh, stored = (read_records([Path(folder)], "scores") for folder in (run, reference))
        cells = compare_runs(fresh, stored)
    except InputError as problem:
        print(problem, file=sys.stderr)
        return 2
    different = cells[cells.pop("differs")]
    if len(different):
        print(different.to_string(index=False, float_format="%.4f", na_rep="missing"))
    if unrun := sorted(set(stored["experiment"]) - set(fresh["experiment"])):
        print(f"Not in {run}, and so not checked: {', '.join(unrun)}.")
    print(f"{len(different)} of {len(cells)} cells differ from {reference}.")
    return 1 if len(different) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
