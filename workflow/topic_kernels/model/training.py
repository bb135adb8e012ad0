"""The two steps of training: features are learned without labels, and then labels are fitted.

A second round of labels repeats only the second step. The workflow takes the same two steps, but
it fits each topic model in a job of its own, and calls `Method.fit` for each split.
"""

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
    n_jobs: int | None = None,
) -> FeatureSet:
    """The recipe's features, learned from every row of a counted corpus."""
    return FeatureSet(
        corpus,
        recipe.specs,
        pruning=pruning or pruning_for(corpus),
        name=name,
        seed=seed,
    ).fit(n_jobs)


def trainable(corpus: Corpus, title: str, least: int = 1, repeats: bool = True) -> Task:
    """The task of a corpus, refused before anything is fitted if a class has under `least` rows."""
    task = Task.of(corpus, title, repeats=repeats)
    least = 1 if task.labels.several else least  # thresholds hold up for rare labels
    refuse_small_classes(
        title, task.class_sizes(), least, f"set them aside with --min-class-size {least}"
    )
    return task


def fit_labels(
    features: FeatureSet,
    recipe: Recipe,
    task: Task,
    *,
    tuned: bool = True,
    leave_out_all: bool = False,
) -> Method:
    """A model to keep, fitted to all usable rows as the workflow would fit its first split."""
    rows, seed = np.flatnonzero(task.usable), search_seed(features.seed, features.name, 0)
    return Method.fit(
        recipe,
        features,
        task,
        rows,
        tuned=tuned,
        seed=seed,
        to_store=True,
        leave_out_all=leave_out_all,
    )


def search_seed(master: int, dataset: str, split: int) -> int:
    return derive_seed(master, "search", dataset, split)
