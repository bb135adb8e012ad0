"""Features and a classifier, fitted to a corpus. The workflow and `tmk train` both fit this."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from topic_kernels import __version__, storage
from topic_kernels.arrays import Array, Floats, Indices
from topic_kernels.classifiers.base import FitReport, Fitted, Problem
from topic_kernels.errors import InputError
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.features.registry import FEATURES
from topic_kernels.kernels.base import Kernel, Rows
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.kernels.sums import Views
from topic_kernels.method.intake import Intake
from topic_kernels.method.recipe import Input, Recipe
from topic_kernels.method.sharing import SharedPairs
from topic_kernels.storage import storable


class Labelled(NamedTuple):
    """The rows of a corpus to train on, with each one's label and its group of repeats."""

    rows: Indices
    labels: Array
    groups: Indices


class Predictions(NamedTuple):
    """`margins` are the winning class's lead; `unknown` marks rows with nothing the model knows."""

    labels: Array
    margins: Floats
    unknown: Array


@storable(
    *("features", "kernel", "intake", "specs", "learned"),
    *("inputs", "classifier", "report", "release"),
)
@dataclass(eq=False)
class Method:
    """A trained model, from texts or rows to labels. `load_model` gives one.

    Attributes:
        features, kernel: its names, as in scores.csv.
        intake: how new rows are brought into the form of the training rows.
        specs, learned: its features, and what each has learned, such as a topic model.
        inputs: the features that each term of the kernel reads.
        classifier: the fitted classifier.
        report: what the fit chose and measured on the training rows.
        release: the version of topic-kernels that fitted it.
    """

    features: str
    kernel: str
    intake: Intake
    specs: dict[str, FeatureSpec]
    learned: dict[str, Any]
    inputs: tuple[Input, ...]
    classifier: Fitted
    report: FitReport
    release: str

    @classmethod
    def fit(
        cls,
        recipe: Recipe,
        features: FeatureSet,
        train: Labelled,
        *,
        tuned: bool,
        seed: int,
        pairs: SharedPairs | None = None,
    ) -> Self:
        """Fit a recipe to some rows of the corpus of `features`.

        With `pairs`, pairwise matrices are shared with other fits. Such a method can only `answer`
        for rows of the same corpus.
        """
        kernel, rows = _classifier_input(recipe.inputs, features, pairs)
        settings = recipe.settings
        options = settings.options.get(recipe.classifier.name, {})
        problem = Problem(
            rows[train.rows],
            train.labels,
            train.groups,
            kernel,
            tuned,
            recipe.kernel,
            settings,
            options,
            seed,
        )
        classifier, report = recipe.classifier.fit(problem)
        views = [features[name] for name in recipe.specs]
        learned = {
            view.name: view.kind.keep(view.learned) if view.kind.keep else view.learned
            for view in views
            if view.kind.learn
        }
        with_context = any(view.reads_context for view in views)
        return cls(
            features=recipe.features,
            kernel=recipe.kernel,
            intake=Intake.of(features.corpus, features.tokenizer, with_context=with_context),
            specs=recipe.specs,
            learned=learned,
            inputs=recipe.inputs,
            classifier=classifier,
            report=report,
            release=__version__,
        )

    @property
    def classes_(self) -> Array:
        """The labels that it can give, sorted."""
        return self.classifier.classes_

    def predict(self, X: Any) -> Array:
        """The label of each row, of shape (n,).

        Args:
            X: for a model that was trained on texts, a list, array or series of texts. Otherwise
                an array, sparse matrix or data frame of shape (n, columns). Or a `Corpus`.
        """
        return self.predictions(X).labels

    def predictions(self, X: Any) -> Predictions:
        """As `predict`, with each label's margin, and a mask of the rows that were guessed."""
        features = self.features_of(X)
        if not len(features.corpus):
            return Predictions(self.classes_[:0], np.empty(0), np.empty(0, dtype=bool))
        labels, margins = self.classifier.predict_with_margin(self.rows_of(features))
        unknown = np.all([features[one.features].blank() for one in self.inputs], axis=0)
        return Predictions(labels, margins, unknown)

    def features_of(self, X: Any) -> FeatureSet:
        """The features of new rows, from what was learned in training."""
        return FeatureSet(self.intake.corpus(X), self.specs, self.learned, self.intake.tokenizer)

    def rows_of(self, features: FeatureSet) -> Rows:
        """What the classifier reads of each new row."""
        return _joined([one.rows(features, fill_empty=True) for one in self.inputs])

    def answer(
        self, features: FeatureSet, rows: Indices, pairs: SharedPairs | None = None
    ) -> tuple[Array, Floats]:
        """The labels and margins of some rows of the corpus that it was fitted to."""
        _, all_rows = _classifier_input(self.inputs, features, pairs)
        return self.classifier.predict_with_margin(all_rows[rows])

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
    inputs: Sequence[Input], features: FeatureSet, pairs: SharedPairs | None
) -> tuple[str | Kernel, Rows]:
    """The kernel, and what it reads of every row of the corpus."""
    names, views = [one.kernel for one in inputs], [one.rows(features) for one in inputs]
    if pairs and all(names):
        kernel, numbers = pairs.shared([KERNELS[name] for name in names], views)
        return kernel, _joined(numbers)
    return "+".join(names), _joined(views)


def _joined(views: Sequence[Rows]) -> Rows:
    return views[0] if len(views) == 1 else Views(views)
