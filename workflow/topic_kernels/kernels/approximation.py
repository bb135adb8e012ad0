"""Features whose dot products approximate the Topic Model Kernel."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from topic_kernels.errors import InputError
from topic_kernels.kernels import checks
from topic_kernels.kernels.divergence import js_divergence, kernel_from_divergence
from topic_kernels.kernels.landmarks import draw_landmarks, whitening
from topic_kernels.kernels.standard import median_distance
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Floats, Matrix
from topic_kernels.utils.progress import progress

CHUNK_ROWS = 2048


@storable(
    landmarks="landmarks_",
    sigma2="sigma2_",
    whitening="whitening_",
    n_features_out="_n_features_out",
)
class TMKFeatures(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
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

    landmarks_: Matrix
    sigma2_: float
    whitening_: Floats
    _n_features_out: int

    def __init__(
        self,
        sigma2: float | None = None,
        *,
        landmarks: int = 1000,
        normalize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.sigma2 = sigma2
        self.landmarks = landmarks
        self.normalize = normalize
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw the landmarks. `y` is ignored."""
        if not (isinstance(self.landmarks, Integral) and self.landmarks >= 1):
            raise InputError(f"landmarks must be a whole number from 1, not {self.landmarks!r}.")
        rows = self._checked(X, reset=True)
        n, seed = rows.shape[0], check_random_state(self.random_state).randint(2**31)
        drawn = draw_landmarks(np.zeros(n, np.intp), min(self.landmarks, n), seed)
        self.landmarks_ = rows[drawn]
        divergences = js_divergence(self.landmarks_, normalize=self.normalize)
        self.sigma2_ = median_distance(divergences) if self.sigma2 is None else self.sigma2
        self.whitening_ = whitening(kernel_from_divergence(divergences, self.sigma2_)).copy()
        self._n_features_out = len(drawn)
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

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags
