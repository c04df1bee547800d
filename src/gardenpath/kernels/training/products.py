"""The product that the kernels of training share."""

import numpy as np

from gardenpath.kernels.jit.compiling import kernel
from gardenpath.kernels.simd.tiles import TILE_PANELS, TILE_ROWS, float_tile
from gardenpath.kernels.simd.vectors import LANES, aligned, load, store


def new_sums() -> np.ndarray:
    return aligned((TILE_ROWS * TILE_PANELS * LANES,))


@kernel
def product(inputs: np.ndarray, weights: np.ndarray, outputs: np.ndarray, sums: np.ndarray) -> None:
    """The first rows of `outputs` become inputs @ weights, which are [panel, input, lane]."""
    panel, depth = 0, inputs.shape[1]
    while panel < len(weights):
        panels = TILE_PANELS if panel + TILE_PANELS <= len(weights) else 1
        for first in range(0, len(inputs), TILE_ROWS):
            rows = min(TILE_ROWS, len(inputs) - first)
            float_tile(weights[panel], inputs[first], depth, rows, panels, sums)
            for i in range(rows):
                for j in range(panels):
                    total = load(sums, (i * TILE_PANELS + j) * LANES)
                    store(outputs[first + i], (panel + j) * LANES, total)
        panel += panels
