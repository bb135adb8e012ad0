"""One method beside its best rival: as published, under each reading, and the claim's verdict."""

import pandas as pd

from topic_kernels.report import convergence
from topic_kernels.report.measures import MEASURES, Measure
from topic_kernels.report.reproduction import reproduces
from topic_kernels.report.results import Results
from topic_kernels.report.robustness import in_words
from topic_kernels.report.selection import (
    Names,
    pick,
    require_one_method,
    scored_note,
    under_readings,
)
from topic_kernels.report.tables.reproduced import REPRODUCED, tolerance_note
from topic_kernels.report.tables.scores import means_of, tidy
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table, grouped
from topic_kernels.study.schema.tables import HeadlineTable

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
