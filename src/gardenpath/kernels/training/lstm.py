"""The part of an LSTM that goes word by word, forward and back, for training."""

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.encoders.lstm import lstm_cell
from gardenpath.kernels.jit.compiling import by_reference, entry, kernel
from gardenpath.kernels.simd.vectors import LANES, copy_row, load, store, tanh
from gardenpath.kernels.training.products import product


class Layer(NamedTuple):
    order: np.ndarray  # [direction] -> the tokens by time, the longest sentence's first
    counts: np.ndarray  # [time] -> how many sentences last so long
    gates: np.ndarray  # [token, direction]: their inputs, then their values, then their gradients
    last_outputs: np.ndarray  # [direction, token]
    last_cells: np.ndarray


class Running(NamedTuple):
    """Arrays by [direction, sentence]. They hold values going forward, and gradients going back."""

    outputs: np.ndarray
    cells: np.ndarray
    gates: np.ndarray
    sums: np.ndarray


@entry
def forward(whole: Layer, memory: Running, recurrent: np.ndarray, outputs: np.ndarray) -> None:
    layer, now = by_reference(whole), by_reference(memory)
    for direction in range(len(layer.order)):
        first = 0
        for count in layer.counts:
            if first:
                product(
                    now.outputs[direction][:count],
                    recurrent[direction],
                    now.gates[direction],
                    now.sums,
                )
            for slot in range(count):
                token = layer.order[direction, first + slot]
                output, cell = now.outputs[direction, slot], now.cells[direction, slot]
                copy_row(layer.last_outputs[direction, token], output)
                copy_row(layer.last_cells[direction, token], cell)
                lstm_cell(layer.gates[token, direction], now.gates[direction, slot], cell, output)
                copy_row(outputs[token, direction], output)
            first += count


@entry
def backward(whole: Layer, memory: Running, transposed: np.ndarray, to_outputs: np.ndarray) -> None:
    layer, now = by_reference(whole), by_reference(memory)
    for direction in range(len(layer.order)):
        first = layer.order.shape[1]
        for count in layer.counts[::-1]:
            first -= count
            for slot in range(count):
                token = layer.order[direction, first + slot]
                gates, last_cell = layer.gates[token, direction], layer.last_cells[direction, token]
                own, later = to_outputs[token, direction], now.outputs[direction, slot]
                _back_through_cell(gates, last_cell, own, later, now.cells[direction, slot])
                copy_row(now.gates[direction, slot], gates)
            if first:
                product(
                    now.gates[direction][:count],
                    transposed[direction],
                    now.outputs[direction],
                    now.sums,
                )


@kernel
def _back_through_cell(
    gates: np.ndarray,
    last_cell: np.ndarray,
    own: np.ndarray,
    later: np.ndarray,
    to_cell: np.ndarray,
) -> None:
    """The output's gradient is the sum of its `own` and that from the `later` word."""
    units = len(to_cell)
    for at in range(0, units, LANES):
        write, keep = load(gates, at), load(gates, units + at)
        candidate, read = load(gates, 2 * units + at), load(gates, 3 * units + at)
        last, to_output = load(last_cell, at), load(own, at) + load(later, at)
        squashed = tanh(keep * last + write * candidate)
        to_value = load(to_cell, at) + to_output * read * (1.0 - squashed * squashed)
        store(gates, at, to_value * candidate * write * (1.0 - write))
        store(gates, units + at, to_value * last * keep * (1.0 - keep))
        store(gates, 2 * units + at, to_value * write * (1.0 - candidate * candidate))
        store(gates, 3 * units + at, to_output * squashed * read * (1.0 - read))
        store(to_cell, at, to_value * keep)
