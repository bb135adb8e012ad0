"""Which published numbers reproduce, and under which reading."""

from collections.abc import Iterable

import pandas as pd

from topic_kernels.report.measures import MEASURES
from topic_kernels.report.published import Published
from topic_kernels.report.reproduction import NUMBER, reproduction
from topic_kernels.report.results import Results, select
from topic_kernels.report.selection import Names
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped
from topic_kernels.study.schema.readings import CLOSEST
from topic_kernels.study.schema.tables import ReproducedTable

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
