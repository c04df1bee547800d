"""A model's vocabularies, and tokens as rows of numbers."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from gardenpath.model.features import COLUMNS, END_ROW, Features
from gardenpath.model.words.emissions import Emissions, no_emissions

_CACHED_TOKENS = 1 << 16
_ROW = struct.Struct(f"={COLUMNS}i")


@dataclass(frozen=True, eq=False)
class Lexicon:
    features: Features
    emissions: Emissions = field(default_factory=no_emissions)  # only the word model reads them

    @cached_property
    def _packed_row(self) -> Callable[[str | None], bytes]:
        row = self.features.row
        return lru_cache(_CACHED_TOKENS)(
            lambda token: _ROW.pack(*(END_ROW if token is None else row(token)))
        )

    def encode(self, sentences: Iterable[Iterable[str]]) -> np.ndarray:
        """A row of `Features.row` for each token, and END_ROW after each sentence."""
        tokens: list[str | None] = []
        for sentence in sentences:
            tokens += sentence
            tokens.append(None)
        # Joining cached bytes runs no Python code for a token that has been seen.
        packed = bytearray().join(map(self._packed_row, tokens))
        return np.frombuffer(packed, np.int32).reshape(-1, COLUMNS)

    def __reduce__(self) -> tuple[type, tuple[Features, Emissions]]:
        return Lexicon, (self.features, self.emissions)
