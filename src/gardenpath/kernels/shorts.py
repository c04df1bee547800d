"""Numbers from -64 to 64 in 16 bits, two in the place of one float.

Summing a state's terms is bound by the cache. After 8-bit products, this is precision enough.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from gardenpath.kernels.vectors import FLOATS, LANES, call, saturated, shuffle, vector

UNIT = 1 / 512
SHORTS = ir.VectorType(ir.IntType(16), LANES)

_LARGEST = 32767.0
_TWICE = ir.VectorType(ir.IntType(16), 2 * LANES)


def as_shorts(values: np.ndarray) -> np.ndarray:
    return np.rint(values / UNIT).clip(-_LARGEST, _LARGEST).astype(np.int16).view(np.float32)


def narrowed(builder: Any, units: Any) -> Any:
    """A vector of floats that count units, as SHORTS."""
    return saturated(builder, units, SHORTS, -(2**15))


@intrinsic
def add_shorts(typing: Any, left: Any, right: Any) -> Any:
    """A sum that is out of range stops at its end."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = (builder.bitcast(argument, _TWICE) for argument in arguments)
        return builder.bitcast(call(builder, "llvm.sadd.sat.v32i16", _TWICE, *operands), FLOATS)

    return vector(left, right), build


@intrinsic
def widened(typing: Any, value: Any) -> Any:
    """The two vectors of floats, in units, that one of shorts holds."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shorts = builder.bitcast(arguments[0], _TWICE)
        halves = (shuffle(builder, shorts, shorts, range(at, at + LANES)) for at in (0, LANES))
        floats = [builder.sitofp(half, FLOATS) for half in halves]
        return context.make_tuple(builder, signature.return_type, floats)

    return types.UniTuple(vector, 2)(value), build
