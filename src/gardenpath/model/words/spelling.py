"""The part of a word's probability that the search leaves out, as it is the same in every analysis.

The network gives a new word's form, such as "letters ending in -ing". A character model spells the
rest from right to left, so that the form's suffix is its first context.
"""

from __future__ import annotations

import math
import sys
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gardenpath.model.config import NetworkConfig
from gardenpath.model.features import CASING, FORM, LISTED, MIXED, Features, key_of, shape

_START_OF_WORD = ""

Gram = tuple[str, ...]


class _Text(NamedTuple):
    """The words that the model learns from, one after another."""

    numbers: dict[str, int]
    symbols: np.ndarray  # as those numbers
    places: np.ndarray  # of all but the padding


class _Context(NamedTuple):
    places: np.ndarray  # of the symbols that follow it in the text
    counts: Counter[int]
    total: int


class Speller:
    def __init__(self, features: Features, config: NetworkConfig) -> None:
        self._features, self._sample = features, config.spelling_words
        self._context, self._discount = config.spelling_context, config.spelling_discount
        self._contexts: dict[Gram, _Context] = {}

    def logprob(self, token: str, row: tuple[int, ...]) -> float:
        """The log-probability of an unlisted word's letters, and of capitals as in `iPhone`."""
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
        """The probability of a gram's last symbol after the others, by interpolated Kneser-Ney."""
        probability = 1 / (sys.maxunicode + 2)
        for start in range(self._context, -1, -1):
            if not (context := self._seen(gram[start:-1])):
                break
            seen = max(context.counts[self._text.numbers.get(gram[-1], -1)] - self._discount, 0)
            lent = self._discount * len(context.counts) * probability
            probability = (seen + lent) / context.total
        return probability

    def _seen(self, gram: Gram) -> _Context | None:
        """Count what follows a gram, when a word first needs it. `gram[1:]` is counted already."""
        if gram not in self._contexts:
            numbers, symbols, places = self._text
            if gram:
                if gram[0] not in numbers:
                    return None
                places = self._contexts[gram[1:]].places
                places = places[symbols[places - len(gram)] == numbers[gram[0]]]
            if not len(places):
                return None
            following = symbols[places]
            if len(gram) < self._context:  # once for each symbol that it comes after
                pairs = symbols[places - len(gram) - 1] * len(numbers) + following
                following = np.unique(pairs) % len(numbers)
            self._contexts[gram] = _Context(places, Counter(following.tolist()), len(following))
        return self._contexts[gram]

    @cached_property
    def _text(self) -> _Text:
        text: list[str] = []
        for word in self._features.words[-self._sample :]:  # the rarest are most like new ones
            text += self._symbols(word, shape(word))
        numbers = {symbol: number for number, symbol in enumerate(dict.fromkeys(text))}
        symbols = np.fromiter(map(numbers.__getitem__, text), np.int64)
        is_predicted = np.array([len(symbol) <= 1 for symbol in numbers], bool)
        return _Text(numbers, symbols, np.flatnonzero(is_predicted[symbols]))
