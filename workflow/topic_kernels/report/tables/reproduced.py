"""Which published numbers reproduce, and under which reading."""

from collections.abc import Iterable

import pandas as pd

from topic_kernels.analysis import convergence
from topic_kernels.analysis.measures import MEASURES, Measure
from topic_kernels.analysis.reproduction import NUMBER, Published, reproduces, reproduction
from topic_kernels.analysis.results import Results, select
from topic_kernels.analysis.robustness import in_words
from topic_kernels.analysis.selection import (
    Names,
    pick,
    require_one_method,
    scored_note,
    under_readings,
)
from topic_kernels.report.tables.scores import means_of, tidy
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped
from topic_kernels.study.schema.protocol import CLOSEST
from topic_kernels.study.schema.tables import HeadlineTable, ReproducedTable

REPRODUCED = "*"
_HINDSIGHT = (
    "The closest reading is the one with the least mean gap over a table's percentages. It was "
    "found with the published numbers in view, and decides no verdict."
)


def reproduced(entry: ReproducedTable, results: Results, names: Names) -> Table:
    wanted = {"experiment": entry.experiments, "reading": entry.readings}
    data = select(
        reproduction(results), wanted | ({"measure": entry.measures} if entry.measures else {})
    )
    readings = [name for name in entry.readings if name in set(data["reading"])]
    sheet = _counts if entry.view == "counts" else _numbers
    return Table(data, sheet(data, readings, names))


def tolerance_note(results: Results, measures: Iterable[str], sign: str = REPRODUCED) -> str:
    tolerance, shares = (
        results.specification.tolerance,
        {MEASURES[one].unit == "%" for one in measures},
    )
    ways = {True: f"{tolerance.points:g} points", False: f"a factor of {tolerance.factor:g}"}
    near = ", or for a cost within ".join(way for share, way in ways.items() if share in shares)
    return f"A number reproduces{f' ({sign})' if sign else ''} if ours is within {near} of it."


def _counts(data: pd.DataFrame, readings: list[str], names: Names) -> Sheet:
    rows: list[list[str | Cell]] = []
    for labels, table in grouped(data, ["experiment"], names):
        numbers, closest = table.drop_duplicates(NUMBER), table[table["reading"] == CLOSEST]
        counts = table.groupby("reading")["reproduced"].sum()
        rows.append(
            [
                *labels,
                str(len(numbers)),
                *(str(counts.get(name, "")) for name in readings),
                str((numbers["matching"] == 0).sum()),
                *(_described(options, names) for options in closest["options"].unique()),
            ]
        )
    columns = [
        Column("Numbers"),
        *(Column(names("reading", one), "Reproduced") for one in readings),
    ]
    columns.append(Column("Matched by no reading"))
    columns += [Column("The closest reading", numeric=False)] * (CLOSEST in readings)
    notes = tolerance_note(names.results, data["measure"], ""), _HINDSIGHT * (CLOSEST in readings)
    return Sheet.of([names.heading("experiment")], columns, rows, *notes)


def _numbers(data: pd.DataFrame, readings: list[str], names: Names) -> Sheet:
    axes = [one for one in ("dataset", "tuning", "measure") if data[one].nunique() > 1]
    method = "kernel" if data["kernel"].nunique() > 1 else "features"
    sized = data.groupby(["experiment", "dataset"])["train_size"].nunique().max() > 1
    axes += [method, *["train_size"] * bool(sized)]
    published = Published(names.results.published_file)
    rows: list[list[str | Cell]] = []
    for labels, part in grouped(data, axes, names):
        for _, number in part.groupby(NUMBER, sort=False):
            first = number.iloc[0]
            measure = MEASURES[first["measure"]]
            ours = {
                one.reading: measure.number(one.ours) + REPRODUCED * one.reproduced
                for one in number.itertuples()
            }
            matching = f"{first['matching']} of {first['tried']}"
            rows.append(
                [*labels, measure.as_published(published.figure(first, first["measure"]).value)]
                + [ours.get(name, "") for name in readings]
                + [Cell(matching, strong=not first["matching"])]
            )
    columns = [Column("Published"), *(Column(names("reading", one), "Ours") for one in readings)]
    columns.append(Column("Readings that match"))
    notes = tolerance_note(names.results, data["measure"]), _HINDSIGHT * (CLOSEST in readings)
    return Sheet.of([*map(names.heading, axes)], columns, rows, *notes)


