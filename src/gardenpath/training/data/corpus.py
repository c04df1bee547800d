"""The training trees, derived and numbered once, in a folder that lasts as long as the run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from gardenpath.derivation.grammar import Grammar
from gardenpath.files.atomic import atomic_write
from gardenpath.model.storage import grammar_from_json, grammar_to_json
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutter.cutter import Cutter
from gardenpath.training.data.shards import Examples, read_blocks

_INDEX = "index.npz"
_ARRAYS = ("gold", "extra", "pairs", "token_counts")
_OURS = re.compile(rf"\d+\.npy|{_INDEX}")
_BLOCKS_AT_ONCE = 200


@dataclass(frozen=True, eq=False)
class Corpus:
    folder: Path
    grammar: Grammar
    conventions: Conventions
    types: list[str]  # the distinct tokens; the first is empty, and ends a sentence
    read: dict[str, Any]  # "gold" and "extra" -> their files, trees and tokens
    warnings: list[str]  # of trees that were left out
    gold: np.ndarray  # of shards.BLOCK
    extra: np.ndarray
    pairs: np.ndarray  # [pair, token / tag / count], without the copies in other styles
    token_counts: np.ndarray  # [token], with them

    def derivations(self, blocks: np.ndarray) -> Examples:
        return read_blocks(self.folder, blocks)

    def in_order(self) -> Iterator[Examples]:
        blocks = np.append(self.gold, self.extra)
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            yield self.derivations(blocks[first : first + _BLOCKS_AT_ONCE])

    def sentences(self, derivations: Examples) -> list[list[str]]:
        words = [self.types[token] for token in derivations.tokens.tolist()]
        ends = np.cumsum(derivations.lengths + 1).tolist()
        return [words[start : end - 1] for start, end in zip([0, *ends], ends, strict=False)]

    def save(self, key: str) -> None:
        """`key` is a digest of all that the corpus was made from."""
        facts = {"key": key, "types": self.types, "read": self.read, "warnings": self.warnings}
        facts |= {"grammar": grammar_to_json(self.grammar)}
        facts |= {"conventions": self.conventions.to_json()}
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        if cutter := self.conventions.cutter:
            arrays |= cutter.stored()[1]
        with atomic_write(self.folder / _INDEX) as file:
            np.savez(file, facts=np.frombuffer(json.dumps(facts).encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, folder: Path, key: str) -> Corpus | None:
        """The saved corpus, or None if it is missing, damaged or made from something else."""
        try:
            with (folder / _INDEX).open("rb") as file, np.load(file) as stored:
                facts = json.loads(stored["facts"].tobytes())
                arrays = {name: stored[name] for name in _ARRAYS}
                has_cutter = len(stored.files) > len(_ARRAYS) + 1
                cutter = Cutter.from_stored({}, stored) if has_cutter else None
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return None
        if facts.pop("key") != key:
            return None
        facts["grammar"] = grammar_from_json(facts["grammar"])
        facts["conventions"] = replace(Conventions.from_json(facts["conventions"]), cutter=cutter)
        return cls(folder, **facts, **arrays)


def remove_corpus(folder: Path) -> None:
    """Delete the corpus's files, and the folder too if nothing else is in it."""
    for path in sorted(folder.glob("*"), reverse=True):  # the index first
        if _OURS.fullmatch(path.name):
            path.unlink()
    with suppress(OSError):
        folder.rmdir()
