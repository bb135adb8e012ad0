"""Tables that answer a question by comparing scores split by split."""

from typing import Any

import pandas as pd

from topic_kernels.analysis.convergence import MARK, converged, mark, note
from topic_kernels.analysis.estimates import basis_of, difference
from topic_kernels.analysis.measures import MEASURES, Measure
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import (
    CELL,
    Names,
    beside,
    measured,
    paired,
    pick,
    require_one_method,
    scores_of,
)
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped
from topic_kernels.study.schema.tables import (
    BestTable,
    DifferencesTable,
    TableOfScores,
    TableOfSides,
)

_INTERVALS = (
    "Differences are paired by split, and bold where the interval excludes zero. The intervals "
    "are not adjusted for the number of comparisons in the table."
)


def differences(entry: DifferencesTable, results: Results, names: Names) -> Table:
    """For each row of the table, the means of `a` and `b` and their paired difference."""
    measure = MEASURES[entry.measure]
    a, b = paired(scores_of(entry, results), entry.a, entry.b, entry.measure)
    records, rows = [], []
    for labels, part in grouped(a, entry.rows, names):
        require_one_method(part)
        partners = b.loc[part.index]
        contrast = _contrast(part, partners, entry.measure)
        records.append(_place(part, CELL, entry, names) | contrast)
        rows.append([*labels, *_contrast_cells(contrast, part, partners, measure)])
    headings = [names.heading(axis) for axis in entry.rows]
    return _table(records, headings, _columns(entry), rows)


def best(entry: BestTable, results: Results, names: Names) -> Table:
    """No test score takes part in the choice. A tie goes to the candidate that was run first."""
    measure, scores = MEASURES[entry.measure], scores_of(entry, results)
    candidates = scores[measured(scores, "cv_score").notna()]
    reference = pick(scores, entry.b)
    records, rows = [], []
    for labels, part in grouped(candidates, ["dataset"], names):
        require_one_method(part, free=set(CELL) - {"train_size"})
        chosen = part.loc[part.groupby("split")["cv_score"].idxmax()]
        pairs = beside(chosen, reference, ["dataset", "train_size", "split"], entry.measure)
        wins = chosen["method"].value_counts(sort=False)
        favourite, contrast = wins.idxmax(), _contrast(*pairs, entry.measure)
        count = part.groupby(CELL).ngroups
        choice = {"candidates": count, "most_chosen": favourite, "times_chosen": wins.max()}
        records.append(_place(part, ["dataset", "train_size"], entry, names) | choice | contrast)
        often = f"{names('method', favourite)} ({wins.max()} of {len(chosen)})"
        rows.append([*labels, *_contrast_cells(contrast, *pairs, measure), str(count), often])
    columns = [*_columns(entry), Column("Candidates"), Column("Most often chosen", numeric=False)]
    return _table(records, [names.heading("dataset")], columns, rows)


def _place(
    rows: pd.DataFrame, columns: list[str], entry: TableOfScores, names: Names
) -> dict[str, Any]:
    first = rows.iloc[0]
    standing = names.standing(first["dataset"])
    return first[columns].to_dict() | {"data": standing, "measure": entry.measure}


def _contrast(a: pd.DataFrame, b: pd.DataFrame, measure: str) -> dict[str, Any]:
    found = difference(a, b, measure)
    low, high = found.interval()
    return (
        {"a": found.parts[0], "b": found.parts[1]}
        | {"difference": found.mean, "low": low, "high": high, "splits": found.splits}
        | {"interval": found.basis, "converged": converged(a) and converged(b)}
        | {"basis": basis_of(found)}
    )


def _columns(entry: TableOfSides) -> list[Column]:
    measure = MEASURES[entry.measure]
    unit = "points" if measure.unit == "%" else measure.unit
    sides = [Column(side, group=measure.heading) for side in entry.sides]
    return [
        *sides,
        Column(f"Difference ({unit})" if unit else "Difference"),
        Column("95% interval"),
    ]


def _contrast_cells(
    contrast: dict[str, Any], a: pd.DataFrame, b: pd.DataFrame, measure: Measure
) -> list[str | Cell]:
    low, high = contrast["low"], contrast["high"]
    gap = measure.number(contrast["difference"], signed=True)
    return [
        measure.number(contrast["a"]) + mark(a),
        measure.number(contrast["b"]) + mark(b),
        Cell(gap if contrast["converged"] else gap + MARK, strong=low > 0 or high < 0),
        measure.interval(low, high, signed=True),
    ]


def _table(
    records: list[dict[str, Any]], labels: list[str], columns: list[Column], rows: list[Any]
) -> Table:
    data = pd.DataFrame(records)
    bases = data.groupby(data.pop("basis"), sort=False).groups
    notes = [
        f"{', '.join(dict.fromkeys(rows[row][0] for row in own))}: " * (len(bases) > 1) + basis
        for basis, own in bases.items()
    ]
    return Table(data, Sheet.of(labels, columns, rows, *notes, _INTERVALS, note(data)))
