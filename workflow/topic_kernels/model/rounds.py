"""A corpus that is being labelled: what its labels say of every row, and what to label next."""

import warnings
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from topic_kernels import storage
from topic_kernels.classifiers.calibration import Calibration
from topic_kernels.classifiers.ridge.estimator import KernelRidgeClassifierCV
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.labels import Labels
from topic_kernels.model.default import NAME, default_recipe, pruning_for
from topic_kernels.model.method import Method, Predictions
from topic_kernels.model.recipe import Recipe
from topic_kernels.model.task import Task
from topic_kernels.model.training import search_seed
from topic_kernels.readers.label_file import RANDOM, UNCERTAIN, VARIED
from topic_kernels.scores import Scores
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix
from topic_kernels.utils.digests import derive_seed
from topic_kernels.utils.files import cached_path, keep
from topic_kernels.utils.source import code_digest

MOST_CLUSTERED = 10_000


def varied_rows(positions: Matrix, candidates: Indices, count: int, seed: int) -> Indices:
    """`count` of the candidate rows: the most central of each of as many clusters of k-means."""
    if count >= len(candidates):
        return candidates
    most = max(MOST_CLUSTERED, 2 * count)
    rows = np.sort(np.random.default_rng(seed).permutation(candidates)[:most])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = KMeans(count, n_init=1, random_state=seed)
        distances = clusters.fit_transform(positions[rows]).min(axis=1)
    central_first = np.argsort(distances, kind="stable")
    chosen = central_first[np.unique(clusters.labels_[central_first], return_index=True)[1]]
    # Documents that coincide can leave clusters empty. Other documents then make up the number.
    return rows[np.concatenate([chosen, np.setdiff1d(central_first, chosen)])[:count]]


def population(corpus: Corpus) -> Array:
    """A mask of the rows that may be drawn: not the empty ones, nor a given test set."""
    return ~(corpus.empty() | corpus.given_test())


def leaving_out_all(recipe: Recipe) -> Recipe:
    """The same recipe, if it is ridge, with a left-out answer for every training row."""
    if "alphas" not in recipe.classifier.options:
        return recipe
    name, options = recipe.classifier.name, recipe.settings.options
    options = options | {name: options.get(name, {}) | {"leave_out_all": True}}
    return replace(recipe, settings=replace(recipe.settings, options=options))


def left_out(method: Method, train: Indices) -> tuple[Indices, Scores] | None:
    """The rows that a fit to `train` left out, and their scores; None unless it is ridge."""
    if not isinstance(method.classifier, KernelRidgeClassifierCV):
        return None
    places, scores = method.classifier.left_out_
    return train[places], scores


@dataclass(frozen=True)
class Answers:
    """A label and probabilities for every row, each from a fit that did not see the row's label.

    `trusted` marks the rows of which that is true. Only a very large corpus of numbers has others.
    """

    classes: Array
    predictions: Predictions
    trusted: Array

    @property
    def probabilities(self) -> Floats:
        assert self.predictions.probabilities is not None
        return self.predictions.probabilities


@dataclass(frozen=True)
class Learner:
    """The default classifier's features of a corpus. No label is read, so all rounds share them."""

    recipe: Recipe
    features: FeatureSet
    task: Task
    seed: int

    @classmethod
    def of(cls, corpus: Corpus, seed: int, n_jobs: int | None) -> Self:
        """The topics are kept in the user's cache, so only the first round fits them."""
        recipe, pruning = leaving_out_all(default_recipe(corpus)), pruning_for(corpus)
        specs = {name: asdict(recipe.specs[name]) for name in recipe.topic_models}
        about = [corpus.ids, corpus.hashes().tolist(), corpus.vocabulary, specs, pruning, seed]
        path = cached_path("topics", [*about, code_digest("topic_kernels.topics.lda")])
        topics: dict[str, Any] = {}
        with suppress(InputError):
            topics = storage.load(path, "topics")
        features = FeatureSet(corpus, recipe.specs, topics, pruning, name=NAME, seed=seed).fit(
            n_jobs
        )
        if specs and not topics:
            topics = {name: features.learned[name] for name in specs}
            keep(path, lambda file: storage.save(file, "topics", topics))
        return cls(recipe, features, Task.of(corpus, NAME), seed)

    def answers(self, labels: Labels) -> Answers | None:
        """What a fit to these labels says, or None while they name fewer than two classes."""
        corpus = self.features.corpus
        task = replace(self.task, labels=labels, usable=labels.labelled & population(corpus))
        if len(task.class_sizes()) < 2:
            return None
        train, seed = np.flatnonzero(task.usable), search_seed(self.seed, NAME, 0)
        method = Method.fit(self.recipe, self.features, task, train, tuned=True, seed=seed)
        scores = method.classifier.scores(method.rows_of(self.features))
        trusted = ~task.usable
        if found := left_out(method, train):
            rows, own = found
            trusted[rows] = True
            for whole, part in zip(scores, own, strict=True):
                whole[rows] = part
        given = Labels.chosen(method.classes_, scores.winners)
        predictions = Predictions(
            given, scores.margins, corpus.empty(), Calibration().probabilities(scores)
        )
        return Answers(method.classes_, predictions, trusted)

    def next_round(
        self, chosen: Array, labelled: Array, answers: Answers | None, count: int, n_random: int
    ) -> Array:
        """`chosen`, after `count` more rows, of which about `n_random` are drawn at random.

        The draw is from all rows that were not drawn before. One that was chosen in another way
        then counts as drawn, or the random rows would lack the uncertain ones, and be too easy.
        """
        corpus, chosen = self.features.corpus, chosen.astype(object)
        seed = derive_seed(self.seed, "round", int(np.sum(chosen != "")))
        open_to_draw = np.flatnonzero(population(corpus) & (chosen != RANDOM))
        order = np.random.default_rng(seed).permutation(open_to_draw)
        is_new, before = chosen[order] == "", np.sum(chosen != "")
        drawn = order[np.cumsum(is_new) - is_new < n_random]
        chosen[drawn] = RANDOM

        copies = self.task.groups
        taken = np.isin(copies, copies[(chosen != "") | labelled])
        rows = np.flatnonzero(population(corpus) & ~taken & (copies == np.arange(len(corpus))))
        if wanted := count - int(np.sum(chosen != "") - before):
            if answers:
                margins = answers.predictions.margins[rows]
                chosen[rows[np.argsort(margins, kind="stable")[:wanted]]] = UNCERTAIN
            else:
                chosen[varied_rows(self._positions(), rows, wanted, seed)] = VARIED
        return chosen

    def _positions(self) -> Any:
        """Rows whose Euclidean distance means something: for distributions, their square roots."""
        first = self.recipe.inputs[0]
        rows: Any = first.rows(self.features)
        return rows**0.5 if first.needs in ("distributions", "counts") else rows
