"""The two steps of training: features are learned without labels, and then labels are fitted.

A second round of labels repeats only the second step. The workflow takes the same two steps, but
it fits each topic model in a job of its own, and calls `Method.fit` for each split.
"""

from typing import Any

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import WordLimits
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.model.default import NAME, pruning_for
from topic_kernels.model.method import Method
from topic_kernels.model.recipe import Recipe
from topic_kernels.model.task import Task, refuse_small_classes
from topic_kernels.utils.digests import derive_seed


def learn_features(
    corpus: Corpus,
    recipe: Recipe,
    *,
    seed: int,
    name: str = NAME,
    pruning: WordLimits | None = None,
    learned: dict[str, Any] | None = None,
    n_jobs: int | None = None,
) -> FeatureSet:
    """The recipe's features, learned from every row of a counted corpus if not yet `learned`."""
    pruning = pruning or pruning_for(corpus)
    features = FeatureSet(corpus, recipe.specs, learned or {}, pruning, name=name, seed=seed)
    return features.fit(n_jobs)


def trainable(corpus: Corpus, title: str, least: int = 1, repeats: bool = True) -> Task:
    """The task of a corpus, refused before anything is fitted if a class has under `least` rows."""
    task = Task.of(corpus, title, repeats=repeats)
    least = 1 if task.labels.several else least  # thresholds hold up for rare labels
    refuse_small_classes(
        title, task.class_sizes(), least, f"set them aside with --min-class-size {least}"
    )
    return task


def fit_labels(features: FeatureSet, recipe: Recipe, task: Task, **options: Any) -> Method:
    """A model of all usable rows, fitted as the workflow would fit its first split.

    It is tuned and fit to be stored, unless the `options` of `Method.fit` say otherwise.
    """
    rows, seed = np.flatnonzero(task.usable), search_seed(features.seed, features.name, 0)
    options = {"tuned": True, "to_store": True} | options
    return Method.fit(recipe, features, task, rows, seed=seed, **options)


def search_seed(master: int, dataset: str, split: int) -> int:
    return derive_seed(master, "search", dataset, split)
