"""A generative model's summary of the words so far: an LSTM that the whole beam shares."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.encoders.lstm import lstm_cell
from gardenpath.kernels.jit.compiling import SameTypes, as_int, by_reference, entry
from gardenpath.kernels.network.packing import Embeddings, embed, pad_gates
from gardenpath.kernels.simd.matrices import Matrices, Packer, Stage, multiply, new_stage
from gardenpath.kernels.simd.vectors import aligned, padded
from gardenpath.model.features import CASING, END_OF_SENTENCE, END_ROW
from gardenpath.model.model import Model

_INPUT, _RECURRENT, _OUTPUT = range(3)


class Summary(NamedTuple):
    """The summary after some word. It never changes."""

    vector: np.ndarray  # [1, width]
    memory: np.ndarray  # the LSTM's output and its cell


class _Parts(NamedTuple):
    matrices: Matrices
    embeddings: Embeddings
    stage: Stage
    word: np.ndarray
    gates: np.ndarray  # from the word, and from the last output
    first: np.ndarray  # [0]


class Summarizer:
    """Runs the summary's LSTM. Threads may share it."""

    def __init__(self, model: Model, embeddings: Embeddings, quantized: bool) -> None:
        weights, packer = model.weights, Packer(quantized)
        packer.add(*(pad_gates(weights[f"lstm_summary_{part}"], 4) for part in ("input", "bias")))
        packer.add(pad_gates(weights["lstm_summary_recurrent"], 4))
        packer.add(weights["summary_output"], weights["summary_output_bias"])
        self._packed = packer.finish(), embeddings
        self._units = padded(len(weights["summary_output"]))
        self._width = embeddings.rows.shape[1]
        self._idle: list[_Parts] = []
        self._kernel = SameTypes(_read)

    def before_each(self, rows: np.ndarray) -> np.ndarray:
        """The summary before each row. The end of a sentence starts the LSTM afresh."""
        return self._read(np.roll(rows, 1, 0), np.zeros((2, self._units), np.float32))

    def start(self) -> Summary:
        memory = np.zeros((2, self._units), np.float32)
        return Summary(self._read(np.array([END_ROW], np.int32), memory), memory)

    def after(self, summary: Summary, row: np.ndarray) -> Summary:
        memory = summary.memory.copy()
        return Summary(self._read(row[None], memory), memory)

    def _read(self, rows: np.ndarray, memory: np.ndarray) -> np.ndarray:
        try:
            parts = self._idle.pop()
        except IndexError:
            scratch = aligned((1, self._width)), aligned((2, 4 * self._units))
            stage = new_stage(1, max(self._width, self._units))
            parts = _Parts(*self._packed, stage, *scratch, np.zeros(1, np.int64))
        vectors = np.empty((len(rows), self._width), np.float32)
        self._kernel(parts, rows, memory, vectors)
        self._idle.append(parts)
        return vectors


@entry
def _read(whole: _Parts, rows: np.ndarray, memory: np.ndarray, vectors: np.ndarray) -> None:
    parts = by_reference(whole)
    matrices, stage, gates, first = parts.matrices, parts.stage, parts.gates, parts.first
    for token in range(len(rows)):
        if rows[token, CASING] == END_OF_SENTENCE:
            for unit in range(memory.shape[1]):
                memory[0, unit] = memory[1, unit] = 0
        embed(parts.embeddings, rows[token], parts.word[0])
        multiply(matrices, as_int(_INPUT), stage, parts.word, first, gates, first)
        multiply(matrices, as_int(_RECURRENT), stage, memory, first, gates[1:], first)
        lstm_cell(gates[0], gates[1], memory[1], memory[0])
        multiply(matrices, as_int(_OUTPUT), stage, memory, first, vectors[token:], first)
