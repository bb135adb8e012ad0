"""A method before it is fitted: its classifier, and the rows that the classifier reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from topic_kernels.classifiers.base import Classifier, Settings
from topic_kernels.classifiers.registry import CLASSIFIERS, SVM
from topic_kernels.errors import InputError, unknown
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.feature_set import FeatureSet, ingredients
from topic_kernels.features.registry import FEATURES, RAW, standalone_features
from topic_kernels.features.terms import NGRAMS
from topic_kernels.kernels.base import Rows
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.kernels.sums import no_columns
from topic_kernels.storage import storable


@storable("kernel", "features", "needs", "used")
@dataclass(frozen=True)
class Input:
    """The features that one kernel reads, or the classifier itself if `kernel` is ""."""

    kernel: str
    features: str
    needs: str
    used: bool = True  # a stored model keeps nothing for a term of a sum that got no weight

    def rows(self, features: FeatureSet) -> Rows:
        """A row for each document."""
        if not self.used:
            return no_columns(len(features.corpus))
        if self.needs == "fisher":
            return features.fisher_rows(self.features)
        view = features[self.features]
        return view.distributions if self.needs == "distributions" else view.rows


def parse(name: str) -> tuple[Classifier, list[Input]]:
    """The classifier and the terms of a name such as `tmk`, `naive-bayes` or `svm/tmk+rbf@raw`.

    A term's `features` are "" unless it names its own.

    >>> classifier, terms = parse("tmk+rbf@raw")
    >>> classifier.name, terms[1]
    ('svm', Input(kernel='rbf', features='raw', needs='vectors', used=True))
    """
    head, _, kernel = name.partition("/")
    first, _, features = head.partition("@")
    if not kernel and (first in KERNELS or first not in CLASSIFIERS):
        return SVM, _terms(name)
    classifier = CLASSIFIERS[first]
    if classifier.takes == "kernel":
        return classifier, _terms(kernel or classifier.kernel, features)
    if kernel:
        raise InputError(f"The classifier {first!r} takes no kernel. Write {head!r} alone.")
    return classifier, [Input("", features, classifier.takes)]


def reads_words(name: str) -> bool:
    """Whether a method reads only word counts, whatever features it is listed under."""
    try:
        return all(term.needs == "counts" for term in parse(name)[1])
    except InputError:  # stored results may name a user's kernel that is not registered here
        return False


def _terms(kernel: str, usual_features: str = "") -> list[Input]:
    terms = []
    for name, _, features in (term.partition("@") for term in kernel.split("+")):
        if name not in KERNELS:
            raise unknown("kernel", name, [*KERNELS, *CLASSIFIERS])
        terms.append(Input(name, features or usual_features, KERNELS[name].needs))
    return terms


@dataclass(frozen=True)
class Recipe:
    """What to fit.

    Attributes:
        features, kernel: the names in the config, and in scores.csv.
        inputs: one for each term of the kernel.
        specs: the features that the inputs read, and all that those are made from.
    """

    features: str
    kernel: str
    classifier: Classifier
    inputs: tuple[Input, ...]
    specs: dict[str, FeatureSpec]
    settings: Settings

    @classmethod
    def of(
        cls, features: str, kernel: str, specs: Mapping[str, FeatureSpec], settings: Settings
    ) -> Self:
        """The recipe that two names stand for, among a config's features `specs`."""
        known = {name: FeatureSpec(name) for name in standalone_features()} | dict(specs)
        words = RAW.name
        if settings.ngrams > 1:
            words = f"{settings.ngrams} grams"  # no name in a config has a space
            known[words] = FeatureSpec(NGRAMS.name, {"longest": settings.ngrams})
        classifier, terms = parse(kernel)
        inputs = []
        for term in terms:
            name = term.features or features
            if term.needs == "counts" and not FEATURES[known[name].kind].gives_counts:
                name = words
            inputs.append(Input(term.kernel, name, term.needs))
        used = ingredients([one.features for one in inputs], known)
        return cls(features, kernel, classifier, tuple(inputs), used, settings)

    @property
    def takes_several_labels(self) -> bool:
        """The SVM for several labels rests on landmarks, which an indefinite kernel cannot have."""
        kernels = [KERNELS[one.kernel] for one in self.inputs if one.kernel]
        lacks_landmarks = self.classifier is SVM and not all(one.definite for one in kernels)
        return self.classifier.several_labels and not lacks_landmarks

    def check_labels(self, several: bool, title: str) -> None:
        if several and not self.takes_several_labels:
            raise InputError(
                f"{title} has several labels a row, which {self.kernel!r} cannot take. Use the "
                "default, ridge/KERNEL, a definite kernel or tfidf-linear, or give "
                "--several-labels first."
            )

    @property
    def named(self) -> set[str]:
        """The features that the config names for it, whether or not it reads them."""
        return {self.features, *(term.features for term in parse(self.kernel)[1])} - {""}

    @property
    def smoothed_by(self) -> str | None:
        """The ensemble whose topics help to find a row's neighbours, if its scores are smoothed."""
        first = self.inputs[0].features
        return first if self.classifier.smooths and self.specs[first].kind == "ensemble" else None

    @property
    def topic_models(self) -> list[str]:
        return [name for name, spec in self.specs.items() if spec.models]
