"""Tables that answer a question by comparing scores split by split."""

from typing import Any

import numpy as np
import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.report.measures import MEASURES, Measure
from topic_kernels.report.results import Results
from topic_kernels.report.selection import (
    CELL,
    Names,
    beside,
    estimate,
    measured,
    paired,
    pick,
    require_one_method,
    scores_of,
)
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped

_INTERVALS = (
    "Differences are paired by split. Intervals allow for the splits' overlap, but not for the "
    "number of rows. Bold: the interval excludes zero."
)


def differences(entry: dict[str, Any], results: Results, names: Names) -> Table:
    measure = MEASURES[entry["measure"]]
    pairs = paired(scores_of(entry, results), entry["a"], entry["b"], entry["measure"])
    records, rows = [], []
    for labels, part in grouped(pairs, entry["rows"], names):
        require_one_method(part)
        contrast = _contrast(part)
        records.append(_place(part, CELL, entry, names) | contrast)
        rows.append([*labels, *_contrast_cells(contrast, measure)])
    labels_of_rows = [names.heading(axis) for axis in entry["rows"]]
    note = f"{measure.heading}. {_INTERVALS}"
    return Table(pd.DataFrame(records), Sheet.of(labels_of_rows, _columns(entry), rows, note))


def best(entry: dict[str, Any], results: Results, names: Names) -> Table:
    """No test score takes part in the choice. A tie goes to the candidate that was run first."""
    measure, scores = MEASURES[entry["measure"]], scores_of(entry, results)
    candidates = scores[measured(scores, "cv_score").notna()]
    reference = pick(scores, entry["b"])
    records, rows = [], []
    for labels, part in grouped(candidates, ["dataset"], names):
        require_one_method(part, free=set(CELL) - {"train_size"})
        chosen = part.loc[part.groupby("split")["cv_score"].idxmax()]
        pairs = beside(chosen, reference, ["dataset", "train_size", "split"], entry["measure"])
        wins = chosen["method"].value_counts(sort=False)
        favourite, contrast = wins.idxmax(), _contrast(pairs)
        count = part.groupby(CELL).ngroups
        choice = {"candidates": count, "most_chosen": favourite, "times_chosen": wins.max()}
        records.append(_place(part, ["dataset", "train_size"], entry, names) | choice | contrast)
        often = f"{names('method', favourite)} ({wins.max()} of {len(chosen)})"
        rows.append([*labels, *_contrast_cells(contrast, measure), str(count), often])
    columns = [*_columns(entry), Column("Candidates"), Column("Most often chosen", numeric=False)]
    note = f"{measure.heading}. {_INTERVALS}"
    return Table(pd.DataFrame(records), Sheet.of([names.heading("dataset")], columns, rows, note))


def variance(entry: dict[str, Any], results: Results, names: Names) -> Table:
    """Each of the features is taken for the same model under another seed."""
    measure = MEASURES[entry["measure"]]
    records, rows = [], []
    for labels, part in grouped(scores_of(entry, results), entry["rows"], names):
        require_one_method(part, free=["features"])
        part = part.assign(value=measured(part, entry["measure"]))
        grid = part.pivot(index="features", columns="split", values="value").to_numpy(float)
        if min(grid.shape) < 2 or np.isnan(grid).any():
            raise InputError("It needs two or more features, each scored on the same splits.")
        by_seed, spreads = grid.mean(axis=1), variance_components(grid)
        found = {"mean": grid.mean(), "worst_seed": by_seed.min(), "best_seed": by_seed.max()}
        place = _place(part, ["dataset", "kernel", "tuning"], entry, names)
        records.append(place | {"seeds": len(grid)} | found | spreads)
        shown = [measure.number(grid.mean()), measure.interval(by_seed.min(), by_seed.max())]
        rows.append([*labels, str(len(grid)), *shown, *map(measure.number, spreads.values())])
    columns = [Column(name) for name in ("Seeds", "Mean", "Range of the seeds' means")]
    columns += [Column(name, "Deviation due to") for name in ("seed", "split", "their interaction")]
    note = f"{measure.heading}. Deviations are the components of a two-way analysis of variance."
    headings = [names.heading(axis) for axis in entry["rows"]]
    return Table(pd.DataFrame(records), Sheet.of(headings, columns, rows, note))


def variance_components(grid: np.ndarray) -> dict[str, float]:
    """Standard deviations of the random effects in seeds x splits, by the method of moments."""
    seeds, splits = grid.shape
    by_seed, by_split = grid.mean(axis=1), grid.mean(axis=0)
    rest = grid - by_seed[:, None] - by_split + grid.mean()
    residual = (rest**2).sum() / ((seeds - 1) * (splits - 1))
    variances = {
        "seed_deviation": by_seed.var(ddof=1) - residual / splits,
        "split_deviation": by_split.var(ddof=1) - residual / seeds,
        "residual_deviation": residual,
    }
    return {name: float(np.sqrt(max(value, 0))) for name, value in variances.items()}


def _place(
    rows: pd.DataFrame, columns: list[str], entry: dict[str, Any], names: Names
) -> dict[str, Any]:
    first = rows.iloc[0]
    standing = names.standing(first["dataset"])
    return first[columns].to_dict() | {"data": standing, "measure": entry["measure"]}


def _contrast(pairs: pd.DataFrame) -> dict[str, float]:
    found = estimate(pairs, pairs["a"] - pairs["b"])
    low, high = found.interval()
    means = {"a": pairs["a"].mean(), "b": pairs["b"].mean()}
    return means | {"difference": found.mean, "low": low, "high": high, "splits": found.splits}


def _columns(entry: dict[str, Any]) -> list[Column]:
    return [Column(name) for name in (*entry["sides"], "Difference", "95% interval")]


def _contrast_cells(contrast: dict[str, float], measure: Measure) -> list[str | Cell]:
    low, high = contrast["low"], contrast["high"]
    return [
        measure.number(contrast["a"]),
        measure.number(contrast["b"]),
        Cell(measure.number(contrast["difference"], signed=True), strong=low > 0 or high < 0),
        measure.interval(low, high, signed=True),
    ]
