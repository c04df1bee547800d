"""A frozen encoder on the CPU, from its 8-bit copy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from gardenpath.kernels.encoders.transformer import Scratch, Transformer, new_scratch, run_layer
from gardenpath.kernels.simd.amx import may_use_amx
from gardenpath.kernels.simd.matrices import MATRIX_ARRAYS, Matrices
from gardenpath.pretrained.architecture import TOKENIZER, Architecture
from gardenpath.pretrained.plain import normalize
from gardenpath.pretrained.subwords import Subwords


class FrozenEncoder:
    """Threads may share one. The copy is mapped, so processes share it too."""

    subwords_per_pass = 256  # enough to pay for fetching the weights, and few enough for the cache

    def __init__(self, copy: Path, layers: Sequence[int], unspaced: bool = False) -> None:
        """It runs as far as the last of `layers`, which count from 1. `Subwords` has `unspaced`."""

        def mapped(name: str) -> np.ndarray:
            return np.asarray(np.load(copy / f"{name}.npy", "r"))

        self.layers = list(layers)
        # What decides its vectors. `Source.identity` names the folder.
        self.identity = copy.name.partition("-")[0] + " unspaced" * unspaced
        self._idle: list[Scratch] = []
        self.architecture = architecture = Architecture.read(copy)
        tokenizer = (copy / TOKENIZER).read_text("utf-8")
        self._subwords = Subwords(tokenizer, architecture.positions, True, unspaced)
        self._table, self._positions = mapped("subwords"), mapped("positions")
        self._first_norm = mapped("first_norm")
        matrices = Matrices._make([*map(mapped, MATRIX_ARRAYS), True, may_use_amx()])
        self._transformer = Transformer(
            matrices, mapped("balance"), mapped("norms"), architecture.heads, architecture.epsilon
        )

    def encode(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """For each word, and each sentence's end: the layers' vectors, side by side.

        A word's vector is the mean of its first and last subwords'.
        """
        windows, places = self._subwords.windows(sentences)
        shape = (len(places), len(self.layers), self.architecture.width)
        vectors, passed = np.zeros(shape, np.float32), 0
        for group in self._passes(windows):
            found = self.run(group)
            for column in places.T:  # in rising order
                first, end = np.searchsorted(column, [passed, passed + len(found)])
                vectors[first:end] += found[column[first:end] - passed]
            passed += len(found)
        vectors /= 2
        return vectors.reshape(len(places), -1)

    def _passes(self, windows: list[list[int]]) -> Iterator[list[list[int]]]:
        first = size = 0
        for index, window in enumerate(windows):
            if size and size + len(window) > self.subwords_per_pass:
                yield windows[first:index]
                first, size = index, 0
            size += len(window)
        yield windows[first:]

    def run(self, windows: list[list[int]]) -> np.ndarray:
        """[subword, layer, column] for the windows, end to end."""
        starts = np.cumsum([0, *map(len, windows)])
        scratch = self._scratch(starts[-1])
        hidden = scratch.hidden[: starts[-1]]
        positions = np.vstack([self._positions[: len(window)] for window in windows])
        embedded = self._table[list(chain(*windows))] + positions
        hidden[:] = normalize(embedded, self._first_norm, self.architecture.epsilon)
        found = np.empty((starts[-1], len(self.layers), self.architecture.width), np.float32)
        for layer in range(1, self.layers[-1] + 1):
            run_layer(self._transformer, scratch, layer - 1, starts)
            if layer in self.layers:
                found[:, self.layers.index(layer)] = hidden
        self._idle.append(scratch)
        return found

    def _scratch(self, subwords: int) -> Scratch:
        with suppress(IndexError):
            if len((scratch := self._idle.pop()).hidden) >= subwords:
                return scratch
        return new_scratch(self._transformer, max(subwords, self.subwords_per_pass))
