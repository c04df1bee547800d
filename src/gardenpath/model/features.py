"""What the network knows of a token: its word, form, suffix, stem and casing.

A form is a class of spellings, such as "letters ending in -ing". Forms, suffixes and stems are
learned from the treebank, so they serve any language.
"""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from gardenpath.text.spelling import plain

# The columns of a row of features. The first five index embedding tables, where 0 is "unknown".
FEATURES = ("word", "form", "suffix", "stem", "casing")
WORD, FORM, SUFFIX, STEM, CASING, LISTED = range(6)
COLUMNS = 6

LOWER, TITLE, UPPER, MIXED, CASELESS, END_OF_SENTENCE = range(6)
CASINGS = 4  # those that a generative model predicts
END_ROW = (0, 0, 0, 0, END_OF_SENTENCE, -1)

FORM_LETTERS, SUFFIX_LETTERS, _STEM_LETTERS = 3, 4, 4
_LONGEST_STEM = 20
_FORM_TYPES, _AFFIX_TYPES = 25, 8  # how many words must share one


def casing(token: str) -> int:
    lower = token.lower()
    if token == lower:
        return CASELESS if token == token.upper() else LOWER
    if token == lower.capitalize():
        return TITLE
    return UPPER if token == lower.upper() else MIXED


def recased(key: str, wanted: int) -> str:
    return key.capitalize() if wanted == TITLE else key.upper() if wanted == UPPER else key


@lru_cache(maxsize=8192)
def _character_class(character: str) -> str:
    if character.isdigit():
        return "0"
    if character.lower() != character.upper():
        return "a"
    if character.isalpha():
        return unicodedata.name(character, "a").split()[0]  # the script, such as KATAKANA
    return character if character in "-." else "#"


def shape(key: str) -> str:
    """The kinds of character in a word."""
    if key.isascii() and key.isalpha():
        kinds = "a"
    else:
        kinds = "".join(sorted({_character_class(character) for character in key}))
    return "A" + kinds if key[:1].isupper() else kinds


def _suffixes(key: str, letters: int) -> list[str]:
    """A word's suffixes, longest first. Each is made of letters, and is never the whole word."""
    return [key[-n:] for n in range(min(letters, len(key) - 1), 0, -1) if key[-n:].isalpha()]


def _forms(key: str) -> list[str]:
    kinds = shape(key)
    return [f"{kinds} {suffix}" for suffix in (*_suffixes(key, FORM_LETTERS), "")]


def _stems(key: str, letters: int) -> list[str]:
    return [key[:n] for n in range(min(letters, len(key)), 0, -1)]


def _shared(options: Iterable[list[str]], min_types: int) -> tuple[str, ...]:
    counts = Counter(option for group in options for option in group)
    return tuple(sorted(option for option, count in counts.items() if count >= min_types))


def _longest_ending(key: str, letters: int, ids: Mapping[str, int]) -> int:
    """The number of the first of `_suffixes` that has one, or else that of "", or else 0."""
    ending = key[1:][-letters:]
    while ending and ending not in ids:
        ending = ending[1:]
    return ids.get(ending, 0)


def _longest_stem(key: str, letters: int, ids: Mapping[str, int]) -> int:
    stem = key[:letters]
    while stem and stem not in ids:
        stem = stem[:-1]
    return ids.get(stem, 0)


def _numbered(names: tuple[str, ...], start: int) -> dict[str, int]:
    return dict(zip(names, range(start, start + len(names)), strict=True))


def key_of(token: str, fold_case: bool) -> str:
    return plain(token).lower() if fold_case else plain(token)


class _Ids(NamedTuple):
    words: dict[str, int]
    forms: dict[str, dict[str, int]]  # [shape][suffix]
    suffixes: dict[str, int]
    stems: dict[str, int]
    stem_letters: int  # in the longest


@dataclass(frozen=True)
class Features:
    words: tuple[str, ...]  # most frequent first
    embedded: int  # how many of them have an embedding
    forms: tuple[str, ...]
    suffixes: tuple[str, ...]
    stems: tuple[str, ...]
    fold_case: bool

    @classmethod
    def learn(
        cls, counts: Mapping[str, int], *, min_count: int, max_words: int, fold_case: bool
    ) -> Features:
        words = sorted(counts, key=lambda word: (-counts[word], word))
        embedded = min(max_words, sum(count >= min_count for count in counts.values()))
        del words[3 * max_words :]
        affixed = words if fold_case else []
        return cls(
            tuple(words),
            embedded,
            _shared((_forms(word) for word in words[embedded:]), _FORM_TYPES),
            _shared((_suffixes(word, SUFFIX_LETTERS) for word in affixed), _AFFIX_TYPES),
            _shared((_stems(word, _STEM_LETTERS) for word in affixed), _AFFIX_TYPES),
            fold_case,
        )

    @property
    def sizes(self) -> dict[str, int]:
        """The rows of each embedding table."""
        named = (self.embedded, len(self.forms), len(self.suffixes), len(self.stems))
        return dict(zip(FEATURES, (*(n + 1 for n in named), END_OF_SENTENCE + 1), strict=True))

    @cached_property
    def _ids(self) -> _Ids:
        forms: dict[str, dict[str, int]] = defaultdict(dict)
        for number, form in enumerate(self.forms, 1):
            kinds, _, suffix = form.rpartition(" ")
            forms[kinds][suffix] = number
        suffixes, stems = _numbered(self.suffixes, 1), _numbered(self.stems, 1)
        stem_letters = min(_LONGEST_STEM, max(map(len, stems), default=0))
        return _Ids(_numbered(self.words, 0), dict(forms), suffixes, stems, stem_letters)

    def row(self, token: str) -> tuple[int, ...]:
        """A token's value in each column. LISTED is the word's place in `words`, or -1."""
        words, forms, suffixes, stems, stem_letters = self._ids
        token = plain(token)
        key = token.lower() if self.fold_case else token
        listed = words.get(key, -1)
        return (
            listed + 1 if listed < self.embedded else 0,
            _longest_ending(key, FORM_LETTERS, forms.get(shape(key), {})),
            _longest_ending(key, SUFFIX_LETTERS, suffixes),
            _longest_stem(key, stem_letters, stems),
            casing(token) if self.fold_case else CASELESS,
            listed,
        )

    def form_suffix(self, form: int) -> str:
        """The letters that every word of this form ends in."""
        return self.forms[form - 1].rpartition(" ")[2] if form else ""
