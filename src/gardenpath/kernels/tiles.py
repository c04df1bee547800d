"""The inner loop of every matrix product, written as LLVM instructions.

A tile is up to 4 input rows times up to 4 panels of 16 output columns, summed in registers.
Inputs and weights are both made of 32-bit cells: one float, or four bytes of 8-bit arithmetic.
Each sum runs in the same order in any tile, so a result does not depend on its batch.
"""

from collections.abc import Callable
from functools import partial, reduce
from itertools import chain, product
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from gardenpath.kernels.vectors import (
    FLOATS,
    INT32,
    INTEGERS,
    LANES,
    call,
    data_pointer,
    shuffle,
    splat,
)

TILE_ROWS = 4
TILE_PANELS = 4
# Without a dot-product instruction, widening each sum to 32 bits is a third of the work.
# Weights that are rounded for it let the sums of this many cells stay in 16.
RUN_CELLS = 4

MultiplyAdd = Callable[..., Any]  # builder, sums, and then inputs and weights for each cell


def _floats(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    inputs, weights = builder.bitcast(inputs, FLOATS), builder.bitcast(weights, FLOATS)
    return call(builder, "llvm.fmuladd.v16f32", FLOATS, inputs, weights, sums)


def _bytes_vnni(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    return call(builder, "llvm.x86.avx512.vpdpbusd.512", INTEGERS, sums, inputs, weights)


def _pair_sums(builder: Any, names: tuple[str, str], lanes: int, *cells: Any) -> Any:
    """Inputs and weights in turn, summed in 16 bits. `matrices` sees to it that they fit."""
    octets, shorts = (ir.VectorType(ir.IntType(bits), lanes * 32 // bits) for bits in (8, 16))
    operands = [builder.bitcast(x, octets) for x in cells]
    pairs = [call(builder, names[0], shorts, *operands[i : i + 2]) for i in range(0, len(cells), 2)]
    total, ones = reduce(builder.add, pairs), shorts([1] * 2 * lanes)
    return call(builder, names[1], ir.VectorType(INT32, lanes), total, ones)


def _bytes_avx512(builder: Any, sums: Any, *cells: Any) -> Any:
    names = ("llvm.x86.avx512.pmaddubs.w.512", "llvm.x86.avx512.pmaddw.d.512")
    return builder.add(sums, _pair_sums(builder, names, LANES, *cells))


def _bytes_avx2(builder: Any, sums: Any, *cells: Any) -> Any:
    names = ("llvm.x86.avx2.pmadd.ub.sw", "llvm.x86.avx2.pmadd.wd")
    low, high = (
        _pair_sums(builder, names, 8, *(shuffle(builder, x, x, lanes) for x in cells))
        for lanes in (range(8), range(8, 16))
    )
    return builder.add(sums, shuffle(builder, low, high, range(LANES)))


def _bytes_anywhere(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """The same sums from 16-bit products, which every processor has."""
    shorts = ir.VectorType(ir.IntType(16), 2 * LANES)
    eight, sixteen = shorts([8] * 2 * LANES), INTEGERS([16] * LANES)
    inputs, weights = builder.bitcast(inputs, shorts), builder.bitcast(weights, shorts)
    high = builder.mul(builder.lshr(inputs, eight), builder.ashr(weights, eight))
    inputs, weights = builder.shl(inputs, eight), builder.shl(weights, eight)
    low = builder.mul(builder.lshr(inputs, eight), builder.ashr(weights, eight))
    pairs = builder.bitcast(builder.add(high, low), INTEGERS)
    first = builder.ashr(builder.shl(pairs, sixteen), sixteen)
    return builder.add(sums, builder.add(first, builder.ashr(pairs, sixteen)))


def _emit_sums(
    builder: Any,
    multiply_add: MultiplyAdd,
    run: int,
    pointers: list[Any],
    depth: Any,
    rows: int,
    panels: range,
) -> None:
    weights, inputs, results = pointers

    def cell(base: Any, block: int, step: Any) -> Any:
        return builder.gep(base, [builder.add(builder.mul(depth, depth.type(block)), step)])

    kind = FLOATS if multiply_add is _floats else INTEGERS
    sums = {
        place: cgutils.alloca_once_value(builder, kind(None))
        for place in product(range(rows), panels)
    }
    with cgutils.for_range_slice(builder, depth.type(0), depth, depth.type(run)) as (first, _):
        steps = [builder.add(first, first.type(step)) for step in range(run)]
        columns = {
            panel: [builder.load(cell(weights, panel, step), align=4) for step in steps]
            for panel in panels
        }
        for row in range(rows):
            values = [splat(builder, builder.load(cell(inputs, row, step))) for step in steps]
            for panel in panels:
                total, cells = sums[row, panel], chain(*zip(values, columns[panel], strict=True))
                builder.store(multiply_add(builder, builder.load(total), *cells), total)
    for (row, panel), total in sums.items():
        value = builder.load(total)
        value = value if kind == FLOATS else builder.sitofp(value, FLOATS)
        builder.store(value, builder.gep(results, [INT32(row * TILE_PANELS + panel)]), align=4)


def _tile(quantized: bool, longest_run: int = 1) -> Any:
    @intrinsic
    def tile(
        typing: Any, weights: Any, inputs: Any, results: Any, depth: Any, rows: Any, panels: Any
    ) -> Any:
        """results[row, panel] = inputs[row, :depth] @ weights[panel, :depth], for 1 or 4 panels."""

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            features = context.codegen().magic_tuple()[2].split(",")
            multiply_add: MultiplyAdd = _floats
            if quantized:
                best: dict[str, MultiplyAdd] = {
                    "+avx512vnni": _bytes_vnni,
                    "+avx512bw": _bytes_avx512,
                    "+avx2": _bytes_avx2,
                }
                multiply_add = next((best[f] for f in best if f in features), _bytes_anywhere)
            registers = 16 if "+avx512f" in features else 4  # vectors to spare for sums
            run = longest_run if multiply_add in (_bytes_avx512, _bytes_avx2) else 1
            if run > 1:
                registers //= 2  # it holds more weights
            pointers = [
                builder.bitcast(data_pointer(context, builder, *array), kind.as_pointer())
                for *array, kind in zip(
                    signature.args, arguments, (INTEGERS, INT32, FLOATS), strict=False
                )
            ]
            emit = partial(_emit_sums, builder, multiply_add, run, pointers, arguments[3])
            for rows, panels in product(range(1, TILE_ROWS + 1), (1, TILE_PANELS)):
                matches = [
                    builder.icmp_signed("==", given, given.type(wanted))
                    for given, wanted in zip(arguments[4:], (rows, panels), strict=True)
                ]
                with builder.if_then(builder.and_(*matches)):
                    width = min(panels, max(1, registers // rows))
                    for first in range(0, panels, width):
                        emit(rows, range(first, first + width))

        return types.void(weights, inputs, results, types.intp, types.intp, types.intp), build

    return tile


float_tile = _tile(quantized=False)
byte_tile = _tile(quantized=True)
run_tile = _tile(quantized=True, longest_run=RUN_CELLS)
