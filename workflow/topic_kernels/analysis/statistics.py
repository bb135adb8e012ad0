"""Intervals and tests for scores from overlapping splits. docs/claims.md gives the formulas.

A mean over splits is uncertain for two reasons. Other splits and topic chains would have given
other scores, and so would another corpus from the same source. More splits cure only the first.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from topic_kernels.utils.arrays import Floats, Indices

ALPHA = 0.05
ROUNDING = 1e-12  # a difference this small is left by arithmetic, not by the data


@dataclass(frozen=True, eq=False)
class Estimate:
    """A mean over splits, with its standard error. An error of NaN means that there is no evidence.

    Attributes:
        values: each split's own value.
        freedom: the error's degrees of freedom.
        lasting_error: what would be left of the error after endless splits of the same corpus.
        basis: "crossed", "training rows" or "test rows", as in docs/claims.md.
        chains: how many topic chains the splits share, or 0 if they share none.
        parts: for a sum or difference of methods, each method's own mean.
        scored: for the crossed basis, the documents that were scored, in words.
    """

    values: Floats
    error: float
    freedom: float
    lasting_error: float
    basis: str
    chains: int = 0
    parts: tuple[float, ...] = ()
    scored: str = ""

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def splits(self) -> int:
        return len(self.values)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The two ends of the confidence interval, which are NaN if there is no evidence."""
        half = float(stdtrit(self.freedom, (1 + level) / 2)) * self.error
        return self.mean - half, self.mean + half

    def p_above(self, bound: float = 0.0) -> float:
        """The one-sided p-value for "the true mean is above `bound`"."""
        return self._p(self.mean - bound)

    def p_below(self, bound: float = 0.0) -> float:
        """The one-sided p-value for "the true mean is below `bound`"."""
        return self._p(bound - self.mean)

    def with_more_splits(self, times: float) -> Self:
        """The error to expect from `times` as many splits and chains of the same corpus."""
        lasting = self.lasting_error**2
        error = math.sqrt(lasting + (self.error**2 - lasting) / times)
        return replace(self, error=error, freedom=self.freedom * times)

    def _p(self, lead: float) -> float:
        if math.isnan(self.error):
            return 1.0
        if self.error < ROUNDING:  # every split agrees, and a tie is not a lead
            return 0.0 if lead > ROUNDING else 1.0
        return float(stdtr(self.freedom, -lead / self.error))


@dataclass(frozen=True, eq=False)
class Documents:
    """What each document contributed on each split.

    Attributes:
        values: of shape (splits, documents), and NaN where a split did not hold the document out.
        classes: each document's class, counted from 0.
        weights: each class's weight. They sum to 1.
        copies: for each document, the place of its first copy. Copies count as one observation.
        swing: how far one document's value can move.
        shares_vary: the weights are the corpus's own shares, so another corpus would have others.
    """

    values: Floats
    classes: Indices
    weights: Floats
    copies: Indices
    swing: float = 1.0
    shares_vary: bool = False


class _Variance(NamedTuple):
    variance: float
    freedom: float


def crossed_estimate(
    values: ArrayLike, documents: Documents, chains: Sequence[Indices] = (), *, fixed: bool = False
) -> Estimate:
    """The estimate whose variance is that over splits plus that over documents.

    Args:
        values: each split's weighted mean over its held-out documents.
        documents: the values behind those means.
        chains: for each method involved, a label for each split, equal where they share a chain.
        fixed: the data set has one split of its own, so only the documents and any seeds vary.
    """
    scores = np.asarray(values, dtype=float)
    if len(scores) < 2 and not fixed:
        return Estimate(scores, math.nan, math.nan, math.nan, "crossed")
    over_splits, shared = (
        (_Variance(0.0, 1.0), 0) if len(scores) < 2 else _over_splits(scores, chains)
    )
    over_documents, repeatable, effective_size = _over_documents(documents)
    terms = [over_splits, *over_documents]
    variance = sum(term.variance for term in terms)
    freedom = effective_size
    if variance > ROUNDING**2:  # Satterthwaite's approximation
        freedom = variance**2 / sum(term.variance**2 / term.freedom for term in terms)

    # If all documents agree there is no variance, yet this rate of exceptions can go unseen.
    unseen = documents.swing * (1 - 0.025 ** (1 / effective_size))
    least_error = unseen / float(stdtrit(freedom, 0.975))
    error = max(math.sqrt(variance), least_error)
    lasting = math.sqrt(max(variance - over_splits.variance - repeatable, least_error**2))
    # More folds would only divide the same documents more finely.
    tested_once = np.isfinite(documents.values).sum(axis=0).max() == 1
    return Estimate(scores, error, freedom, error if tested_once else lasting, "crossed", shared)


