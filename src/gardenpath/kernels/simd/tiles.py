"""The inner loop of every matrix product, written as LLVM instructions.

A tile is up to 4 input rows times 1 or 4 panels of 16 output columns, summed in registers.
Each sum runs in the same order in any tile, so a result does not depend on its batch.
"""

from collections.abc import Callable, Iterator
from itertools import chain, product
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from gardenpath.kernels.simd.dot_products import Form, form_for
from gardenpath.kernels.simd.shorts import SHORTS, narrowed
from gardenpath.kernels.simd.vectors import FLOATS, INT32, INTEGERS, LANES, data_pointer, splat

TILE_ROWS = 4
TILE_PANELS = 4

Sums = dict[tuple[Any, int], Any]  # row and panel -> a vector


def pointer_to(context: Any, builder: Any, kind: Any, array: Any, to: Any) -> Any:
    return builder.bitcast(data_pointer(context, builder, kind, array), to.as_pointer())


def _sums(
    builder: Any, form: Form, operands: list[Any], zero: Any, rows: range, panels: range
) -> Sums:
    weights, inputs, depth = operands

    def cell(base: Any, block: int, step: Any) -> Any:
        address = builder.gep(base, [builder.add(builder.mul(depth, depth.type(block)), step)])
        return builder.load(address, align=4)

    sums = {place: cgutils.alloca_once_value(builder, zero) for place in product(rows, panels)}
    with cgutils.for_range_slice(builder, depth.type(0), depth, depth.type(form.cells)) as (at, _):
        steps = [builder.add(at, at.type(step)) for step in range(form.cells)]
        columns = {panel: [cell(weights, panel, step) for step in steps] for panel in panels}
        for row in rows:
            values = [splat(builder, cell(inputs, row, step)) for step in steps]
            for panel in panels:
                total, cells = sums[row, panel], chain(*zip(values, columns[panel], strict=True))
                builder.store(form.emit(builder, builder.load(total), *cells), total)
    return {place: builder.load(total) for place, total in sums.items()}


def _tile(
    context: Any, builder: Any, signature: Any, arguments: Any, quantized: bool
) -> Iterator[Sums]:
    """Yield the sums for each possible size of tile, while the builder is in that size's branch.

    The arguments begin with the weights, the inputs, the depth, the rows and the panels.
    """
    form = form_for(*context.codegen().magic_tuple(), quantized)
    arrays = zip(signature.args, arguments, (INTEGERS, INT32), strict=False)
    operands = [*(pointer_to(context, builder, *array) for array in arrays), arguments[2]]
    zero = (INTEGERS if quantized else FLOATS)(None)
    for rows, panels in product(range(1, TILE_ROWS + 1), (1, TILE_PANELS)):
        matches = [
            builder.icmp_signed("==", given, given.type(wanted))
            for given, wanted in zip(arguments[3:5], (rows, panels), strict=True)
        ]
        with builder.if_then(builder.and_(*matches)):
            height = 1 if form.row_by_row else rows
            width = min(panels, max(1, form.registers // height))
            width -= width == 3
            for top, left in product(range(0, rows, height), range(0, panels, width)):
                block = range(top, top + height), range(left, left + width)
                yield _sums(builder, form, operands, zero, *block)


@intrinsic
def float_tile(
    typing: Any, weights: Any, inputs: Any, depth: Any, rows: Any, panels: Any, results: Any
) -> Any:
    """results[row, panel] = inputs[row, :depth] @ weights[panel, :depth]"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = pointer_to(context, builder, results, arguments[5], FLOATS)
        for sums in _tile(context, builder, signature, arguments, quantized=False):
            for (row, panel), total in sums.items():
                address = builder.gep(start, [INT32(row * TILE_PANELS + panel)])
                builder.store(total, address, align=4)

    return types.void(weights, inputs, types.intp, types.intp, types.intp, results), build


@intrinsic
def byte_tile(
    typing: Any,
    weights: Any,
    inputs: Any,
    depth: Any,
    rows: Any,
    panels: Any,
    epilogue: Any,
    in_shorts: Any,
) -> Any:
    """The same product in 8 bits, turned into floats or shorts while it is still in the registers.

    `epilogue` has each column's zero, scale and bias, each row's scale and place in the outputs,
    and those outputs. Shorts get no bias. All start at this tile's first row or column.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for sums in _tile(context, builder, signature, arguments, quantized=True):
            write_sums(context, builder, sums, epilogue, arguments[5], arguments[6])

    sizes = (types.intp,) * 3
    return types.void(weights, inputs, *sizes, epilogue, types.boolean), build


def write_sums(
    context: Any, builder: Any, sums: Sums, epilogue: Any, arrays: Any, in_shorts: Any
) -> None:
    """`epilogue` is the type of `arrays`, which `byte_tile` describes."""
    zero, scale, bias, row_scale, place, outputs = (
        _reader(builder, data_pointer(context, builder, kind, array))
        for kind, array in zip(epilogue, cgutils.unpack_tuple(builder, arrays), strict=True)
    )
    centred = form_for(*context.codegen().magic_tuple(), True).centres
    factors = {row: splat(builder, builder.load(row_scale(row))) for row, _ in sums}
    starts = {row: builder.load(place(row)) for row, _ in sums}
    columns = {
        panel: [builder.load(part(panel * LANES, FLOATS), align=4) for part in (zero, scale, bias)]
        for _, panel in sums
    }
    values = {}
    for (row, panel), total in sums.items():
        offset, factor, added = columns[panel]
        if not centred:
            total = builder.sub(total, builder.fptosi(offset, INTEGERS))
        value = builder.fmul(builder.sitofp(total, FLOATS), factor)
        values[row, panel] = builder.fmul(value, factors[row]), added
    with builder.if_else(in_shorts) as branches:
        for branch, kind in zip(branches, (SHORTS, FLOATS), strict=True):
            with branch:
                for (row, panel), (value, added) in values.items():
                    address = builder.gep(outputs(starts[row], kind), [INT32(panel)])
                    stored = (
                        narrowed(builder, value) if kind is SHORTS else builder.fadd(value, added)
                    )
                    builder.store(stored, address, align=4)


def _reader(builder: Any, data: Any) -> Callable[..., Any]:
    """The address of an element, or of a vector that starts there."""

    def address(index: Any, kind: Any = None) -> Any:
        pointer = builder.gep(data, [INT32(index) if isinstance(index, int) else index])
        return builder.bitcast(pointer, kind.as_pointer()) if kind else pointer

    return address
