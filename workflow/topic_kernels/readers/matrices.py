"""From a matrix of numbers to a corpus: telling counts, proportions and other features apart."""

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus, Kind
from topic_kernels.errors import InputError
from topic_kernels.labels import Labels
from topic_kernels.readers import limits
from topic_kernels.utils.arrays import Matrix

# Proportions are saved rounded, or without their smallest entries.
_SUM_TOLERANCE = 0.05


def classify(name: str, values: Matrix, content: str | None) -> tuple[Matrix, Kind]:
    """Sparse whole numbers are counts, unless `content` says otherwise. The rest become dense."""
    limits.check_shape(name, *values.shape)
    if 0 in values.shape:
        raise InputError(f"{name} holds no documents with words or features. Check the path.")
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name} holds values of type {values.dtype}. Save real numbers.")
    if sparse.issparse(values):
        values = sparse.csr_array(values, dtype=np.float64)
        values.sum_duplicates()
        values.eliminate_zeros()
    numbers = values.data if sparse.issparse(values) else values
    if not np.isfinite(numbers).all():
        row = np.flatnonzero(~np.isfinite(values.sum(axis=1)))[0] + 1
        raise InputError(f"{name}, document {row}: a value is missing or infinite. Correct it.")
    if content == "counts" or (content is None and sparse.issparse(values)):
        if ((numbers >= 0) & (numbers < 2**31) & (numbers == np.floor(numbers))).all():
            return sparse.csr_array(values, dtype=np.int32), "counts"
        if content == "counts":
            raise InputError(
                f"{name} has negative, fractional or huge values, which are not counts. "
                "Give --content features."
            )
    if values.shape[0] * values.shape[1] > limits.MAX_DENSE_CELLS:
        raise InputError(
            f"{name} has {values.shape[0]:,} × {values.shape[1]:,} features, past the limit of "
            f"{limits.MAX_DENSE_CELLS:,}. Give raw counts instead, or fewer columns."
        )
    dense = np.ascontiguousarray(values.toarray() if sparse.issparse(values) else values, float)
    sums = dense.sum(axis=1)
    sums = sums[sums != 0]
    distributions = dense.min() >= 0 and len(sums) and np.abs(sums - 1).max() <= _SUM_TOLERANCE
    return dense, "proportions" if distributions else "vectors"


def matrix_corpus(name: str, values: Matrix, content: str | None, first_index: int = 1) -> Corpus:
    """Unlabelled, numbered rows, and columns named by their numbers in the file."""
    values, kind = classify(name, values, content)
    rows, columns = values.shape
    return Corpus(
        ids=[str(row + 1) for row in range(rows)],
        labels=Labels.none(rows),
        values=values,
        kind=kind,
        vocabulary=[str(column + first_index) for column in range(columns)],
    )
