"""Tables that describe the data sets, the topic models and the parameter searches."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import pandas as pd

from topic_kernels.analysis import convergence
from topic_kernels.analysis.measures import MEASURES, Measure
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import Names, measured, require_one_method, scores_of
from topic_kernels.analysis.surfaces import parameter_title
from topic_kernels.errors import InputError
from topic_kernels.report.tables.sheet import Column, Sheet, Table, grouped
from topic_kernels.study.records import KEY, ChainSummary
from topic_kernels.study.schema.tables import (
    BaseTable,
    DatasetsTable,
    SummaryTable,
    TopicsTable,
    TopWordsTable,
)

_COUNT, _SCORE, _SHARE = Measure("", "", 0, 0), Measure("", "", 0, 3), MEASURES["accuracy"]
# By column of the data: its heading, and how its numbers are printed (None for text).
Layout = dict[str, tuple[str, Measure | None]]


def datasets(entry: DatasetsTable, results: Results, names: Names) -> Table:
    layout: Layout = {
        "documents": ("Documents", _COUNT),
        "classes": ("Classes", _COUNT),
        "smallest_class": ("Documents in the smallest class", _COUNT),
        "vocabulary": ("Distinct words or features", _COUNT),
        "tokens": ("Words in all", _COUNT),
        "empty": ("Empty documents", _COUNT),
        "repeated": ("Repeated documents", _COUNT),
        "unlabelled": ("Documents with no label", _COUNT),
    }
    records = []
    for name in entry.datasets:
        summary = results.dataset(name)
        sizes = summary["classes"].values()
        counts = summary | {
            "classes": len(sizes) or None,
            "smallest_class": min(sizes, default=None),
        }
        records.append(_about(name, names) | {key: counts[key] for key in layout})
    return _listing(records, ["dataset"], layout, names)


def topic_models(entry: TopicsTable, results: Results, names: Names) -> Table:
    records = []
    for place, fit in _fits(entry, results, names):
        likelihoods = fit["held_out_likelihoods"]
        others = [value for model, value in likelihoods.items() if model != fit["model"]]
        records.append(
            place
            | {key: fit[key] for key in ("model", "n_topics", "vocabulary", "diversity")}
            | {"coherence": fmean(topic["coherence"] for topic in fit["topics"])}
            | {"likelihood": likelihoods.get(fit["model"]), "runner_up": max(others, default=None)}
        )
    layout: Layout = {
        "model": ("Algorithm", None),
        "n_topics": ("Topics", _COUNT),
        "vocabulary": ("Distinct words", _COUNT),
        "coherence": ("Coherence", _SCORE),
        "diversity": ("Diversity", _SCORE),
        "likelihood": ("Held-out log likelihood", _SCORE),
        "runner_up": ("The same, for the algorithm not chosen", _SCORE),
    }
    note = (
        "Coherence says how often a topic's ten likeliest words occur together, from −1 (never) to "
        "1 (always). It is their normalised pointwise mutual information (NPMI), averaged over the "
        "topics. Diversity is the share of the topics' likeliest words that are distinct."
    )
    if any(record["runner_up"] is not None for record in records):
        note += " Where two algorithms were tried, the one with the higher likelihood is used."
    return _listing(records, ["dataset", "features"], layout, names, note)


def clusters(entry: TopicsTable, results: Results, names: Names) -> Table:
    records = []
    for place, fit in _fits(entry, results, names):
        if "clusters" not in fit:
            raise InputError(f"{place['features']} does not cluster documents. List MC2 fits only.")
        found = {"n_clusters" if key == "count" else key: n for key, n in fit["clusters"].items()}
        agreement = convergence.agreement(results.chains(f"{place['dataset']}/{place['features']}"))
        records.append(place | {"n_topics": fit["n_topics"]} | found | agreement)
    layout: Layout = {
        "n_topics": ("Topics", _COUNT),
        "n_clusters": ("Clusters", _COUNT),
        "gained": ("Clusters gained in the last 50 sweeps", _COUNT),
        "each_chain": ("Clusters in each chain", None),
        "r_hat": ("R-hat", Measure("", "", 0, 2)),
        "nmi": ("NMI", _SCORE),
        "nmi_by_chance": ("NMI by chance", _SCORE),
        "purity": ("Purity", _SCORE),
        "rand_index": ("Rand index", _SCORE),
        "f_score": ("F-score", _SCORE),
    }
    notes = [
        "The last five columns say how well the clusters agree with the classes, from 0 to 1. NMI "
        "is their normalised mutual information, and its value by chance is found by shuffling the "
        "classes. Purity is the share of documents in their cluster's commonest class. The Rand "
        "index and the F-score count the pairs of documents that are rightly joined or parted."
    ]
    if any(record["r_hat"] is not None for record in records):
        notes.append(
            "R-hat compares the chains' numbers of clusters over the last third of the sweeps. "
            "Above about 1.1, the chains disagree or are still drifting. The other measures are "
            "those of the first chain."
        )
    return _listing(records, ["dataset", "features"], layout, names, *notes)


def top_words(entry: TopWordsTable, results: Results, names: Names) -> Table:
    records = [
        place
        | {"topic": number, "share": topic["share"], "coherence": topic["coherence"]}
        | {"words": ", ".join(topic["words"][: entry.words])}
        for place, fit in _fits(entry, results, names)
        for number, topic in sorted(enumerate(fit["topics"], 1), key=lambda one: -one[1]["share"])
    ]
    layout: Layout = {"share": ("Share (%)", _SHARE), "words": ("Likeliest words", None)}
    varied = [key for key in ("dataset", "features") if len({one[key] for one in records}) > 1]
    note = "A topic's share is its mean proportion of a document."
    if empty := sum(not record["words"] for record in records):
        note += f" Topics in which no word stands out ({empty} here) are empty, and list none."
    return _listing(records, [*varied, "topic"], layout, names, note)


def search(entry: SummaryTable, results: Results, names: Names) -> Table:
    scores = scores_of(entry, results)
    if "edges" not in scores:
        raise InputError("No kernel was tuned. Add `tuned` to the experiment's tunings.")
    points = results.surfaces.groupby(KEY)["converged"].agg(points="size", settled="sum")
    scores = scores.join(results.scores[KEY].join(points, on=KEY)[["points", "settled"]])
    records = []
    for labels, fits in grouped(scores, entry.rows, names):
        searches = fits[fits["points"].notna()]
        if len(searches):
            edges = searches["edges"].str.split().explode().value_counts()
            records.append(
                dict(zip(entry.rows, labels, strict=True))
                | {"searches": len(searches), "points": searches["points"].median()}
                | {"on_edge": (searches["edges"] != "").mean()}
                | {"commonest_edge": parameter_title(edges.idxmax()) if len(edges) else ""}
                | {"points_capped": 1 - searches["settled"].sum() / searches["points"].sum()}
                | {"fits": len(fits), "fits_capped": int((~fits["converged"].astype(bool)).sum())}
            )
    layout: Layout = {
        "searches": ("Searches", _COUNT),
        "points": ("Points in a grid", _COUNT),
        "on_edge": ("Best point on an edge (%)", _SHARE),
        "commonest_edge": ("Parameter most often at its edge", None),
        "points_capped": ("Points that did not converge (%)", _SHARE),
        "fits": ("Final fits", _COUNT),
        "fits_capped": ("Final fits that did not converge", _COUNT),
    }
    note = (
        "When a search's best point lies on the edge of its grid, a wider grid might do better. A "
        "fit has not converged if the solver reached its limit on iterations."
    )
    return _listing(records, entry.rows, layout, names, note, titled=True)


def chains(entry: SummaryTable, results: Results, names: Names) -> Table:
    """A method's mean score on each chain: each fit of its topic model from another seed."""
    scores, name = scores_of(entry, results), entry.measure
    notes = ["A chain's score is the mean over the splits that use it."]
    if name == "accuracy" and "held_out_accuracy" in scores:
        scores = scores.assign(accuracy=scores["held_out_accuracy"].fillna(scores["accuracy"]))
        notes.append("Scores are on all held-out documents.")
    if "chain" not in scores:
        scores = scores.assign(chain=0)
        notes.append("This run fitted each topic model only once.")
    measure, records = MEASURES[name], []
    for labels, fits in grouped(scores, entry.rows, names):
        require_one_method(fits)
        means = measured(fits, name).groupby(fits["chain"].fillna(0)).mean()
        records.append(
            dict(zip(entry.rows, labels, strict=True))
            | {"chains": len(means), "splits": len(fits), "mean": means.mean()}
            | {"deviation": means.std() if len(means) > 1 else None}
            | {"each": ", ".join(map(measure.number, sorted(means))) + convergence.mark(fits)}
        )
    layout: Layout = {
        "chains": ("Chains", _COUNT),
        "splits": ("Splits", _COUNT),
        "mean": (measure.heading, measure),
        "deviation": ("Standard deviation between chains", measure),
        "each": ("Each chain, from lowest to highest", None),
    }
    notes.append(convergence.note(scores))
    return _listing(records, entry.rows, layout, names, *notes, titled=True)


