"""Rows in the form that the compiled distances read, and the blocks that threads share out."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from topic_kernels.kernels.checks import check_same_columns, non_zeros
from topic_kernels.utils.arrays import Array, Matrix

Compressed = tuple[Array, Array, Array]  # row starts, columns, values
Block = tuple[int, int, int, int]  # top, bottom, left and right of a part of the result

_TILE_ENTRIES = 2**17
_TASK_ROWS = 1024
_THREADED_WORK = 2_000_000


def compress(X: Matrix, Y: Matrix | None) -> tuple[Compressed, Compressed, int]:
    """The non-zeros of each, in one set of types so that one version is compiled; and the width."""
    check_same_columns(X, Y)
    matrices = [non_zeros(matrix) for matrix in ([X] if Y is None else [X, Y])]
    columns, dimension = [matrix.indices for matrix in matrices], matrices[0].shape[1]
    if dimension > sum(map(len, columns)):  # number only the columns in use
        used = np.unique(np.concatenate(columns))
        columns, dimension = [np.searchsorted(used, some) for some in columns], len(used)
    compressed = [
        (
            matrix.indptr.astype(np.int64),
            np.require(some, np.int32, ["C", "W"]),
            np.require(matrix.data, np.float64, ["C", "W"]),
        )
        for matrix, some in zip(matrices, columns, strict=True)
    ]
    return compressed[0], compressed[-1], dimension


def for_each_block(
    fill: Callable[[Block], None], x: Compressed, y: Compressed, symmetric: bool
) -> None:
    """Call `fill` on blocks that cover the result, or its lower triangle if it is symmetric.

    A block is narrow enough for its rows of y to stay in the processor's cache.
    """
    n, m = len(x[0]) - 1, len(y[0]) - 1
    row_entries = 1 + len(y[2]) // max(m, 1)
    width = 64 * min(max(_TILE_ENTRIES // (64 * row_entries), 1), 4)
    blocks = [
        (top, min(top + _TASK_ROWS, n), left, min(left + width, m))
        for left in range(0, m, width)
        for top in range(left if symmetric else 0, n, _TASK_ROWS)
    ]
    threads = min(thread_count(), len(blocks)) if n * m * row_entries > _THREADED_WORK else 1
    if threads == 1:
        for block in blocks:
            fill(block)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(fill, blocks))


def thread_count() -> int:
    """Numba's setting, read without starting its thread pool, which does not survive a fork."""
    try:
        numba.threading_layer()
    except ValueError:  # not started, so `numba.set_num_threads` has not been called
        return vars(numba.config)["NUMBA_NUM_THREADS"]
    return numba.get_num_threads()
