"""EVALB's parameter files (.prm), which say what scoring ignores and what it takes as equal."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import StrPath, display_name, read_lines
from gardenpath.languages import Language, english
from gardenpath.nodes.labels import EMPTY_TAG, PENN_SPELLINGS
from gardenpath.nodes.node import ROOT_LABEL, Node

_FROM_PENN = {spelling: bracket for bracket, spelling in PENN_SPELLINGS.items()}
_WORD_WEIGHT = 9  # a tag of punctuation has at least this many marks for each word

Pairs = tuple[tuple[str, str], ...]

# Each keyword, and the field of Params that it sets.
_NUMBERS = {"MAX_ERROR": "max_errors", "CUTOFF_LEN": "cutoff_length", "LABELED": "labelled"}
_LABELS = {
    "DELETE_LABEL": "deleted",
    "DELETE_LABEL_FOR_LENGTH": "deleted_for_length",
    "QUOTE_LABEL": "quote_tags",
}
_PAIRS = {"EQ_LABEL": "equal_labels", "EQ_WORD": "equal_words"}
_KEYWORDS = ("DEBUG", *_NUMBERS, *_LABELS, *_PAIRS)


@dataclass(frozen=True)
class Params:
    """The defaults are those of EVALB without a parameter file."""

    max_errors: int = 10
    cutoff_length: int = 40
    labelled: int = 1
    deleted: tuple[str, ...] = ()
    deleted_for_length: tuple[str, ...] = ()
    quote_tags: tuple[str, ...] = ()
    equal_labels: Pairs = ()
    equal_words: Pairs = ()

    @classmethod
    def from_file(cls, path: StrPath, encoding: str = "utf-8") -> Params:
        return cls.from_lines(read_lines(path, encoding), display_name(path))

    @classmethod
    def from_lines(cls, lines: Iterable[str], name: str = "the parameter file") -> Params:
        fields: dict[str, Any] = {}
        for number, line in enumerate(lines, 1):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            where = f"{name}, line {number}"
            keyword, values = _split_setting(line, where)
            if keyword in _LABELS:
                fields[_LABELS[keyword]] = (*fields.get(_LABELS[keyword], ()), values[0])
            elif keyword in _PAIRS:
                fields[_PAIRS[keyword]] = (*fields.get(_PAIRS[keyword], ()), tuple(values))
            elif not re.fullmatch("[0-9]{1,18}", values[0]):
                raise GardenpathError(f"{where}: {keyword} takes a whole number, not {values[0]!r}")
            elif keyword in _NUMBERS:
                fields[_NUMBERS[keyword]] = int(values[0])
            elif int(values[0]):
                warn(f"{where}: DEBUG is ignored; there is no debugging output")
        if not fields:
            raise GardenpathError(f"{name} sets nothing; add a line such as DELETE_LABEL TOP")
        return cls(**fields)


def _split_setting(line: str, where: str) -> tuple[str, list[str]]:
    written, *values = line.split()
    keyword = written.upper()
    if keyword not in _KEYWORDS:
        raise GardenpathError(
            f"{where}: {written[:40]!r} is not an EVALB parameter; use {', '.join(_KEYWORDS)}"
        )
    count = 2 if keyword in _PAIRS else 1
    # "#" is also a Penn tag, so it starts a comment only after the values.
    if len(values) < count or (values[count:] and not values[count].startswith("#")):
        wanted = "two values" if count == 2 else "one value"
        raise GardenpathError(f"{where}: give {keyword} {wanted} a line, not {len(values)}")
    return keyword, values[:count]


def equals_of(item: str, pairs: Pairs) -> set[str]:
    """An item and those that are paired with it. As in EVALB, pairs do not chain."""
    return {item}.union(*(pair for pair in pairs if item in pair))


def params_of(language: Language, gold: Iterable[Node] = ()) -> Params:
    """Ignore the language's punctuation tags or, if `gold` has none, the tags of its marks."""
    punctuation, pairs = language.punctuation_tags, Counter[tuple[str, str]]()
    for tree in gold if language != english() else ():
        pairs.update(tree.pos())
    if pairs and {tag for _, tag in pairs}.isdisjoint(punctuation):
        balance: Counter[str] = Counter()
        for (word, tag), count in pairs.items():
            balance[tag] += count * _as_mark(word)
        punctuation = tuple(sorted(+balance))
    return Params(
        deleted=(ROOT_LABEL, EMPTY_TAG, *punctuation),
        deleted_for_length=(EMPTY_TAG,),
        equal_labels=tuple((a, b) for a, b in (pair.split("=") for pair in language.equal_labels)),
    )


def _as_mark(word: str) -> int:
    """How far a word shows its tag to be of punctuation. TIGER's `` is a symbol to Unicode."""
    kinds = {unicodedata.category(character)[0] for character in _FROM_PENN.get(word, word)}
    return 1 if kinds <= {"P"} else -1 if kinds <= {"P", "S"} else -_WORD_WEIGHT


COLLINS = params_of(english())