def _about(dataset: str, names: Names) -> dict[str, Any]:
    return {"dataset": dataset, "data": names.standing(dataset)}


def _fits(
    entry: BaseTable, results: Results, names: Names
) -> Iterator[tuple[dict[str, Any], ChainSummary]]:
    for key in entry.topics:
        dataset, features = key.split("/")
        yield _about(dataset, names) | {"features": features}, results.topics(key)


def _listing(
    records: list[dict[str, Any]],
    axes: Sequence[str],
    layout: Layout,
    names: Names,
    *notes: str,
    titled: bool = False,
) -> Table:
    """A row for each record. Columns with nothing in them are not shown."""
    shown = {key: form for key, form in layout.items() if any(r[key] is not None for r in records)}

    def cell(value: Any, form: Measure | None) -> str:
        return "" if value is None else form.number(value) if form else value

    rows = [
        [record[axis] if titled else names(axis, record[axis]) for axis in axes]
        + [cell(record[key], form) for key, (_, form) in shown.items()]
        for record in records
    ]
    columns = [Column(heading, numeric=form is not None) for heading, form in shown.values()]
    sheet = Sheet.of([names.heading(axis) for axis in axes], columns, rows, *notes)
    return Table(pd.DataFrame(records).convert_dtypes(), sheet)
