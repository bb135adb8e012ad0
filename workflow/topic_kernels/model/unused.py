"""A stored model keeps nothing for a view to which its classifier gave no weight."""

from collections.abc import Sequence
from dataclasses import replace

from topic_kernels.classifiers.base import Fitted
from topic_kernels.classifiers.ridge.estimator import KernelRidgeClassifierCV
from topic_kernels.kernels.sums import no_columns, shares_of
from topic_kernels.model.recipe import Input
from topic_kernels.svm.estimators import KernelSVC


def forget_unused(classifier: Fitted, inputs: Sequence[Input]) -> tuple[Input, ...]:
    """Take those views out of the fitted classifier, and give the inputs with them marked."""
    if len(inputs) == 1 or not isinstance(classifier, KernelSVC | KernelRidgeClassifierCV):
        return tuple(inputs)
    unused = [place for place, share in enumerate(shares_of(classifier.params_)) if not share]
    for place in unused:
        classifier.preparation_.forget(place)  # type: ignore[attr-defined]
        if isinstance(classifier, KernelSVC):
            classifier.support_rows_.views[place] = no_columns(len(classifier.support_rows_))
    return tuple(replace(one, used=place not in unused) for place, one in enumerate(inputs))
