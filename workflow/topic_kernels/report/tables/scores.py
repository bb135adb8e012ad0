"""Tables of mean scores, each beside the published figure where there is one."""

from typing import Any

import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.published import Figure, Published
from topic_kernels.report.results import Results
from topic_kernels.report.selection import (
    CELL,
    Names,
    measured,
    pick,
    require_one_method,
    scores_of,
)
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped

_PUBLIC = [*CELL, "data", "measure", "mean", "deviation", "splits"]


def scores(entry: dict[str, Any], results: Results, names: Names) -> Table:
    down, across = entry["rows"], entry["columns"]
    measures = entry.get("measures", [entry["measure"]])
    if len(measures) > 1 and "measure" not in down + across:
        raise InputError("There are several measures, so add `measure` to the rows or columns.")
    means = _means(scores_of(entry, results), measures, results, names)
    means["best"] = _best(means, down + across, entry.get("mark_best"), names)
    headings = [heading for heading, _ in grouped(means, across, names)]
    rows = []
    for labels, row in grouped(means, down, names):
        cells = {heading: _cell(one) for heading, one in grouped(row, across, names)}
        rows.append([*labels, *(cells.get(heading, "") for heading in headings)])
    only = MEASURES[measures[0]].heading
    columns = [Column(one[-1], "".join(one[:-1])) if one else Column(only) for one in headings]
    notes = [_spread_note(means, "" if "measure" in down + across else only)]
    if "dataset" not in down + across:
        notes.insert(0, ", ".join(names("dataset", one) for one in means["dataset"].unique()) + ".")
    if means["best"].any():
        notes.append("Bold: the best mean, which need not be significantly better.")
    return Table(_tidy(means), Sheet.of([*map(names.heading, down)], columns, rows, *notes))


def headline(entry: dict[str, Any], results: Results, names: Names) -> Table:
    chosen, measure = scores_of(entry, results), MEASURES[entry["measure"]]
    ours, rivals = (
        _means(pick(chosen, entry[side]), [entry["measure"]], results, names).assign(side=side)
        for side in "ab"
    )
    means = pd.concat([ours, rivals], ignore_index=True)
    sign = 1 if measure.higher_is_better else -1

    def best_of(part: pd.DataFrame, lead: float) -> Cell:
        require_one_method(part, free=["kernel"])
        winner = part.loc[(sign * part["mean"]).idxmax()]
        named = " {}" if len(part) > 1 else ""
        text = measure.number(winner["mean"]) + named.format(names("kernel", winner["kernel"]))
        printed = ""
        if part["published"].notna().any():
            theirs = part.loc[(sign * part["published"]).idxmax()]
            printed = measure.as_published(theirs["figure"].value)
            printed += named.format(names("kernel", theirs["kernel"]))
        return Cell(text, printed, strong=bool(sign * winner["mean"] == lead))

    tunings = [tuning for (tuning,), _ in grouped(means, ["tuning"], names)]
    rows = []
    for labels, dataset in grouped(means, ["dataset"], names):
        cells = {
            (tuning, side): best_of(part, (sign * both["mean"]).max())
            for (tuning,), both in grouped(dataset, ["tuning"], names)
            for side, part in both.groupby("side")
        }
        rows.append([*labels, *(cells.get((one, side), "") for one in tunings for side in "ab")])
    columns = [Column(side, tuning, False) for tuning in tunings for side in entry["sides"]]
    note = f"{measure.heading}: the mean over the splits. Bold: the better of the two."
    return Table(_tidy(means), Sheet.of([names.heading("dataset")], columns, rows, note))


def _means(rows: pd.DataFrame, measures: list[str], results: Results, names: Names) -> pd.DataFrame:
    """A row for each method and measure."""
    published = Published(results.published_file)
    for measure in measures:
        measured(rows, measure)
    records = []
    for _, splits in rows.groupby(CELL, sort=False):
        first = splits.iloc[0].to_dict()
        for measure in measures:
            values, figure = splits[measure], published.figure(first, measure)
            records.append(
                first
                | {"data": names.standing(first["dataset"]), "measure": measure}
                | {"mean": values.mean(), "deviation": values.std(), "splits": values.count()}
                | {"figure": figure, **figure.numbers()}
            )
    return pd.DataFrame(records)


def _tidy(means: pd.DataFrame) -> pd.DataFrame:
    return means[[*_PUBLIC, *Figure().numbers()]]


def _best(means: pd.DataFrame, axes: list[str], along: str | None, names: Names) -> pd.Series:
    best = pd.Series(False, index=means.index)
    if along:
        for _, rivals in grouped(means, [axis for axis in axes if axis != along], names):
            higher = MEASURES[rivals["measure"].iloc[0]].higher_is_better
            values = rivals["mean"].round(9) * (1 if higher else -1)
            best[rivals.index] = (values == values.max()) & (values.nunique() > 1)
    return best


def _cell(rows: pd.DataFrame) -> Cell:
    require_one_method(rows)
    one = rows.iloc[0]
    measure = MEASURES[one["measure"]]
    ours = measure.spread(one["mean"], one["deviation"])
    return Cell(ours, measure.as_published(*one["figure"]), bool(one["best"]))


def _spread_note(means: pd.DataFrame, heading: str) -> str:
    counts = sorted(set(means["splits"]) - {0})
    splits = " or ".join(map(str, counts))
    note = "one split" if counts == [1] else f"mean ± standard deviation over {splits} splits"
    return f"{heading}: {note}." if heading else f"{note.capitalize()}."
