"""The model that finds where sentences end from their words alone. It is a BiLSTM, in NumPy."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open

from gardenpath.text.spelling import plain

ENGLISH = Path(__file__).with_name("english_wording.safetensors")
EDGE, UNKNOWN = "<edge>", "<unknown>"  # the first two entries of the vocabulary
SUFFIX = 3  # letters, by which a word outside the vocabulary is known
WINDOW, OVERLAP = 80, 20  # words; a window's first and last ones are only its context
LAYERS = 2

_WINDOWS_AT_ONCE = 64
_NOT_SPOKEN = re.compile(r"[^\w']|_")
_NUMBER = re.compile(r"\d+")


def key_of(token: str) -> str:
    """A word as the model knows it. It is empty for a mark."""
    key = _NUMBER.sub("0", _NOT_SPOKEN.sub("", plain(token).lower()))
    return key if key.strip("'") else ""


def entry_of(key: str, entries: Mapping[str, int]) -> int:
    return entries.get(key) or entries.get(f"-{key[-SUFFIX:]}") or entries[UNKNOWN]


class WordingModel:
    def __init__(self, vocabulary: Sequence[str], weights: Mapping[str, np.ndarray]) -> None:
        self._entries = {key: entry for entry, key in enumerate(vocabulary)}
        self._weights = weights

    def end_probabilities(self, words: Sequence[str]) -> np.ndarray:
        """For each word, the probability that a sentence ends after it."""
        edge, has_case = self._entries[EDGE], not "".join(words).isupper()
        entries = np.array([edge, *(entry_of(key_of(w), self._entries) for w in words), edge])
        capitals = np.array([0, *(has_case and word[0].isupper() for word in words), 0])
        size, step = min(WINDOW, len(entries)), WINDOW - 2 * OVERLAP
        last = len(entries) - size
        starts = np.minimum(np.arange(0, last + step, step), last)
        found = np.zeros(len(entries), np.float32)
        for first in range(0, len(starts), _WINDOWS_AT_ONCE):
            places = starts[first : first + _WINDOWS_AT_ONCE] + np.arange(size)[:, None]
            scored = self.windows(entries[places], capitals[places])
            for start, probabilities in zip(places[0], scored.T, strict=True):
                skipped = OVERLAP if start else 0  # the window before has more context for these
                found[start + skipped : start + size] = probabilities[skipped:]
        return found[1:-1]

    def windows(self, entries: np.ndarray, capitals: np.ndarray) -> np.ndarray:
        """The probability of an end after each word. All three arrays are [word, window]."""
        weights = self._weights
        vectors = weights["words.weight"][entries] + weights["capitals.weight"][capitals]
        for layer in range(LAYERS):
            forward = self._lstm(f"l{layer}", vectors)
            backward = self._lstm(f"l{layer}_reverse", vectors[::-1])[::-1]
            vectors = np.concatenate([forward, backward], -1)
        gaps = np.concatenate([vectors, np.roll(vectors, -1, 0)], -1)
        hidden = np.maximum(gaps @ weights["gap.weight"].T + weights["gap.bias"], 0)
        return _sigmoid(hidden @ weights["marks.weight"][0] + weights["marks.bias"][0])

    def _lstm(self, name: str, vectors: np.ndarray) -> np.ndarray:
        inward, recurrent, *biases = (
            self._weights[f"lstm.{part}_{name}"].T
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        output = cell = np.zeros((vectors.shape[1], len(recurrent)), np.float32)
        outputs = []
        for total in np.tensordot(vectors, inward, 1) + sum(biases):
            write, keep, candidate, read = np.hsplit(total + output @ recurrent, 4)
            cell = _sigmoid(keep) * cell + _sigmoid(write) * np.tanh(candidate)
            outputs.append(output := _sigmoid(read) * np.tanh(cell))
        return np.array(outputs)


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


@cache
def load_wording(path: Path = ENGLISH) -> WordingModel:
    """A matrix is stored in 8 bits, with a scale for each row."""
    with safe_open(path, "numpy") as file:
        stored = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        vocabulary = file.metadata()["vocabulary"].split()
    weights = {
        name: values * stored.get(f"{name}.scale", np.float32(1)) for name, values in stored.items()
    }
    return WordingModel(vocabulary, weights)
