"""Which features and kernel suit a corpus, and how the recommended method does on each class."""

import pandas as pd

from topic_kernels.labels import JOINER, Labels
from topic_kernels.measures import ClassCounts, indicators
from topic_kernels.report.convergence import MARK, NOTE, note
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.ranking import (
    COMPETING,
    GUESSING,
    method_titles,
    rank_methods,
    recommended,
)
from topic_kernels.report.results import Results, select
from topic_kernels.report.selection import Names, repeats_note, scores_of
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table
from topic_kernels.study.schema.tables import RankingTable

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
    columns = [Column("Rank"), Column(measure.heading), Column("95% interval")]
    columns += [Column("Against the best"), Column("95% interval"), Column("Verdict", "", False)]
    splits = ranked["splits"].max()
    setting = f"{names('dataset', ranked['dataset'][0])}, {splits} split{'s' if splits > 1 else ''}"
    notes = [f"{setting}. {ranked['basis'][0]}", _HOW_TO_READ, note(ranked)]
    notes.append(repeats_note(scores_of(entry, results)))
    guessing = ranked[ranked["kernel"] == GUESSING].dropna(subset="low")
    if guessing["standing"].ne("worse").any():
        notes.insert(0, _NOTHING_LEARNED)
    return Table(ranked.drop(columns="basis"), Sheet.of(["Method"], columns, rows, *notes))


def per_class(entry: RankingTable, results: Results, names: Names) -> Table:
    """The recommended method's precision, recall and F1 on each class."""
    winner = recommended(rank_methods(scores_of(entry, results), entry.measure))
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
    columns = [Column(name) for name in ("Tested", "Precision (%)", "Recall (%)", "F1 (%)")]
    method = names("method", f"{winner['features']}/{winner['kernel']}")
    notes = [f"{method}{'' if winner['converged'] else MARK}, on the test rows of all splits."]
    if (counts.predicted == 0).any():
        notes.append("A class that was never predicted has no precision.")
    if not winner["converged"]:
        notes.append(NOTE)
    return Table(data, Sheet.of(["Class"], columns, rows, *notes))
