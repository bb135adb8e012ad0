"""The Jensen-Shannon divergence, and the Topic Model Kernel that is built on it."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from topic_kernels.errors import InputError
from topic_kernels.kernels import checks
from topic_kernels.kernels.additive import (
    JENSEN_SHANNON,
    Block,
    Compressed,
    additive_distances,
    compress,
    for_each_block,
    plus_jensen_shannon,
)
from topic_kernels.utils.arrays import Array, Floats, Matrix
from topic_kernels.utils.compiled import jit

# The Jensen-Shannon divergence in float32, for distributions.
#
# The method is that of `additive`, with twice as many numbers to a vector and a shorter series.
# That makes a term so cheap that every column of a tile is stored whole, zeros included.
#
# For rows with at most m non-zeros, the error is below (m + 20) / 2^24. Each addition to an
# overlap, which is below 2, rounds by at most 1 / 2^24, and so does each addition to a row's own
# overlap; the result is half their difference. The 20 covers the rounding within the terms, and the
# series.

_LANES = 64  # what one turn of the vectorised loop may cover
_SMALLEST = 1e-30  # smaller values are raised to this, since a stored zero would give 0 / 0
# As `additive._ATANH`, within 2e-8.
_ATANH = tuple(map(np.float32, [0.14087329, 0.13990127, 0.20010864, 0.33333223, 1.0]))

_Series = tuple[np.float32, ...]


def single_divergences(X: Matrix, Y: Matrix | None = None) -> Array:
    """JS in float32 between checked rows of X and of Y, or within X. Every row sums to 1."""
    x, y, dimension = compress(X, Y)
    symmetric = Y is None
    first = _with_logarithms(x)
    second = first if symmetric else _with_logarithms(y)
    out = np.empty((len(x[0]) - 1, len(y[0]) - 1), np.float32)

    def fill(block: Block) -> None:
        _, _, left, right = block
        used = np.bincount(y[1][y[0][left] : y[0][right]], minlength=dimension) > 0
        places = np.where(used, used.cumsum() - 1, -1)
        width = -(-(right - left) // _LANES) * _LANES
        tile = np.zeros((2, np.count_nonzero(used), width), np.float32)
        sums = np.empty(width, np.float32)
        _fill_block(_ATANH, first, second, block, symmetric, places, tile[0], tile[1], sums, out)

    for_each_block(fill, x, y, symmetric)
    return out


def _with_logarithms(rows: Compressed) -> tuple[Array, ...]:
    """Row starts, columns, values, their logarithms, and each row's overlap with itself."""
    starts, columns, values = rows
    values = np.maximum(values, _SMALLEST)
    logarithms, values = np.log(values).astype(np.float32), values.astype(np.float32)
    own = np.zeros(len(starts) - 1, np.float32)
    _add_own_overlaps(_ATANH, starts, values, own)
    return starts, columns, values, logarithms, own


@jit(_nrt=False)
def _add_own_overlaps(series: _Series, starts: Array, values: Array, own: Array) -> None:
    for i in range(len(own)):
        for p in values[starts[i] : starts[i + 1]]:
            own[i] = plus_jensen_shannon(series, own[i], p, p, np.float32(0))


@jit(_nrt=False)
def _fill_block(
    series: _Series,
    x: tuple[Array, ...],
    y: tuple[Array, ...],
    block: Block,
    symmetric: bool,
    places: Array,
    tile: Array,
    log_tile: Array,
    sums: Array,
    out: Array,
) -> None:
    """Column k of the block's rows of y goes to `tile[places[k]]`; -1 marks an empty column."""
    top, bottom, left, right = block
    starts, columns, values, logarithms, y_own = y
    for j in range(left, right):
        for entry in range(starts[j], starts[j + 1]):
            tile[places[columns[entry]], j - left] = values[entry]
            log_tile[places[columns[entry]], j - left] = logarithms[entry]
    starts, columns, values, logarithms, x_own = x
    half, others = np.float32(0.5), y_own[left:]
    for i in range(top, bottom):
        wanted = min(right, i + 1) - left if symmetric else right - left
        padded = (wanted + _LANES - 1) // _LANES * _LANES
        for j in range(padded):
            sums[j] = 0
        for entry in range(starts[i], starts[i + 1]):
            place = places[columns[entry]]
            if place >= 0:
                p, log_p, q, log_q = values[entry], logarithms[entry], tile[place], log_tile[place]
                for j in range(padded):
                    sums[j] = plus_jensen_shannon(series, sums[j], p, q[j], log_p - log_q[j])
        distances = out[i, left:]
        for j in range(wanted):
            distance = half * (half * (x_own[i] + others[j]) - sums[j])
            distances[j] = distance if distance > 0 else np.float32(0)
        if symmetric:
            for j in range(wanted):
                out[left + j, i] = distances[j]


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
