"""Abbreviations for the training text. Most are made from the treebank's own words."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from gardenpath.languages import Language

_VOWELS = "aeiouy"
_TRIES = 20
# The shares that come from the language's record. A made-up title looks like a name, so few are.
_LISTED, _LISTED_TITLES = 0.25, 0.7


class Abbreviator:
    def __init__(self, counts: Counter[str], language: Language, rng: random.Random) -> None:
        self._counts, self._language, self._rng = counts, language, rng
        self._words = [w for w in counts if len(w) > 4 and w.isalpha() and w.islower()]

    def added_to(self, pieces: list[str]) -> list[str]:
        """With one in a date, before a number, before a name, or anywhere."""
        rng, language = self._rng, self._language
        words = [n for n, piece in enumerate(pieces) if piece[0] == " " and piece[1].isalnum()]
        if not (words and self._words):
            return pieces
        names = [n for n in words if pieces[n][1].isupper()]
        place = rng.choice(words)
        match rng.randrange(9):
            case 0 | 1 | 2:
                word = self._abbreviation(language.number_abbreviations, _LISTED)
                number = rng.randrange(10 ** rng.randint(1, 4))
                added = [word.capitalize() if rng.random() < 0.3 else word, str(number)]
                if pieces[-1] == "." and rng.random() < 0.2:
                    place = len(pieces) - 1
            case 3 | 4 if names:
                title = self._abbreviation(language.leading_abbreviations, _LISTED_TITLES)
                place, added = rng.choice(names), [title.capitalize()]
                added += self._initials(1, are_capitals=True) if rng.random() < 0.2 else []
            case 5 if names:
                place, added = rng.choice(names), self._initials(1, are_capitals=True)
            case 6:
                added = self._initials(rng.choice((1, 1, 2)), rng.random() < 0.5)
            case 7:
                added = self._date()
            case _ if place not in names:
                listed = language.abbreviations + language.leading_abbreviations
                added = [self._abbreviation(listed, _LISTED)]
                place += rng.random() < 0.5 and place + 2 < len(pieces)  # perhaps before a comma
            case _:
                return pieces
        if place == 1 and added[0].istitle():
            return [added[0], *(f" {token}" for token in added[1:]), *pieces[1:]]
        return [*pieces[:place], *(f" {token}" for token in added), *pieces[place:]]

    def _abbreviation(self, listed: Sequence[str], listed_share: float) -> str:
        rng = self._rng
        if listed and rng.random() < listed_share:
            return f"{rng.choice(listed)}."
        for word in rng.choices(self._words, k=_TRIES):
            consonants = word[0] + re.sub(f"[{_VOWELS}]", "", word[1:])
            start = word[: rng.choice((2, 3, 3, 4, 4, 5))].rstrip(_VOWELS)
            contracted = consonants[: rng.randint(2, 3)], consonants[:2] + word[-1]
            short = rng.choice((start, start, *contracted))
            if len(short) > 1 and not self._counts[short]:
                return f"{short}."
        return f"{word[0]}."

    def _date(self) -> list[str]:
        """A month is the start of a word, and may be spelled like a whole one."""
        rng = self._rng
        month = rng.choice(self._words)[: rng.choice((3, 3, 4))]
        month = month.capitalize() if rng.random() < 0.5 else month
        return [str(rng.randint(1, 31)), f"{month}.", str(rng.randint(1800, 2040))]

    def _initials(self, letters: int, are_capitals: bool) -> list[str]:
        """Such as "J." or "a.m.", with spaces, hyphens or nothing between their parts."""
        words = self._rng.choices(self._words, k=self._rng.randint(1, 3))
        parts = [f"{(word.upper() if are_capitals else word)[:letters]}." for word in words]
        return parts if self._rng.random() < 0.5 else [self._rng.choice(("", "", "-")).join(parts)]
