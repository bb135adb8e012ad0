"""Invented results, laid out as a run would store them. No number here was measured."""

import json
from itertools import product

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from tests.study.splitting import make_splits
from topic_kernels.analysis.results import Results
from topic_kernels.model.task import Task
from topic_kernels.runner.layout import Layout
from topic_kernels.study.config import resolve
from topic_kernels.study.evidence import Answers, Pool
from topic_kernels.study.plan import make_plan
from topic_kernels.study.records import KEY, write_records
from topic_kernels.study.schema.claims import Claim
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.study.schema.tables import TableEntry
from topic_kernels.study.splits import Sampling
from topic_kernels.utils.files import write_json

PLACE = {"experiment": "e", "dataset": "d", "features": "raw", "kernel": "tmk", "tuning": "tuned"}
PLACE |= {"train_size": 100, "variant": "", "test_size": 25}


def splits(accuracy, **columns):
    """One method's scores, a row a split."""
    return pd.DataFrame(PLACE | {"split": range(len(accuracy)), "accuracy": accuracy} | columns)


def answered(predicted, labels, sampling="per-class", train=5, count=5, test_only=False, **columns):
    """One method's scores with their evidence, if it gives the same `predicted` on every split."""
    everyone = np.arange(len(labels))
    task = Task("d", labels, everyone >= 0, everyone, given_test=everyone % 2 == 0)
    protocol = Sampling(sampling, (train,), 2, count)
    pool, rows = Pool.of(task, sampling, 0, test_only=test_only), []
    for split in make_splits(task, protocol, seed=0):
        record, more = pool.record(split, predicted[pool.held_out(split)])
        accuracy = np.mean((predicted == labels)[split.test])
        rows.append(
            {"split": split.number, "accuracy": accuracy, "macro_f1": accuracy}
            | {"answers": Answers(**record), **more}
        )
    return pd.DataFrame(rows).assign(**PLACE | columns)


def results_of(*methods, standing="real", published=None):
    datasets = {name: {"title": name.upper(), "standing": standing} for name in ("d", "other")}
    results = Results([], {}, {}, {"datasets": datasets, "features": {}}, published)
    results.scores = pd.concat(methods, ignore_index=True)
    return results


def entry_of(section, **entry):
    """A table, a figure or a claim, with its defaults filled in."""
    kind = {"tables": TableEntry, "figures": FigureEntry, "claims": Claim}[section]
    usual = {"family": "main"} if section == "claims" else {"title": "it"}
    return TypeAdapter(kind).validate_python(usual | entry)


def stored_run(given, folder):
    """Fill `folder`/stored with scores for every job of a config, and give its layout."""
    stored = folder / "stored"
    config = resolve(given | {"redraw_from": str(stored), "results": str(folder / "run")})
    layout = Layout(make_plan(config))
    scores = _scores(layout.plan)
    grid = pd.DataFrame(product([0.5, 2.0, 8.0], range(3)), columns=["C", "setting"])
    grid["params"] = [json.dumps({"sigma2": 4.0**number}) for number in grid["setting"]]
    grid["score"] = 0.5 + 0.03 * grid["C"] - 0.05 * grid["setting"]
    surfaces = scores.dropna(subset="cv_score")[KEY].merge(grid.assign(converged=True), how="cross")
    costs = scores[KEY].assign(fit_seconds=2.0, test_seconds=1.0, train_cpu_seconds=0.01)
    costs["total_seconds"] = 4.0
    evidence = pd.DataFrame(map(_evidence, scores.pop("sampling"), scores["accuracy"]))
    write_records(stored, evidence=[scores[KEY].join(evidence)])
    write_records(stored, scores=[scores], costs=[costs], surfaces=[surfaces])
    for name in layout.plan.corpora:
        counts = dict.fromkeys(("documents", "vocabulary", "tokens", "empty", "repeated"), 7)
        summary = counts | {"classes": {"x": 3, "y": 4}, "unlabelled": 0}
        write_json(stored / "datasets" / f"{name}.json", summary)
    for key in layout.plan.topics:
        write_json(stored / "topics" / f"{key}.json", _FIT)
    write_json(stored / "provenance.json", _PROVENANCE | {"config": config.plain()})
    return layout


def _scores(plan):
    rows = []
    for run in plan.config.runs:
        per_class = run.sampling.kind in ("per-class", "pool")
        splits = range(min(run.sampling.splits, 3))
        for arm, size, split in product(run.arms, run.sampling.train, splits):
            rows.append(
                {key: getattr(run, key) for key in ("experiment", "dataset", "features")}
                | {key: getattr(arm, key) for key in ("kernel", "tuning", "variant")}
                | {"split": split, "test_size": 500}
                | {"train_size": 10 * size if per_class else size or 900 + split}
                | {"train_per_class": size if per_class else None, "converged": True, "edges": ""}
                | {"sampling": run.sampling.kind, "held_out_size": 200, "train_share": 0.2}
                | {"chain": None if run.features == "raw" else split % run.chains}
            )
    scores, random = pd.DataFrame(rows), np.random.default_rng(0)
    shares = ["accuracy", "macro_f1", "balanced_accuracy", "f1", "average_precision", "cv_score"]
    shares += ["micro_f1", "grid_average", "grid_deviation", "loo_bound", "radius_margin_bound"]
    for measure in (*shares, "min_eigenvalue", "kernel_evaluations", "vc_estimate"):
        scores[measure] = random.uniform(0.6, 0.9, len(scores))
    searched = (scores["tuning"] == "tuned") & (scores["kernel"] != "majority")
    scores["held_out_accuracy"] = scores["accuracy"].round(2)
    return scores.assign(cv_score=scores["cv_score"].where(searched))


def _evidence(sampling, accuracy):
    """Two classes of 100 documents, all held out, with the mistakes in the first."""
    wrong = np.arange(200) < 2 * round(100 * (1 - accuracy))
    sizes, mistaken_for = (np.array(x, "<i4").tobytes() for x in ([100, 100], [1] * wrong.sum()))
    bits = (np.packbits(mask).tobytes() for mask in (np.ones(200, bool), wrong))
    return vars(Answers(sampling, sizes, sizes, b"", *bits, mistaken_for))


_FIT = {
    "model": "hdp",
    "n_topics": 2,
    "vocabulary": 4,
    "diversity": 1.0,
    "held_out_likelihoods": {"hdp": -3.0, "direct-hdp": -3.5},
    "topics": [
        {"words": ["ant", "bee"], "share": 0.25, "coherence": 0.1},
        {"words": ["=cat", "<b>dog</b>"], "share": 0.75, "coherence": 0.3},
    ],
    "clusters": {
        "count": 3,
        "gained": 1,
        "nmi": 0.2,
        "nmi_by_chance": 0.1,
        "purity": 0.4,
        "rand_index": 0.6,
        "f_score": 0.1,
    },
}
_PROVENANCE = {
    "format_version": 2,
    "versions": {"topic-kernels": "0.0"},
    "commit": None,
    "machine": {"processor": "none", "cores": 1, "system": "none"},
    "seeds": {"master": 0, "d/lda": 1},
    "data": {"d": {"d.csv": "0123456789abcdef" * 4}},
    "jobs": [{"stage": "evaluate", "job": "e", "seconds": 150.0, "memory_mb": None}],
}
