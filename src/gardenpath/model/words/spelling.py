"""The part of a word's probability that the search leaves out, as it is the same in every analysis.

The network gives a new word's form, such as "letters ending in -ing". A character model spells the
rest from right to left, so that the form's suffix is its first context.
"""

from __future__ import annotations

import math
import sys
from collections import Counter
from functools import cached_property

from gardenpath.model.config import NetworkConfig
from gardenpath.model.features import CASING, FORM, LISTED, MIXED, Features, key_of, shape

_START_OF_WORD = ""

Gram = tuple[str, ...]


class Speller:
    def __init__(self, features: Features, config: NetworkConfig) -> None:
        self._features, self._sample = features, config.spelling_words
        self._context, self._discount = config.spelling_context, config.spelling_discount

    def logprob(self, token: str, row: tuple[int, ...]) -> float:
        """Of the letters of a word that is not listed, and of the capitals in one like `iPhone`."""
        logprob = 0.0
        if row[LISTED] < 0:
            logprob += self.letters_logprob(key_of(token, self._features.fold_case), row[FORM])
        if row[CASING] == MIXED:
            logprob -= math.log(2) * sum(letter.lower() != letter.upper() for letter in token)
        return logprob

    def letters_logprob(self, key: str, form: int) -> float:
        """These sum to 1 over all the strings that end in the form's suffix."""
        kinds = self._features.forms[form - 1].rpartition(" ")[0] if form else ""
        symbols = self._symbols(key, kinds)
        return sum(
            math.log(self._probability(tuple(symbols[start : start + self._context + 1])))
            for start in range(len(self._features.form_suffix(form)), len(key) + 1)
        )

    def _symbols(self, key: str, kinds: str) -> list[str]:
        """The padding names the kinds of character. Being longer, it is never a character."""
        return [*[f"<{kinds}>"] * self._context, *reversed(key), _START_OF_WORD]

    def _probability(self, gram: Gram) -> float:
        """Of a gram's last symbol after the others, by interpolated Kneser-Ney."""
        counts, totals, followers = self._tables
        probability = 1 / (sys.maxunicode + 2)
        for start in range(self._context, -1, -1):
            context = gram[start:-1]
            if context not in totals:
                break
            seen = max(counts[gram[start:]] - self._discount, 0)
            probability = (seen + self._discount * followers[context] * probability) / totals[
                context
            ]
        return probability

    @cached_property
    def _tables(self) -> tuple[Counter[Gram], Counter[Gram], Counter[Gram]]:
        text: list[str] = []
        for word in self._features.words[-self._sample :]:  # the rarest are most like new ones
            text += self._symbols(word, shape(word))
        grams = Counter(zip(*(text[start:] for start in range(self._context + 1)), strict=False))
        level = {gram: count for gram, count in grams.items() if len(gram[-1]) <= 1}
        counts = Counter(level)
        for _ in range(self._context):
            level = Counter(gram[1:] for gram in level)
            counts.update(level)
        totals: Counter[Gram] = Counter()
        for gram, count in counts.items():
            totals[gram[:-1]] += count
        return counts, totals, Counter(gram[:-1] for gram in counts)
