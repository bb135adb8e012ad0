"""Fits one of a config's methods to every labelled row of a corpus."""

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer
from topic_kernels.features.chains import learn_topics
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.model.method import Labelled, Method
from topic_kernels.model.recipe import Recipe
from topic_kernels.seeds import derive_seed
from topic_kernels.study.settings import Config, Run
from topic_kernels.study.splits import Task


def train(corpus: Corpus, config: Config, run: Run, n_jobs: int | None = None) -> Method:
    """The run's first kernel, at its last tuning. Features also learn from unlabelled rows."""
    dataset = config.datasets[run.dataset]
    task = Task.of(corpus, dataset.name, dataset.task, dataset.repeats)
    recipe = Recipe.of(run.features, run.kernels[0], config.features, run.settings)
    features = FeatureSet(
        corpus,
        recipe.specs,
        tokenizer=None if corpus.texts is None else Tokenizer(**dataset.loading["text"]),
        pruning=dataset.pruning,
        name=dataset.corpus,
        seed=config.seed,
    )
    learn_topics([features[name] for name in recipe.topic_models], n_jobs)
    rows = np.flatnonzero(task.usable)
    labelled = Labelled(rows, task.labels[rows], task.groups[rows])
    # The seed of the workflow's first split, so that the same rows give the same model.
    seed = derive_seed(config.seed, "search", dataset.name, 0)
    tuned = run.tunings[-1] == "tuned"
    return Method.fit(recipe, features, labelled, tuned=tuned, seed=seed, to_store=True)
