"""The published numbers beside ours: which reproduce, and what would explain the others."""

from collections.abc import Iterable

import pandas as pd

from topic_kernels.analysis import convergence, reproduction
from topic_kernels.analysis.measures import MEASURES, Measure
from topic_kernels.analysis.reproduction import PLACE, Published, means_of, reproduces
from topic_kernels.analysis.results import Results, select
from topic_kernels.analysis.selection import (
    Names,
    pick,
    require_one_method,
    scored_note,
    under_readings,
)
from topic_kernels.report.tables.scores import tidy
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped
from topic_kernels.study.schema.protocol import AS_WRITTEN, CLOSEST
from topic_kernels.study.schema.tables import (
    ConfigTable,
    DiagnosesTable,
    HeadlineTable,
    ReproducedTable,
)

REPRODUCED = "*"
_HINDSIGHT = (
    "The closest reading is the one with the least mean gap over a table's percentages. It was "
    "found with the published numbers in view, and decides no verdict."
)


def reproduced(entry: ReproducedTable, results: Results, names: Names) -> Table:
    wanted = {"experiment": entry.experiments, "reading": entry.readings}
    data = select(
        reproduction.reproduction(results),
        wanted | ({"measure": entry.measures} if entry.measures else {}),
    )
    readings = [name for name in entry.readings if name in set(data["reading"])]
    sheet = _counts if entry.view == "counts" else _numbers
    return Table(data, sheet(data, readings, names))


def tolerance_note(results: Results, measures: Iterable[str], sign: str = REPRODUCED) -> str:
    tolerance, used = results.specification.tolerance, [MEASURES[one] for one in measures]
    marked = f" ({sign})" if sign else ""
    sentences = [f"A number reproduces{marked} if ours is within {tolerance.points:g} points."]
    if any(one.is_deviation for one in used):
        sentences.append(f"A deviation must be within a factor of {tolerance.deviation_factor:g}.")
    if any(one.unit != "%" for one in used):
        sentences.append(f"A cost must be within a factor of {tolerance.factor:g}.")
    return " ".join(sentences)


def _counts(data: pd.DataFrame, readings: list[str], names: Names) -> Sheet:
    rows: list[list[str | Cell]] = []
    for labels, table in grouped(data, ["experiment"], names):
        numbers, closest = table.drop_duplicates(PLACE), table[table["reading"] == CLOSEST]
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
    counted = [Column(names("reading", one), "Reproduced") for one in readings]
    columns = [Column("Numbers"), *counted, Column("Matched by no reading")]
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
        for _, number in part.groupby(PLACE, sort=False):
            first = number.iloc[0]
            measure = MEASURES[first["measure"]]
            ours = {
                one.reading: measure.number(one.ours) + REPRODUCED * one.reproduced
                for one in number.itertuples()
            }
            matching = f"{first['matching']} of {first['tried']}"
            simplest = first["matched_by"] and _described(first["matched_by"].split("; ")[0], names)
            rows.append(
                [*labels, measure.as_published(published.figure(first, first["measure"]).value)]
                + [ours.get(name, "") for name in readings]
                + [Cell(matching, strong=not first["matching"]), simplest]
            )
    columns = [Column("Published"), *(Column(names("reading", one), "Ours") for one in readings)]
    columns += [Column("Readings that match"), Column("The simplest of them", numeric=False)]
    notes = tolerance_note(names.results, data["measure"]), _HINDSIGHT * (CLOSEST in readings)
    return Sheet.of([*map(names.heading, axes)], columns, rows, *notes)


def _described(options: str, names: Names) -> str:
    """A spelled reading for readers, such as "square root, one-vs-rest"."""
    if options in ("", AS_WRITTEN):
        return "as written"
    choices, changes = names.results.specification.choices, (o.split("=") for o in options.split())
    return ", ".join(choices[choice].options[name].title for choice, name in changes)


def diagnoses(entry: DiagnosesTable, results: Results, names: Names) -> Table:
    """A row for each diagnosis and data set: how near it brings us to the published numbers."""
    data, entries = reproduction.diagnoses(results), results.specification.diagnoses
    data = data[data["diagnosis"].isin(entry.only or entries)]
    rows = []
    for (name, dataset), own in data.groupby(["diagnosis", "dataset"], sort=False):
        counts = [len(own), own["reproduced_as_stated"].sum(), own["reproduced"].sum()]
        gaps = [(own[one] - own["published"]).abs().mean() for one in ("as_stated", "ours")]
        cells = [*map(str, counts), *map(MEASURES["accuracy"].number, gaps)]
        rows.append([entries[name].title, names("dataset", dataset), *cells])
    columns = [Column("Numbers")] + [
        Column(side, group)
        for group in ("That we match", "Mean gap (points)")
        for side in ("As stated", "So changed")
    ]
    note = (
        f"We match a number if ours is within {results.specification.tolerance.points:g} points of "
        "it. Each diagnosis was found with the published numbers in view, and decides no verdict."
    )
    return Table(data, Sheet.of(["Diagnosis", names.heading("dataset")], columns, rows, note))


def consistency(_entry: ConfigTable, results: Results, names: Names) -> Table:
    """A row for each data set's published accuracies."""
    data, rows = reproduction.consistency(results), []
    for (_, dataset), own in data.groupby(["experiment", "dataset"], sort=False):
        first, spread = own.iloc[0], own.dropna(subset="deviation")
        means = f"{own['mean_possible'].sum()} of {len(own)}"
        deviations = [
            f"{spread[column].sum()} of {len(spread)}" if len(spread) else "none given"
            for column in ("deviation_possible", "possible_as_error")
        ]
        fewest = "" if pd.isna(first["fewest"]) else f"{first['fewest']:,}"
        # These numbers are the source's own, even where we have only a stand-in for its data.
        title, stated = results.names["datasets"][dataset]["title"], first[["splits", "test_size"]]
        rows.append([title, " × ".join(f"{n:,}" for n in stated), means, *deviations, fewest])
    possible = ("Means", "Deviations", "If they are standard errors")
    columns = [Column("Splits × tests"), *(Column(name, "Possible") for name in possible)]
    columns.append(Column("Fewest predictions that fit every mean"))
    note = "The last column is blank where the means have too few digits to tell."
    return Table(data, Sheet.of([names.heading("dataset")], columns, rows, note))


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
    rows = []
    for labels, part in grouped(means, ["tuning", "dataset"], names):
        cells = {
            _PUBLISHED: _published(part[part["reading"] == part["reading"].iloc[0]], measure, names)
        }
        for (reading,), own in grouped(part, ["reading"], names):
            cells[reading] = _ours(own, measure, names)
        rows.append([*labels, *(cell for group in groups for cell in cells.get(group) or ["", ""])])
    above = groups if len(groups) > 1 else [measure.heading]
    columns = [Column(side, group, False) for group in above for side in entry.sides]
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
