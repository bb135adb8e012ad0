"""The parameter-free pairwise parts that come from matrix products."""

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Array, Floats, Matrix, Sparse
from topic_kernels.compiled import jit
from topic_kernels.kernels.checks import check_same_columns, dense, entries, row_sums

KL_SMOOTHING = 1e-3

_DENSE_ENOUGH = 0.1  # from this share of non-zeros, BLAS is faster and the copy is small
_ROUNDING = 1e-14


def dot_products(X: Matrix, Y: Matrix | None = None) -> Floats:
    check_same_columns(X, Y)
    first = _for_products(X)
    second = (first if Y is None else _for_products(Y)).T
    if not (sparse.issparse(first) and sparse.issparse(second)):
        return np.ascontiguousarray(first @ second)
    if Y is None:
        # The few common words are most of the work, and BLAS is far quicker at them.
        common = first.count_nonzero(axis=0) >= _DENSE_ENOUGH * first.shape[0]
        block, first = dense(first[:, common]), first[:, ~common]
        products, second = block @ block.T, first.T
    else:
        products = np.zeros((first.shape[0], second.shape[1]))
    _add_product(_unsigned(first), _unsigned(second), products)
    return products


def _unsigned(matrix: Sparse) -> tuple[Array, ...]:
    """Row starts, columns and values, in types for which Numba checks for no negative index."""
    rows = matrix.tocsr()
    return rows.indptr.astype(np.uintp), rows.indices.astype(np.uintp), rows.data.astype(float)


@jit
def _add_product(first: tuple[Array, ...], second: tuple[Array, ...], products: Floats) -> None:
    """SciPy would build this nearly full product as a sparse matrix, in two passes."""
    starts, columns, values = first
    other_starts, other_columns, other_values = second
    for i, row in enumerate(products):
        for entry in range(starts[i], starts[i + 1]):
            k, value = columns[entry], values[entry]
            for other in range(other_starts[k], other_starts[np.intp(k) + 1]):
                row[other_columns[other]] += value * other_values[other]


def squared_euclidean(X: Matrix, Y: Matrix | None = None) -> Floats:
    x_own = row_sums(X * X)
    y_own = x_own if Y is None else row_sums(Y * Y)
    products = dot_products(X, Y)
    products *= 2
    return _subtract_from_own(products, x_own, y_own)


def squared_hellinger(X: Matrix, Y: Matrix | None = None) -> Floats:
    """1 - sum sqrt(p q), for rows that sum to 1."""
    return squared_euclidean((X / 2) ** 0.5, None if Y is None else (Y / 2) ** 0.5)


def symmetric_kl(X: Matrix, Y: Matrix | None = None) -> Floats:
    """KL(p || q) + KL(q || p), each row being mixed with a little of the uniform distribution."""
    x_logs = _smoothed_logs(X)
    x_own = y_own = row_sums(X * x_logs)
    if Y is None:
        cross = dot_products(X, x_logs)
        cross = cross + cross.T
    else:
        y_logs = _smoothed_logs(Y)
        y_own = row_sums(Y * y_logs)
        cross = dot_products(X, y_logs)
        cross += dot_products(x_logs, Y)
    return _subtract_from_own(cross, x_own, y_own)


def _smoothed_logs(rows: Matrix) -> Matrix:
    """Logarithms less that of a smoothed zero, which cancels, so that sparse rows stay sparse."""
    kept = 1 - KL_SMOOTHING
    logs = rows.copy()
    entries(logs)[...] = kept * np.log1p(entries(rows) * (kept * rows.shape[1] / KL_SMOOTHING))
    return logs


@jit
def _subtract_from_own(cross: Floats, x_own: Floats, y_own: Floats) -> Floats:
    """x_own + y_own - cross, in place. Mere rounding becomes 0, or a root would magnify it."""
    for i, row in enumerate(cross):
        for j in range(len(row)):
            own = x_own[i] + y_own[j]
            distance = own - row[j]
            row[j] = 0.0 if distance < own * _ROUNDING else distance
    return cross


def _for_products(rows: Matrix) -> Matrix:
    is_full = entries(rows).size >= _DENSE_ENOUGH * rows.shape[0] * rows.shape[1]
    return dense(rows) if is_full else rows
