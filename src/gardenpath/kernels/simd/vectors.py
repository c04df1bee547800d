"""Sixteen floats as one value. LLVM lowers it to AVX-512, AVX2, SSE or NEON registers."""

import operator
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

from gardenpath.kernels.jit.compiling import kernel

LANES = 16
NEVER = -1e30  # the score of padding and of illegal choices: its exponential is zero

INT32 = ir.IntType(32)
FLOATS = ir.VectorType(ir.FloatType(), LANES)
INTEGERS = ir.VectorType(INT32, LANES)


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


Vector = Any  # for annotations
vector = VectorType()


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: VectorType) -> None:
        super().__init__(manager, numba_type, FLOATS)


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def aligned(shape: tuple[int, ...], dtype: type = np.float32, new: Any = np.zeros) -> np.ndarray:
    """Zeros that begin on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    memory: np.ndarray = new(size + LANES, dtype)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + size].reshape(shape)


def shuffle(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    mask = list(lanes)
    return builder.shuffle_vector(first, second, ir.VectorType(INT32, len(mask))(mask))


def splat(builder: Any, scalar: Any) -> Any:
    lanes = builder.insert_element(ir.VectorType(scalar.type, LANES)(None), scalar, INT32(0))
    return shuffle(builder, lanes, lanes, [0] * LANES)


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call one of LLVM's own intrinsics."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def data_pointer(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    return context.make_array(array_type)(context, builder, array).data


def _address(
    context: Any, builder: Any, signature: Any, arguments: Any, lanes: Any, span: int = LANES
) -> Any:
    """The address of `row[start : start + span]`. The row and the start are the first arguments."""
    row = context.make_array(signature.args[0])(context, builder, arguments[0])
    start = context.cast(builder, arguments[1], signature.args[1], types.intp)
    if numba.config.BOUNDSCHECK:
        for index in (start, builder.add(start, start.type(span - 1))):
            cgutils.do_boundscheck(context, builder, index, row.nitems)
    return builder.bitcast(builder.gep(row.data, [start]), lanes.as_pointer())


@intrinsic
def load(typing: Any, row: Any, start: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, FLOATS), align=4)

    return vector(row, start), build


@intrinsic
def store(typing: Any, row: Any, start: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, FLOATS)
        builder.store(arguments[2], address, align=4)

    return types.void(row, start, value), build


def saturated(builder: Any, floats: Any, kind: Any, lowest: int) -> Any:
    """Clamp to narrower integers, from `lowest` up. LLVM makes one instruction of this pattern."""
    whole, highest = builder.fptosi(floats, INTEGERS), lowest + 2**kind.element.width - 1
    for name, bound in (("smin", highest), ("smax", lowest)):
        whole = call(builder, f"llvm.{name}.v16i32", INTEGERS, whole, INTEGERS([bound] * LANES))
    return builder.trunc(whole, kind)


@intrinsic
def store_bytes(typing: Any, cells: Any, start: Any, value: Any) -> Any:
    """Round down to unsigned bytes, and put them in four 32-bit cells."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = ir.VectorType(ir.IntType(8), LANES)
        narrow = saturated(builder, arguments[2], lanes, 0)
        builder.store(narrow, _address(context, builder, signature, arguments, lanes, 4), align=4)

    return types.void(cells, start, value), build


@intrinsic
def tail(typing: Any, row: Any, start: Any) -> Any:
    """`row[start:]` of a contiguous row, without the arithmetic that clips a slice's bounds."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(row)(context, builder, arguments[0])
        view.data = builder.gep(view.data, arguments[1:])
        view.nitems = builder.sub(view.nitems, arguments[1])
        view.shape = cgutils.pack_array(builder, [view.nitems])
        return view._getvalue()

    return row(row, types.intp), build


@intrinsic
def prefetch(typing: Any, row: Any, start: Any) -> Any:
    """Ask for a line to be brought to the second-level cache. Any address is harmless."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = data_pointer(context, builder, signature.args[0], arguments[0])
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        call(builder, "llvm.prefetch.p0", ir.VoidType(), address, INT32(0), INT32(2), INT32(1))

    return types.void(row, types.intp), build


def _lanewise(instructions: Callable[..., Any]) -> Any:
    """An operation on two vectors, either of which may be a number."""

    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = [
                value
                if kind == vector
                else splat(builder, context.cast(builder, value, kind, types.float32))
                for kind, value in zip(signature.args, arguments, strict=True)
            ]
            return instructions(builder, *operands)

        return vector(left, right), build

    return operation


