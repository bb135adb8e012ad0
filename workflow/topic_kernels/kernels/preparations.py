"""How rows are checked and rescaled before a kernel sees them. Only training rows are learned."""

import logging
from typing import Literal, Self, TypeAlias

import numpy as np
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.kernels import checks
from topic_kernels.storage import fitted, storable
from topic_kernels.utils.arrays import Floats, Matrix

MAX_DENSIFIED_COLUMNS = 2048
MAX_DENSIFIED_CELLS = 2**27

# An estimator's `scale`: each column to [-1, 1], each column to [0, 1], or no scaling.
Scale: TypeAlias = Literal[True, "0-to-1", False]

logger = logging.getLogger(__name__)


class _Columns:
    """Remembers how many columns the training rows had."""

    def fit(self, rows: Matrix) -> Self:
        rows = self._check(rows)
        if rows.shape[0] == 0:
            raise InputError("There are no training rows. Give at least one document.")
        self.n_columns_ = rows.shape[1]
        self._learn(rows)
        return self

    def transform(self, rows: Matrix) -> Matrix:
        rows = self._check(rows)
        if rows.shape[1] != self.n_columns_:
            raise InputError(
                f"The data has {rows.shape[1]} columns, but the training rows had "
                f"{self.n_columns_}. Give the same features, in the same order."
            )
        return self._rescale(rows)

    def _check(self, rows: Matrix) -> Matrix:
        return checks.finite_rows(rows)

    def _learn(self, rows: Matrix) -> None:
        pass

    def _rescale(self, rows: Matrix) -> Matrix:
        return rows


@storable(n_columns="n_columns_")
class UnscaledVectors(_Columns):
    """Any finite rows, as they are."""


@storable(n_columns="n_columns_")
class UnscaledMeasures(_Columns):
    """Non-negative rows, as they are."""

    def _check(self, rows: Matrix) -> Matrix:
        return checks.measures(rows)


@storable(n_columns="n_columns_")
class UnitSum(_Columns):
    """Non-negative rows, each rescaled to sum 1."""

    def _check(self, rows: Matrix) -> Matrix:
        return checks.distributions(rows)


@storable(n_columns="n_columns_")
class UnitLength(_Columns):
    """Any finite rows, each rescaled to length 1. A row of zeros stays as it is."""

    def _rescale(self, rows: Matrix) -> Matrix:
        lengths = np.sqrt(checks.row_sums(rows * rows))
        return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1), format="csr") @ rows


_RANGE_FIELDS = fitted("n_columns", "keeps_zeros", "centres", "factors")


@storable(**_RANGE_FIELDS)
class RangeScaling(_Columns):
    """Maps each column's training range to [-1, 1], and a constant column to 0, like `svm-scale`.

    Shifting would fill in a sparse matrix, so a large one is only divided by each column's
    largest magnitude.
    """

    def _learn(self, rows: Matrix) -> None:
        low, high = (checks.dense(end).ravel() for end in (rows.min(axis=0), rows.max(axis=0)))
        n, dimension = rows.shape
        self.keeps_zeros_ = sparse.issparse(rows) and (
            dimension > MAX_DENSIFIED_COLUMNS or n * dimension > MAX_DENSIFIED_CELLS
        )
        if self.keeps_zeros_:
            logger.info(
                "The %d x %d sparse matrix is scaled by each column's largest magnitude, "
                "not shifted to [-1, 1], so that it stays sparse.",
                *rows.shape,
            )
            high = np.maximum(high, -low)
            low = -high
        self.centres_ = low / 2 + high / 2
        radii = high / 2 - low / 2
        varies = radii > np.finfo(float).tiny
        self.factors_ = np.divide(1, radii, out=np.zeros(dimension), where=varies)

    def _rescale(self, rows: Matrix) -> Matrix:
        if self.keeps_zeros_:
            return _weigh_columns(rows, self.factors_)
        scaled = checks.dense(rows) - self.centres_
        scaled *= self.factors_
        return scaled