def _described(options: str, names: Names) -> str:
    reading = tuple((one.partition("=")[0], one.partition("=")[2]) for one in options.split())
    return names.results.specification.describe(reading) or "as written"


_PUBLISHED = "Published"


def headline(entry: HeadlineTable, results: Results, names: Names) -> Table:
    """A row for each tuning and data set."""
    chosen, measure = under_readings(entry, results), MEASURES[entry.measure]
    means = pd.concat(
        [
            means_of(pick(chosen, own), [entry.measure], results, names).assign(side=side)
            for side, own in (("a", entry.a), ("b", entry.b))
        ],
        ignore_index=True,
    )
    groups = [_PUBLISHED] * bool(means["published"].notna().any())
    groups += [reading for (reading,), _ in grouped(means, ["reading"], names)]
    verdicts = _verdicts(entry, results)
    rows = []
    for labels, part in grouped(means, ["tuning", "dataset"], names):
        cells = {
            _PUBLISHED: _published(part[part["reading"] == part["reading"].iloc[0]], measure, names)
        }
        for (reading,), own in grouped(part, ["reading"], names):
            cells[reading] = _ours(own, measure, names)
        row = [*labels, *(cell for group in groups for cell in cells.get(group) or ["", ""])]
        place = tuple(part[["dataset", "tuning"]].iloc[0])
        rows.append(row + [verdicts.get(place, "")] * bool(verdicts))
    above = groups if len(groups) > 1 else [measure.heading]
    columns = [Column(side, group, False) for group in above for side in entry.sides]
    columns += [Column("The claim, across the readings", numeric=False)] * bool(verdicts)
    notes = [f"{measure.heading} is the mean over the splits. The better of each pair is in bold."]
    notes.append(scored_note(chosen, [entry.measure]))
    texts = " ".join(cell.text for row in rows for cell in row if isinstance(cell, Cell))
    notes += [tolerance_note(results, [entry.measure]) * (REPRODUCED in texts)]
    notes += [convergence.NOTE * (convergence.MARK in texts)]
    labels = names.heading("tuning"), names.heading("dataset")
    return Table(tidy(means), Sheet.of(labels, columns, rows, *notes))


def _ours(means: pd.DataFrame, measure: Measure, names: Names) -> list[str | Cell]:
    tolerance = names.results.specification.tolerance

    def text(one: pd.Series) -> str:
        is_near = reproduces(one["mean"], one["published"], one["measure"], tolerance)
        mark = REPRODUCED * (is_near and one["data"] == "real")
        return measure.number(one["mean"]) + one["mark"] + mark

    return _pair(means.assign(text=means.apply(text, axis=1)), "mean", measure, names)


def _published(means: pd.DataFrame, measure: Measure, names: Names) -> list[str | Cell]:
    texts = [measure.as_published(figure.value) for figure in means["figure"]]
    return _pair(means.assign(text=texts).dropna(subset="published"), "published", measure, names)


def _pair(means: pd.DataFrame, column: str, measure: Measure, names: Names) -> list[str | Cell]:
    """The best of each side, with its kernel's name if there were several."""
    merit = means[column] * (1 if measure.higher_is_better else -1)
    cells: dict[str, Cell] = {}
    for side, part in means.groupby("side"):
        require_one_method(part, free=["kernel"])
        best = merit[part.index].idxmax()
        name = f" {names('kernel', part.at[best, 'kernel'])}" * (len(part) > 1)
        cells[side] = Cell(part.at[best, "text"] + name, strong=bool(merit[best] == merit.max()))
    return [cells.get(side, "") for side in "ab"]


def _verdicts(entry: HeadlineTable, results: Results) -> dict[tuple[str, ...], str]:
    """By data set and tuning, what becomes of the claim that one method is best there."""
    claims = [results.claims.loc[name] for name in entry.claims if name in results.claims.index]
    verdicts: dict[tuple[str, ...], str] = {}
    for one in claims:
        if int(one["readings"]) > 1:
            answer = in_words(one, results.specification).removeprefix("is ")
            kernel = one["method"].partition(" on ")[0]
            verdicts[one["dataset"], one["tuning"]] = f"{kernel} is best: {answer}"
    return verdicts
