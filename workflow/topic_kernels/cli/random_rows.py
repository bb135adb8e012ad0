"""What the randomly drawn rows say of a classifier's accuracy. Other rows would mislead."""

import numpy as np

from topic_kernels.labels import Labels
from topic_kernels.model.default import FEWEST_LEFT_OUT
from topic_kernels.scores import ClassCounts, f1_interval, indicators, share_interval
from topic_kernels.utils.arrays import Array


def score_of(truth: Array, given: Array) -> float:
    """The accuracy, which for sets of labels is the micro F1."""
    return ClassCounts.of_sets(*indicators(truth, given)[1:]).micro_f1()


def accuracy_on(truth: Array, given: Array) -> str:
    """A sentence on the answers that random rows got when they were left out."""
    if len(truth) < FEWEST_LEFT_OUT:
        return (
            "Too few random rows are labelled to estimate its accuracy, and the others are no "
            "fair test."
        )
    score, name = score_of(truth, given), "accuracy"
    low, high = share_interval(score, len(truth))
    if Labels(truth).several:
        _, true, predicted = indicators(truth, given)
        name, (low, high) = (
            "micro F1",
            f1_interval(true, predicted, np.ones(len(truth)), micro=True),
        )
    return (
        f"On the {len(truth):,} random rows, each left out of training in turn, its {name} is "
        f"{score:.1%} (95% interval {low:.0%} to {high:.0%})."
    )


def skipped_rows(drawn: Array, labelled: Array) -> str:
    """A sentence on the random rows without a label, or "" if there are none."""
    if not (skipped := int(np.sum(drawn & ~labelled))) or skipped == drawn.sum():
        return ""
    return (
        f"{skipped:,} of the {drawn.sum():,} random rows have no label. The estimates hold only "
        "if those are like the rest, and could otherwise be out by "
        f"{100 * skipped / drawn.sum():.0f} points. Label them too."
    )