def corrected_estimate(
    values: ArrayLike, overlap: float, chains: Sequence[Indices] = (), basis: str = "test rows"
) -> Estimate:
    """The estimate with variance s^2 (1 / splits + overlap), for values with no documents behind.

    `overlap` is test rows / training rows for a score on the test rows (Nadeau and Bengio, 2003),
    and training rows / other rows for a measure of the training rows. `chains` is as above.

    >>> [round(end, 3) for end in corrected_estimate([0.80, 0.82, 0.84], overlap=0.5).interval()]
    [0.741, 0.899]
    """
    scores = np.asarray(values, dtype=float)
    if len(scores) < 2:
        return Estimate(scores, math.nan, math.nan, math.nan, basis)
    over_splits, shared = _over_splits(scores, chains)
    lasting = float(scores.var(ddof=1)) * overlap
    error = math.sqrt(over_splits.variance + lasting)
    return Estimate(scores, error, over_splits.freedom, math.sqrt(lasting), basis, shared)


def holm(p_values: ArrayLike) -> Floats:
    """Holm's step-down adjustment, in the order given. A NaN stays NaN."""
    raw = np.asarray(p_values, dtype=float)
    order = np.argsort(raw, kind="stable")
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1.0)


def _over_splits(scores: Floats, chains: Sequence[Indices]) -> tuple[_Variance, int]:
    """The variance of the mean due to splits and chains, and the fewest chains that are shared.

    Splits that share a chain count as one. Where two methods group the splits in ways that cross,
    the two groupings' variances are added. A single chain has no spread to measure.
    """
    groupings = [np.unique(labels, return_inverse=True)[1] for labels in chains]
    counts = [int(grouping.max()) + 1 for grouping in groupings]
    coarsest: list[Indices] = []
    for grouping in sorted([*groupings, np.arange(len(scores))], key=np.max):
        if grouping.max() > 0 and not any(_lies_within(grouping, other) for other in coarsest):
            coarsest.append(grouping)
    variance = 0.0
    for grouping in coarsest:
        sizes = np.bincount(grouping)
        means = np.bincount(grouping, scores) / sizes
        variance += float(means.var(ddof=1) * ((sizes / len(scores)) ** 2).sum())
    shared = min((count for count in counts if count < len(scores)), default=0)
    return _Variance(variance, float(coarsest[0].max())), shared


def _lies_within(fine: Indices, coarse: Indices) -> bool:
    return len(set(zip(fine, coarse, strict=True))) == len(set(fine))


def _over_documents(documents: Documents) -> tuple[list[_Variance], float, float]:
    """The variance's terms, the part of them that is noise between splits, and the sample size."""
    times = np.isfinite(documents.values).sum(axis=0)
    seen = times > 0
    values, times = documents.values[:, seen], times[seen]
    classes, copies = documents.classes[seen], documents.copies[seen]
    means = np.nansum(values, axis=0) / times
    noise = np.nansum((values - means) ** 2, axis=0) / np.maximum(times - 1, 1) / times
    terms, repeatable, squared_weights = [], 0.0, 0.0
    for number in np.unique(classes):
        own = classes == number
        weight = documents.weights[number] / own.sum()
        _, copy_of, counts = np.unique(copies[own], return_inverse=True, return_counts=True)
        squared_weights += float(((weight * counts) ** 2).sum())
        if len(counts) > 1:
            deviations = weight * np.bincount(copy_of, means[own] - means[own].mean())
            variance = (deviations**2).sum() * len(counts) / (len(counts) - 1)
            terms.append(_Variance(float(variance), len(counts) - 1))
            repeatable += float(weight**2 * noise[own].sum())
    if documents.shares_vary and len(means) > 1:
        present = np.unique(classes)
        shares = documents.weights[present]
        of_class = np.bincount(classes, means)[present] / np.bincount(classes)[present]
        between = shares @ (of_class - shares @ of_class) ** 2
        terms.append(_Variance(float(between / len(means)), len(means) - 1))
    return terms, repeatable, 1 / squared_weights
