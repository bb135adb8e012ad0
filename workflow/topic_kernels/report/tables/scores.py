"""Tables of mean scores, each beside the published figure where there is one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.report import convergence
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.published import Figure, Published
from topic_kernels.report.results import Results
from topic_kernels.report.selection import (
    CELL,
    Names,
    measured,
    pick,
    repeats_note,
    require_one_method,
    scores_of,
)
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped
from topic_kernels.study.schema.tables import HeadlineTable, ScoresTable

_PUBLIC = [*CELL, "data", "measure", "mean", "deviation", "splits"]
# How the splits' scores become one number, and what a table's note calls it.
_STATISTICS = {
    "mean": (lambda values: values.mean(), "the mean ± the standard deviation"),
    "geometric-mean": (lambda values: np.exp(np.log(values).mean()), "the geometric mean"),
    "least": (lambda values: values.min(), "the least value"),
}


def scores(entry: ScoresTable, results: Results, names: Names) -> Table:
    """A grid of scores, laid out by the entry's `rows` and `columns`."""
    down, across = entry.rows, entry.columns
    measures = entry.measures or [entry.measure]
    chosen = scores_of(entry, results)
    means = _means(chosen, measures, results, names, entry.statistic)
    means["best"] = _best(means, down + across, entry.mark_best, names)
    headings = [heading for heading, _ in grouped(means, across, names)]
    rows = []
    for labels, row in grouped(means, down, names):
        cells = {heading: _cell(one) for heading, one in grouped(row, across, names)}
        rows.append([*labels, *(cells.get(heading, "") for heading in headings)])
    only = MEASURES[measures[0]].heading
    columns = [Column(one[-1], "".join(one[:-1])) if one else Column(only) for one in headings]
    if len(across) == 1 and "measure" not in down + across:
        counted = across[0] in ("train_size", "train_per_class")  # bare numbers need their name
        above = f"{only}, by {names.heading(across[0]).lower()}" if counted else only
        columns = [Column(column.name, above) for column in columns]
    notes = []
    if "dataset" not in down + across:
        notes.append(f"The data set is {names('dataset', means['dataset'].iloc[0])}.")
    notes.append(_cell_note(means, entry.statistic))
    if len(across) > 1 and "measure" not in down + across:
        notes.append(f"All cells show {only[0].lower()}{only[1:]}.")
    if means["best"].any():
        notes.append("The best is in bold, whether or not its lead is beyond chance.")
    notes += [repeats_note(chosen), convergence.note(chosen)]
    data = _tidy(means).rename(columns={"mean": entry.statistic.replace("-", "_")})
    return Table(data, Sheet.of([*map(names.heading, down)], columns, rows, *notes))


def headline(entry: HeadlineTable, results: Results, names: Names) -> Table:
    """For each data set and tuning, `a` beside the best of `b`."""
    chosen, measure = scores_of(entry, results), MEASURES[entry.measure]
    ours, rivals = (
        _means(pick(chosen, own), [entry.measure], results, names).assign(side=side)
        for side, own in (("a", entry.a), ("b", entry.b))
    )
    means = pd.concat([ours, rivals], ignore_index=True)
    sign = 1 if measure.higher_is_better else -1

    def best_of(part: pd.DataFrame, lead: float) -> Cell:
        require_one_method(part, free=["kernel"])
        winner = part.loc[(sign * part["mean"]).idxmax()]
        named = " {}" if len(part) > 1 else ""
        text = measure.number(winner["mean"]) + winner["mark"]
        text += named.format(names("kernel", winner["kernel"]))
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
    columns = [Column(side, tuning, False) for tuning in tunings for side in entry.sides]
    notes = [f"{measure.heading} is the mean over the splits. The better of each pair is in bold."]
    if any(isinstance(cell, Cell) and convergence.MARK in cell.text for r in rows for cell in r):
        notes.append(convergence.NOTE)
    return Table(_tidy(means), Sheet.of([names.heading("dataset")], columns, rows, *notes))


def _means(
    rows: pd.DataFrame,
    measures: Sequence[str],
    results: Results,
    names: Names,
    statistic: str = "mean",
) -> pd.DataFrame:
    """A row for each method and measure."""
    published = Published(results.published_file)
    for measure in measures:
        if (measured(rows, measure) <= 0).any() and statistic == "geometric-mean":
            raise InputError(f"{measure} is not always positive, so choose another `statistic`.")
    summarise, is_mean = _STATISTICS[statistic][0], statistic == "mean"
    records = []
    for _, splits in rows.groupby(CELL, sort=False):
        first = splits.iloc[0].to_dict()
        for measure in measures:
            values = splits[measure]
            figure = published.figure(first, measure) if is_mean else Figure()
            records.append(
                first
                | {"data": names.standing(first["dataset"]), "measure": measure}
                | {"mean": summarise(values), "deviation": values.std() if is_mean else np.nan}
                | {"splits": values.count(), "mark": convergence.mark(splits)}
                | {"figure": figure, **figure.numbers()}
            )
    return pd.DataFrame(records)


def _tidy(means: pd.DataFrame) -> pd.DataFrame:
    return means[[*_PUBLIC, *Figure().numbers()]]


def _best(means: pd.DataFrame, axes: Sequence[str], along: str | None, names: Names) -> pd.Series:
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
    return Cell(
        ours and ours + one["mark"], measure.as_published(*one["figure"]), bool(one["best"])
    )


def _cell_note(means: pd.DataFrame, statistic: str) -> str:
    counts = sorted(set(means["splits"]) - {0})
    if counts == [1]:
        return "Each cell comes from one split."
    return f"Each cell is {_STATISTICS[statistic][1]} over {' or '.join(map(str, counts))} splits."
