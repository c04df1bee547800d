"""A frozen encoder's vectors, computed once and kept on disk."""

from __future__ import annotations

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from gardenpath.errors import GardenpathError

if TYPE_CHECKING:
    from gardenpath.pretrained.frozen import FrozenEncoder

Sentences = Sequence[Sequence[str]]

_SENTENCES_AT_ONCE = 100  # a killed run loses no more
_PATIENCE = 600  # seconds, when another run is writing
_APPLICATION = 0x67707673  # marks a database as ours

_log = logging.getLogger("gardenpath")


class StoredVectors:
    """Stands in for the encoder. It is keyed by content, so any runs may share a file."""

    def __init__(self, path: Path, encoder: FrozenEncoder) -> None:
        self._path, self._encoder = path, encoder
        with self._reported():
            self._database = database = sqlite3.connect(path, _PATIENCE, check_same_thread=False)
            [(owner, tables)] = database.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
            )
            if tables and owner != _APPLICATION:
                raise sqlite3.DatabaseError("it is another program's file")
            database.executescript(
                f"PRAGMA page_size = 16384; PRAGMA application_id = {_APPLICATION};"
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, halves BLOB)"
            )

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise GardenpathError(
                f"cannot keep the encoder's vectors in {self._path} ({error}): "
                "make room, or name a new file with --vectors"
            ) from None

    def _keys(self, sentence: Sequence[str]) -> list[bytes]:
        digest = hashlib.sha256(json.dumps([self._encoder.identity, *sentence]).encode()).digest()
        return [digest[:16] + bytes([layer]) for layer in self._encoder.layers]

    def _has(self, key: bytes) -> bool:
        query = "SELECT 1 FROM vectors WHERE key = ?"
        return bool(self._database.execute(query, [key]).fetchall())

    def add(self, sentences: Iterable[Sequence[str]]) -> None:
        with self._reported():
            absent = (words for words in sentences if not all(map(self._has, self._keys(words))))
            missing = list(dict.fromkeys(map(tuple, absent)))
        if not missing:
            return
        layers, width = len(self._encoder.layers), self._encoder.architecture.width
        words = sum(map(len, missing))
        gigabytes = (words + len(missing)) * layers * width * 2 / 1e9
        _log.info(f"encoding {words:,} words into {self._path} ({gigabytes:.1f} GB)")
        with tqdm(total=words, unit="word", unit_scale=True, leave=False, disable=None) as bar:
            for first in range(0, len(missing), _SENTENCES_AT_ONCE):
                group = missing[first : first + _SENTENCES_AT_ONCE]
                vectors = self._encoder.encode(group).astype("<f2").reshape(-1, layers, width)
                ends = np.cumsum([len(sentence) + 1 for sentence in group])
                rows = [
                    (key, own[:, layer].tobytes())
                    for sentence, own in zip(group, np.split(vectors, ends[:-1]), strict=True)
                    for layer, key in enumerate(self._keys(sentence))
                ]
                with self._reported(), self._database:
                    self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
                bar.update(sum(map(len, group)))

    def encode(self, sentences: Sentences) -> np.ndarray:
        """As the encoder does, in 16-bit floats, for sentences that have been added."""
        query, width = "SELECT halves FROM vectors WHERE key = ?", self._encoder.architecture.width
        rows = sum(map(len, sentences)) + len(sentences)
        vectors, first = np.empty((rows, len(self._encoder.layers), width), "<f2"), 0
        with self._reported():
            for sentence in sentences:
                own = vectors[first : first + len(sentence) + 1]
                for layer, key in enumerate(self._keys(sentence)):
                    [(halves,)] = self._database.execute(query, [key])
                    own[:, layer] = np.frombuffer(halves, "<f2").reshape(-1, width)
                first += len(own)
        return vectors.reshape(rows, -1)

    def close(self) -> None:
        self._database.close()
