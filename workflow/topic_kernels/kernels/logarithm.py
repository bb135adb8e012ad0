"""A natural logarithm that the compiler can vectorise, which the C library's is not.

Write x = 2^e m with m between 1/sqrt(2) and sqrt(2), and z = (m - 1) / (m + 1). Then
ln x = e ln 2 + 2 atanh(z), and 2 atanh(z) / z is a short polynomial in z^2. Every operation is
spelt out, with no "fast math", so vector and scalar code give the same bits.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from topic_kernels.compiled import jit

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
