"""Features and a classifier, fitted to a corpus. The workflow and `tmk train` both fit this."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from topic_kernels import __version__, storage
from topic_kernels.classifiers.base import FitReport, Fitted, Problem, scores_of
from topic_kernels.classifiers.calibration import Calibration, calibrate
from topic_kernels.errors import InputError
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.feature_set import FeatureSet, ingredients
from topic_kernels.features.registry import FEATURES
from topic_kernels.kernels.base import Kernel, Rows
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.kernels.sums import Views, shares_of
from topic_kernels.labels import Labels
from topic_kernels.model.explanation import Explanation, Neighbours, explain
from topic_kernels.model.input_schema import InputSchema
from topic_kernels.model.recipe import Input, Recipe
from topic_kernels.model.smoothing import Smoothing
from topic_kernels.model.task import Task
from topic_kernels.scores import Scores
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices, Sparse

# The features that training documents would have if the topics had not been learned from them.
#
# Topics describe their own documents better than new ones, above all through rare words. Held-out
# scores would inherit that, and probabilities learned from them would be too sure.

SMOOTHING = 0.01  # the usual prior weight of a word in a topic
_BLOCK_ROWS = 500


class HeldOutFeatures:
    """Makes the features of some rows of the corpus, with their words out of every topic."""

    def __init__(self, features: FeatureSet) -> None:
        self._features = features
        views = [features[name] for name, spec in features.specs.items() if spec.models]
        self._counts = {view.name: view.learned.counts(features.corpus) for view in views}
        self._totals = {name: self._given(name, slice(None)) + SMOOTHING for name in self._counts}

    def rows(self, inputs: Sequence[Input], train: Indices, places: Indices) -> Rows:
        """What the inputs read. Fisher scores and Gibbs samples belong to the fit as it is."""
        rows = train[places]
        seen, unseen = self._features, self.features(rows)
        as_fitted = not self._counts or any(seen[name].kind.fitted_rows_only for name in seen.specs)
        views = [
            one.rows(seen)[rows] if as_fitted or one.needs == "fisher" else one.rows(unseen)
            for one in inputs
        ]
        return _joined(views)

    def features(self, rows: Indices) -> FeatureSet:
        """Each word keeps the part of its weight in a topic that the other documents gave it."""
        features = self._features
        learned = {name: features[name].learned for name in features.specs}
        for name, total in self._totals.items():
            model = copy(learned[name].model)
            kept = model.components_ * (1 - self._given(name, rows) / total)
            vars(model)["components_"] = kept / kept.sum(axis=1, keepdims=True)
            learned[name] = replace(learned[name], model=model, ids=[])
        return replace(features, corpus=features.corpus.take(rows), learned=learned)

    def _given(self, name: str, rows: Indices | slice) -> Floats:
        view, counts = self._features[name], self._counts[name]
        return _topic_counts(counts[rows], view.rows[rows], view.learned.model.components_)


def _topic_counts(counts: Sparse, proportions: Floats, topics: Floats) -> Floats:
    """How many of these documents' tokens of each word came from each topic, in expectation."""
    by_word, sums = np.ascontiguousarray(topics.T), np.zeros(topics.shape[::-1])
    for top in range(0, counts.shape[0], _BLOCK_ROWS):
        block = counts[top : top + _BLOCK_ROWS].astype(float).tocoo()
        shares = proportions[top : top + _BLOCK_ROWS]
        likelihoods = np.einsum("ik,ik->i", shares[block.row], by_word[block.col])
        block.data /= np.maximum(likelihoods, 1e-100)
        sums += block.T @ shares
    return topics * sums.T


def _without_unused(recipe: Recipe, fitted: Fitted, report: FitReport) -> tuple[Input, ...]:
    """Take the terms without a share out of the classifier, and mark their inputs as unused."""
    forget, shares = recipe.classifier.forget, shares_of(report.params)
    if not forget or len(recipe.inputs) == 1:
        return recipe.inputs
    for place in np.flatnonzero(np.equal(shares, 0)).tolist():
        forget(fitted, place)
    pairs = zip(recipe.inputs, shares, strict=True)
    return tuple(replace(one, used=bool(share)) for one, share in pairs)


TRAIN_AGAIN = "This model is from a release that stored no {}. Train it again with tmk train."

# Given a kernel's terms and their rows, a kernel and rows that reuse other fits' pairwise values.
Sharing = Callable[[Sequence[Kernel], Sequence[Rows]], tuple[Kernel, list[Rows]]]


