"""A bidirectional LSTM over many sentences at once: the small encoder, or a frozen one's head."""

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.encoders.lstm import lstm_cell
from gardenpath.kernels.jit.compiling import by_reference, entry, kernel
from gardenpath.kernels.network.packing import Embeddings, embed, pad_gates
from gardenpath.kernels.simd.matrices import Matrices, Packer, Stage, multiply, new_stage
from gardenpath.kernels.simd.vectors import add_row, aligned, copy_row, padded, prefetch_row
from gardenpath.model.encoders import DIRECTIONS
from gardenpath.model.features import CASING

_TOGETHER = 16  # sentences that share each product


class Encoder(NamedTuple):
    matrices: Matrices  # input and recurrent for each layer and direction, then the output's
    embeddings: Embeddings
    layers: int
    units: int
    casings: np.ndarray  # only a head has rows here, and its projection is the last matrix


class _Scratch(NamedTuple):
    stage: Stage
    frozen: np.ndarray
    layers: np.ndarray  # [2, token]: a layer reads one, and writes the other
    sources: np.ndarray
    slots: np.ndarray
    from_input: np.ndarray  # this and the rest have a row for each slot
    from_history: np.ndarray
    history: np.ndarray
    cells: np.ndarray


def pack_encoder(
    weights: dict[str, np.ndarray], layers: int, embeddings: Embeddings, quantized: bool
) -> Encoder:
    packer, is_head = Packer(quantized), "head_input" in weights

    def on_both_directions(matrix: np.ndarray) -> np.ndarray:
        return pad_gates(matrix.T, 2).T

    for layer in range(layers):
        for direction in DIRECTIONS:
            name = f"lstm{layer}_{direction}"
            matrix, bias = (pad_gates(weights[f"{name}_{part}"], 4) for part in ("input", "bias"))
            packer.add(on_both_directions(matrix) if layer or is_head else matrix, bias)
            packer.add(pad_gates(weights[f"{name}_recurrent"], 4))
    packer.add(on_both_directions(weights["encoder_output"]), weights["encoder_output_bias"])
    units = padded(len(weights["encoder_output"]) // 2)
    if is_head:
        packer.add(pad_gates(weights["head_input"], 2))
    casings = pad_gates(weights["head_casing"], 2) if is_head else aligned((0, 0))
    return Encoder(packer.finish(), embeddings, layers, units, casings)


def encode(
    encoder: Encoder, rows: np.ndarray, starts: np.ndarray, frozen: np.ndarray | None = None
) -> np.ndarray:
    """A vector for each row. Sentence i has the rows from starts[i] to starts[i + 1].

    A head needs the `frozen` encoder's vectors, standardized.
    """
    frozen = aligned((0, 0)) if frozen is None else frozen
    embedding, units = encoder.embeddings.rows.shape[1], encoder.units
    width = max(embedding, 2 * units)
    scratch = _Scratch(
        new_stage(_TOGETHER, max(width, frozen.shape[1])),
        frozen,
        aligned((2, len(rows), width), new=np.empty),
        np.zeros(_TOGETHER, np.int64),
        np.arange(_TOGETHER),
        *(aligned((_TOGETHER, size)) for size in (4 * units, 4 * units, units, units)),
    )
    order = np.argsort(-np.diff(starts), kind="stable")
    output = aligned((len(rows), embedding))
    _encode(encoder, scratch, rows, np.stack([starts[order], starts[order + 1]], 1), output)
    return output


@entry
def _encode(
    whole: Encoder, memory: _Scratch, rows: np.ndarray, bounds: np.ndarray, output: np.ndarray
) -> None:
    """`bounds` has each sentence's first row and its end, the longest sentence first."""
    encoder, scratch = by_reference(whole), by_reference(memory)
    if len(encoder.casings):
        _multiply_all(encoder, scratch, 4 * encoder.layers + 1, scratch.frozen, scratch.layers[0])
    for token in range(len(rows)):
        if len(encoder.casings):
            add_row(scratch.layers[0, token], encoder.casings[rows[token, CASING]])
        else:
            embed(encoder.embeddings, rows[token], scratch.layers[0, token])
    # One direction of one layer at a time keeps its weights in the cache.
    for lstm in range(2 * encoder.layers):
        for first in range(0, len(bounds), _TOGETHER):
            _run_lstm(encoder, scratch, lstm, bounds[first : first + _TOGETHER])
        if len(encoder.casings) and lstm % 2:  # a head's layer adds to its input
            read = lstm // 2 % 2
            for token in range(len(rows)):
                add_row(scratch.layers[1 - read, token], scratch.layers[read, token])
    _multiply_all(encoder, scratch, 4 * encoder.layers, scratch.layers[encoder.layers % 2], output)


@kernel
def _multiply_all(
    encoder: Encoder, scratch: _Scratch, matrix: int, inputs: np.ndarray, outputs: np.ndarray
) -> None:
    for first in range(0, len(inputs), _TOGETHER):
        slots, stage = scratch.slots[: len(inputs) - first], scratch.stage
        multiply(encoder.matrices, matrix, stage, inputs[first:], slots, outputs[first:], slots)


@kernel
def _run_lstm(encoder: Encoder, scratch: _Scratch, lstm: int, bounds: np.ndarray) -> None:
    layer, backward = lstm // 2, lstm % 2
    inputs, outputs = scratch.layers[layer % 2], scratch.layers[1 - layer % 2]
    matrices, stage, count = encoder.matrices, scratch.stage, len(bounds)
    for slot in range(count):
        for unit in range(encoder.units):
            scratch.history[slot, unit] = scratch.cells[slot, unit] = 0
    for time in range(bounds[0, 1] - bounds[0, 0]):
        while bounds[count - 1, 1] - bounds[count - 1, 0] <= time:
            count -= 1
        tokens, slots = scratch.sources[:count], scratch.slots[:count]
        for slot in range(count):
            tokens[slot] = bounds[slot, 1] - 1 - time if backward else bounds[slot, 0] + time
        multiply(matrices, 2 * lstm, stage, inputs, tokens, scratch.from_input, slots)
        multiply(matrices, 2 * lstm + 1, stage, scratch.history, slots, scratch.from_history, slots)
        for slot in range(count):
            # A batch's layers outgrow the cache, and the hardware cannot follow so many sentences.
            following = min(max(tokens[slot] + 1 - 2 * backward, 0), len(inputs) - 1)
            prefetch_row(inputs[following])
            prefetch_row(outputs[following][backward * encoder.units :][: encoder.units])
            history, cell = scratch.history[slot], scratch.cells[slot]
            lstm_cell(scratch.from_input[slot], scratch.from_history[slot], cell, history)
            copy_row(outputs[tokens[slot]][backward * encoder.units :], history)
