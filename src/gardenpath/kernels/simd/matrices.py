"""Weight matrices packed for the tiles, in 32-bit floats or 8-bit integers, and their product."""

from typing import Any, NamedTuple

import numpy as np

from gardenpath.kernels.jit.compiling import as_int, kernel
from gardenpath.kernels.simd.amx import (
    AMX_ROWS,
    amx_tile,
    built_for_amx,
    may_use_amx,
    shape_registers,
)
from gardenpath.kernels.simd.dot_products import RUN_CELLS
from gardenpath.kernels.simd.shorts import UNIT
from gardenpath.kernels.simd.tiles import TILE_PANELS, TILE_ROWS, byte_tile, float_tile
from gardenpath.kernels.simd.vectors import (
    LANES,
    NEVER,
    aligned,
    copy_row,
    largest_lane,
    load,
    maximum,
    padded,
    prefetch,
    store,
    store_bytes,
    tail,
)

_LARGEST_RUN = 127  # the largest total of the weights of one sign that share a 16-bit sum
_LARGEST_INPUT = 127
_INPUT_ZERO = 128  # inputs are unsigned bytes
_FEWEST_ON_AMX = 6  # rows; AMX costs more to start, and less for each row

MATRIX = np.dtype([(name, np.int64) for name in ("cell", "column", "inputs", "panels", "shorts")])


class Matrices(NamedTuple):
    layout: np.ndarray  # of MATRIX: where each one starts in `cells` and in the columns, its size
    cells: np.ndarray  # [panel, depth, lane] for each matrix in turn
    bias: np.ndarray  # [column]
    scale: np.ndarray  # [column] -> the value of a weight of 1
    zero: np.ndarray  # [column] -> the sum that an input of zeros gives
    quantized: bool
    on_amx: bool


MATRIX_ARRAYS = Matrices._fields[:-2]


class Stage(NamedTuple):
    """Scratch space for products."""

    cells: np.ndarray  # the input rows, side by side
    scale: np.ndarray  # [row]
    places: np.ndarray  # [row] -> where it starts in the outputs
    sums: np.ndarray  # one tile of floats
    work_done: np.ndarray  # [0] counts multiply-adds, for benchmarks


def new_stage(rows: int, inputs: int) -> Stage:
    return Stage(
        aligned((rows * inputs,)),
        aligned((rows,)),
        np.zeros(rows, np.int64),
        aligned((TILE_ROWS * TILE_PANELS * LANES,)),
        np.zeros(1, np.int64),
    )


def _scale_for_runs(vectors: np.ndarray) -> np.ndarray:
    """A scale for each vector, so that no 16-bit sum overflows, even after weights are rounded."""
    whole = np.pad(vectors, ((0, 0), (0, -vectors.shape[1] % LANES)))
    runs = np.ascontiguousarray(whole.T).reshape(-1, RUN_CELLS, 2, 2, len(vectors))
    larger_sign = (np.abs(runs).sum((1, 3)) + np.abs(runs.sum((1, 3)))) / 2
    return np.maximum(larger_sign.max((0, 1)), 1e-12) / (_LARGEST_RUN - RUN_CELLS)


