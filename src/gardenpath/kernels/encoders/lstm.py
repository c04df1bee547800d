"""One step of an LSTM."""

import numpy as np

from gardenpath.kernels.jit.compiling import kernel
from gardenpath.kernels.simd.vectors import LANES, exp, load, reciprocals, store, tanh


@kernel
def lstm_cell(
    gates: np.ndarray, recurrent: np.ndarray, cell: np.ndarray, output: np.ndarray
) -> None:
    """`gates` comes with the input's part of each gate's sum, and ends with the gates' values."""
    units = len(cell)
    for at in range(0, 4 * units, LANES):  # short loops let the processor overlap iterations
        steepness = -2.0 if 2 * units <= at < 3 * units else -1.0  # a tanh is a steeper sigmoid
        store(gates, at, 1.0 + exp(steepness * (load(gates, at) + load(recurrent, at))))
    for at in range(0, units, LANES):
        write, keep = reciprocals(load(gates, at), load(gates, units + at))
        candidate, read = reciprocals(load(gates, 2 * units + at), load(gates, 3 * units + at))
        candidate = 2.0 * candidate - 1.0
        store(cell, at, keep * load(cell, at) + write * candidate)
        store(gates, at, write)
        store(gates, units + at, keep)
        store(gates, 2 * units + at, candidate)
        store(gates, 3 * units + at, read)
    for at in range(0, units, LANES):
        store(output, at, load(gates, 3 * units + at) * tanh(load(cell, at)))
