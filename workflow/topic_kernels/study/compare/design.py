"""The config that suits a user's corpus. `tmk compare` runs it, and `tmk train` follows it."""

import re
from collections import Counter
from typing import Any

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, unknown
from topic_kernels.features.registry import standalone_features
from topic_kernels.model.default import ENSEMBLE, NAME, default_method
from topic_kernels.model.sizing import LARGE, SWEEPS, chain_sizes, pruning_for, topic_counts_for
from topic_kernels.study.compare.outputs import outputs, table_of_test_set
from topic_kernels.study.splits import Task, refuse_small_classes

EXPERIMENT = "compare"
MEASURE = "macro_f1"
SMALLEST_CLASS = 4  # one document to test, and one for each fold of the search
MOST_CLASSES = 200
SLOW = 2000  # from so many documents, a fold takes far longer than starting a job
SMALL_BATCHES = 2  # below SLOW, the jobs share so many processes
DISTRIBUTION_KERNELS = ["tmk", "hellinger", "rbf", "linear"]


def design_study(corpus: Corpus, dataset: dict[str, Any], seed: int) -> dict[str, Any]:
    """Cross-validation that weighs classes alike, with an effort that follows the corpus's size."""
    sizes = _distinct_sizes(corpus, dataset["title"])
    documents = sum(sizes.values())
    features, runs = _methods(corpus, documents)
    shown = outputs(NAME, EXPERIMENT, MEASURE, [name for name in features if name != ENSEMBLE])
    if "test" in dataset:
        shown["tables"] |= table_of_test_set(NAME, EXPERIMENT, MEASURE)
    return {
        "title": f"Which method suits {dataset['title']}?",
        "results": ".",
        "seed": seed,
        "batches": SMALL_BATCHES if len(corpus) < SLOW else None,
        "headline": "leaderboard",
        "datasets": {NAME: dataset},
        "pruning": pruning_for(corpus, len(corpus)),
        "features": features,
        "protocol": {
            "sampling": "folds",
            "splits": min(5 if documents < LARGE else 3, *sizes.values()),
            "topics_see_test": False,
            "tunings": ["tuned"],
            "scoring": "f1_macro",
            "class_weight": "balanced",
            "search_rows": max(1500, 20 * len(sizes)),
        },
        "experiments": {EXPERIMENT: {"runs": [{"dataset": NAME, **run} for run in runs]}},
        **shown,
    }


def named_features(name: str, corpus: Corpus) -> dict[str, Any]:
    """The entry that a name such as lda50, plsi20, hdp, hlda or mc2 stands for."""
    if sized := re.fullmatch(r"(lda|plsi)([1-9]\d*)", name):
        model, topics = sized[1], int(sized[2])
        options = {"n_topics": topics} | ({"sweeps": SWEEPS} if model == "lda" else {})
        title = f"{topics} {'LDA' if model == 'lda' else 'pLSI'} topics"
        return {"model": model, "options": options, "title": title}
    if name == "mc2":
        return {"model": "mc2", "context": corpus.context is not None, "title": "MC2"}
    if name in ("hdp", "hlda"):
        return {"model": name, "title": "HDP" if name == "hdp" else "hLDA"}
    models = ["lda20", "lda50", "plsi50", "hdp", "hlda", "mc2"]
    raise unknown("--features", name, [*standalone_features(), ENSEMBLE, *models])


def _distinct_sizes(corpus: Corpus, title: str) -> dict[str, int]:
    task = Task.of(corpus, title)
    labels, groups = task.labels[task.usable].tolist(), task.groups[task.usable].tolist()
    pairs = set(zip(labels, groups, strict=True))
    # A text that is repeated under several labels can fall anywhere, so it counts for none.
    labellings = Counter(group for _, group in pairs)
    certain = Counter(label for label, group in pairs if labellings[group] == 1)
    sizes = {label: certain[label] for label in set(labels)}
    if len(sizes) > MOST_CLASSES:
        raise InputError(
            f"{title} has {len(sizes):,} classes, and the limit is {MOST_CLASSES}. Check "
            "--label-column, or set the rare classes aside with --min-class-size."
        )
    remedy = f"set them aside with --min-class-size {SMALLEST_CLASS}"
    refuse_small_classes(title, dict(sorted(sizes.items())), SMALLEST_CLASS, remedy)
    return sizes


def _methods(corpus: Corpus, documents: int) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The features, and the runs. The first run fills in whatever `tmk train` is not told."""
    features, kernel = default_method(corpus)
    default: dict[str, Any] = {"features": features, "kernels": [kernel]}
    if corpus.kind != "counts":
        signed = corpus.counted().min() < 0
        kernels = ["rbf", "linear", "poly"] if signed else [*DISTRIBUTION_KERNELS, "chi2", "poly"]
        return {}, [{"features": "raw", "kernels": [*kernels, "majority", kernel]}]
    names = [f"lda{count}" for count in topic_counts_for(len(corpus))]
    if corpus.context is not None:
        names.append("mc2")
    runs: list[dict[str, Any]] = [
        {"features": name, "kernels": list(DISTRIBUTION_KERNELS)} for name in names
    ]
    runs[0]["kernels"] = [*DISTRIBUTION_KERNELS, "fisher", "tmk+tfidf"]
    runs[0]["job_per_split"] = default["job_per_split"] = documents >= SLOW
    runs.append({"features": "raw", "kernels": ["tfidf-linear", "naive-bayes", "majority"]})
    members = [f"lda{count}" for count in chain_sizes(corpus)]
    entries = {name: named_features(name, corpus) for name in [*names, *members]}
    entries[ENSEMBLE] = {"kind": "ensemble", "of": members, "title": "the ensemble"}
    return entries, [*runs, default] if features == ENSEMBLE else runs
