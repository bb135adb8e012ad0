"""A kernel approximated by its values at some landmark rows (Williams and Seeger 2001)."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import linalg
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from topic_kernels.errors import InputError
from topic_kernels.kernels import checks
from topic_kernels.kernels.base import Kernel, Params, Rows
from topic_kernels.kernels.divergence import js_divergence, kernel_from_divergence
from topic_kernels.kernels.standard import median_distance
from topic_kernels.storage import fitted, storable
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix
from topic_kernels.utils.progress import progress
from topic_kernels.utils.transformers import NonNegativeTransformer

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


CHUNK_ROWS = 2048


@storable(**fitted("landmarks", "sigma2", "whitening"), n_features_out="_n_features_out")
@dataclass(eq=False, repr=False)
class TMKFeatures(NonNegativeTransformer):
    """Nystroem features z, with z(x) . z(y) close to exp(-JS(x, y) / sigma2).

    With landmarks L drawn from the training rows and k(L, L) = U diag(s) U', the features are
    z(x) = k(x, L) U diag(s)^(-1/2) (Williams and Seeger 2001). Any linear model on them is a
    kernel machine whose cost grows linearly with the number of rows.

    Args:
        sigma2: the width; by default the median divergence between the landmarks.
        landmarks: how many rows to draw, which is the number of features. With as many as there
            are training rows, the kernel is exact on them.
        normalize: rescale each row to sum 1, as in `js_divergence`.
        random_state: seeds the draw.

    Attributes:
        landmarks_: the rows that were drawn.
        sigma2_: the width in use.
        whitening_: U diag(s)^(-1/2).

    >>> X = np.random.default_rng(0).dirichlet(np.ones(5), size=300)
    >>> Z = TMKFeatures(sigma2=0.5, landmarks=100, random_state=0).fit_transform(X)
    >>> Z.shape, bool(np.abs(Z @ Z.T - np.exp(-js_divergence(X) / 0.5)).mean() < 0.001)
    ((300, 100), True)
    """

    sigma2: float | None = None
    _: KW_ONLY
    landmarks: int = 1000
    normalize: bool = True
    random_state: Any = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw the landmarks. `y` is ignored."""
        if not (isinstance(self.landmarks, Integral) and self.landmarks >= 1):
            raise InputError(f"landmarks must be a whole number from 1, not {self.landmarks!r}.")
        rows = self._checked(X, reset=True)
        n, seed = rows.shape[0], check_random_state(self.random_state).randint(2**31)
        drawn = draw_landmarks(np.zeros(n, np.intp), min(self.landmarks, n), seed)
        self.landmarks_: Matrix = rows[drawn]
        divergences = js_divergence(self.landmarks_, normalize=self.normalize)
        self.sigma2_: float = median_distance(divergences) if self.sigma2 is None else self.sigma2
        gram = kernel_from_divergence(divergences, self.sigma2_)
        self.whitening_: Floats = whitening(gram).copy()
        self._n_features_out: int = len(drawn)
        return self

    def transform(self, X: Any) -> Floats:
        """The features, a row a document. They are computed in chunks."""
        check_is_fitted(self)
        rows = self._checked(X, reset=False)
        features = np.empty((rows.shape[0], self._n_features_out))
        with progress("Approximating the kernel", len(features)) as advance:
            for chunk in gen_batches(len(features), CHUNK_ROWS):
                divergences = js_divergence(rows[chunk], self.landmarks_, normalize=self.normalize)
                gram = kernel_from_divergence(divergences, self.sigma2_)
                np.matmul(gram, self.whitening_, out=features[chunk])
                advance(len(gram))
        return features

    def _checked(self, X: Any, *, reset: bool) -> Matrix:
        """Checks all rows at once, so that a message counts them from the start of X."""
        X = validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite=False)
        rows = checks.finite_rows(X)
        (checks.non_empty_rows if self.normalize else checks.measures)(rows)
        return rows
