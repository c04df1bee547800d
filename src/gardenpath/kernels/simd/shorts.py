"""Numbers from -44 to 44 in 16 bits, two in the place of one float.

The cache limits how fast a state's terms are summed, and 8-bit products need no more precision.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from gardenpath.kernels.simd.vectors import (
    FLOATS,
    INT32,
    INTEGERS,
    LANES,
    call,
    saturated,
    shuffle,
    vector,
)

_FRACTION_BITS = 9
# A sigmoid wants e^-x. In this unit, that is 2 to the power of a fixed-point number.
UNIT = -math.log(2) / 2**_FRACTION_BITS
SHORTS = ir.VectorType(ir.IntType(16), LANES)

_LARGEST = 32767.0
_BEND = 176  # in units: 2^f is nearly 1 + f - 0.344 f (1 - f)
_TWICE = ir.VectorType(ir.IntType(16), 2 * LANES)


def as_shorts(values: np.ndarray) -> np.ndarray:
    return np.rint(values / UNIT).clip(-_LARGEST, _LARGEST).astype(np.int16).view(np.float32)


def narrowed(builder: Any, units: Any) -> Any:
    """Convert a vector of floats, which are in multiples of UNIT, to SHORTS."""
    return saturated(builder, units, SHORTS, -(2**15))


@intrinsic
def add_shorts(typing: Any, left: Any, right: Any) -> Any:
    """A saturating sum of two vectors of 32 shorts."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = (builder.bitcast(argument, _TWICE) for argument in arguments)
        return builder.bitcast(call(builder, "llvm.sadd.sat.v32i16", _TWICE, *operands), FLOATS)

    return vector(left, right), build


@intrinsic
def exp_of_minus(typing: Any, value: Any) -> Any:
    """e^-x as two vectors of floats. It is good to 0.5%, far finer than the 8-bit products are.

    Shifted into a float's exponent and mantissa, a short gives the straight line from one power of
    two to the next. A parabola of its fraction bends that line.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        powers = builder.bitcast(arguments[0], _TWICE)
        fraction = builder.shl(powers, _TWICE([16 - _FRACTION_BITS] * 2 * LANES))
        parabola = _high_half(builder, fraction, builder.not_(fraction))
        # Without a step between the two products, LLVM does the second in 32 bits.
        twice = call(builder, "llvm.uadd.sat.v32i16", _TWICE, parabola, parabola)
        powers = builder.sub(powers, _high_half(builder, twice, _TWICE([_BEND // 2] * 2 * LANES)))
        floats = []
        for at in (0, LANES):
            half = builder.sext(shuffle(builder, powers, powers, range(at, at + LANES)), INTEGERS)
            bits = builder.shl(half, INTEGERS([23 - _FRACTION_BITS] * LANES))
            floats.append(builder.bitcast(builder.add(bits, INTEGERS([127 << 23] * LANES)), FLOATS))
        return context.make_tuple(builder, signature.return_type, floats)

    return types.UniTuple(vector, 2)(value), build


def _high_half(builder: Any, left: Any, right: Any) -> Any:
    """The upper 16 bits of each unsigned product."""
    wide = ir.VectorType(INT32, 2 * LANES)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.lshr(product, wide([16] * 2 * LANES)), _TWICE)
