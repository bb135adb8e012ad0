"""Distances that add up coordinate by coordinate, for dense and sparse rows alike.

Each is written through an overlap O(x, y) = sum_k o(x_k, y_k), whose term is zero unless both
coordinates are non-zero:

    D(x, y) = (O(x, x) + O(y, y)) / 2 - O(x, y).

A tile of the second matrix is laid out by column, small enough to stay in cache. Each non-zero
entry of the first matrix then meets one column of the tile in a vectorised loop. Terms are always
added in column order and zeros add exactly nothing, so a pair's distance is the same to the last
bit whatever the batch, the storage, the order of the two rows or the number of threads.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from topic_kernels.kernels.checks import check_same_columns, non_zeros
from topic_kernels.utils.arrays import Array, Floats, Matrix
from topic_kernels.utils.compiled import inner, jit, thread_count

# Rows in the form that the compiled distances read, and the blocks that threads share out.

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


# A natural logarithm that the compiler can vectorise, which the C library's is not.
#
# Write x = 2^e m with m between 1/sqrt(2) and sqrt(2), and z = (m - 1) / (m + 1). Then ln x = e ln
# 2 + 2 atanh(z), and 2 atanh(z) / z is a short polynomial in z^2. Every operation is spelt out,
# with no "fast math", so vector and scalar code give the same bits.

# The Chebyshev interpolant of 2 atanh(z) / z in z^2, highest power first.
_SERIES = (
    0.16837659970680488,
    0.18121934431215214,
    0.22223434547517906,
    0.2857141602110767,
    0.40000000061741614,
    0.6666666666655292,
    2.0000000000000004,
)
_LN2 = math.log(2)
_MANTISSA_BITS = np.uint64(52)
_CARRY_AT_ROOT_TWO = np.float64(2).view(np.uint64) - np.sqrt(np.float64(2)).view(np.uint64)
# An integer placed in the mantissa of 2^52 is converted to a float; AVX2 has no instruction for it.
_INTEGER_FRAME = np.float64(2**52).view(np.uint64)
_FRAME_AND_BIAS = float(2**52 + 1023)


def _type_fma(_context: Any, a: Any, _b: Any, _c: Any) -> Any:
    """a * b + c, in one instruction where the processor has it. The type is that of a."""

    def emit(_target: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        real = operands[0].type
        shape = ir.FunctionType(real, [real] * 3)
        fused = builder.module.declare_intrinsic("llvm.fmuladd", [real], shape)
        return builder.call(fused, operands)

    return a(a, a, a), emit


fma: Any = intrinsic(_type_fma)


@jit(forceinline=True)
def log(x: float) -> float:
    """ln x to a few units in the last place, for x from 1e-307 to 1e307; finite for subnormal x."""
    exponent = (np.float64(x).view(np.uint64) + _CARRY_AT_ROOT_TWO) >> _MANTISSA_BITS
    power = np.uint64(exponent << _MANTISSA_BITS).view(np.float64)
    e = np.uint64(exponent | _INTEGER_FRAME).view(np.float64) - _FRAME_AND_BIAS
    z = (x - power) / (x + power)
    square = z * z
    series = _SERIES[0]
    for coefficient in _SERIES[1:]:
        series = fma(series, square, coefficient)
    return fma(series, z, e * _LN2)


# NumPy's integers, because Numba would compile a function anew for each of Python's.
_KINDS: Array = np.arange(4)
JENSEN_SHANNON, CHI_SQUARED, MANHATTAN, LOG_SPLINE = _KINDS

_LANES = 8  # columns of a tile are padded with zeros to whole vectors
_CANCELLATION = 1e-8  # below this share of the overlap, a divergence has lost half its digits

# atanh(z) / z as a polynomial in z^2, highest power first: within 4e-15 for z up to 1/3, and exact
# at both ends (it interpolates at the Chebyshev extrema). Compiled code takes it as an argument,
# which then stays in registers; as constants, its terms would be loaded anew for every vector.
_ATANH = (
    0.0938559026908208,
    0.058764339436236324,
    0.07783215199484869,
    0.09085023811791111,
    0.11111326753144332,
    0.14285710084618577,
    0.20000000036968663,
    0.3333333333323758,
    1.0,
)

_Series = tuple[float, ...]


def additive_distances(kind: int, X: Matrix, Y: Matrix | None = None) -> Floats:
    """The distance of this `kind` between checked rows of X and of Y, or within X."""
    x, y, dimension = compress(X, Y)
    symmetric = Y is None
    x_own, y_own = np.zeros(len(x[0]) - 1), np.zeros(len(y[0]) - 1)
    _add_own_overlaps(kind, _ATANH, x, x_own)
    _add_own_overlaps(kind, _ATANH, y, y_own)
    out = np.empty((len(x_own), len(y_own)))

    def fill(block: Block) -> None:
        _, _, left, right = block
        tile = _lay_out(y, left, right, dimension)
        scratch = np.zeros((2, right - left + 2 * _LANES))
        _fill_block(kind, _ATANH, x, y, x_own, y_own, tile, block, symmetric, scratch, out)

    for_each_block(fill, x, y, symmetric)
    return out


@inner(forceinline=True)
def plus_jensen_shannon(series: _Series, total: float, p: float, q: float, gap: float) -> float:
    """`total` + 2 o(p, q), in the precision of the arguments. `gap` is ln p - ln q.

    With z = low / (2 high + low), that term needs no logarithm of its own and does not cancel:

        (p + q) ln(p + q) - p ln p - q ln q = low (|ln p - ln q| + (1 + z) atanh(z) / z).
    """
    low, high = p if p < q else q, p if p > q else q
    z = low / fma(type(high)(2), high, low)
    square, ratio = z * z, series[0]
    for coefficient in series[1:]:
        ratio = fma(ratio, square, coefficient)
    return fma(low, fma(ratio, z, ratio) + abs(gap), total)


@inner(forceinline=True)
def _plus_overlap(
    kind: int, series: _Series, total: float, p: float, log_p: float, q: float, log_q: float
) -> float:
    """`total` + o(p, q), or twice o for Jensen-Shannon, which is halved at the end."""
    if kind == JENSEN_SHANNON:
        return plus_jensen_shannon(series, total, p, q, log_p - log_q)
    if kind == CHI_SQUARED:
        return total + 2 * (p * q) / (p + q)
    if kind == MANHATTAN:
        return total + (abs(p) + abs(q) - abs(p - q))
    low = p if p < q else q
    return total + log(1 + p * q * (1 + 0.5 * low) - low * low * low * (1 / 6))


@jit(_nrt=False)
def _add_own_overlaps(kind: int, series: _Series, rows: Compressed, own: Floats) -> None:
    starts, _, values = rows
    for i in range(len(own)):
        for p in values[starts[i] : starts[i + 1]]:
            own[i] = _plus_overlap(kind, series, own[i], p, 0.0, p, 0.0)


def _lay_out(rows: Compressed, first: int, last: int, dimension: int) -> tuple[Array, ...]:
    """Rows `first` to `last` by column: column starts, row of each entry, q, and ln q.

    A column that is mostly non-zero is stored whole, which spares its loop the indirection.
    """
    starts, columns, _ = rows
    whole = _LANES * math.ceil((last - first) / _LANES)
    sizes = np.bincount(columns[starts[first] : starts[last]], minlength=dimension)
    sizes = (sizes + _LANES - 1) // _LANES * _LANES
    sizes[2 * sizes > whole] = whole
    column_starts = np.concatenate([[0], np.cumsum(sizes)])
    size = column_starts[-1]
    tile = (column_starts, np.full(size, whole, np.uint16), np.zeros(size), np.zeros(size))
    _transpose(rows, first, last, whole, column_starts[:-1].copy(), tile)
    return tile


@jit(_nrt=False)
def _transpose(
    rows: Compressed, first: int, last: int, whole: int, free: Array, tile: tuple[Array, ...]
) -> None:
    starts, columns, values = rows
    column_starts, owners, q, log_q = tile
    for j in range(first, last):
        for entry in range(starts[j], starts[j + 1]):
            k = columns[entry]
            is_whole = column_starts[k + 1] - column_starts[k] == whole
            place = column_starts[k] + j - first if is_whole else free[k]
            free[k] += 1
            owners[place] = j - first
            q[place] = values[entry]
            log_q[place] = log(values[entry])


@inner(forceinline=True)
def _add_terms(
    kind: int, series: _Series, p: float, q: Floats, log_q: Floats, sums: Floats
) -> None:
    """One loop for each kind, since a branch inside the loop would stop its vectorisation."""
    if kind == JENSEN_SHANNON:
        log_p = log(p)
        for j in range(len(q)):
            sums[j] = _plus_overlap(JENSEN_SHANNON, series, sums[j], p, log_p, q[j], log_q[j])
    elif kind == CHI_SQUARED:
        for j in range(len(q)):
            sums[j] = _plus_overlap(CHI_SQUARED, series, sums[j], p, 0.0, q[j], 0.0)
    elif kind == MANHATTAN:
        for j in range(len(q)):
            sums[j] = _plus_overlap(MANHATTAN, series, sums[j], p, 0.0, q[j], 0.0)
    else:
        for j in range(len(q)):
            sums[j] = _plus_overlap(LOG_SPLINE, series, sums[j], p, 0.0, q[j], 0.0)


@jit(_nrt=False)  # counting references to the slices would take as long as the arithmetic
def _fill_block(
    kind: int,
    series: _Series,
    x: Compressed,
    y: Compressed,
    x_own: Floats,
    y_own: Floats,
    tile: tuple[Array, ...],
    block: Block,
    symmetric: bool,
    scratch: Floats,
    out: Floats,
) -> None:
    starts, columns, values = x
    column_starts, owners, q, log_q = tile
    top, bottom, left, right = block
    whole = (right - left + _LANES - 1) // _LANES * _LANES
    sums, gathered = scratch[0, : whole + 1], scratch[1]  # padding is owned by the last sum
    factor = 0.5 if kind == JENSEN_SHANNON else 1.0
    for i in range(top, bottom):
        wanted = min(right, i + 1) - left if symmetric else right - left
        padded = (wanted + _LANES - 1) // _LANES * _LANES
        sums[:] = 0.0
        for entry in range(starts[i], starts[i + 1]):
            first = column_starts[columns[entry]]
            size = column_starts[columns[entry] + 1] - first
            last = first + min(size, padded)
            owner = owners[first : first if size == whole else last]
            for j in range(len(owner)):
                gathered[j] = sums[owner[j]]
            target = sums if size == whole else gathered
            _add_terms(kind, series, values[entry], q[first:last], log_q[first:last], target)
            for j in range(len(owner)):
                sums[owner[j]] = gathered[j]
        distances, others, close = out[i, left : left + wanted], y_own[left:], 0
        for j in range(wanted):
            own = 0.5 * (x_own[i] + others[j])
            distances[j] = factor * max(own - sums[j], 0.0)
            close += distances[j] <= _CANCELLATION * own
        if kind == JENSEN_SHANNON and close:  # rare, and kept out of the vectorised loop
            for j in range(wanted):
                if distances[j] <= _CANCELLATION * (0.5 * (x_own[i] + others[j])):
                    distances[j] = _close_divergence(x, i, y, left + j)
        if symmetric:
            for j in range(wanted):
                out[left + j, i] = distances[j]


@inner
def _close_divergence(x: Compressed, i: int, y: Compressed, j: int) -> float:
    """JS between two nearly equal rows, as a sum of non-negative terms, so nothing cancels."""
    (x_starts, x_columns, x_values), (y_starts, y_columns, y_values) = x, y
    a, b = x_starts[i], y_starts[j]
    total = 0.0
    while a < x_starts[i + 1] or b < y_starts[j + 1]:
        x_column = x_columns[a] if a < x_starts[i + 1] else 2**31
        y_column = y_columns[b] if b < y_starts[j + 1] else 2**31
        p = q = 0.0
        if x_column <= y_column:
            p, a = x_values[a], a + 1
        if y_column <= x_column:
            q, b = y_values[b], b + 1
        gap = abs(p - q) / (p + q)
        if gap > 1 - 1e-15:
            total += (p + q) * math.log(2)
        elif gap > 0.5:
            total += (p + q) * ((1 + gap) * math.log1p(gap) + (1 - gap) * math.log1p(-gap)) / 2
        elif gap > 0:
            total += (p + q) * (gap * math.atanh(gap) + math.log1p(-gap * gap) / 2)
    return total / 2
