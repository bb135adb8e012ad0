"""Numba compilation that is paid for once, and again whenever its source changes.

Numba's own cache watches only the file that defines a function, so it would keep stale machine
code after an edit to a function or a constant that was imported from another file.
"""

import hashlib
import operator
import os
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from topic_kernels.utils.arrays import Array
from topic_kernels.utils.source import code_digest

# Numba's environment variables that change machine code but not its cache's key.
_SETTINGS = ("OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO")


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit` without the GIL, cached beside the source or else in the user's cache folder.

    The cache follows the function's module and every module of the library that it imports.
    """
    if function is None:
        return partial(jit, **options)
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
    # Numba names the cache's files after the function, so a new name finds no old code.
    function.__qualname__ += f"_{_fingerprint(function.__module__)}"
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable: compile in each process
        return numba.njit(**options)(function)


# Compiles sooner, for a function that allocates nothing. A call from Python would crash.
inner = partial(jit, _nrt=False, no_cpython_wrapper=True)


@cache
def _fingerprint(module: str) -> str:
    """A digest of the source, which includes each function's options, and of Numba's settings."""
    settings = [os.environ.get(f"NUMBA_{name}") for name in _SETTINGS]
    return hashlib.sha256(repr([code_digest(module), settings]).encode()).hexdigest()[:12]


def thread_count() -> int:
    """Numba's setting, read without starting its thread pool, which does not survive a fork."""
    try:
        numba.threading_layer()
    except ValueError:  # not started, so `numba.set_num_threads` has not been called
        return vars(numba.config)["NUMBA_NUM_THREADS"]
    return numba.get_num_threads()


# Eight single-precision numbers that compiled code adds, multiplies and divides at once.
#
# Numba vectorises a plain loop too, but on entering it checks whether the arrays overlap, and on
# leaving it handles a remainder. In a loop over a few dozen topics, that costs more than the work.
# These functions can only be called from compiled code, and take matrices made by `table`.

LANES = 8
_CACHE_LINE = 64  # bytes
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
_TABLE = types.Array(types.float32, 2, "C")


def padded(columns: int) -> int:
    return -(-columns // LANES) * LANES


def table(rows: int, columns: int) -> Array:
    """Zeros, padded to whole lanes, and placed so that no lanes straddle two cache lines."""
    size = 4 * rows * padded(columns)
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(np.float32).reshape(rows, padded(columns))


class _Lanes(types.Type):
    """Numba's name for LLVM's vector."""


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(target: Any, builder: Any, operands: Any) -> Any:
    matrix, row, column = operands[:3]
    array = target.make_array(_TABLE)(target, builder, matrix)
    pointer = cgutils.get_item_pointer(target, builder, _TABLE, array, [row, column])
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _type_load(_context: Any, _matrix: Any, _row: Any, _column: Any) -> Any:
    """matrix[row, column : column + LANES]."""

    def emit(target: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        return builder.load(_address(target, builder, operands), align=4)

    return _LANES(_TABLE, types.intp, types.intp), emit


def _type_store(_context: Any, _matrix: Any, _row: Any, _column: Any, _lanes: Any) -> Any:
    """matrix[row, column : column + LANES] = lanes."""

    def emit(target: Any, builder: Any, _signature: Any, operands: Any) -> None:
        builder.store(operands[3], _address(target, builder, operands), align=4)

    return types.void(_TABLE, types.intp, types.intp, _LANES), emit


def _type_prefetch(_context: Any, _matrix: Any, _row: Any, _column: Any) -> Any:
    """Start to bring matrix[row, column] into the cache."""

    def emit(target: Any, builder: Any, _signature: Any, operands: Any) -> None:
        address = _address(target, builder, operands)
        shape = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        to_read, nearest_cache, is_data = _INDEX(0), _INDEX(3), _INDEX(1)
        builder.call(fetch, [address, to_read, nearest_cache, is_data])

    return types.void(_TABLE, types.intp, types.intp), emit


def _type_spread(_context: Any, _number: Any) -> Any:
    """One number in every lane."""

    def emit(_target: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), operands[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)([0] * LANES))

    return _LANES(types.float32), emit


def _type_total(_context: Any, _lanes: Any) -> Any:
    """The sum of the lanes, taken in pairs."""

    def emit(_target: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        sums = operands[0]
        for distance in (4, 2, 1):
            partners = ir.VectorType(_INDEX, LANES)([lane ^ distance for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_LANES), emit


def _type_at_least(_context: Any, _lanes: Any, _floor: Any) -> Any:
    """The larger of the two, lane by lane."""

    def emit(_target: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *operands), *operands)

    return _LANES(_LANES, _LANES), emit


def _define(operation: Any, instruction: str) -> None:
    def emit(_target: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        return getattr(builder, instruction)(*operands)

    type_callable(operation)(lambda _context: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, _Lanes, _Lanes)(emit)


load: Any = intrinsic(_type_load)
store: Any = intrinsic(_type_store)
prefetch: Any = intrinsic(_type_prefetch)
spread: Any = intrinsic(_type_spread)
total: Any = intrinsic(_type_total)
at_least: Any = intrinsic(_type_at_least)
_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
