"""What every classifier answers with, and how its answers are scored."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import numpy as np
from scipy.special import betaincinv
from sklearn.metrics import average_precision_score

from topic_kernels.labels import Labels
from topic_kernels.utils.arrays import Array, Floats, Indices, Sparse


class Scores(NamedTuple):
    """A classifier's answer for n rows. Labels, margins and probabilities all follow from it.

    `Scores.of` makes one from the values alone. Only a classifier that picks its winner in another
    way, as one-vs-one SVMs do by votes, gives all three fields.

    Attributes:
        values: of shape (n, classes), in the order of `classes_`. Higher is likelier.
        winners: of shape (n,), the place of each row's predicted class. With several labels a
            row, it is a mask of shape (n, classes).
        margins: of shape (n,), that class's lead over the next; or how near the closest call was.

    >>> scores = Scores.of(np.array([[1.0, 4.0, 2.5]]))
    >>> scores.winners.tolist(), scores.margins.tolist()
    ([1], [1.5])
    """

    values: Floats
    winners: Array
    margins: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        """The highest of each row's values wins, and among equals the first."""
        second, first = np.sort(values, axis=1)[:, -2:].T
        return cls(values, values.argmax(axis=1), first - second)

    @classmethod
    def of_several(
        cls, values: Floats, thresholds: Floats | float = 0.0, *, at_least_one: bool = False
    ) -> Self:
        """Every value over its threshold wins, or else, with `at_least_one`, a row's highest."""
        leads = values - thresholds
        winners = leads > 0
        if at_least_one:
            winners[np.arange(len(leads)), values.argmax(axis=1)] |= ~winners.any(axis=1)
        return cls(values, winners, np.abs(leads).min(axis=1))

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """The rows of all parts, in order."""
        return cls._make(np.concatenate(field) for field in zip(*parts, strict=True))


# How predictions are scored: in a search, in a study and by `tmk evaluate`.
#
# Searches and bootstraps score thousands of predictions, and scikit-learn's metrics spend most of
# each call on checking labels. So the measures that follow from counts are computed here.

MARGIN_DECIMALS = 9  # equal documents must tie, whichever block their margins were computed in
RESAMPLES = 1000


class ClassCounts(NamedTuple):
    """For each class: the rows that have it, those predicted as it, and those that are both.

    A share of no rows is NaN, and a mean over classes leaves it out.

    >>> counts = ClassCounts.of(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1]), n_classes=3)
    >>> counts.accuracy(), counts.f1().round(2).tolist(), round(counts.macro_f1(), 2)
    (0.75, [0.67, 0.8, nan], 0.73)
    """

    labelled: Array
    predicted: Array
    hits: Array

    @classmethod
    def of(cls, truth: Indices, given: Indices, n_classes: int, times: Array | None = None) -> Self:
        """From each row's true and predicted class number. A row counts `times` times, or once."""
        right = truth == given
        return cls(
            np.bincount(truth, times, n_classes),
            np.bincount(given, times, n_classes),
            np.bincount(truth, right if times is None else right * times, n_classes),
        )

    @classmethod
    def of_sets(cls, truth: Sparse, given: Sparse, times: Array | None = None) -> Self:
        """From the rows' true and predicted indicator matrices, which may be dense too."""
        times = np.ones(truth.shape[0], int) if times is None else times
        return cls(times @ truth, times @ given, times @ (truth * given))

    def precision(self) -> Floats:
        return _shares(self.hits, self.predicted)

    def recall(self) -> Floats:
        return _shares(self.hits, self.labelled)

    def f1(self) -> Floats:
        return _shares(2 * self.hits, self.labelled + self.predicted)

    def accuracy(self) -> float:
        return float(self.hits.sum() / self.labelled.sum())

    def balanced_accuracy(self) -> float:
        return _mean(self.recall())

    def macro_f1(self) -> float:
        return _mean(self.f1())

    def micro_f1(self) -> float:
        """The F1 of all classes' counts together. With one label a row, it is the accuracy."""
        return float(2 * self.hits.sum() / max(self.labelled.sum() + self.predicted.sum(), 1))


# What a search can maximise, by scikit-learn's names.
SCORINGS = {
    "accuracy": ClassCounts.accuracy,
    "balanced_accuracy": ClassCounts.balanced_accuracy,
    "f1_macro": ClassCounts.macro_f1,
}


def indicators(truth: Array, predicted: Array) -> tuple[Array, Sparse, Sparse]:
    """The classes that either names, sorted, and both as indicator matrices over them."""
    true, given = Labels(truth), Labels(predicted)
    classes = sorted(true.sizes() | given.sizes())
    return np.array(classes, dtype=object), true.indicator(classes), given.indicator(classes)


def measures_of(
    truth: Array, predicted: Array, margins: Floats, positive: str | None = None
) -> dict[str, float]:
    """Accuracy and macro F1, and micro F1 for sets of labels or else balanced accuracy.

    A set is right only if all of it is. A `positive` class adds its F1 and average precision.
    """
    classes, true, given = indicators(truth, predicted)
    counts = ClassCounts.of_sets(true, given)
    measures = {"accuracy": float(np.mean(truth == predicted)), "macro_f1": counts.macro_f1()}
    if Labels(truth).several:
        return measures | {"micro_f1": counts.micro_f1()}
    measures["balanced_accuracy"] = counts.balanced_accuracy()
    if positive is not None:
        confidence = np.where(predicted == positive, margins, -margins).round(MARGIN_DECIMALS)
        measures["f1"] = float(counts.f1()[classes == positive].sum())
        measures["average_precision"] = float(
            average_precision_score(truth == positive, confidence)
        )
    return measures


def share_interval(share: float, size: float) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval for a share of `size` rows.

    >>> [round(end, 3) for end in share_interval(1.0, 30)]
    [0.884, 1.0]
    """
    hits, misses = share * size, (1 - share) * size
    low = betaincinv(hits, misses + 1, 0.025) if hits > 0 else 0.0
    high = betaincinv(hits + 1, misses, 0.975) if misses > 0 else 1.0
    return float(low), float(high)


def f1_interval(truth: Sparse, given: Sparse, times: Array, *, micro: bool) -> tuple[float, float]:
    """The 95% interval of micro or macro F1. The arguments are those of `ClassCounts.of_sets`.

    It is the interval of a share whose variance is the bootstrap's (Korn and Graubard, 1998), so
    it has a width even when every resample agrees. For macro F1 it never claims more than the
    classes' sizes would allow for a mean of their recalls, which keeps it honest for tiny classes.
    """
    score: Callable[[ClassCounts], float] = ClassCounts.micro_f1 if micro else ClassCounts.macro_f1
    counts, total = ClassCounts.of_sets(truth, given, times), int(times.sum())
    random = np.random.default_rng(0)
    draws = (random.multinomial(total, times / total) for _ in range(RESAMPLES))
    variance = np.var([score(ClassCounts.of_sets(truth, given, one)) for one in draws])
    found, sizes = score(counts), counts.labelled[counts.labelled > 0]
    size = max(sizes.sum(), 1) if micro or not len(sizes) else len(sizes) ** 2 / (1 / sizes).sum()
    if variance > 0 and 0 < found < 1:
        size = min(size, found * (1 - found) / variance)
    return share_interval(found, size)


def _shares(parts: Array, wholes: Array) -> Floats:
    return parts / np.where(wholes > 0, wholes, np.nan)


def _mean(shares: Floats) -> float:
    known = shares[~np.isnan(shares)]
    return float(known.mean()) if len(known) else 0.0
