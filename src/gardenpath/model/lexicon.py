"""A model's vocabularies, and tokens as rows of numbers."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gardenpath.model.features import CASING, COLUMNS, END_ROW, Features

_CACHED_TOKENS = 1 << 16
_ROW = struct.Struct(f"={COLUMNS}i")


class Emissions(NamedTuple):
    """The word model's tables, which `words/emissions.py` explains and learns."""

    pair_start: np.ndarray  # [listed word + 1] -> its range of pairs
    pair_tag: np.ndarray
    pair_count: np.ndarray  # in training; adapting a model adds to it
    pair_entry: np.ndarray
    pair_logprob: np.ndarray  # log P(word | entry)
    pair_usual: np.ndarray  # whether the search tries it unasked
    word_settled: np.ndarray  # [listed word]
    word_logprob: np.ndarray  # [form] -> log P(one listed word | form, new pair)
    tail_entry: np.ndarray  # [form, tag]
    tail_logprob: np.ndarray  # [form, tag] -> log P(new pair, form | entry)
    tail_usual: np.ndarray  # [form, tag]
    entry_class: np.ndarray  # ascending
    entry_features: np.ndarray  # [entry, word / form / suffix / stem]
    class_tag: np.ndarray  # ascending


def no_emissions() -> Emissions:
    """Empty tables of the usual types, for a model that predicts no words."""
    integers, floats, flags = (np.zeros(0, kind) for kind in (np.int32, np.float32, bool))
    return Emissions(
        *(integers, integers, integers, integers, floats, flags, flags, floats),
        *(integers.reshape(0, 0), floats.reshape(0, 0), flags.reshape(0, 0)),
        *(integers, integers.reshape(0, CASING), integers),
    )


def group_starts(groups: np.ndarray, count: int) -> np.ndarray:
    """Where each group begins in an ascending array, and where the last one ends."""
    return np.searchsorted(groups, np.arange(count + 1)).astype(np.int32)


class _PackedRows(dict[str | None, bytes]):
    """Each token's row as bytes. Starting afresh when it is full costs less than `lru_cache`."""

    def __init__(self, features: Features) -> None:
        self._row = features.row

    def __missing__(self, token: str | None) -> bytes:
        if len(self) >= _CACHED_TOKENS:
            self.clear()
        self[token] = packed = _ROW.pack(*(END_ROW if token is None else self._row(token)))
        return packed


@dataclass(frozen=True, eq=False)
class Lexicon:
    features: Features
    emissions: Emissions = field(default_factory=no_emissions)  # only the word model reads them

    @cached_property
    def _packed_rows(self) -> _PackedRows:
        return _PackedRows(self.features)

    def encode(self, sentences: Iterable[Iterable[str]]) -> np.ndarray:
        """A row of `Features.row` for each token, and END_ROW after each sentence."""
        tokens: list[str | None] = []
        for sentence in sentences:
            tokens += sentence
            tokens.append(None)
        # Joining cached bytes runs no Python code for a token that has been seen.
        packed = bytearray().join(map(self._packed_rows.__getitem__, tokens))
        return np.frombuffer(packed, np.int32).reshape(-1, COLUMNS)

    def __reduce__(self) -> tuple[type, tuple[Features, Emissions]]:
        return Lexicon, (self.features, self.emissions)
