"""Tables that describe the data sets, the topic models and the parameter searches."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.report.measures import MEASURES, Measure
from topic_kernels.report.results import Results
from topic_kernels.report.selection import Names, scores_of
from topic_kernels.report.tables.sheet import Column, Sheet, Table, grouped
from topic_kernels.study.records import KEY

_COUNT, _SCORE, _SHARE = Measure("", "", 0, 0), Measure("", "", 0, 3), MEASURES["accuracy"]
# By column of the data: its heading, and how its numbers are printed (None for text).
Layout = dict[str, tuple[str, Measure | None]]


def datasets(entry: dict[str, Any], results: Results, names: Names) -> Table:
    layout: Layout = {
        "documents": ("Documents", _COUNT),
        "classes": ("Classes", _COUNT),
        "smallest_class": ("Smallest class", _COUNT),
        "vocabulary": ("Words or features", _COUNT),
        "tokens": ("Tokens", _COUNT),
        "empty": ("Empty", _COUNT),
        "repeated": ("Repeated", _COUNT),
        "unlabelled": ("Unlabelled", _COUNT),
    }
    records = []
    for name in entry["datasets"]:
        summary = results.dataset(name)
        sizes = summary["classes"].values()
        counts = summary | {
            "classes": len(sizes) or None,
            "smallest_class": min(sizes, default=None),
        }
        records.append(_about(name, names) | {key: counts[key] for key in layout})
    return _listing(records, ["dataset"], layout, names)


def topic_models(entry: dict[str, Any], results: Results, names: Names) -> Table:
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
        "model": ("Back end", None),
        "n_topics": ("Topics", _COUNT),
        "vocabulary": ("Words", _COUNT),
        "coherence": ("Coherence", _SCORE),
        "diversity": ("Diversity", _SCORE),
        "likelihood": ("Held-out likelihood", _SCORE),
        "runner_up": ("Of the runner-up", _SCORE),
    }
    return _listing(records, ["dataset", "features"], layout, names)


def clusters(entry: dict[str, Any], results: Results, names: Names) -> Table:
    records = []
    for place, fit in _fits(entry, results, names):
        if "clusters" not in fit:
            raise InputError(f"{place['features']} does not cluster documents. List MC2 fits only.")
        found = {"n_clusters" if key == "count" else key: n for key, n in fit["clusters"].items()}
        records.append(place | {"n_topics": fit["n_topics"]} | found)
    layout: Layout = {
        "n_topics": ("Topics", _COUNT),
        "n_clusters": ("Clusters", _COUNT),
        "gained": ("Gained in the last 50 sweeps", _COUNT),
        "nmi": ("NMI", _SCORE),
        "nmi_by_chance": ("NMI, labels shuffled", _SCORE),
        "purity": ("Purity", _SCORE),
        "rand_index": ("Rand index", _SCORE),
        "f_score": ("F-score", _SCORE),
    }
    return _listing(records, ["dataset", "features"], layout, names)


def top_words(entry: dict[str, Any], results: Results, names: Names) -> Table:
    records = [
        place
        | {"topic": number, "share": topic["share"], "coherence": topic["coherence"]}
        | {"words": ", ".join(topic["words"][: entry["words"]])}
        for place, fit in _fits(entry, results, names)
        for number, topic in sorted(enumerate(fit["topics"], 1), key=lambda one: -one[1]["share"])
    ]
    layout: Layout = {"share": ("Share (%)", _SHARE), "words": ("Likeliest words", None)}
    varied = [key for key in ("dataset", "features") if len({one[key] for one in records}) > 1]
    return _listing(records, [*varied, "topic"], layout, names)


def search(entry: dict[str, Any], results: Results, names: Names) -> Table:
    scores = scores_of(entry, results)
    if "edges" not in scores:
        raise InputError("No kernel was tuned. Add `tuned` to the experiment's tunings.")
    points = results.surfaces.groupby(KEY)["converged"].agg(points="size", settled="sum")
    scores = scores.join(results.scores[KEY].join(points, on=KEY)[["points", "settled"]])
    records = []
    for labels, fits in grouped(scores, entry["rows"], names):
        searches = fits[fits["points"].notna()]
        if len(searches):
            edges = searches["edges"].str.split().explode().value_counts()
            records.append(
                dict(zip(entry["rows"], labels, strict=True))
                | {"searches": len(searches), "points": searches["points"].median()}
                | {"on_edge": (searches["edges"] != "").mean()}
                | {"commonest_edge": edges.idxmax() if len(edges) else ""}
                | {"points_capped": 1 - searches["settled"].sum() / searches["points"].sum()}
                | {"fits": len(fits), "fits_capped": int((~fits["converged"].astype(bool)).sum())}
            )
    layout: Layout = {
        "searches": ("Searches", _COUNT),
        "points": ("Grid points", _COUNT),
        "on_edge": ("Optimum on an edge (%)", _SHARE),
        "commonest_edge": ("Most often of", None),
        "points_capped": ("Points not converged (%)", _SHARE),
        "fits": ("Final fits", _COUNT),
        "fits_capped": ("Not converged", _COUNT),
    }
    return _listing(records, entry["rows"], layout, names, titled=True)


def _about(dataset: str, names: Names) -> dict[str, Any]:
    return {"dataset": dataset, "data": names.standing(dataset)}


def _fits(
    entry: dict[str, Any], results: Results, names: Names
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    for key in entry["topics"]:
        dataset, features = key.split("/")
        yield _about(dataset, names) | {"features": features}, results.topics(key)


def _listing(
    records: list[dict[str, Any]],
    axes: list[str],
    layout: Layout,
    names: Names,
    *,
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
    sheet = Sheet.of([names.heading(axis) for axis in axes], columns, rows)
    return Table(pd.DataFrame(records).convert_dtypes(), sheet)
