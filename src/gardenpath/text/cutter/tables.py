"""Tables whose keys are hashes, and the hashes of all the stretches of a text at once."""

from typing import NamedTuple

import numpy as np

from gardenpath.text.cutter.letters import codes

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)
_MIXER = np.uint64(0xD6E8FEB86659FD93)


class Table(NamedTuple):
    """The keys rise from 0, whose value is 0 and stands for every key that is absent."""

    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "Table":
        zero = np.zeros((1, *values.shape[1:]), values.dtype)
        distinct, firsts = np.unique(np.append(np.uint32(0), keys), return_index=True)
        return cls(distinct, np.concatenate([zero, values])[firsts])

    def get(self, keys: np.ndarray) -> np.ndarray:
        rows = self.keys.searchsorted(keys, "right") - 1
        return self.values[rows * (self.keys[rows] == keys)]


class Stretches:
    """Gives a stretch the same 64-bit hash wherever it stands."""

    def __init__(self, text: str) -> None:
        self._sums = np.zeros(len(text) + 1, np.uint64)
        (np.full(len(text), _BASE, np.uint64).cumprod() * codes(text)).cumsum(out=self._sums[1:])
        self._inverses = np.full(len(text) + 1, _INVERSE, np.uint64).cumprod()

    def hashes(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]


def keys_of(hashes: np.ndarray) -> np.ndarray:
    """32 bits that depend on all 64."""
    return ((hashes ^ (hashes >> 29)) * _MIXER >> 32).astype(np.uint32)


def word_keys(words: list[str]) -> np.ndarray:
    edges = np.cumsum([0, *map(len, words)])
    return keys_of(Stretches("".join(words)).hashes(edges[:-1], edges[1:]))
