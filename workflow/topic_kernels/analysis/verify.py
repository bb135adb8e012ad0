"""Compare a fresh run with the reference: `python -m topic_kernels.analysis.verify RUN REFERENCE`.

A cell's mean over the splits may differ by `SLACK` plus `ERRORS` standard errors. On another
processor the samplers may draw other topics. The error then includes the spread between topic
chains, and only accuracy is compared, since that spread is measured for nothing else.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from topic_kernels.analysis.selection import CELL
from topic_kernels.errors import InputError
from topic_kernels.features.registry import standalone_features
from topic_kernels.study.records import read_records
from topic_kernels.utils.files import read_json

SLACK = 0.01
ERRORS = 3
CHAIN_DEVIATION = 0.01  # the least that is allowed for, even where the chains agree
ACCURACIES = ["accuracy", "held_out_accuracy"]
SCORES = [
    "micro_f1",
    "macro_f1",
    "f1",
    "average_precision",
    "cv_score",
    "grid_average",
    "grid_deviation",
]
COSTS = ["kernel_evaluations", "vc_estimate"]  # compared as logarithms, so `SLACK` is a percent


def compare_runs(fresh: pd.DataFrame, reference: pd.DataFrame, other_topics: bool) -> pd.DataFrame:
    """A row for each measure of each cell of the fresh run. One that either run lacks differs."""
    shared = set(fresh["experiment"]) & set(reference["experiment"])
    if not shared:
        raise InputError("The two runs share no experiment, so there is nothing to compare.")
    measures = [name for name in ACCURACIES if name in reference]
    if not other_topics:
        measures += [*SCORES, *COSTS]
    ours, theirs = (
        _means(scores[scores["experiment"].isin(shared)], measures) for scores in (fresh, reference)
    )
    ours, theirs = ours.align(theirs)
    cells = pd.DataFrame({"fresh": ours["mean"], "reference": theirs["mean"]})
    variance = ours["sem"] ** 2 + theirs["sem"] ** 2
    if other_topics:
        variance += 2 * _chain_variances(reference, cells.index.to_frame())
    cells["tolerance"] = SLACK + ERRORS * np.sqrt(variance)
    close = (cells["fresh"] - cells["reference"]).abs() <= cells["tolerance"]
    return cells.assign(differs=~close | (ours["count"] != theirs["count"])).reset_index()


def _means(scores: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    values = scores.reindex(columns=[*CELL, *measures]).melt(CELL, var_name="measure").dropna()
    costs = values["measure"].isin(COSTS)
    values.loc[costs, "value"] = np.log(values.loc[costs, "value"])
    values.loc[costs, "measure"] = "ln " + values.loc[costs, "measure"]
    cells = values.groupby([*CELL, "measure"])["value"]
    return cells.agg(["mean", "sem", "count"]).fillna({"sem": 0})


def _chain_variances(reference: pd.DataFrame, cells: pd.DataFrame) -> pd.Series:
    """What other chains add to the variance of each cell's mean.

    A cell with one chain borrows the typical spread between the chains on its data set.
    """
    chained = reference.reindex(columns=[*CELL, "chain", "accuracy"]).dropna(subset="chain")
    means = chained.groupby([*CELL, "chain"])["accuracy"].mean()
    spreads = means.groupby(CELL).agg(["var", "count"])
    own = spreads.reindex(cells.index.droplevel("measure")).set_axis(cells.index)
    typical = cells["dataset"].map(spreads["var"].groupby("dataset").median())
    variances = own["var"].fillna(typical).fillna(0).clip(lower=CHAIN_DEVIATION**2)
    variances /= own["count"].fillna(1)
    return variances.where(~cells["features"].isin(standalone_features()), 0)


def _drew_other_topics(run: Path, reference: Path) -> bool:
    def words(path: Path) -> list[list[str]]:
        return [topic["words"] for topic in read_json(path)["topics"]]

    pairs = [
        (run / path.relative_to(reference), path) for path in reference.glob("topics/*/*.json")
    ]
    return any(fresh.is_file() and words(fresh) != words(stored) for fresh, stored in pairs)


def main(run: str, reference: str) -> int:
    try:
        fresh, stored = (read_records([Path(folder)], "scores") for folder in (run, reference))
        other_topics = _drew_other_topics(Path(run), Path(reference))
        cells = compare_runs(fresh, stored, other_topics)
    except InputError as problem:
        print(problem, file=sys.stderr)
        return 2
    different = cells[cells.pop("differs")]
    if len(different):
        print(different.to_string(index=False, float_format="%.4f", na_rep="missing"))
    if unrun := sorted(set(stored["experiment"]) - set(fresh["experiment"])):
        print(f"Not in {run}, and so not checked: {', '.join(unrun)}.")
    if other_topics:
        print("The samplers drew other topics, so the tolerances allow for a change of seed.")
    print(f"{len(different)} of {len(cells)} cells differ from {reference}.")
    return 1 if len(different) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
