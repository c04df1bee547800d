"""What a cutter knows of the treebank's words. It holds their hashes, and not the words."""

from typing import NamedTuple

import numpy as np

from gardenpath.text.cutter.letters import folded
from gardenpath.text.cutter.tables import Table, word_keys

GRADES = 4  # each part of a `Usage` is below this
UNLISTED, LEADING, ABBREVIATION, BEFORE_NUMBER = range(GRADES)
_REMEMBERED = 20_000  # words


class Usage(NamedTuple):
    """How the treebank uses a token, in grades from 0 for the least."""

    frequency: int
    capital: int  # of its uses inside a sentence, those with a capital; 0 if it has no such use
    opening: int  # of its uses, those that open a sentence
    closing: int  # and those that close one, but for its marks
    listed: int  # which of the record's lists of abbreviations has it


class Lexicon:
    def __init__(self, table: Table) -> None:
        self.table, self._frequencies = table, Table(table.keys, table.values[:, 0].copy())
        self._usages: dict[str, Usage] = {}

    def frequencies(self, keys: np.ndarray) -> np.ndarray:
        return self._frequencies.get(keys)

    def usage(self, token: str) -> Usage:
        if (usage := self._usages.get(token)) is None:
            if len(self._usages) > _REMEMBERED:
                self._usages.clear()
            [grades] = self.table.get(word_keys([folded(token)])).tolist()
            usage = self._usages[token] = Usage(*grades)
        return usage

    def is_opener(self, word: str) -> bool:
        """Whether it is a word such as "The" or "However", which is no part of a name."""
        usage = self.usage(word)
        return word.istitle() and usage.capital < 2 and min(usage.frequency, usage.opening) > 1