class Predictions(NamedTuple):
    """`margins` are the winning class's lead; `unknown` marks rows with nothing the model knows.

    `probabilities` has a column for each class, or is None if the model stored no calibration.
    """

    labels: Array
    margins: Floats
    unknown: Array
    probabilities: Floats | None


@storable(
    *("features", "kernel", "schema", "specs", "learned"),
    *("inputs", "classifier", "report", "release", "calibration", "neighbours"),
    *("training_hashes", "smoothing"),
)
@dataclass(eq=False)
class Method:
    """A trained model, from texts or rows to labels. `load_model` gives one.

    Attributes:
        features, kernel: its names, as in scores.csv.
        schema: how new rows are brought into the form of the training rows.
        specs, learned: its features, and what each has learned, such as a topic model.
        inputs: the features that each term of the kernel reads.
        classifier: the fitted classifier.
        report: what the fit chose and measured on the training rows.
        release: the version of topic-kernels that fitted it.
        calibration: what turns the classifier's scores into probabilities.
        neighbours: the training documents that an explanation can name.
        training_hashes: the `Corpus.hashes` of the labelled rows that it was trained on, sorted.
        smoothing: what mixes a row's scores with its neighbours', if that helped.
        left_out: the rows of the corpus that the fit left out, and the `Scores` that they got
            without their labels; None if it leaves none out. It is not stored.
    """

    features: str
    kernel: str
    schema: InputSchema
    specs: dict[str, FeatureSpec]
    learned: dict[str, Any]
    inputs: tuple[Input, ...]
    classifier: Fitted
    report: FitReport
    release: str
    calibration: Calibration | None = None
    neighbours: Neighbours | None = None
    training_hashes: Array | None = None
    smoothing: Smoothing | None = None
    left_out: tuple[Indices, Scores] | None = None

    @classmethod
    def fit(
        cls,
        recipe: Recipe,
        features: FeatureSet,
        task: Task,
        train: Indices,
        *,
        tuned: bool,
        seed: int,
        share: Sharing | None = None,
        to_store: bool = False,
        leave_out_all: bool = False,
    ) -> Self:
        """Fit a recipe to the rows `train` of the corpus of `features`.

        With `share`, pairwise matrices are shared with other fits. Such a method can only `answer`
        for rows of the same corpus. With `to_store`, it also learns what probabilities and
        explanations need, which changes no label. With `leave_out_all`, `left_out` holds every row
        of `train`, if the classifier leaves rows out at all.
        """
        recipe.check_labels(task.labels.several, task.name)
        kernel, rows = _classifier_input(recipe.inputs, features, share)
        settings = recipe.settings
        options = settings.options.get(recipe.classifier.name, {})
        problem = Problem(
            rows if np.array_equal(train, np.arange(len(task.labels))) else rows[train],
            Labels(task.labels[train]),
            task.groups[train],
            kernel,
            tuned,
            recipe.kernel,
            settings,
            options,
            seed,
            leave_out_all=leave_out_all,
        )
        classifier, report = recipe.classifier.fit(problem)
        smoothing = None
        if tuned and recipe.smoothed_by:
            smoothing, report = Smoothing.fit(features, recipe.smoothed_by, rows, train, report)
        inputs, calibration, neighbours, hashes = recipe.inputs, None, None, None
        if to_store:
            hashes = np.unique(features.corpus.hashes()[train])
            calibration = Calibration()
            if not (recipe.classifier.calibrated or report.left_out):
                unseen = partial(HeldOutFeatures(features).rows, inputs, train)
                calibration = calibrate(recipe.classifier, problem, report.params, unseen)
            inputs = _without_unused(recipe, classifier, report)
            neighbours = Neighbours.of(features, next(i for i in inputs if i.used), train, seed)
        read = [one.features for one in inputs if one.used]
        specs = ingredients([*read, smoothing.graph.topics] if smoothing else read, recipe.specs)
        views = [features[name] for name in specs]
        learned = {
            view.name: view.kind.keep(view.learned) if view.kind.keep else view.learned
            for view in views
            if view.kind.learn
        }
        schema = InputSchema.of(features.corpus)
        if to_store:
            schema = schema.for_storing(features.corpus, views)
        return cls(
            features=recipe.features,
            kernel=recipe.kernel,
            schema=schema,
            specs=specs,
            learned=learned,
            inputs=inputs,
            classifier=classifier,
            report=replace(report, refits=None),  # which holds the training rows
            release=__version__,
            calibration=calibration,
            neighbours=neighbours,
            training_hashes=hashes,
            smoothing=smoothing,
            left_out=report.left_out and (train[report.left_out[0]], report.left_out[1]),
        )

    @property
    def classes_(self) -> Array:
        """The labels that it can give, sorted."""
        return self.classifier.classes_

    def predict(self, X: Any) -> Any:
        """The label of each row, of shape (n,). With several labels a row, a list of lists.

        Args:
            X: for a model that was trained on texts, a list, array or series of texts. Otherwise
                an array, sparse matrix or data frame of shape (n, columns). Or a `Corpus`.
        """
        labels = self.predictions(X).labels
        return Labels(labels).sets() if self.schema.several else labels

    def predictions(self, X: Any) -> Predictions:
        """As `predict`, with margins, probabilities and a mask of the rows that were guessed."""
        return self.predictions_of(self.features_of(X))

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities of shape (n, classes), in the order of `classes_`. `X` is as in `predict`.

        With one label a row, the likeliest class is the predicted one.
        """
        probabilities = self.predictions(X).probabilities
        if probabilities is None:
            raise InputError(TRAIN_AGAIN.format("probabilities"))
        return probabilities

    def explain(self, X: Any) -> list[Explanation]:
        """For each row, its label and the words, topics and training documents behind it.

        `X` is as in `predict`. A row takes as long as predicting one for each of its words.
        """
        if self.neighbours is None:
            raise InputError(TRAIN_AGAIN.format("explanations"))
        features = self.features_of(X)
        labels = Labels(self.predictions_of(features).labels).sets()
        return explain(
            features, labels, self.predict_proba, self.classes_, self.neighbours, self.schema
        )

    def predictions_of(self, features: FeatureSet) -> Predictions:
        """As `predictions`, from what `features_of` gave."""
        if len(features.corpus):
            scores = self.scores_of(features)
            unknown = np.all(
                [features[one.features].blank() for one in self.inputs if one.used], axis=0
            )
        else:
            scores, unknown = Scores.of(np.empty((0, len(self.classes_)))), np.empty(0, dtype=bool)
        probabilities = self.calibration.probabilities(scores) if self.calibration else None
        return Predictions(
            Labels.chosen(self.classes_, scores.winners), scores.margins, unknown, probabilities
        )

    def scores_of(
        self, features: FeatureSet, rows: Indices | None = None, share: Sharing | None = None
    ) -> Scores:
        """The scores of every row of these features, or of some `rows`."""
        _, read = _classifier_input(self.inputs, features, share)
        scores = scores_of(self.classifier, read if rows is None else read[rows])
        rows = np.arange(len(features.corpus)) if rows is None else rows
        return self.smoothing.scores(scores, features, rows) if self.smoothing else scores

    def features_of(self, X: Any) -> FeatureSet:
        """The features of new rows, from what was learned in training."""
        return FeatureSet(self.schema.corpus(X), self.specs, self.learned)

    def answer(
        self, features: FeatureSet, rows: Indices, share: Sharing | None = None
    ) -> tuple[Array, Floats]:
        """The labels and margins of some rows of the corpus that it was fitted to."""
        scores = self.scores_of(features, rows, share)
        return Labels.chosen(self.classes_, scores.winners), scores.margins

    def save(self, path: str | Path) -> None:
        """Write the model to one file, which `load_model` and `tmk predict` open."""
        storage.save(path, "model", self, compress=True)


def load_model(path: str | Path) -> Method:
    """Open a model that `tmk train` or `Method.save` wrote, in this release or an earlier one.

    `load_model("model.tmk").predict(["a text"])` gives an array of labels. Opening a model imports
    no code that the file names: if it needs a kernel or features of your own, register them first.
    """
    model = storage.load(path, "model")
    if not isinstance(model, Method):
        raise InputError(f"{path} is damaged: parts of the model are missing. Train it again.")
    needed: list[tuple[Any, str]] = [(KERNELS, one.kernel) for one in model.inputs if one.kernel]
    needed += [(FEATURES, spec.kind) for spec in model.specs.values()]
    for registry, name in needed:
        if name not in registry:
            raise InputError(
                f"{path} needs the {registry.what} {name!r}, which is not registered. Call "
                f"register_{registry.what} first, or give tmk --register MODULE:NAME."
            )
    return model


def _classifier_input(
    inputs: Sequence[Input], features: FeatureSet, share: Sharing | None
) -> tuple[str | Kernel, Rows]:
    """The kernel, and what it reads of every row of the corpus."""
    names, views = [one.kernel for one in inputs], [one.rows(features) for one in inputs]
    if share and all(names):
        kernel, numbers = share([KERNELS[name] for name in names], views)
        return kernel, _joined(numbers)
    return "+".join(names), _joined(views)


def _joined(views: Sequence[Rows]) -> Rows:
    return views[0] if len(views) == 1 else Views(views)