@storable(n_columns="n_columns_", lows="lows_", factors="factors_")
class UnitRange(_Columns):
    """Maps each column's training range to [0, 1], and lower values to 0."""

    def _learn(self, rows: Matrix) -> None:
        low, high = (checks.dense(end).ravel() for end in (rows.min(axis=0), rows.max(axis=0)))
        self.lows_ = low
        self.factors_ = np.divide(1, high - low, out=np.zeros(len(low)), where=high > low)

    def _rescale(self, rows: Matrix) -> Matrix:
        if sparse.issparse(rows) and self.lows_.min() >= 0:  # zeros stay zeros
            shifted = sparse.csr_array(rows, copy=True)
            shifted.data = np.maximum(shifted.data - self.lows_[shifted.indices], 0)
            return _weigh_columns(shifted, self.factors_)
        return np.maximum(checks.dense(rows) - self.lows_, 0) * self.factors_


@storable(**_RANGE_FIELDS, spread="spread_")
class SplineScaling(RangeScaling):
    """Maps each column's training range to [0, r], and clips below: the spline kernel's domain.

    r gives the rows unit total variance. With r = 1, a product over hundreds of columns would
    leave every row similar to itself alone.
    """

    def _learn(self, rows: Matrix) -> None:
        super()._learn(rows)
        shifted = self._from_zero(rows)
        means = shifted.mean(axis=0)
        variance = float((shifted * shifted).sum() / rows.shape[0] - means @ means)
        self.spread_ = variance**0.5 if variance > 1e-12 else 1.0

    def _rescale(self, rows: Matrix) -> Matrix:
        return self._from_zero(rows) / self.spread_

    def _from_zero(self, rows: Matrix) -> Matrix:
        scaled = super()._rescale(rows)
        if self.keeps_zeros_:
            return scaled.maximum(0)
        scaled += self.factors_ > 0
        return np.maximum(scaled, 0, out=scaled)


@storable(n_columns="n_columns_", idf="idf_")
class TfidfWeighting(_Columns):
    """Sparse rows of (1 + ln count) x idf with unit length. Words unseen in training weigh 0."""

    def _check(self, rows: Matrix) -> Matrix:
        return sparse.csr_array(checks.measures(rows))

    def _learn(self, rows: Matrix) -> None:
        documents = np.bincount(rows.indices[rows.data > 0], minlength=rows.shape[1])
        self.idf_ = np.where(documents > 0, 1 + np.log((1 + rows.shape[0]) / (1 + documents)), 0)

    def _rescale(self, rows: Matrix) -> Matrix:
        damped = rows.copy()
        # A fractional count is kept as it is: its logarithm would turn the weight negative.
        repeated = damped.data > 1
        damped.data[repeated] = 1 + np.log(damped.data[repeated])
        weighted = _weigh_columns(damped, self.idf_)
        lengths = np.sqrt(checks.row_sums(weighted * weighted))
        weighted.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(weighted.indptr))
        return weighted


def for_vectors(scale: Scale) -> _Columns:
    if scale == "0-to-1":
        return UnitRange()
    return RangeScaling() if scale else UnscaledVectors()


def for_distributions(_scale: Scale) -> _Columns:
    return UnitSum()


def for_measures(scale: Scale) -> _Columns:
    return UnitRange() if scale == "0-to-1" else UnscaledMeasures()


# The preparation of a kernel that names none, by what the kernel needs.
USUAL = {"vectors": for_vectors, "distributions": for_distributions, "counts": for_measures}

# These learn nothing from the training rows' values, so a row is prepared alike in every split.
FIXED = (UnscaledVectors, UnscaledMeasures, UnitSum)


def _weigh_columns(rows: Matrix, weights: Floats) -> Matrix:
    weighted = sparse.csr_array(rows, copy=True)
    weighted.data *= weights[weighted.indices]
    weighted.eliminate_zeros()
    return weighted
