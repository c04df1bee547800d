"""The layers of a BERT-like encoder, with 8-bit products. `pretrained/plain.py` is their twin.

Each row is scaled by itself, so a subword's vector depends on nothing outside its window.
"""

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.encoders.attention import Attention, attend, new_attention
from gardenpath.kernels.jit.compiling import by_reference, entry, kernel
from gardenpath.kernels.simd.matrices import Matrices, Stage, multiply_staged, new_stage, quantize
from gardenpath.kernels.simd.tiles import TILE_PANELS, TILE_ROWS
from gardenpath.kernels.simd.vectors import LANES, aligned, load, sigmoid, store, sum_of_lanes

# The products of a layer, in order.
ATTEND, MERGE, WIDEN, NARROW = range(4)
PRODUCTS = 4


class Transformer(NamedTuple):
    matrices: Matrices  # PRODUCTS for each layer
    balance: np.ndarray  # [matrix, centre or gain, input]: evens out inputs before they are rounded
    norms: np.ndarray  # [layer, after attention or at its end, gain or bias, column]
    heads: int
    epsilon: float


class Scratch(NamedTuple):
    stage: Stage
    attention: Attention
    hidden: np.ndarray  # [subword, column]: a layer's input, and then its output
    narrow: np.ndarray
    wide: np.ndarray
    row: np.ndarray


def new_scratch(transformer: Transformer, subwords: int) -> Scratch:
    width = transformer.norms.shape[-1]
    widest = max(3 * width, transformer.balance.shape[-1])
    return Scratch(
        new_stage(subwords, widest // 4),
        new_attention(subwords, width // transformer.heads),
        aligned((subwords, width)),
        aligned((subwords, width)),
        aligned((subwords, widest + LANES)),  # padded, so rows use different cache sets
        aligned((widest,)),
    )


@entry
def run_layer(whole: Transformer, memory: Scratch, layer: int, starts: np.ndarray) -> None:
    """Window i has the rows of `hidden` from starts[i] to starts[i + 1]."""
    transformer, scratch = by_reference(whole), by_reference(memory)
    count, first = starts[-1], PRODUCTS * layer
    _product(transformer, scratch, first + ATTEND, scratch.hidden[:count], scratch.wide)
    for window in range(len(starts) - 1):
        start, end = starts[window], starts[window + 1]
        attend(
            scratch.attention, transformer.heads, scratch.wide[start:end], scratch.narrow[start:end]
        )
    _product(transformer, scratch, first + MERGE, scratch.narrow[:count], scratch.narrow)
    _add_and_normalize(scratch, count, transformer.norms[layer, 0], transformer.epsilon)
    _product(transformer, scratch, first + WIDEN, scratch.hidden[:count], scratch.wide)
    _product(transformer, scratch, first + NARROW, scratch.wide[:count], scratch.narrow)
    _add_and_normalize(scratch, count, transformer.norms[layer, 1], transformer.epsilon)


@kernel
def _product(
    transformer: Transformer, scratch: Scratch, number: int, inputs: np.ndarray, outputs: np.ndarray
) -> None:
    size, stage = transformer.matrices.layout[number].inputs, scratch.stage
    centre, gain = transformer.balance[number, 0], transformer.balance[number, 1]
    for i in range(len(inputs)):
        row = inputs[i]
        for column in range(0, size, LANES):
            x = load(row, column)
            if number % PRODUCTS == NARROW:  # GELU, to within 0.0005
                x = x * sigmoid(x * (1.5957691 + 0.0713548 * x * x))
            store(scratch.row, column, (x - load(centre, column)) * load(gain, column))
        stage.scale[i] = quantize(scratch.row, size, stage.cells, i * (size // 4))
        stage.places[i] = i * outputs.shape[1]
    matrix, tiles = transformer.matrices.layout[number], -(-len(inputs) // TILE_ROWS)
    lines = min(-(-(size // 4) * TILE_PANELS // tiles), size // 16)
    multiply_staged(transformer.matrices, matrix, stage, len(inputs), outputs[0], lines)


@kernel
def _add_and_normalize(scratch: Scratch, count: int, norm: np.ndarray, epsilon: float) -> None:
    gain, bias = norm[0], norm[1]
    width = len(gain)
    for i in range(count):
        row, change = scratch.hidden[i], scratch.narrow[i]
        sums = squares = load(row, 0) * 0.0
        for column in range(0, width, LANES):
            x = load(row, column) + load(change, column)
            store(row, column, x)
            sums = sums + x
        mean = sum_of_lanes(sums) / width
        for column in range(0, width, LANES):
            x = load(row, column) - mean
            squares = squares + x * x
        factor = 1 / np.sqrt(sum_of_lanes(squares) / width + epsilon)
        for column in range(0, width, LANES):
            x = (load(row, column) - mean) * factor
            store(row, column, x * load(gain, column) + load(bias, column))
