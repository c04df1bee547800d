"""Counting a treebank's words, for a cutter's lexicon."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gardenpath.languages import Language
from gardenpath.text.cutter.letters import folded
from gardenpath.text.cutter.lexicon import ABBREVIATION, BEFORE_NUMBER, LEADING, Lexicon, Usage
from gardenpath.text.cutter.tables import Table, word_keys
from gardenpath.training.cutting.writing import Written

# Where each grade of a `Usage` begins.
_FREQUENCIES = (1, 3, 15)
_CAPITAL_SHARES = (0.0, 0.25, 0.8)
_EDGE_SHARES = (0.003, 0.03, 0.2)


class Counts(NamedTuple):
    """Of folded tokens."""

    every: Counter[str]
    inner: Counter[str]  # words that do not open their sentence
    capital: Counter[str]  # those of them that have one
    first: Counter[str]
    last: Counter[str]

    @classmethod
    def of(cls, sentences: Iterable[Written]) -> Counts:
        counts = cls._make(Counter[str]() for _ in cls._fields)
        for tokens in (sentence.tokens for sentence in sentences):
            counts.every.update(map(folded, tokens))
            if words := [token for token in tokens if token[0].isalnum()]:
                counts.inner.update(map(folded, words[1:]))
                counts.capital.update(folded(word) for word in words[1:] if word[0].isupper())
                counts.first[folded(words[0])] += 1
                counts.last[folded(words[-1])] += 1
        return counts

    def without(self, part: Counts) -> Counts:
        return Counts(*(ours - theirs for ours, theirs in zip(self, part, strict=True)))

    def lexicon(self, language: Language) -> Lexicon:
        lists = {
            BEFORE_NUMBER: language.number_abbreviations,
            ABBREVIATION: language.abbreviations,
            LEADING: language.leading_abbreviations,
        }
        listed = {folded(f"{word}."): kind for kind, words in lists.items() for word in words}
        every = self.every + Counter(dict.fromkeys(listed, _FREQUENCIES[1]))
        usages = [
            Usage(
                bisect(_FREQUENCIES, count),
                self.inner[word] and bisect(_CAPITAL_SHARES, self.capital[word] / self.inner[word]),
                bisect(_EDGE_SHARES, self.first[word] / count),
                bisect(_EDGE_SHARES, self.last[word] / count),
                listed.get(word, 0),
            )
            for word, count in every.items()
        ]
        values = np.array(usages, np.uint8).reshape(-1, len(Usage._fields))
        return Lexicon(Table.of(word_keys(list(every)), values))
