"""How a config's `kernels` name a classifier, its kernels, and the features that each reads."""

from typing import NamedTuple

from topic_kernels.classifiers.base import Classifier
from topic_kernels.classifiers.registry import CLASSIFIERS
from topic_kernels.classifiers.svm import SVM
from topic_kernels.errors import InputError, unknown
from topic_kernels.kernels.registry import KERNELS


class NamedTerm(NamedTuple):
    """One input of a classifier.

    Attributes:
        kernel: its name, or "" if the classifier takes no kernel.
        features: the features that it names, or "" for the run's own.
        needs: what the kernel, or else the classifier, takes.
    """

    kernel: str
    features: str
    needs: str


def parse(name: str) -> tuple[Classifier, list[NamedTerm]]:
    """The classifier and the terms of a name such as `tmk`, `naive-bayes` or `svm/tmk+rbf@raw`.

    >>> classifier, terms = parse("tmk+rbf@raw")
    >>> classifier.name, terms[1]
    ('svm', NamedTerm(kernel='rbf', features='raw', needs='vectors'))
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
    return classifier, [NamedTerm("", features, classifier.takes)]


def reads_words(name: str) -> bool:
    """Whether a method reads only word counts, whatever features it is listed under."""
    try:
        return all(term.needs == "counts" for term in parse(name)[1])
    except InputError:  # stored results may name a user's kernel that is not registered here
        return False


def _terms(kernel: str, usual_features: str = "") -> list[NamedTerm]:
    terms = []
    for name, _, features in (term.partition("@") for term in kernel.split("+")):
        if name not in KERNELS:
            raise unknown("kernel", name, [*KERNELS, *CLASSIFIERS])
        terms.append(NamedTerm(name, features or usual_features, KERNELS[name].needs))
    return terms
