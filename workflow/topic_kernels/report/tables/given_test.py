"""Scores on a given test set, beside the cross-validation that chose among the methods."""

from typing import Any

import pandas as pd

from topic_kernels.report.convergence import mark, note
from topic_kernels.report.estimates import estimate
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.ranking import COMPETING, method_titles, rank_methods
from topic_kernels.report.results import Results, select
from topic_kernels.report.selection import Names, repeats_note, scores_of
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table
from topic_kernels.study.schema.tables import GivenTestTable

_METHOD = [axis for axis in COMPETING if axis != "experiment"]
_HOW_TO_READ = (
    "Each method was trained on all the training rows. The order, and the recommended method in "
    "bold, come from the training data alone."
)


def given_test(entry: GivenTestTable, results: Results, names: Names) -> Table:
    """The methods in the order of the first experiment, with their scores in the second."""
    scores = scores_of(entry, results)
    ranking, testing = (select(scores, {"experiment": name}) for name in entry.experiments)
    ranked = rank_methods(ranking, entry.measure)
    without_repeats = ["accuracy_on_new_rows"] if "test_repeats" in testing else []
    measures = ("micro_f1" if entry.measure == "micro_f1" else "accuracy", "macro_f1")
    records, rows = [], []
    for title, one in zip(method_titles(ranked, names), ranked.to_dict("records"), strict=True):
        tested = select(testing, {axis: one[axis] for axis in _METHOD})
        record = {key: one[key] for key in (*_METHOD, "recommended")}
        record["test_rows"] = tested["test_size"].iloc[0]
        record[f"cross_validated_{entry.measure}"] = one["mean"]
        cells = [title, MEASURES[entry.measure].number(one["mean"])]
        for name in measures:
            found = estimate(tested, name)
            low, high = (min(max(end, 0), 1) for end in found.interval())
            record |= {name: found.mean, f"{name}_low": low, f"{name}_high": high}
            cells.append(MEASURES[name].number(found.mean) + mark(tested))
            cells.append(MEASURES[name].interval(low, high))
        for name in without_repeats:
            record[name] = tested[name].mean()
            cells.append(MEASURES[name].number(record[name]))
        records.append(record)
        rows.append([Cell(text, strong=one["recommended"]) for text in cells])
    columns = [Column(MEASURES[entry.measure].heading, "Cross-validated")]
    for name in measures:
        columns += [Column(text, "Test set") for text in (MEASURES[name].heading, "95% interval")]
    columns += [Column(MEASURES[name].heading, "Test set") for name in without_repeats]
    read = results.dataset(entry.datasets[0])["test"]
    notes = [
        *_about(read, int(testing["test_size"].iloc[0])),
        repeats_note(testing),
        _HOW_TO_READ,
        note(testing),
    ]
    return Table(pd.DataFrame(records), Sheet.of(["Method"], columns, rows, *notes))


def _about(read: dict[str, Any], scored: int) -> list[str]:
    sentences = [f"{scored:,} of the {read['rows']:,} rows of {read['file']} are scored."]
    if read["unlabelled"]:
        sentences.append(f"Left out as unlabelled: {read['unlabelled']:,}.")
    if dropped := read["rows"] - read["unlabelled"] - scored:
        # A run of format 2 did not score these.
        reasons = "empty, a repeat of a training row, or of a class that was set aside"
        sentences.append(f"Left out as {reasons}: {dropped:,}.")
    if unknown := read["of_unknown_classes"]:
        sentences.append(f"Of a class with no training rows, and so always wrong: {unknown:,}.")
    return sentences + read["warnings"]
