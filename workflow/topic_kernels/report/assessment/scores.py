"""Scores and their intervals from a confusion matrix, given as counts of (label, predicted)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import betaincinv

from topic_kernels.arrays import Array, Floats

RESAMPLES = 1000

Confusion = Mapping[tuple[str, str], int]


class ClassScore(NamedTuple):
    """Precision is None for a class that is never predicted, and recall for one with no rows."""

    rows: int
    predicted: int
    precision: float | None
    recall: float | None
    f1: float


def share_interval(share: float, size: float) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval for a share of `size` rows.

    >>> [round(end, 3) for end in share_interval(1.0, 30)]
    [0.884, 1.0]
    """
    hits, misses = share * size, (1 - share) * size
    low = betaincinv(hits, misses + 1, 0.025) if hits > 0 else 0.0
    high = betaincinv(hits + 1, misses, 0.975) if misses > 0 else 1.0
    return float(low), float(high)


def class_scores(confusion: Confusion) -> dict[str, ClassScore]:
    """For every class that is the label or the prediction of some row, sorted by name."""
    classes, counts, (labelled, predicted, right) = _cells(confusion)
    totals = zip(classes, counts @ labelled, counts @ predicted, counts @ right, strict=True)
    return {
        name: ClassScore(
            rows=int(rows),
            predicted=int(given),
            precision=float(hits / given) if given else None,
            recall=float(hits / rows) if rows else None,
            f1=float(2 * hits / (rows + given)),
        )
        for name, rows, given, hits in totals
    }


def macro_f1(confusion: Confusion) -> tuple[float, tuple[float, float]]:
    """The mean F1 over the classes of `class_scores`, and its 95% interval.

    The interval is that of a share whose variance is the bootstrap's (Korn and Graubard, 1998), so
    it has a width even when every resample agrees. It never claims more than the classes' sizes
    would allow for a mean of their recalls, which is what keeps it honest for tiny classes.
    """
    _, counts, (labelled, predicted, right) = _cells(confusion)

    def score(cells: Array) -> Floats:
        mentions = cells @ (labelled + predicted)
        f1 = 2 * (cells @ right) / np.maximum(mentions, 1)
        return f1.sum(axis=-1) / np.count_nonzero(mentions, axis=-1)

    found = float(score(counts))
    random = np.random.default_rng(0)
    total = int(counts.sum())
    variance = np.var([score(random.multinomial(total, counts / total)) for _ in range(RESAMPLES)])
    rows = counts @ labelled
    size = np.count_nonzero(rows) ** 2 / (1 / rows[rows > 0]).sum()
    if variance > 0 and 0 < found < 1:
        size = min(size, found * (1 - found) / variance)
    return found, share_interval(found, size)


def _cells(confusion: Confusion) -> tuple[list[str], Floats, list[sparse.csr_array]]:
    """The classes, the counts, and maps (cells x classes) to rows, predictions and hits."""
    pairs = sorted(confusion)
    classes = sorted({name for pair in pairs for name in pair})
    numbers = {name: number for number, name in enumerate(classes)}
    one_hot = sparse.eye_array(len(classes), format="csr")
    labelled, predicted = (one_hot[[numbers[pair[side]] for pair in pairs]] for side in (0, 1))
    counts = np.array([confusion[pair] for pair in pairs], dtype=float)
    return classes, counts, [labelled, predicted, labelled * predicted]
