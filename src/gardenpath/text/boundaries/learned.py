"""The learned model that decides whether a sentence ends at a candidate."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gardenpath.text.boundaries.candidates import COMMON_PLACE, CONTEXT, Candidate, candidates
from gardenpath.text.boundaries.features import Usage, features_of
from gardenpath.text.boundaries.plain_cases import is_whole_word, plain_verdict

ENGLISH = Path(__file__).with_name("english.json")
BIAS = "always"  # the feature that every candidate has


class BoundaryModel:
    """A network with one hidden layer. Its weights are integers, so all machines agree."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.usages: dict[str, Usage] = {}
        for grades, words in stored["usages"].items():
            self.usages |= dict.fromkeys(words.split(), Usage(*map(int, grades)))
        self._rows = {feature: row for row, feature in enumerate(stored["hidden"])}
        self._hidden = np.array(list(stored["hidden"].values()), np.int32)
        self._output = np.array(stored["output"], np.int64)
        self._threshold: int = stored["threshold"]

    def sentence_end(self, text: str, start: int, limit: int) -> Candidate | None:
        """Where the sentence that begins at `start` ends, if it does before `limit`."""
        for candidate in candidates(text, start, limit):
            ends = plain_verdict(candidate, self.usages)
            if self.accepts(features_of(candidate, self.usages)) if ends is None else ends:
                return candidate
        return None

    def common_end(self, text: str, start: int, limit: int) -> int:
        """A short cut to the end that `sentence_end` finds for most sentences, or else 0."""
        if not (place := COMMON_PLACE.match(text, start)) or (end := place.end()) >= limit:
            return 0
        word = text[max(start, end - 1 - CONTEXT) : end - 1].rsplit(None, 1)[-1]
        return end if is_whole_word(word, self.usages) else 0

    def accepts(self, found: Iterable[str]) -> bool:
        rows = [row for row in map(self._rows.get, (BIAS, *found)) if row is not None]
        hidden = self._hidden.take(rows, 0).sum(0, np.int32)
        return bool(np.maximum(hidden, 0).dot(self._output) > self._threshold)


@cache
def load_boundaries(path: Path = ENGLISH) -> BoundaryModel:
    return BoundaryModel(json.loads(path.read_bytes()))
