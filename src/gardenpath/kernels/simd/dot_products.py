"""sums += inputs . weights for 16 columns, in the best instructions that the processor has.

Inputs and weights are made of 32-bit cells: one float, or four bytes. All forms of the 8-bit
product give the same integers.
"""

from collections.abc import Callable
from functools import cache, reduce
from typing import Any, NamedTuple

from llvmlite import binding, ir

from gardenpath.kernels.simd.vectors import FLOATS, INT32, INTEGERS, LANES, call, shuffle

# Without a dot-product instruction, widening each sum to 32 bits is a third of the work.
# `matrices` rounds the weights so that the sums of this many cells stay in 16.
RUN_CELLS = 4

_SIGN_BITS = -0x7F7F7F80  # of a cell's four bytes

# LLVM turns this into `sdot` if the processor has it. Its list of features does not always say.
_PROBE = """
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>)
define i32 @probe(<16 x i8> %a, <16 x i8> %b) {
  %c = sext <16 x i8> %a to <16 x i32>
  %d = sext <16 x i8> %b to <16 x i32>
  %e = mul <16 x i32> %c, %d
  %f = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %e)
  ret i32 %f
}"""


class Form(NamedTuple):
    emit: Callable[..., Any]  # given a builder, sums, and then inputs and weights for each cell
    cells: int  # how many cells it takes at once
    registers: int  # how many vectors of sums fit in the registers
    centres: bool = False  # whether it takes 128 off each input itself
    row_by_row: bool = False  # true if keeping weights for the next row would spill registers


def _floats(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    inputs, weights = builder.bitcast(inputs, FLOATS), builder.bitcast(weights, FLOATS)
    return call(builder, "llvm.fmuladd.v16f32", FLOATS, inputs, weights, sums)


def _in_parts(lanes: int, emit: Callable[..., Any]) -> Callable[..., Any]:
    """Make a product of 16 lanes from one for registers that have only `lanes`."""

    def whole(builder: Any, *vectors: Any) -> Any:
        parts = [
            emit(builder, *(shuffle(builder, x, x, range(first, first + lanes)) for x in vectors))
            for first in range(0, LANES, lanes)
        ]
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [shuffle(builder, a, b, range(2 * a.type.count)) for a, b in pairs]
        return parts[0]

    return whole


def _as_integers(builder: Any, vector: Any, bits: int) -> Any:
    return builder.bitcast(vector, ir.VectorType(ir.IntType(bits), vector.type.count * 32 // bits))


def _vnni(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    name = f"llvm.x86.avx512.vpdpbusd.{32 * sums.type.count}"
    return call(builder, name, sums.type, sums, inputs, weights)


def _sdot(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    signed = builder.xor(inputs, inputs.type([INT32(_SIGN_BITS)] * 4))
    operands = (_as_integers(builder, x, 8) for x in (weights, signed))
    return call(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", sums.type, sums, *operands)


def _pair_sums(builder: Any, sums: Any, *cells: Any) -> Any:
    multiply, widen = {
        8: ("llvm.x86.avx2.pmadd.ub.sw", "llvm.x86.avx2.pmadd.wd"),
        16: ("llvm.x86.avx512.pmaddubs.w.512", "llvm.x86.avx512.pmaddw.d.512"),
    }[sums.type.count]
    shorts = ir.VectorType(ir.IntType(16), 2 * sums.type.count)
    octets = [_as_integers(builder, x, 8) for x in cells]
    pairs = [call(builder, multiply, shorts, *octets[i : i + 2]) for i in range(0, len(cells), 2)]
    total, ones = reduce(builder.add, pairs), shorts([1] * shorts.count)
    return builder.add(sums, call(builder, widen, sums.type, total, ones))


def _anywhere(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """The 8-bit product, made from the 16-bit ones that every processor has."""
    inputs, weights = _as_integers(builder, inputs, 16), _as_integers(builder, weights, 16)
    eight, sixteen = inputs.type([8] * 2 * LANES), INTEGERS([16] * LANES)
    high = builder.mul(builder.lshr(inputs, eight), builder.ashr(weights, eight))
    inputs, weights = builder.shl(inputs, eight), builder.shl(weights, eight)
    low = builder.mul(builder.lshr(inputs, eight), builder.ashr(weights, eight))
    pairs = builder.bitcast(builder.add(high, low), INTEGERS)
    first = builder.ashr(builder.shl(pairs, sixteen), sixteen)
    return builder.add(sums, builder.add(first, builder.ashr(pairs, sixteen)))


BYTE_FORMS = {  # the best first
    "avx512vnni": Form(_vnni, 1, 16),
    "avx512bw": Form(_pair_sums, RUN_CELLS, 8),
    "avxvnni": Form(_in_parts(8, _vnni), 1, 4),
    "avx2": Form(_in_parts(8, _pair_sums), RUN_CELLS, 4, row_by_row=True),
    "dotprod": Form(_in_parts(4, _sdot), 1, 4, centres=True),
    "any": Form(_anywhere, 1, 4),
}


@cache
def form_for(triple: str, processor: str, features: str, quantized: bool) -> Form:
    present = {name[1:] for name in features.split(",") if name.startswith("+")} | {"any"}
    if not quantized:
        return Form(_floats, 1, 16 if "avx512f" in present else 4)
    if triple.startswith(("aarch64", "arm64")):
        machine = binding.Target.from_triple(triple).create_target_machine(processor, features)
        if "sdot" in machine.emit_assembly(binding.parse_assembly(_PROBE)):
            present.add("dotprod")
    return next(form for name, form in BYTE_FORMS.items() if name in present)
