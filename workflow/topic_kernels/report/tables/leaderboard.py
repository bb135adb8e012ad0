"""Which features and kernel suit a corpus, and how the recommended method does on each class."""

from typing import Any

import pandas as pd

from topic_kernels.analysis.convergence import MARK, mark, note
from topic_kernels.analysis.estimates import estimate
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.ranking import (
    COMPETING,
    GUESSING,
    method_titles,
    rank_methods,
    recommended,
)
from topic_kernels.analysis.results import Results, select
from topic_kernels.analysis.selection import Names, repeats_note, scores_of
from topic_kernels.labels import JOINER, Labels
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table
from topic_kernels.scores import ClassCounts, indicators
from topic_kernels.study.schema.tables import GivenTestTable, RankingTable

_STANDINGS = {"equal": "As good as the best", "unclear": "Possibly worse", "worse": "Worse"}
_HOW_TO_READ = (
    "A method is as good as the best if it is within one standard error of it. It is worse if the "
    "interval of its difference excludes zero, and possibly worse if it is neither. The simplest "
    "of those that are as good is recommended, in bold. The best was picked by these scores, so "
    "its own is a little optimistic."
)
_NOTHING_LEARNED = "No method is clearly better than always answering the largest class."


def leaderboard(entry: RankingTable, results: Results, names: Names) -> Table:
    """Every method's score and its difference from the best, with the recommended one in bold."""
    measure = MEASURES[entry.measure]
    ranked = rank_methods(scores_of(entry, results), entry.measure)
    titles = method_titles(ranked, names)
    shared_ranks = set(ranked["rank"][ranked["rank"].duplicated()])
    rows: list[list[str | Cell]] = []
    for place, one in enumerate(ranked.to_dict("records")):
        chosen, gap = one["recommended"], (one["difference_low"], one["difference_high"])
        standing = "Best" if one["rank"] == 1 else _STANDINGS[one["standing"]]
        rows.append(
            [
                Cell(titles[place], strong=chosen),
                f"{one['rank']} (tie)" if one["rank"] in shared_ranks else str(one["rank"]),
                Cell(measure.number(one["mean"]) + ("" if one["converged"] else MARK), "", chosen),
                measure.interval(one["low"], one["high"]),
                measure.number(one["difference"], signed=True) if place else "",
                measure.interval(*gap, signed=True) if place else "",
                Cell("Recommended" if chosen else standing, strong=chosen),
            ]
        )
    columns = ["Rank", measure.heading, "95% interval", "Against the best", "95% interval"]
    splits = ranked["splits"].max()
    setting = f"{names('dataset', ranked['dataset'][0])}, {splits} split{'s' if splits > 1 else ''}"
    notes = [f"{setting}. {ranked['basis'][0]}", _HOW_TO_READ, note(ranked)]
    notes.append(repeats_note(scores_of(entry, results)))
    guessing = ranked[ranked["kernel"] == GUESSING].dropna(subset="low")
    if guessing["standing"].ne("worse").any():
        notes.insert(0, _NOTHING_LEARNED)
    sheet = Sheet.of(["Method"], [*columns, Column("Verdict", numeric=False)], rows, *notes)
    return Table(ranked.drop(columns="basis"), sheet)


def per_class(entry: RankingTable, results: Results, names: Names) -> Table:
    """The recommended method's precision, recall and F1 on each class."""
    ranked = rank_methods(scores_of(entry, results), entry.measure)
    winner = recommended(ranked)
    answers = select(results.predictions, winner[["dataset", *COMPETING]].to_dict())
    sides = [answers[side].to_numpy() for side in ("label", "predicted")]
    if entry.measure == "micro_f1":
        sides = [Labels.of_sets(filter(None, row.split(JOINER)) for row in side) for side in sides]
    labels, truth, given = indicators(*sides)
    counts = ClassCounts.of_sets(truth, given)
    shares = {"precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1()}
    data = pd.DataFrame({"label": labels, "tested": counts.labelled, **shares})
    percent = MEASURES["accuracy"].number
    rows = [
        [str(label), f"{count:,}", *map(percent, values)]
        for label, count, *values in data.itertuples(index=False)
    ]
    columns = ["Tested", "Precision (%)", "Recall (%)", "F1 (%)"]
    method = method_titles(ranked, names)[winner.name]
    notes = [f"{method}{'' if winner['converged'] else MARK}, on the test rows of all splits."]
    if (counts.predicted == 0).any():
        notes.append("A class that was never predicted has no precision.")
    notes.append(note(ranked[ranked["recommended"]]))
    return Table(data, Sheet.of(["Class"], columns, rows, *notes))


_METHOD = [axis for axis in COMPETING if axis != "experiment"]
_HOW_TO_READ_TEST = (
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
        _HOW_TO_READ_TEST,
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
