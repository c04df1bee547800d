"""Derivations as numbers, in files. Memory holds only where each block of sentences is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gardenpath.errors import GardenpathError

BLOCK_SENTENCES = 32  # they are read from disk together, and shuffled in memory
BLOCK = np.dtype([(name, np.int64) for name in ("shard", "start", "end", "sentences", "words")])

_SHARD_NUMBERS = 1 << 21


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another."""
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)


class Examples(NamedTuple):
    lengths: np.ndarray  # [sentence] -> its words
    steps: np.ndarray  # [sentence] -> its decisions
    tokens: np.ndarray  # each sentence's, and then a 0 for its end
    tags: np.ndarray  # likewise
    decisions: np.ndarray

    def take(self, sentences: np.ndarray) -> Examples:
        def places(sizes: np.ndarray) -> np.ndarray:
            return ranges((np.cumsum(sizes) - sizes)[sentences], sizes[sentences])

        words = places(self.lengths + 1)
        sizes = self.lengths[sentences], self.steps[sentences]
        decisions = self.decisions[places(self.steps)]
        return Examples(*sizes, self.tokens[words], self.tags[words], decisions)


def _shard_path(folder: Path, shard: int) -> Path:
    return folder / f"{shard:05}.npy"


class ShardWriter:
    def __init__(self, folder: Path) -> None:
        self._folder, self._shard, self._size = folder, 0, 0
        self._held: list[np.ndarray] = []

    def add(self, block: Sequence[Sequence[int]]) -> tuple[int, ...]:
        """Store a block, given as the fields of `Examples`, and return its row of type BLOCK."""
        if self._size >= _SHARD_NUMBERS:
            self.flush()
        self._held.append(np.concatenate(block, dtype=np.int32))
        start, self._size = self._size, self._size + len(self._held[-1])
        return self._shard, start, self._size, len(block[0]), sum(block[0])

    def flush(self) -> None:
        np.save(_shard_path(self._folder, self._shard), np.concatenate(self._held))
        self._shard, self._size, self._held = self._shard + 1, 0, []


def read_blocks(folder: Path, blocks: np.ndarray) -> Examples:
    """Read blocks in the order in which they were written, with one shard mapped at a time."""
    parts: list[Iterable[np.ndarray]] = []
    for shard in np.unique(blocks["shard"]):
        path = _shard_path(folder, shard)
        try:
            mapped = np.asarray(np.load(path, "r"))
        except (OSError, ValueError, EOFError):
            raise GardenpathError(
                f"cannot read {path}: remove its folder, and run this again with --resume"
            ) from None
        for _, start, end, sentences, words in np.sort(blocks[blocks["shard"] == shard]).tolist():
            sizes = [sentences, sentences, words + sentences, words + sentences]
            parts.append(np.split(mapped[start:end].copy(), np.cumsum(sizes)))
    fields = zip(*parts, strict=True)
    return Examples._make(np.concatenate(field, dtype=np.int64) for field in fields)
