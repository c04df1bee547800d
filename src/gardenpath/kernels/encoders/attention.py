"""Self-attention within one window of subwords, in 32-bit floats."""

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.jit.compiling import as_int, kernel
from gardenpath.kernels.simd.tiles import TILE_PANELS, TILE_ROWS, float_tile
from gardenpath.kernels.simd.vectors import (
    LANES,
    NEVER,
    aligned,
    exp,
    load,
    log_normalizer,
    padded,
    prefetch,
    store,
)


class Attention(NamedTuple):
    """Scratch space for one head, laid out as the tiles read it."""

    keys: np.ndarray  # [panel of subwords, column, lane]
    values: np.ndarray  # [panel of columns, subword, lane]
    queries: np.ndarray  # [row of a tile, column]
    weights: np.ndarray  # [row of a tile, subword]
    sums: np.ndarray


def new_attention(subwords: int, head_size: int) -> Attention:
    span = padded(subwords)
    sizes = (span * head_size, span * head_size, TILE_ROWS * head_size, TILE_ROWS * span)
    return Attention(*(aligned((size,)) for size in (*sizes, TILE_ROWS * TILE_PANELS * LANES)))


@kernel
def attend(scratch: Attention, heads: int, inputs: np.ndarray, outputs: np.ndarray) -> None:
    """A row of `inputs` has a subword's queries, already scaled, then its keys and its values."""
    count, width = outputs.shape
    size, span = width // heads, -(-count // LANES) * LANES
    for subword in range(count):  # a head's reads are too scattered for the hardware to prefetch
        for column in range(0, 3 * width, LANES):
            prefetch(inputs[subword], column)
    panels = TILE_PANELS if size % (TILE_PANELS * LANES) == 0 else 1
    for offset in range(0, width, size):
        _lay_out(scratch, inputs, width + offset, 2 * width + offset, size)
        for first in range(0, count, TILE_ROWS):
            rows = min(TILE_ROWS, count - first)
            _weigh(scratch, inputs[first : first + rows], offset, size, count)
            for column in range(0, size, panels * LANES):
                values = scratch.values[column * span :]
                float_tile(values, scratch.weights, span, rows, panels, scratch.sums)
                for i in range(rows):
                    for lane in range(0, panels * LANES, LANES):
                        mixed = load(scratch.sums, i * TILE_PANELS * LANES + lane)
                        store(outputs[first + i], offset + column + lane, mixed)


@kernel
def _lay_out(scratch: Attention, inputs: np.ndarray, key: int, value: int, size: int) -> None:
    """Copy one head's keys and values into panels, and pad the last with the last subword."""
    span, keys = -(-len(inputs) // LANES) * LANES, scratch.keys
    for subword in range(span):
        row = inputs[min(subword, len(inputs) - 1)]
        place = subword // LANES * LANES * size + subword % LANES
        for column in range(size):
            keys[np.uintp(place + column * LANES)] = row[np.uintp(key + column)]
        for column in range(0, size, LANES):
            store(scratch.values, column * span + subword * LANES, load(row, value + column))


@kernel
def _weigh(scratch: Attention, rows: np.ndarray, query: int, size: int, count: int) -> None:
    """The softmax of each row's query times the keys."""
    span, weights, sums = -(-count // LANES) * LANES, scratch.weights, scratch.sums
    for i in range(len(rows)):
        for column in range(0, size, LANES):
            store(scratch.queries, i * size + column, load(rows[i], query + column))
    for subword in range(0, span, LANES):
        keys = scratch.keys[subword * size :]
        float_tile(keys, scratch.queries, size, len(rows), as_int(1), sums)
        for i in range(len(rows)):
            store(weights, i * span + subword, load(sums, i * TILE_PANELS * LANES))
    for start in range(0, len(rows) * span, span):
        for subword in range(start + count, start + span):
            weights[subword] = NEVER
        normalizer = log_normalizer(weights, start, count)
        for subword in range(start, start + span, LANES):
            store(weights, subword, exp(load(weights, subword) - normalizer))
