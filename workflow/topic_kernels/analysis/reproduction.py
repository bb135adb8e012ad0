"""Whether each published number on real data reproduces. See docs/claims.md."""

import csv
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import CELL, Names, Reread, with_derived
from topic_kernels.errors import InputError
from topic_kernels.study.readings import Reading, spelled
from topic_kernels.study.schema.protocol import CLOSEST, Tolerance

PLACE = ("experiment", "dataset", "features", "kernel", "tuning", "train_size", "measure")


class Figure(NamedTuple):
    """Kept as text, so that it is shown with the digits that were printed."""

    value: str = ""
    deviation: str = ""

    def numbers(self) -> dict[str, float]:
        value, deviation = (float(text or math.nan) for text in self)
        return {"published": value, "published_deviation": deviation}


class Published:
    """A CSV file with the columns `PLACE`, `value` and `deviation`. A blank matches any score."""

    def __init__(self, path: str | None) -> None:
        self.rows: list[dict[str, str]] = []
        if path:
            with Path(path).open(encoding="utf-8-sig", newline="") as stream:
                reader = csv.DictReader(stream, restval="")
                self.rows = [_checked(row, f"{path}, line {reader.line_num}") for row in reader]

    def figure(self, score: Mapping[str, Any], measure: str) -> Figure:
        wanted = {**score, "measure": measure}
        for row in self.rows:
            if all(row[column] in ("", str(wanted[column])) for column in PLACE):
                return Figure(row["value"], row["deviation"])
        return Figure()


def _checked(row: dict[str, str], place: str) -> dict[str, str]:
    if missing := [column for column in (*PLACE, *Figure._fields) if column not in row]:
        raise InputError(f"{place}: no column {missing[0]!r}. Add it; its cells may be blank.")
    if row["measure"] not in MEASURES:
        raise InputError(f"{place}: the measure must be one of {', '.join(MEASURES)}.")
    try:
        float(row["value"]), float(row["deviation"] or 0)
    except ValueError:
        raise InputError(f"{place}: give value and deviation as numbers, such as 0.581.") from None
    return row


NUMBER = ["experiment", "dataset", "features", "kernel", "tuning", "train_size", "measure"]
COLUMNS = [*NUMBER, "published", "reading", "ours", "reproduced", "options", "tried", "matching"]


def reproduction(results: Results) -> pd.DataFrame:
    """A row for each number under each named reading, and under its table's closest one.

    `options` spells the reading out. `tried` counts the readings that could change the number and
    were run, and `matching` those of them under which it reproduces.
    """
    published = Published(results.published_file)
    if not published.rows:
        return pd.DataFrame(columns=COLUMNS)
    means = _means(with_derived(results.scores))
    numbers = _numbers(means, published, Names(results))
    tables = (table for _, table in numbers.groupby("experiment", sort=False))
    parts = [part for table in tables for part in _under_readings(table, means, results)]
    return pd.concat(parts, ignore_index=True)[COLUMNS] if parts else pd.DataFrame(columns=COLUMNS)


def reproduces(ours: float, published: float, measure: str, tolerance: Tolerance) -> bool:
    if MEASURES[measure].unit == "%":
        return round(100 * abs(ours - published), 6) <= tolerance.points
    return bool(published / tolerance.factor <= ours <= published * tolerance.factor)


def _means(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each method, which stands in for all its splits."""
    measures = [measure for measure in MEASURES if measure in scores]
    means = scores.groupby([*CELL, "method"], sort=False)[measures].mean()
    return means.reset_index().assign(split=0)


def _numbers(means: pd.DataFrame, published: Published, names: Names) -> pd.DataFrame:
    """`label` is the row of `means` that a published number stands beside."""
    measures = [
        one for one in dict.fromkeys(row["measure"] for row in published.rows) if one in means
    ]
    experiments = {row["experiment"] for row in published.rows}
    candidates = means if "" in experiments else means[means["experiment"].isin(experiments)]
    rows = [
        method | {"measure": measure, "published": float(figure.value), "label": label}
        for label, method in candidates.to_dict("index").items()
        for measure in measures
        if names.standing(method["dataset"]) == "real" and not math.isnan(method[measure])
        if (figure := published.figure(method, measure)).value
    ]
    return pd.DataFrame(rows, columns=[*NUMBER, "published", "label"])


def _under_readings(
    table: pd.DataFrame, means: pd.DataFrame, results: Results
) -> Iterator[pd.DataFrame]:
    specification, labels = results.specification, table["label"].unique()
    reread = Reread(means.loc[labels], means, specification)
    records = table.to_dict("records")
    found = {one: table.assign(**_ours(records, reread, one)) for one in reread.readings()}
    readings = {name: reread.named(name) for name in specification.names}
    readings[CLOSEST] = min(found, key=lambda one: (_distance(found[one]), len(one)))
    counts = pd.concat(
        _counts(table[table["label"] == label], Reread(means.loc[[label]], means, specification))
        for label in labels
    )
    for name, reading in readings.items():
        if reading in found:
            yield found[reading].join(counts).assign(reading=name, options=spelled(reading))


def _counts(numbers: pd.DataFrame, reread: Reread) -> pd.DataFrame:
    """One method's numbers may have been run under more readings than their whole table."""
    records = numbers.to_dict("records")
    outcomes = [_ours(records, reread, one)["reproduced"] for one in reread.readings()]
    matching = np.sum(outcomes, axis=0)
    return pd.DataFrame({"tried": len(outcomes), "matching": matching}, index=numbers.index)


def _ours(numbers: list[Any], reread: Reread, reading: Reading) -> dict[str, list[Any]]:
    """The columns `ours` and `reproduced`."""
    label_of = dict(zip(reread.written.index, reread.labels(reading) or [], strict=True))
    ours = [reread.scores.at[label_of[one["label"]], one["measure"]] for one in numbers]
    reproduced = [
        reproduces(value, one["published"], one["measure"], reread.specification.tolerance)
        for value, one in zip(ours, numbers, strict=True)
    ]
    return {"ours": ours, "reproduced": reproduced}


def _distance(numbers: pd.DataFrame) -> float:
    """The mean gap of the percentages. Costs are left out, since they depend on the solver."""
    shares = numbers[[MEASURES[measure].unit == "%" for measure in numbers["measure"]]]
    return float(np.abs(shares["ours"] - shares["published"]).mean()) if len(shares) else 0.0
