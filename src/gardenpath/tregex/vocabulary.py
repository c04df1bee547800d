"""Numbers for the strings in trees, so that each string is read and tested only once.

A *piece* is the text from one "(" to the next: a label, perhaps a word, and the brackets that close
after them. The loops here are kept inside the interpreter's own functions, for speed.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count, islice
from typing import Any

import numpy as np

from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.tregex.syntax import Labels

NONE = -1  # for a word or a node, and for the closings of a piece that is not plain
_LARGEST = 200_000  # entries, so that memory does not grow with the corpus

Piece = tuple[str, str | None, int]

# A label, a word, the closings of that word or of an empty root, and anything else.
_PIECE = re.compile(
    rf"""\( \s*+ ([^\s()]*+) (?: \s++ ([^()]*[^\s()]) \s*+ (?=\)) )?
    ( (?(2) [\s)]*+ | (?: (?<=\({ROOT_LABEL}) \) )? \s*+ ) ) ([^(]*+)""",
    re.VERBOSE,
)


def _numbered(keys: Sequence[Any], numbers: defaultdict[Any, int]) -> tuple[np.ndarray, list[Any]]:
    """The number of each key, and the keys that are new."""
    known = len(numbers)
    found = np.fromiter(map(numbers.__getitem__, keys), np.intp, len(keys))
    return found, list(islice(reversed(numbers), len(numbers) - known))[::-1]


class Vocabulary:
    def __init__(self) -> None:
        self.spellings: list[str] = []  # of labels and words
        self.brackets: list[str] = []  # of pieces, as `str(tree)` writes them
        self.heads: dict[object, int] = {}  # [rules, label, children's labels] -> which child
        self._strings = defaultdict[str, int](count().__next__)
        self._pieces = defaultdict[str | Piece, int](count().__next__)
        self._columns = array("i")
        self._listed: dict[Labels, bytearray] = {}

    def renewed(self) -> "Vocabulary":
        """The vocabulary for the next batch of trees: this one, unless it has grown too large."""
        return self if len(self.brackets) + len(self.heads) < _LARGEST else Vocabulary()

    def of_texts(self, texts: Sequence[str]) -> np.ndarray:
        numbers, new = _numbered(texts, self._pieces)
        self._add(
            [
                (label, word or None, NONE if stray else ends.count(")"))
                for label, word, ends, stray in _PIECE.findall("(".join(["", *new]))
            ]
        )
        return numbers

    def of_pieces(self, pieces: Sequence[Piece]) -> np.ndarray:
        numbers, new = _numbered(pieces, self._pieces)
        self._add(new)
        return numbers

    def of_strings(self, strings: Sequence[str]) -> np.ndarray:
        numbers, new = _numbered(strings, self._strings)
        self.spellings += new
        return numbers

    def columns(self, pieces: np.ndarray) -> np.ndarray:
        """The labels, the words and the closings of pieces."""
        return np.frombuffer(self._columns, np.intc).reshape(-1, 3).take(pieces, 0).T

    def listed(self, labels: Labels) -> np.ndarray:
        """For each string, whether it is among a description's alternatives."""
        if not labels.regexes and not labels.basic:
            listed = np.zeros(len(self.spellings), bool)
            listed[[self._strings[text] for text in self._strings.keys() & labels.literals]] = True
            return listed
        known = self._listed.setdefault(labels, bytearray())
        known.extend(map(labels.lists, self.spellings[len(known) :]))
        return np.frombuffer(bytes(known), bool)

    def _add(self, pieces: Sequence[Piece]) -> None:
        if not pieces:
            return
        labels, words, closings = zip(*pieces, strict=True)
        has_word = [word is not None for word in words]
        numbers = self.of_strings([*labels, *compress(words, has_word)])
        columns = np.full((len(pieces), 3), NONE, np.intc)
        columns[:, 0], columns[has_word, 1] = np.split(numbers, [len(pieces)])
        columns[:, 2] = closings
        self._columns.frombytes(columns.tobytes())
        self.brackets += [
            f"({label}{')' * ends} " if word is None else f"({label} {word}{')' * ends} "
            for label, word, ends in pieces
        ]
