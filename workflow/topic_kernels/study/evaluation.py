"""One run of an experiment: every kernel on every split of one data set and its features."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import eigvalsh

from topic_kernels.arrays import Array
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer, count_words
from topic_kernels.kernels.base import Rows
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.seeds import derive_seed
from topic_kernels.study.classifiers import (
    accuracy_measures,
    detection_measures,
    fit_classifier,
    make_classifier,
)
from topic_kernels.study.features import FeatureSet
from topic_kernels.study.fitting import TopicFit
from topic_kernels.study.records import KEY, write_records
from topic_kernels.study.splits import Split, Task, make_splits


class Side(NamedTuple):
    """The training or the test documents of a split."""

    ids: Array
    rows: Rows
    labels: Array
    groups: Array


@dataclass
class Evaluation:
    """A run's records. Times are kept apart, so that the scores repeat exactly."""

    scores: list[dict[str, Any]] = field(default_factory=list)
    costs: list[dict[str, Any]] = field(default_factory=list)
    surfaces: list[pd.DataFrame] = field(default_factory=list)
    predictions: list[pd.DataFrame] = field(default_factory=list)

    def try_method(
        self, run: dict[str, Any], kernel: str, tuning: str, split: Split, train: Side, test: Side
    ) -> None:
        """Fit one classifier, test it, and record both."""
        seed = derive_seed(run["seed"], "search", run["dataset"], split.number)
        classifier = make_classifier(kernel, tuning, run, seed)
        began = time.process_time()
        fit_classifier(classifier, train.rows, train.labels, train.groups)
        fitted = time.process_time()
        predicted, measures = _tested(classifier, test, positive=run["task"]["task"])
        cost = {"fit_seconds": fitted - began, "test_seconds": time.process_time() - fitted}

        facts = _fitted_facts(classifier)
        cost["train_cpu_seconds"] = facts.pop("train_cpu_seconds", np.nan)
        if kernel in run["spectrum"]:
            facts["min_eigenvalue"] = _least_eigenvalue(classifier, train.rows)
        own = {"kernel": kernel, "tuning": tuning, "train_size": len(split.train)}
        key = {name: (run | own | {"split": split.number})[name] for name in KEY}
        setting = {
            "test_size": len(split.test),
            "train_per_class": split.size if run["sampling"] == "per-class" else None,
            "dimension": train.rows.shape[1],
            "multiclass": run["multiclass"],
        }
        answers = {"id": test.ids, "label": test.labels, "predicted": predicted}
        self.scores.append(key | measures | setting | facts)
        self.costs.append(key | cost)
        self.predictions.append(pd.DataFrame(key | answers))
        if hasattr(classifier, "cv_results_"):
            self.surfaces.append(pd.DataFrame(key | _surface(classifier.cv_results_)))
        print(*key.values(), f"{cost['fit_seconds']:.2f} s", flush=True)

    def write(self, folder: Path) -> None:
        write_records(
            folder,
            scores=[pd.DataFrame(self.scores)],
            costs=[pd.DataFrame(self.costs)],
            surfaces=self.surfaces,
            predictions=self.predictions,
        )


def evaluate(
    run: dict[str, Any], corpus: Corpus, open_fit: Callable[[str], TopicFit]
) -> Evaluation:
    """Carry out a job of the plan. `open_fit` gives a topic model by its key in the plan."""
    task = Task.of(corpus, **run["task"])
    ids = np.array(corpus.ids, dtype=object)
    evaluation = Evaluation()
    for split, features in _splits_with_features(run, corpus, task, open_fit):
        for kernel in run["kernels"]:
            rows = features.rows(kernel, run["features"])
            train, test = (
                Side(ids[side], rows[side], task.labels[side], task.groups[side])
                for side in (split.train, split.test)
            )
            for tuning in run["tunings"]:
                evaluation.try_method(run, kernel, tuning, split, train, test)
    return evaluation


def _splits_with_features(
    run: dict[str, Any], corpus: Corpus, task: Task, open_fit: Callable[[str], TopicFit]
) -> Iterator[tuple[Split, FeatureSet]]:
    words = None
    if run["ngrams"] > 1 and corpus.texts is not None:
        words, _ = count_words(corpus.texts, Tokenizer(**run["text"]), ngrams=run["ngrams"])
    opened, first = None, run["first_split"]
    splits = islice(make_splits(task, run, run["seed"]), first, first + len(run["fits"]))
    for split, keys in zip(splits, run["fits"], strict=True):
        if keys != opened:
            fits = {name: open_fit(key) for name, key in keys.items()}
            opened, features = keys, FeatureSet(corpus, run["entries"], fits, words)
        yield split, features


def _tested(classifier: Any, test: Side, positive: str | None) -> tuple[Array, dict[str, float]]:
    predicted, margins = classifier.predict_with_margin(test.rows)
    measures = accuracy_measures(test.labels, predicted)
    if positive in classifier.classes_.tolist():
        found = predicted == positive
        confidence = np.where(found, margins, -margins)
        measures |= detection_measures(test.labels == positive, found, confidence)
    return predicted, measures


def _fitted_facts(classifier: Any) -> dict[str, Any]:
    """What was chosen and measured on the training rows alone."""
    final = getattr(classifier, "best_estimator_", classifier)
    facts = {
        "params": _as_json(getattr(final, "params_", {})),
        "converged": getattr(final, "converged_", True),
        "approximate": getattr(final, "approximate_", False),
        "cv_score": getattr(classifier, "best_score_", np.nan),
    }
    if hasattr(classifier, "cv_results_"):
        surface = classifier.cv_results_["mean_test_score"]
        facts["edges"] = " ".join(classifier.edges_)
        facts["grid_average"], facts["grid_deviation"] = np.mean(surface), np.std(surface)
    return facts | (getattr(final, "diagnostics_", None) or {})


def _surface(results: dict[str, Any]) -> dict[str, Any]:
    """Grids follow each split's scale, so `setting` is what matches points across splits."""
    settings = [
        _as_json({name: value for name, value in point.items() if name != "C"})
        for point in results["params"]
    ]
    return {
        "C": [float(point["C"]) for point in results["params"]],
        "setting": pd.factorize(np.array(settings))[0],
        "params": settings,
        "score": results["mean_test_score"],
        "converged": results["converged"],
    }


def _least_eigenvalue(classifier: Any, train: Rows) -> float:
    """The training Gram matrix's least eigenvalue, as a share of its largest in size."""
    final = getattr(classifier, "best_estimator_", classifier)
    kernel = get_kernel(final.kernel)
    prepared = kernel.preparation(final.scale).fit(train).transform(train)
    params = {name: value for name, value in final.params_.items() if name != "C"}
    spectrum = eigvalsh(kernel.function(kernel.pairwise(prepared, None), **params))
    return float(spectrum[0] / np.abs(spectrum).max())


def _as_json(params: dict[str, Any]) -> str:
    return json.dumps({name: float(f"{value:.6g}") for name, value in params.items()})
