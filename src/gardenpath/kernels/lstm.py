"""One step of an LSTM."""

import numpy as np

from gardenpath.kernels.compiling import kernel
from gardenpath.kernels.vectors import LANES, load, sigmoid, store, tanh


@kernel
def lstm_cell(
    gates: np.ndarray, recurrent: np.ndarray, cell: np.ndarray, output: np.ndarray
) -> None:
    """`gates` has the input's share of their sums, and gets their values."""
    units = len(cell)
    for column in range(0, 4 * units, LANES):
        total = load(gates, column) + load(recurrent, column)
        store(gates, column, tanh(total) if 2 * units <= column < 3 * units else sigmoid(total))
    for column in range(0, units, LANES):
        written = load(gates, column) * load(gates, 2 * units + column)
        value = load(gates, units + column) * load(cell, column) + written
        store(cell, column, value)
        store(output, column, load(gates, 3 * units + column) * tanh(value))
