"""The config that suits a user's corpus. `tmk compare` runs it."""

from collections import Counter
from typing import Any

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.features.base import FeatureSpec
from topic_kernels.model.default import default_recipe
from topic_kernels.model.presets import (
    LARGE,
    NAME,
    features_named,
    pruning_for,
    settings_for,
    topic_counts_for,
)
from topic_kernels.model.task import Task, refuse_small_classes
from topic_kernels.study.compare.outputs import outputs, table_of_test_set

EXPERIMENT = "compare"
SMALLEST_CLASS = 4  # one document to test, and one for each fold of the search
MOST_CLASSES = 200
SLOW = 2000  # from so many documents, a fold takes far longer than starting a job
DISTRIBUTION_KERNELS = ["tmk", "hellinger", "rbf", "linear"]


def design_study(corpus: Corpus, dataset: dict[str, Any], seed: int) -> dict[str, Any]:
    """Cross-validation that weighs classes alike, with an effort that follows the corpus's size."""
    several = corpus.labels.several
    sizes = _distinct_sizes(corpus, dataset["title"])
    documents, measure = sum(sizes.values()), "micro_f1" if several else "macro_f1"
    features, runs = _methods(corpus, documents)
    settings = settings_for(corpus)
    shown = outputs(NAME, EXPERIMENT, measure, [n for n in features if "model" in features[n]])
    if "test" in dataset:
        shown["tables"] |= table_of_test_set(NAME, EXPERIMENT, measure)
    return {
        "title": f"Which method suits {dataset['title']}?",
        "results": ".",
        "seed": seed,
        "headline": "leaderboard",
        "datasets": {NAME: dataset},
        "pruning": pruning_for(corpus),
        "features": features,
        "protocol": {
            "sampling": "folds",
            "splits": min(5 if documents < LARGE else 3, *sizes.values()),
            "topics_see_test": False,
            "tunings": ["tuned"],
            **{key: getattr(settings, key) for key in ("scoring", "class_weight", "search_rows")},
        },
        "experiments": {EXPERIMENT: {"runs": [{"dataset": NAME, **run} for run in runs]}},
        **shown,
    }


def _distinct_sizes(corpus: Corpus, title: str) -> dict[str, int]:
    task = Task.of(corpus, title)
    if task.labels.several:  # no label needs rows in every fold, so all count as one class
        return {"": len(set(task.groups[task.usable].tolist()))}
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
    """The config's `features`, and the runs. They always include the default."""
    default = default_recipe(corpus)
    specs: dict[str, FeatureSpec] = {}
    kernels: dict[str, list[str]] = {}
    if corpus.kind != "counts":
        signed = corpus.counted().min() < 0
        own = ["rbf", "linear", "poly"] if signed else [*DISTRIBUTION_KERNELS, "chi2", "poly"]
        kernels["raw"] = [*own, "majority"]
    else:
        names = [f"lda{count}" for count in topic_counts_for(len(corpus))]
        for name in [*names, *(["mc2"] if corpus.context is not None else [])]:
            specs |= features_named(name, corpus)
            kernels[name] = list(DISTRIBUTION_KERNELS)
        kernels[names[0]] += ["fisher", "tmk+tfidf"]
        kernels["raw"] = ["tfidf-linear", "naive-bayes", "majority"]
    specs |= features_named(default.features, corpus)
    kernels.setdefault(default.features, []).append(default.kernel)
    if corpus.labels.several:
        kernels["raw"] = [name for name in kernels["raw"] if name != "naive-bayes"]
    slowest = {next(iter(kernels)), default.features} - {"raw"} if documents >= SLOW else set()
    runs = [
        {"features": name, "kernels": own} | ({"job_per_split": True} if name in slowest else {})
        for name, own in kernels.items()
    ]
    return {name: _entry(spec) for name, spec in specs.items()}, runs


def _entry(spec: FeatureSpec) -> dict[str, Any]:
    if spec.parts:
        return {"kind": spec.kind, "of": list(spec.parts), "title": "the ensemble"}
    if spec.context:
        return {"model": "mc2", "context": True, "title": "MC2"}
    title = f"{spec.options['n_topics']} LDA topics"
    return {"model": "lda", "options": spec.options, "title": title}
