"""A kernel approximated by its values at some landmark rows (Williams and Seeger 2001)."""

import numpy as np
from scipy import linalg

from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Kernel, Params, Rows
from topic_kernels.utils.arrays import Array, Floats, Indices

SMALLEST_EIGENVALUE = 1e-9  # as a share of the largest
_LARGEST_VALUE = 1e30  # sums of these still fit in single precision


def draw_landmarks(codes: Indices, count: int, seed: int | None) -> Indices:
    """Rows of a small class are likelier, so that it is not left without landmarks."""
    odds = np.bincount(codes)[codes] ** -0.5
    drawn = np.random.default_rng(seed).choice(len(codes), count, False, odds / odds.sum())
    return np.sort(drawn).astype(np.intp)


def whitening(gram: Floats) -> Floats:
    """W such that k(x, landmarks) @ W are coordinates in the span of the landmarks.

    `gram` is the landmarks' own matrix, and is overwritten. There is a column for each of its
    eigenvalues, largest first. Directions that it does not span get a column of zeros.
    """
    # The transpose is the same matrix in LAPACK's order, which saves a copy.
    values, vectors = linalg.eigh(gram.T, overwrite_a=True, driver="evd")
    spanned = values > max(SMALLEST_EIGENVALUE * values[-1], 0)
    vectors[:, ~spanned] = 0
    vectors /= np.sqrt(np.where(spanned, values, 1))
    return vectors[:, ::-1]


class Landmarks:
    """Coordinates among some prepared rows, measured from their centre, for any linear model.

    A model's intercept absorbs the centring. It makes a conditionally definite kernel (power)
    definite, and leaves single precision enough for a nearly constant one.
    """

    def __init__(self, kernel: Kernel, params: Params, rows: Rows) -> None:
        if not kernel.definite:
            raise InputError(
                f"The kernel {kernel.name!r} is indefinite, so it has no features to approximate. "
                "Choose another kernel, or fit exactly on fewer rows."
            )
        self.kernel, self.params, self.rows = kernel, params, rows
        gram = self._gram(rows, None)
        self._centre = gram.mean(axis=0)
        basis = whitening(self._centred(gram))
        self.width = max(int(np.count_nonzero(basis.any(axis=0))), 1)
        self._basis = basis[:, : self.width].astype(np.float32, order="C")

    def features(self, rows: Rows) -> Array:
        """Of shape (rows, width), in single precision."""
        return self._centred(self._gram(rows, self.rows)).astype(np.float32) @ self._basis

    def function(self, weights: Floats) -> tuple[Floats, Floats]:
        """A and b such that `features(x) @ weights` is k(x, landmarks) @ A + b."""
        coefficients = np.array([row @ weights for row in self._basis])  # double, with no copy
        coefficients -= coefficients.mean(axis=0)
        return coefficients, -self._centre @ coefficients

    def _gram(self, some: Rows, others: Rows | None) -> Floats:
        gram = self.kernel.function(self.kernel.pairwise(some, others), **self.params)
        if not max(gram.max(), -gram.min()) < _LARGEST_VALUE:
            raise InputError(
                f"The kernel {self.kernel.name!r} is too large to approximate at {self.params}. "
                "Scale the features, or choose milder parameters."
            )
        return gram

    def _centred(self, gram: Floats) -> Floats:
        gram -= self._centre
        gram -= gram.mean(axis=1, keepdims=True)
        return gram
