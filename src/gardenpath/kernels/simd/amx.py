"""8-bit products on Intel's matrix units, AMX. They give the same numbers as `tiles.byte_tile`.

The units have eight registers of up to 16 rows. Here four hold a panel's sums each, one holds the
inputs, and the others take turns with the weights.
"""

import ctypes
import sys
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, registry, types
from numba.extending import intrinsic

from gardenpath.kernels.simd.tiles import TILE_PANELS, pointer_to, write_sums
from gardenpath.kernels.simd.vectors import INT32, INTEGERS, LANES, call

AMX_ROWS = 16

_BYTE, _SHORT, _INDEX = ir.IntType(8), ir.IntType(16), ir.IntType(64)
_INPUTS, _WEIGHTS = TILE_PANELS, (5, 6, 7)
_ARCH_PRCTL, _REQUEST_PERMISSION, _TILE_DATA = 158, 0x1023, 18


def _is_built_for(context: Any) -> bool:
    return "+amx-int8" in context.codegen().magic_tuple()[2].split(",")


@cache
def may_use_amx() -> bool:
    """Linux lends a process the registers only if it asks, and may refuse."""
    if sys.platform != "linux" or not _is_built_for(registry.cpu_target.target_context):
        return False
    request = map(ctypes.c_long, (_ARCH_PRCTL, _REQUEST_PERMISSION, _TILE_DATA))
    return bool(ctypes.CDLL(None).syscall(*request) == 0)


@intrinsic
def built_for_amx(typing: Any) -> Any:
    """A portable build has no AMX instructions, even where it runs on a processor with them."""
    return types.boolean(), lambda context, *_: cgutils.bool_t(_is_built_for(context))


def _emit(builder: Any, name: str, *operands: Any) -> None:
    """Emit one instruction. An operand that is an integer is the number of a register."""
    values = (_BYTE(operand) if isinstance(operand, int) else operand for operand in operands)
    call(builder, f"llvm.x86.{name}", ir.VoidType(), *values)


@intrinsic
def shape_registers(typing: Any, rows: Any, cells: Any) -> Any:
    """Set the registers up for tiles of `rows` rows, which multiply `cells` cells at a step."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if not _is_built_for(context):
            return
        rows, cells = (builder.trunc(argument, _SHORT) for argument in arguments)
        full = _SHORT(4 * LANES)
        shapes = [(rows, full)] * TILE_PANELS + [(rows, builder.mul(cells, _SHORT(4)))]
        shapes += [(cells, full)] * len(_WEIGHTS)
        # The layout is Intel's: palette 1, the widths from byte 16, and the heights from byte 48.
        widths, heights = ir.VectorType(_SHORT, 16)(None), ir.VectorType(_BYTE, 16)(None)
        for register, (height, width) in enumerate(shapes):
            widths = builder.insert_element(widths, width, INT32(register))
            heights = builder.insert_element(heights, builder.trunc(height, _BYTE), INT32(register))
        table = builder.bitcast(cgutils.alloca_once(builder, INTEGERS), cgutils.voidptr_t)
        for start, part in {0: heights.type([1] + [0] * 15), 16: widths, 48: heights}.items():
            address = builder.bitcast(builder.gep(table, [INT32(start)]), part.type.as_pointer())
            builder.store(part, address, align=1)
        _emit(builder, "ldtilecfg", table)

    return types.void(types.intp, types.intp), build


@intrinsic
def amx_tile(
    typing: Any,
    weights: Any,
    inputs: Any,
    depth: Any,
    rows: Any,
    panels: Any,
    epilogue: Any,
    in_shorts: Any,
    cells: Any,
) -> Any:
    """`byte_tile`, for the rows and cells that the registers were shaped for."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if not _is_built_for(context):
            return
        depth, rows, panels, epilogue_arrays, in_shorts, cells = arguments[2:]
        weights_start = pointer_to(context, builder, weights, arguments[0], INTEGERS)
        inputs_start = pointer_to(context, builder, inputs, arguments[1], INT32)
        sums = cgutils.alloca_once(builder, INTEGERS, AMX_ROWS * TILE_PANELS)

        def move(name: str, register: int, start: Any, at: Any, stride: Any) -> None:
            address = builder.bitcast(builder.gep(start, [at]), cgutils.voidptr_t)
            _emit(builder, name, register, address, stride)

        for count in (1, TILE_PANELS):
            with builder.if_then(builder.icmp_signed("==", panels, _INDEX(count))):
                for panel in range(count):
                    _emit(builder, "tilezero", panel)
                with cgutils.for_range_slice(builder, _INDEX(0), depth, cells) as (at, _):
                    move("tileloadd64", _INPUTS, inputs_start, at, builder.mul(depth, _INDEX(4)))
                    for panel in range(count):
                        register = _WEIGHTS[panel % len(_WEIGHTS)]
                        first = builder.add(builder.mul(depth, _INDEX(panel)), at)
                        move("tileloadd64", register, weights_start, first, _INDEX(4 * LANES))
                        _emit(builder, "tdpbusd", panel, _INPUTS, register)
                for panel in range(count):
                    move("tilestored64", panel, sums, _INDEX(panel), _INDEX(4 * LANES * count))
                with cgutils.for_range(builder, rows) as row:
                    start = builder.gep(sums, [builder.mul(row.index, _INDEX(count))])
                    totals = {
                        (row.index, panel): builder.load(builder.gep(start, [INT32(panel)]))
                        for panel in range(count)
                    }
                    write_sums(context, builder, totals, epilogue, epilogue_arrays, in_shorts)

    sizes = (types.intp,) * 3
    return types.void(weights, inputs, *sizes, epilogue, types.boolean, types.intp), build