class Packer:
    """Collects matrices and numbers them."""

    def __init__(self, quantized: bool) -> None:
        self._quantized = quantized
        self._index: list[tuple[int, ...]] = []
        self._parts: list[tuple[np.ndarray, ...]] = []
        self._cells = self._columns = 0

    def add(self, matrix: np.ndarray, bias: np.ndarray | None = None) -> int:
        """Add an [inputs, outputs] matrix. Its padding gives zeros."""
        outputs = matrix.shape[1]
        bias = np.zeros(outputs, np.float32) if bias is None else bias
        return self._add(matrix.T, bias, np.array([0, outputs]), 0.0)

    def add_for_shorts(self, matrix: np.ndarray) -> int:
        """Add a matrix whose 8-bit products are written as in `shorts.py`."""
        number = self.add(matrix / UNIT)
        self._index[number] = (*self._index[number][:-1], True)
        return number

    def add_choices(self, vectors: np.ndarray, bias: np.ndarray, starts: np.ndarray) -> int:
        """Add a matrix for each group of [choice, inputs] vectors. Returns the first's number."""
        return self._add(vectors, bias, starts, NEVER)

    def _add(self, vectors: np.ndarray, bias: np.ndarray, starts: np.ndarray, fill: float) -> int:
        sizes = np.diff(starts)
        panels = -(-sizes // LANES)
        first_panel = np.cumsum(panels) - panels
        places = np.arange(len(vectors)) + np.repeat(first_panel * LANES - starts[:-1], sizes)
        width, inputs = int(panels.sum()) * LANES, padded(vectors.shape[1])
        columns = np.zeros((width, inputs), np.int8 if self._quantized else np.float32)
        extras = np.tile(np.array([[fill], [1], [0]], np.float32), width)
        extras[0, places] = bias
        if self._quantized:
            scale = _scale_for_runs(vectors)
            vectors = np.rint(vectors / scale[:, None])
            extras[1:, places] = scale, _INPUT_ZERO * vectors.sum(1)
        columns[places, : vectors.shape[1]] = vectors
        cells = columns.view(np.int32).reshape(width // LANES, LANES, -1).transpose(0, 2, 1)
        first = len(self._index)
        self._index += [
            (self._cells + start * cells[0].size, self._columns + start * LANES, inputs, count, 0)
            for start, count in zip(first_panel.tolist(), panels.tolist(), strict=True)
        ]
        self._parts.append((cells.ravel(), *extras))
        self._cells += cells.size
        self._columns += width
        return first

    def finish(self) -> Matrices:
        cells, bias, scale, zero = (
            np.concatenate(parts, out=aligned((sum(map(len, parts)),), parts[0].dtype.type))
            for parts in zip(*self._parts, strict=True)
        )
        layout = np.array(self._index, MATRIX)
        return Matrices(layout, cells, bias, scale, zero, self._quantized, may_use_amx())


@kernel
def quantize(row: np.ndarray, inputs: int, cells: np.ndarray, start: int) -> float:
    """Write a row as bytes, and return its scale: what a difference of 1 is worth."""
    peaks = maximum(0.0, 1e-12)
    for column in range(0, inputs, LANES):
        values = load(row, column)
        peaks = maximum(peaks, maximum(values, 0.0 - values))
    scale = largest_lane(peaks) / np.float32(_LARGEST_INPUT)
    factor = np.float32(1) / scale
    for column in range(0, inputs, LANES):
        store_bytes(cells, start + column // 4, load(row, column) * factor + (_INPUT_ZERO + 0.5))
    return scale


@kernel
def multiply(
    matrices: Matrices,
    number: int,
    stage: Stage,
    inputs: np.ndarray,
    sources: np.ndarray,
    outputs: np.ndarray,
    targets: np.ndarray,
) -> None:
    """outputs[targets[i]] = inputs[sources[i]] @ matrix + bias, for each of the sources."""
    matrix, count = matrices.layout[number], len(sources)
    for i in range(count):
        row, start = inputs[sources[i]], i * matrix.inputs
        if matrices.quantized:
            stage.places[i] = targets[i] * outputs.shape[1]
            stage.scale[i] = quantize(row, matrix.inputs, stage.cells, start // 4)
        else:
            copy_row(stage.cells[start:], row[: matrix.inputs])
    if matrices.quantized:
        multiply_staged(matrices, matrix, stage, count, outputs[0], as_int(0))
    else:
        _multiply_floats(matrices, matrix, stage, targets[:count], outputs)


@kernel
def multiply_staged(
    matrices: Matrices, matrix: Any, stage: Stage, count: int, outputs: np.ndarray, fetched: int
) -> None:
    """Multiply the stage's 8-bit rows. Each tile prefetches `fetched` lines of the next weights."""
    panel, depth, in_shorts = 0, matrix.inputs // 4, matrix.shorts != 0
    stage.work_done[0] += count * matrix.inputs * matrix.panels * LANES
    on_amx = built_for_amx() and matrices.on_amx and count >= _FEWEST_ON_AMX
    most_rows, cells = TILE_ROWS, LANES
    if on_amx:
        most_rows = -(-count // -(-count // AMX_ROWS))  # equal tiles; the last may overlap
        while depth % cells:
            cells -= 1
        shape_registers(most_rows, cells)
    while panel < matrix.panels:
        panels = TILE_PANELS if panel + TILE_PANELS <= matrix.panels else 1
        weights = tail(matrices.cells, matrix.cell + panel * depth * LANES)
        at = matrix.column + panel * LANES
        columns = tail(matrices.zero, at), tail(matrices.scale, at), tail(matrices.bias, at)
        written = tail(outputs, panel * (LANES // 2 if in_shorts else LANES))
        for start in range(0, count, most_rows):
            first, end = min(start, count - most_rows) if on_amx else start, start + most_rows
            for line in range(start * fetched // TILE_ROWS, end * fetched // TILE_ROWS):
                prefetch(weights, (panels * depth + line) * LANES)
            rows = tail(stage.scale, first), tail(stage.places, first), written
            inputs, height = tail(stage.cells, first * depth), min(most_rows, count - first)
            if on_amx:
                amx_tile(weights, inputs, depth, height, panels, columns + rows, in_shorts, cells)
            else:
                byte_tile(weights, inputs, depth, height, panels, columns + rows, in_shorts)
        panel += panels


@kernel
def _multiply_floats(
    matrices: Matrices, matrix: Any, stage: Stage, targets: np.ndarray, outputs: np.ndarray
) -> None:
    panel, depth, count = 0, matrix.inputs, len(targets)
    stage.work_done[0] += count * matrix.inputs * matrix.panels * LANES
    while panel < matrix.panels:
        panels = TILE_PANELS if panel + TILE_PANELS <= matrix.panels else 1
        weights = tail(matrices.cells, matrix.cell + panel * depth * LANES)
        for first in range(0, count, TILE_ROWS):
            rows = min(TILE_ROWS, count - first)
            float_tile(weights, tail(stage.cells, first * depth), depth, rows, panels, stage.sums)
            for i in range(rows):
                for j in range(panels):
                    column = (panel + j) * LANES
                    total = load(stage.sums, (i * TILE_PANELS + j) * LANES)
                    total = total + load(matrices.bias, matrix.column + column)
                    store(outputs[targets[first + i]], column, total)
        panel += panels
