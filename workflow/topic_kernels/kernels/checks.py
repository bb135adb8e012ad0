"""Turns what a user passes into rows of float64, or says which row is wrong."""

from typing import Any

import numpy as np
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.utils.arrays import Array, Floats, Matrix, Sparse

LARGEST_UNSCALED = 1e100


def finite_rows(rows: Any, name: str = "data") -> Matrix:
    """A C-ordered array or a canonical CSR array. It may share memory with `rows`."""
    try:
        given = rows if sparse.issparse(rows) else np.asarray(rows)
        if given.dtype.kind == "c":
            raise TypeError("they are complex")
        if sparse.issparse(given):
            matrix = sparse.csr_array(given, dtype=np.float64)
            matrix.check_format()  # compiled code trusts these indices
        else:
            matrix = np.asarray(given, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Cannot read {name} as a table of real numbers ({error}). "
            "Give an array, a data frame or a sparse matrix, a row a document."
        ) from error
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(
            f"Expected a row a document and a column a feature, but {name} has shape "
            f"{matrix.shape}. Write a single document as [[...]]."
        )
    if sparse.issparse(matrix) and not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    wrong = _rows_with(matrix, ~np.isfinite(entries(matrix)))
    _refuse(wrong, "NaN or infinity", name, "Fill in or remove the missing values.")
    return matrix


def non_negative_rows(rows: Any, name: str = "data") -> Matrix:
    """As `finite_rows`, for counts, proportions or intensities."""
    matrix = finite_rows(rows, name)
    remedy = "This kernel compares counts or proportions; use 'rbf' for signed features."
    _refuse(_rows_with(matrix, entries(matrix) < 0), "Negative values", name, remedy)
    return matrix


def measures(rows: Any, name: str = "data") -> Matrix:
    """Non-negative rows that are used as they are, and so must be far from overflow."""
    matrix = non_negative_rows(rows, name)
    wrong = _rows_with(matrix, entries(matrix) > LARGEST_UNSCALED)
    _refuse(wrong, f"Values above {LARGEST_UNSCALED:g}", name, "Rescale the data.")
    return matrix


def non_empty_rows(rows: Any, name: str = "data") -> Matrix:
    """Non-negative rows that can be rescaled to sum 1."""
    matrix = non_negative_rows(rows, name)
    with np.errstate(over="ignore"):
        empty = np.flatnonzero(row_sums(matrix) == 0)
    _refuse(empty, "Only zeros", name, "An empty document has no distribution: remove it.")
    return matrix


def distributions(rows: Any, name: str = "data") -> Matrix:
    """A copy of non-negative rows, each rescaled to sum 1."""
    matrix = non_empty_rows(rows, name)
    if matrix.shape[0] == 0:
        return matrix
    peaks = dense(matrix.max(axis=1)).ravel()
    matrix = matrix.copy()
    values = entries(matrix)
    # Dividing first by a power of two near the peak is exact, and keeps the sum from overflowing.
    np.ldexp(values, _by_entry(matrix, -np.frexp(peaks)[1]), out=values)
    values /= _by_entry(matrix, row_sums(matrix))
    return matrix


def check_same_columns(X: Matrix, Y: Matrix | None) -> None:
    if Y is not None and X.shape[1] != Y.shape[1]:
        raise InputError(
            f"X has {X.shape[1]} columns and Y has {Y.shape[1]}. Give both the same features."
        )


def entries(matrix: Matrix) -> Floats:
    """The stored values, as a view."""
    return matrix.data if sparse.issparse(matrix) else matrix


def non_zeros(matrix: Matrix) -> Sparse:
    """Canonical CSR rows with no stored zero. They may share memory with `matrix`."""
    if not sparse.issparse(matrix):  # several times faster than SciPy's conversion
        kept = matrix != 0
        index = np.int32 if matrix.size < 2**31 else np.int64
        columns = np.broadcast_to(np.arange(matrix.shape[1], dtype=index), matrix.shape)[kept]
        starts = np.append(0, np.count_nonzero(kept, axis=1).cumsum()).astype(index)
        return sparse.csr_array((matrix[kept], columns, starts), matrix.shape, dtype=np.float64)
    rows = sparse.csr_array(matrix, dtype=np.float64)
    if not (rows.has_canonical_format and rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return rows


def dense(matrix: Matrix) -> Floats:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def row_sums(matrix: Matrix) -> Floats:
    return np.asarray(matrix.sum(axis=1)).ravel()


def _by_entry(matrix: Matrix, by_row: Array) -> Array:
    return np.repeat(by_row, np.diff(matrix.indptr)) if sparse.issparse(matrix) else by_row[:, None]


def _rows_with(matrix: Matrix, marked: Array) -> Array:
    if sparse.issparse(matrix):
        return np.unique(np.searchsorted(matrix.indptr, np.flatnonzero(marked), side="right") - 1)
    return np.flatnonzero(marked.any(axis=1))


def _refuse(wrong: Array, problem: str, name: str, remedy: str) -> None:
    if len(wrong):
        others = f" and {len(wrong) - 1} more" if len(wrong) > 1 else ""
        raise InputError(f"{problem} in {name}, row {wrong[0]} (counting from 0){others}. {remedy}")
