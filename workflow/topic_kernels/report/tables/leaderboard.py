"""Which features and kernel suit a corpus, and how the winner does on each class."""

from typing import Any

import pandas as pd

from topic_kernels.report.measures import MEASURES
from topic_kernels.report.ranking import COMPETING, rank_methods
from topic_kernels.report.results import Results, select
from topic_kernels.report.selection import READ_COUNTS, Names, scores_of
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table


def leaderboard(entry: dict[str, Any], results: Results, names: Names) -> Table:
    measure = MEASURES[entry["measure"]]
    ranked = rank_methods(scores_of(entry, results), entry["measure"])
    axes = [
        axis for axis in COMPETING if axis in ("features", "kernel") or ranked[axis].nunique() > 1
    ]
    rows: list[list[str | Cell]] = []
    for one in ranked.to_dict("records"):
        won, gap = one["rank"] == 1, (one["difference_low"], one["difference_high"])
        if one["kernel"] in READ_COUNTS:
            one["features"] = "raw"
        behind = measure.number(one["difference"], signed=True)
        rows.append(
            [
                str(one["rank"]),
                *(Cell(names(axis, one[axis]), strong=won) for axis in axes),
                Cell(measure.number(one["mean"]), strong=won),
                measure.interval(one["low"], one["high"]),
                "" if won else behind,
                "" if won else measure.interval(*gap, signed=True),
            ]
        )
    columns = [Column(names.heading(axis), numeric=False) for axis in axes]
    columns += [Column(measure.heading), Column("95% interval")]
    columns += [Column("Against the best"), Column("95% interval")]
    note = (
        f"{names('dataset', ranked['dataset'][0])}, {ranked['splits'].max()} splits. Where the "
        "last interval includes zero, the splits cannot tell a method from the best. The best was "
        "picked by these scores, so its own is a little optimistic."
    )
    return Table(ranked, Sheet.of(["Rank"], columns, rows, note))


def per_class(entry: dict[str, Any], results: Results, names: Names) -> Table:
    winner = rank_methods(scores_of(entry, results), entry["measure"]).iloc[0]
    answers = select(results.predictions, winner[["dataset", *COMPETING]].to_dict())
    tested = answers["label"].value_counts().sort_index()
    given = answers["predicted"].value_counts().reindex(tested.index, fill_value=0)
    right = (answers["label"] == answers["predicted"]).groupby(answers["label"]).sum()
    shares = {"precision": right / given, "recall": right / tested}
    data = pd.DataFrame({"tested": tested, **shares, "f1": 2 * right / (tested + given)})
    data = data.rename_axis("label").reset_index()
    percent = MEASURES["accuracy"].number
    rows = [
        [str(label), f"{count:,}", *map(percent, values)]
        for label, count, *values in data.itertuples(index=False)
    ]
    columns = [Column(name) for name in ("Tested", "Precision (%)", "Recall (%)", "F1 (%)")]
    method = names("method", f"{winner['features']}/{winner['kernel']}")
    note = f"{method}, with the test rows of all splits together."
    blank = "A class that was never predicted has no precision." * bool((given == 0).any())
    return Table(data, Sheet.of(["Class"], columns, rows, note, blank))
