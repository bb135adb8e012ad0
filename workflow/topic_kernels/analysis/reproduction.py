"""The published numbers: which reproduce, what would explain the others, and which are possible.

docs/claims.md explains all three.
"""

import csv
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topic_kernels.analysis import convergence
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import NoResultsError, Results, select
from topic_kernels.analysis.selection import (
    CELL,
    Names,
    Reread,
    measured,
    under_reading,
    with_derived,
)
from topic_kernels.errors import InputError
from topic_kernels.study.readings import Reading, spelled
from topic_kernels.study.schema.protocol import AS_WRITTEN, CLOSEST, Diagnosis, Tolerance

PLACE = ["experiment", "dataset", "features", "kernel", "tuning", "train_size", "measure"]


class Figure(NamedTuple):
    """Kept as text, so that it is shown with the digits that were printed."""

    value: str = ""
    deviation: str = ""

    def numbers(self) -> dict[str, float]:
        value, deviation = (float(text or math.nan) for text in self)
        return {"published": value, "published_deviation": deviation}


class Published:
    """A CSV file with the columns `PLACE`, `value` and `deviation`. A blank matches any score.

    A row may also give the `splits` and the `test_size` that its source states.
    """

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
    sizes = [row.get(column, "") for column in ("splits", "test_size")]
    if any(sizes) and not all(size.isdecimal() and int(size) > 1 for size in sizes):
        raise InputError(f"{place}: give both splits and test_size as 2 or more, or neither.")
    return row


# How the splits' scores become one number, and what a table's note calls it.
STATISTICS = {
    "mean": (lambda values: values.mean(), "the mean ± the standard deviation"),
    "geometric-mean": (lambda values: np.exp(np.log(values).mean()), "the geometric mean"),
    "least": (lambda values: values.min(), "the least value"),
}


def means_of(
    rows: pd.DataFrame,
    measures: Sequence[str],
    results: Results,
    names: Names,
    statistic: str = "mean",
) -> pd.DataFrame:
    """A row for each method and measure, beside the published figure if there is one."""
    published = Published(results.published_file)
    for measure in measures:
        if (measured(rows, measure) <= 0).any() and statistic == "geometric-mean":
            raise InputError(f"{measure} is not always positive, so choose another `statistic`.")
    summarise, is_mean = STATISTICS[statistic][0], statistic == "mean"
    records = []
    for _, splits in rows.groupby([*CELL, "reading"], sort=False):
        first = splits.iloc[0].to_dict()
        for measure in measures:
            values = splits[measure]
            figure = published.figure(first, measure) if is_mean else Figure()
            records.append(
                first
                | {"data": names.standing(first["dataset"]), "measure": measure}
                | {"mean": summarise(values), "deviation": values.std() if is_mean else np.nan}
                | {
                    "splits": values.count(),
                    "mark": convergence.mark(splits),
                    "given": "test_repeats" in splits and splits["test_repeats"].notna().all(),
                }
                | {"figure": figure, **figure.numbers()}
            )
    return pd.DataFrame(records)


COLUMNS = [*PLACE, "published", "reading", "ours", "reproduced", "options"]
COLUMNS += ["tried", "matching", "matched_by"]


def reproduction(results: Results) -> pd.DataFrame:
    """A row for each number under each named reading, and under its table's closest one.

    `options` spells the reading out. `tried` counts the readings that could change the number and
    were run, and `matching` those of them under which it reproduces. `matched_by` spells those
    out, the simplest first. Only numbers on real data are judged.
    """
    published = Published(results.published_file)
    if not published.rows:
        return pd.DataFrame(columns=COLUMNS)
    means = _means(with_derived(results.scores))
    numbers = _numbers(means, published)
    numbers = numbers[numbers["dataset"].map(Names(results).standing) == "real"]
    tables = (table for _, table in numbers.groupby("experiment", sort=False))
    parts = [part for table in tables for part in _under_readings(table, means, results)]
    return pd.concat(parts, ignore_index=True)[COLUMNS] if parts else pd.DataFrame(columns=COLUMNS)


