"""Tables of mean scores, each beside the published figure where there is one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from topic_kernels.analysis import convergence
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.reproduction import STATISTICS, Figure, Published, means_of
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import (
    CELL,
    Names,
    repeats_note,
    require_one_method,
    scored_note,
    under_readings,
)
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped
from topic_kernels.study.schema.tables import ScoresTable

_PUBLIC = [*CELL, "reading", "data", "measure", "mean", "deviation", "splits"]


def scores(entry: ScoresTable, results: Results, names: Names) -> Table:
    """A grid of scores, laid out by the entry's `rows` and `columns`."""
    down, across = entry.rows, entry.columns
    measures = entry.measures or [entry.measure]
    chosen = under_readings(entry, results)
    means = means_of(chosen, measures, results, names, entry.statistic)
    means["best"] = _best(means, down + across, entry.mark_best, names)
    headings = [heading for heading, _ in grouped(means, across, names)]
    rows = []
    others = _published_only(entry.also_published, means, results)
    for labels, row in [*grouped(means, down, names), *(((n,), own) for n, own in others.items())]:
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
    notes += [_cell_note(means, entry.statistic), scored_note(chosen, measures)]
    if len(across) > 1 and "measure" not in down + across:
        notes.append(f"All cells show {only[0].lower()}{only[1:]}.")
    if means["best"].any():
        notes.append("The best is in bold, whether or not its lead is beyond chance.")
    notes += [repeats_note(chosen), convergence.note(chosen)]
    data = tidy(pd.concat([means, *others.values()])).rename(
        columns={"mean": entry.statistic.replace("-", "_")}
    )
    return Table(data, Sheet.of([*map(names.heading, down)], columns, rows, *notes))


def tidy(means: pd.DataFrame) -> pd.DataFrame:
    return means[[*_PUBLIC, *Figure().numbers()]]


def _published_only(
    methods: Sequence[str], means: pd.DataFrame, results: Results
) -> dict[str, pd.DataFrame]:
    """Rows like those of `means` for methods that were not run, where a figure is published."""
    published, found = Published(results.published_file), {}
    places = means.drop_duplicates(["experiment", "dataset", "train_size", "measure"])
    not_run = {"features": "", "variant": "", "mean": np.nan, "deviation": np.nan, "splits": 0}
    for method in methods:
        own = places.assign(kernel=method, best=False, **not_run).to_dict("records")
        figures = [published.figure(one, one["measure"]) for one in own]
        pairs = zip(own, figures, strict=True)
        if rows := [one | {"figure": it, **it.numbers()} for one, it in pairs if it.value]:
            found[method] = pd.DataFrame(rows)
    return found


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
    parts = measure.number(one["mean"]), measure.number(one["deviation"], like=one["mean"])
    ours = " ± ".join(filter(None, parts))
    return Cell(
        ours and ours + one["mark"], measure.as_published(*one["figure"]), bool(one["best"])
    )


def _cell_note(means: pd.DataFrame, statistic: str) -> str:
    counts = sorted(set(means["splits"]) - {0})
    if counts == [1]:
        return "Each cell comes from one split."
    varied = "seeds, on the data set's own split" if means["given"].all() else "splits"
    return f"Each cell is {STATISTICS[statistic][1]} over {' or '.join(map(str, counts))} {varied}."