def _maximum(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def clamped(builder: Any, value: Any, bound: float) -> Any:
    """Clamp a value to plus or minus the bound. NaN is clamped too."""
    value, highest = _maximum(builder, value, FLOATS([-bound] * LANES)), FLOATS([bound] * LANES)
    return builder.select(builder.fcmp_ordered("<", value, highest), value, highest)


def _define_operator(symbol: Any, instruction: str) -> None:
    operation = _lanewise(lambda builder, *operands: getattr(builder, instruction)(*operands))

    @overload(symbol, jit_options={"_nrt": False})
    def _(left, right):  # type: ignore[no-untyped-def]  # Numba compares the two signatures
        return (lambda left, right: operation(left, right)) if vector in (left, right) else None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
maximum = _lanewise(_maximum)


@intrinsic
def lanes_above(typing: Any, value: Any, threshold: Any) -> Any:
    """A mask with a bit set for each lane that is above the threshold."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        above = builder.fcmp_ordered(">", arguments[0], splat(builder, arguments[1]))
        return builder.zext(builder.bitcast(above, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(value, types.float32), build


def _across_lanes(combine: Callable[..., Any]) -> Any:
    @intrinsic
    def reduction(typing: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            lanes = arguments[0]
            for half in (8, 4, 2, 1):
                low = shuffle(builder, lanes, lanes, range(half))
                lanes = combine(builder, low, shuffle(builder, lanes, lanes, range(half, 2 * half)))
            return builder.extract_element(lanes, INT32(0))

        return types.float32(value), build

    return reduction


largest_lane = _across_lanes(_maximum)
sum_of_lanes = _across_lanes(lambda builder, left, right: builder.fadd(left, right))

# A Chebyshev fit of 2^x on [-1/2, 1/2], highest power first: good to two parts in ten million.
_POWER_OF_TWO = (
    np.polynomial.Chebyshev.interpolate(np.exp2, 5, domain=[-0.5, 0.5])
    .convert(kind=np.polynomial.Polynomial)
    .coef[::-1]
)


@intrinsic
def exp(typing: Any, value: Any) -> Any:
    """e^x as 2^n 2^f: n goes straight into the exponent's bits, and a polynomial gives 2^f."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def constant(number: float) -> Any:
            return FLOATS([float(np.float32(number))] * LANES)

        power = clamped(builder, builder.fmul(arguments[0], constant(1 / np.log(2))), 60.0)
        rounder = constant(1.5 * 2**23)  # adding it leaves the nearest integer in the low bits
        rounded = builder.fadd(power, rounder)
        fraction = builder.fsub(power, builder.fsub(rounded, rounder))
        result = constant(_POWER_OF_TWO[0])
        for term in _POWER_OF_TWO[1:]:
            result = call(builder, "llvm.fmuladd.v16f32", FLOATS, result, fraction, constant(term))
        exponent = builder.shl(builder.bitcast(rounded, INTEGERS), INTEGERS([23] * LANES))
        return builder.bitcast(builder.add(builder.bitcast(result, INTEGERS), exponent), FLOATS)

    return vector(value), build


@kernel
def sigmoid(x: Vector) -> Vector:
    return 1.0 / (1.0 + exp(0.0 - x))


@kernel
def tanh(x: Vector) -> Vector:
    return 2.0 / (1.0 + exp(-2.0 * x)) - 1.0


@kernel
def reciprocals(left: Vector, right: Vector) -> tuple[Vector, Vector]:
    """Two reciprocals from one division, which is slow. The product of the two must be finite."""
    both = 1.0 / (left * right)
    return both * right, both * left


@kernel
def copy_row(target: np.ndarray, source: np.ndarray) -> None:
    for column in range(0, len(source), LANES):
        store(target, column, load(source, column))


@kernel
def prefetch_row(row: np.ndarray) -> None:
    for column in range(0, len(row), LANES):
        prefetch(row, column)


@kernel
def add_row(target: np.ndarray, source: np.ndarray) -> None:
    for column in range(0, len(source), LANES):
        store(target, column, load(target, column) + load(source, column))


@kernel
def largest(scores: np.ndarray, start: int, count: int) -> float:
    """The largest of `count` scores. They must be padded to a whole vector with NEVER."""
    peaks = load(scores, start)
    for column in range(start + LANES, start + count, LANES):
        peaks = maximum(peaks, load(scores, column))
    return largest_lane(peaks)


@kernel
def log_normalizer(scores: np.ndarray, start: int, count: int) -> float:
    """The log of the sum of the exponentials."""
    peak = largest(scores, start, count)
    total = exp(load(scores, start) - peak)
    for column in range(start + LANES, start + count, LANES):
        total = total + exp(load(scores, column) - peak)
    return np.float64(peak) + np.log(sum_of_lanes(total))
