"""`Lexicon.encode`, compiled for the tokens that are only a few ASCII letters, as most are.

Such a token's *code* has five bits for each letter, so its stems and suffixes are shifts and masks.
A *key* adds the number of a column, and one hash table gives the value of any key.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gardenpath.kernels.jit.compiling import entry, kernel
from gardenpath.model.features import (
    CASING,
    COLUMNS,
    END_ROW,
    FORM,
    FORM_LETTERS,
    LISTED,
    LOWER,
    MIXED,
    STEM,
    SUFFIX,
    SUFFIX_LETTERS,
    TITLE,
    UPPER,
    WORD,
    Features,
)
from gardenpath.model.lexicon import Lexicon

_BITS, _LONGEST, _COLUMN_BITS = 5, 12, 3  # so that a key has at most 63 bits
_NO_CODE = -1
_FORM_OF_LETTERS = "a "  # and then the suffix
_SMALL_A, _SMALL_Z, _SMALL = ord("a"), ord("z"), ord("a") - ord("A")


class _Table(NamedTuple):
    """The keys that leave the same remainder stand together, in a bucket."""

    starts: np.ndarray  # [bucket]
    entries: np.ndarray  # [entry, key / value]


class TokenRows:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._table = _table_of(lexicon.features) if lexicon.features.fold_case else None

    def encode(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        if self._table is None:
            return self._lexicon.encode(sentences)
        tokens: list[str] = []
        ends = []
        for sentence in sentences:
            tokens += sentence
            ends.append(len(tokens))
            tokens.append("")
        spellings, rows = _spell(tokens), np.empty((len(tokens), COLUMNS), np.int32)
        _look_up(self._table, self._lexicon.features.embedded, spellings, rows)
        others = np.flatnonzero(spellings[:, 0] <= 0)  # with no code, or no letter
        rows[others] = self._lexicon.encode([map(tokens.__getitem__, others.tolist())])[:-1]
        rows[ends] = END_ROW
        return rows


def _table_of(features: Features) -> _Table:
    forms = [  # a space stands for one that is not of letters, as it has no code
        form.removeprefix(_FORM_OF_LETTERS) if form.startswith(_FORM_OF_LETTERS) else " "
        for form in features.forms
    ]
    lists = {LISTED: features.words, FORM: forms, SUFFIX: features.suffixes, STEM: features.stems}
    parts = []
    for column, names in lists.items():
        codes, _, casings = _spell(names).T
        places = np.flatnonzero((codes != _NO_CODE) & (casings == LOWER))
        parts.append(np.column_stack([codes[places] << _COLUMN_BITS | column, places + 1]))
    entries = np.concatenate(parts)
    count = len(entries) | 1
    buckets = entries[:, 0] % count
    starts = np.append(0, np.cumsum(np.bincount(buckets, minlength=count)))
    return _Table(starts, entries[np.argsort(buckets)])


def _spell(tokens: Sequence[str]) -> np.ndarray:
    """Each token's code, its length and its casing."""
    spellings = np.empty((len(tokens), 3), np.int64)
    spellings[:, 1] = np.fromiter(map(len, tokens), np.int64, len(tokens))
    _write_codes(np.frombuffer("".join(tokens).encode("ascii", "replace"), np.uint8), spellings)
    return spellings


@entry
def _write_codes(text: np.ndarray, spellings: np.ndarray) -> None:
    start = 0
    for token in range(len(spellings)):
        length = spellings[token, 1]
        code, capitals = 0 if length <= _LONGEST else _NO_CODE, 0
        for place in range(start, start + length):
            small = text[place] | _SMALL
            if code == _NO_CODE or not _SMALL_A <= small <= _SMALL_Z:
                code = _NO_CODE
                break
            code, capitals = code << _BITS | small - _SMALL_A + 1, capitals + (text[place] != small)
        if capitals == 0:
            casing = LOWER
        elif capitals == 1 and text[start] < _SMALL_A:
            casing = TITLE
        else:
            casing = UPPER if capitals == length else MIXED
        spellings[token, 0], spellings[token, 2], start = code, casing, start + length


@entry
def _look_up(table: _Table, embedded: int, spellings: np.ndarray, rows: np.ndarray) -> None:
    for token in range(len(rows)):
        code, length = spellings[token, 0], spellings[token, 1]
        if code == _NO_CODE:
            continue
        word = _value(table, code << _COLUMN_BITS | LISTED)
        form = suffix = stem = 0
        for letters in range(min(SUFFIX_LETTERS, length - 1), -1, -1):
            ending = code & (1 << _BITS * letters) - 1
            if suffix == 0:
                suffix = _value(table, ending << _COLUMN_BITS | SUFFIX)
            if form == 0 and letters <= FORM_LETTERS:
                form = _value(table, ending << _COLUMN_BITS | FORM)
        while stem == 0 and code > 0:
            stem, code = _value(table, code << _COLUMN_BITS | STEM), code >> _BITS
        rows[token, WORD], rows[token, LISTED] = word if word <= embedded else 0, word - 1
        rows[token, FORM], rows[token, SUFFIX], rows[token, STEM] = form, suffix, stem
        rows[token, CASING] = spellings[token, 2]


@kernel
def _value(table: _Table, key: int) -> int:
    """It is 0 for a key that the table lacks."""
    bucket = key % (len(table.starts) - 1)
    for place in range(table.starts[bucket], table.starts[bucket + 1]):
        if table.entries[place, 0] == key:
            return table.entries[place, 1]
    return 0
