"""The Jensen-Shannon divergence, and the Topic Model Kernel that is built on it."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from topic_kernels.arrays import Array, Floats, Matrix
from topic_kernels.errors import InputError
from topic_kernels.kernels import checks
from topic_kernels.kernels.additive import JENSEN_SHANNON, additive_distances
from topic_kernels.kernels.single_precision import single_divergences


def js_divergence(
    X: Any, Y: Any = None, *, normalize: bool = True, dtype: DTypeLike = np.float64
) -> Array:
    """The Jensen-Shannon divergence between every row of X and every row of Y.

    JS(p, q) = (KL(p || m) + KL(q || m)) / 2 with m = (p + q) / 2, in natural logarithms, so it
    lies between 0 and ln 2. Its square root is a metric (Endres and Schindelin 2003). A pair's
    value does not depend on the other rows. Threads follow `NUMBA_NUM_THREADS`.

    Args:
        X: non-negative rows, as an array, a data frame or a sparse matrix, which stays sparse.
        Y: rows with the same columns; X itself if omitted, which halves the work.
        normalize: rescale each row to sum 1. If false, the same formula is applied to the rows
            as they are, and a row of zeros is allowed.
        dtype: the precision of the arithmetic and of the result, whatever that of the rows.
            "float64" is within 1e-12 of the definition. "float32" is about twice as fast,
            and within (m + 20) / 2^24 for rows of at most m non-zeros, which is 4e-6 at m = 50.
            It needs `normalize`.

    Returns:
        An array of shape (rows of X, rows of Y).

    Raises:
        InputError: names the first row that is negative, not finite or all zeros.

    >>> js_divergence([[1, 0], [1, 1]], [[0, 1]]).round(4)
    array([[0.6931],
           [0.2158]])
    """
    if dtype not in ("float64", float, np.float64, "float32", np.float32):
        raise InputError(f'dtype must be "float64" or "float32", not {dtype!r}.')
    single = np.dtype(dtype) == np.float32
    if single and not normalize:
        raise InputError('dtype="float32" needs rows that sum to 1. Leave out normalize or dtype.')
    first = _checked(X, "X", normalize)
    second = None if Y is None else _checked(Y, "Y", normalize)
    if single:
        divergences = single_divergences(first, second)
    else:
        divergences = additive_distances(JENSEN_SHANNON, first, second)
    return np.minimum(divergences, math.log(2), out=divergences) if normalize else divergences


def topic_model_kernel(X: Any, Y: Any = None, sigma2: float = 0.5) -> Floats:
    """The Gram matrix exp(-JS(x, y) / sigma2), equation 2 of Nguyen, Phung and Venkatesh (2015).

    X and Y are as in `js_divergence`. The function can be the `kernel` of scikit-learn's `SVC`.

    >>> topic_model_kernel([[1, 0], [0, 1]], sigma2=1.0).round(4)
    array([[1. , 0.5],
           [0.5, 1. ]])
    """
    return kernel_from_divergence(js_divergence(X, Y), sigma2)


def kernel_from_divergence(divergences: Floats, sigma2: float) -> Floats:
    """exp(-divergences / sigma2), in place."""
    if not (isinstance(sigma2, Real) and 0 < sigma2 < math.inf):
        raise InputError(f"sigma2 must be a positive number, not {sigma2!r}. Try 0.5.")
    divergences /= -sigma2
    return np.exp(divergences, out=divergences)


def _checked(rows: Any, name: str, normalize: bool) -> Matrix:
    if not normalize:
        return checks.measures(rows, name)
    # Sums run over the non-zeros alone, so that dense and sparse rows round alike.
    return checks.distributions(checks.non_zeros(checks.finite_rows(rows, name)), name)