def reproduces(ours: float, published: float, measure: str, tolerance: Tolerance) -> bool:
    if MEASURES[measure].is_score:
        return round(100 * abs(ours - published), 6) <= tolerance.points
    factor = tolerance.deviation_factor if MEASURES[measure].is_deviation else tolerance.factor
    return bool(published / factor <= ours <= published * factor)


def _means(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each method, which stands in for all its splits."""
    measures = [measure for measure in MEASURES if measure in scores]
    sizes = ["train_per_class"] if "train_per_class" in scores else []
    means = scores.groupby([*CELL, "method"], sort=False)[measures + sizes].mean()
    return means.reset_index().assign(split=0)


def _numbers(means: pd.DataFrame, published: Published) -> pd.DataFrame:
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
        if not math.isnan(method[measure])
        if (figure := published.figure(method, measure)).value
    ]
    return pd.DataFrame(rows, columns=[*PLACE, "published", "label"])


def _under_readings(
    table: pd.DataFrame, means: pd.DataFrame, results: Results
) -> Iterator[pd.DataFrame]:
    specification, labels = results.specification, table["label"].unique()
    reread = Reread(means.loc[labels], means, specification)
    records = table.to_dict("records")
    found = {one: table.assign(**_ours(records, reread, one)) for one in reread.readings()}
    # A named reading that changes nothing here, as "as released" for the slides, does not apply.
    readings = {AS_WRITTEN: (), **{n: one for n in specification.named if (one := reread.named(n))}}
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
    readings = sorted(reread.readings(), key=len)
    outcomes = np.transpose([_ours(records, reread, one)["reproduced"] for one in readings])
    names = np.array([spelled(one) or AS_WRITTEN for one in readings])
    matched_by = ["; ".join(names[matches]) for matches in outcomes]
    counts = {"tried": len(readings), "matching": outcomes.sum(axis=1), "matched_by": matched_by}
    return pd.DataFrame(counts, index=numbers.index)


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
    """The mean gap of the scores. Costs are left out, since they depend on the solver."""
    shares = numbers[[MEASURES[measure].is_score for measure in numbers["measure"]]]
    return float(np.abs(shares["ours"] - shares["published"]).mean()) if len(shares) else 0.0


DIAGNOSIS_COLUMNS = ["diagnosis", *PLACE, "data", "reading", "published", "ours", "reproduced"]
DIAGNOSIS_COLUMNS += ["as_stated", "reproduced_as_stated"]


def diagnoses(results: Results) -> pd.DataFrame:
    """A row for each diagnosis that ran, and each published number that it may explain.

    `ours` is our number with the departure. `as_stated` is ours without it, under the same reading.
    """
    rows: list[dict[str, Any]] = []
    if entries := results.specification.diagnoses:
        means = _means(with_derived(results.scores))
        numbers = _numbers(means, Published(results.published_file))
        for name, entry in entries.items():
            with suppress(NoResultsError):
                found = list(_diagnosed(entry, numbers, means, results))
                rows += [row | {"diagnosis": name, "reading": entry.reading} for row in found]
    return pd.DataFrame(rows, columns=DIAGNOSIS_COLUMNS)


def _diagnosed(
    entry: Diagnosis, numbers: pd.DataFrame, means: pd.DataFrame, results: Results
) -> Iterator[dict[str, Any]]:
    specification, tolerance = results.specification, results.specification.tolerance
    stated, departing = (
        under_reading(select(means, where), means, entry.reading, specification)
        for where in (entry.explains, entry.by)
    )
    changed = {*entry.by, "train_size"} if "train_per_class" in entry.by else {*entry.by}
    shared = [column for column in PLACE[:-1] if column not in changed]
    wanted = numbers["label"].isin(stated.index) & numbers["measure"].isin(entry.measures)
    for number in numbers[wanted].to_dict("records"):
        partners = departing[(departing[shared] == pd.Series(number)[shared]).all(axis=1)]
        if len(partners):
            measure, published = number["measure"], number["published"]
            ours, before = partners[measure].mean(), stated.at[number["label"], measure]
            yield number | {
                "data": Names(results).standing(number["dataset"]),
                "ours": ours,
                "reproduced": reproduces(ours, published, measure, tolerance),
                "as_stated": before,
                "reproduced_as_stated": reproduces(before, published, measure, tolerance),
            }


CONSISTENCY_COLUMNS = [*PLACE[:5], "published", "deviation", "splits", "test_size", "possible"]
CONSISTENCY_COLUMNS += ["mean_possible", "deviation_possible", "possible_as_error", "fewest"]


def consistency(results: Results) -> pd.DataFrame:
    """Whether each published accuracy is arithmetically possible for its stated splits and tests.

    `possible_as_error` asks the same of the deviation, if it was the standard error of the mean.
    `fewest` is the least number of predictions that could give all the means of a data set's
    table. It is blank where the means have too few digits to tell.
    """
    rows = []
    for row in Published(results.published_file).rows:
        if row["measure"] == "accuracy" and row.get("splits"):
            splits, size = int(row["splits"]), int(row["test_size"])
            totals, deviation = right_answers(row["value"], splits * size), row["deviation"]
            anywhere = range(splits)  # only a total's remainder bears on the deviation
            rows.append(
                row
                | {"published": float(row["value"]), "splits": splits, "test_size": size}
                | {"deviation": float(deviation or math.nan), "mean_possible": bool(totals)}
                | {
                    "possible": can_deviate(deviation, totals, splits, size),
                    "deviation_possible": can_deviate(deviation, anywhere, splits, size),
                    "possible_as_error": can_deviate(deviation, anywhere, splits, size, splits),
                }
            )
    table = pd.DataFrame(rows, columns=[*CONSISTENCY_COLUMNS, "value"]).astype({"fewest": "Int64"})
    for _, own in table.groupby(["experiment", "dataset"]):
        table.loc[own.index, "fewest"] = _fewest(list(own["value"]), own["splits"].iloc[0])
    return table[CONSISTENCY_COLUMNS]


def right_answers(mean: str, predictions: int) -> range:
    """The numbers of right answers whose share of the predictions would be printed as `mean`.

    >>> list(right_answers("0.8133", 1000)), list(right_answers("0.8133", 1500))
    ([], [1220])
    """
    low, high = _before_rounding(mean)
    return range(math.ceil(low * predictions), math.floor(high * predictions) + 1)


def can_deviate(deviation: str, totals: range, splits: int, size: int, times: int = 1) -> bool:
    """Whether splits whose right answers add up to one of `totals` can have this deviation.

    The sum of their squares is whole, as odd as the total, and least where they are nearly equal.
    Dividing it by the splits or by one less are both allowed. The variance is `times` the square.
    """
    if not deviation:
        return bool(totals)
    low, high = (times * (max(end, Fraction(0)) * size) ** 2 for end in _before_rounding(deviation))
    for total, divisor in product(totals, (splits, splits - 1)):
        each, spare = divmod(total, splits)
        evenest, centre = splits * each**2 + spare * (2 * each + 1), Fraction(total**2, splits)
        squares = max(evenest, math.ceil(centre + divisor * low))
        if squares + (squares - total) % 2 <= centre + divisor * high:
            return True
    return False


def _before_rounding(printed: str) -> tuple[Fraction, Fraction]:
    half = Fraction(10) ** int(Decimal(printed).as_tuple().exponent) / 2
    return Fraction(printed) - half, Fraction(printed) + half


def _fewest(means: list[str], splits: int) -> int | None:
    """With more predictions than half the printed steps, means would often fit by chance."""
    step = min(high - low for low, high in map(_before_rounding, means))
    sizes = range(splits, int(1 / step) // 2, splits)
    return next((n for n in sizes if all(right_answers(mean, n) for mean in means)), None)
