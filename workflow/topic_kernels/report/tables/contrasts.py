"""Tables that answer a question by comparing scores split by split."""

from typing import Any

import pandas as pd

from topic_kernels.analysis.convergence import converged, mark, note
from topic_kernels.analysis.estimates import basis_of, difference
from topic_kernels.analysis.measures import MEASURES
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
    a, b = paired(scores_of(entry, results), entry.a, entry.b, entry.measure)
    records, rows = [], []
    for labels, part in grouped(a, entry.rows, names):
        require_one_method(part)
        contrast, cells = _contrast(part, b.loc[part.index], entry.measure)
        records.append(_place(part, CELL, entry, names) | contrast)
        rows.append([*labels, *cells])
    headings = [names.heading(axis) for axis in entry.rows]
    return _table(records, headings, _columns(entry), rows)


def best(entry: BestTable, results: Results, names: Names) -> Table:
    """No test score takes part in the choice. A tie goes to the candidate that was run first."""
    scores = scores_of(entry, results)
    candidates = scores[measured(scores, "cv_score").notna()]
    reference = pick(scores, entry.b)
    records, rows = [], []
    for labels, part in grouped(candidates, ["dataset"], names):
        require_one_method(part, free=set(CELL) - {"train_size"})
        chosen = part.loc[part.groupby("split")["cv_score"].idxmax()]
        pairs = beside(chosen, reference, ["dataset", "train_size", "split"], entry.measure)
        wins = chosen["method"].value_counts(sort=False)
        contrast, cells = _contrast(*pairs, entry.measure)
        favourite, count = wins.idxmax(), part.groupby(CELL).ngroups
        choice = {"candidates": count, "most_chosen": favourite, "times_chosen": wins.max()}
        records.append(_place(part, ["dataset", "train_size"], entry, names) | choice | contrast)
        often = f"{names('method', favourite)} ({wins.max()} of {len(chosen)})"
        rows.append([*labels, *cells, str(count), often])
    columns = [*_columns(entry), Column("Candidates"), Column("Most often chosen", numeric=False)]
    return _table(records, [names.heading("dataset")], columns, rows)


def _place(
    rows: pd.DataFrame, columns: list[str], entry: TableOfScores, names: Names
) -> dict[str, Any]:
    first = rows.iloc[0]
    standing = names.standing(first["dataset"])
    return first[columns].to_dict() | {"data": standing, "measure": entry.measure}


def _contrast(a: pd.DataFrame, b: pd.DataFrame, name: str) -> tuple[dict[str, Any], list[Cell]]:
    """The paired difference in a measure, as a record and as the cells under `_columns`."""
    found, measure = difference(a, b, name), MEASURES[name]
    (low, high), both = found.interval(), pd.concat([a, b])
    record = (
        {"a": found.parts[0], "b": found.parts[1]}
        | {"difference": found.mean, "low": low, "high": high, "splits": found.splits}
        | {"interval": found.basis, "converged": converged(both), "basis": basis_of(found)}
    )
    return record, [
        Cell(measure.number(found.parts[0]) + mark(a)),
        Cell(measure.number(found.parts[1]) + mark(b)),
        Cell(measure.number(found.mean, signed=True) + mark(both), strong=low > 0 or high < 0),
        Cell(measure.interval(low, high, signed=True)),
    ]


def _columns(entry: TableOfSides) -> list[Column]:
    measure = MEASURES[entry.measure]
    sides = [Column(side, group=measure.heading) for side in entry.sides]
    gap = f"Difference ({measure.gap_unit})" if measure.gap_unit else "Difference"
    return [*sides, Column(gap), Column("95% interval")]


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
