"""What ordinary text has and a treebank mostly lacks: headlines, lists, other stops and so on."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator

from gardenpath.languages import Language
from gardenpath.languages.scripts import UNSPACED
from gardenpath.text.cutter.letters import STOPS
from gardenpath.training.cutting.abbreviating import Abbreviator
from gardenpath.training.cutting.writing import Written

# The shares of sentences that get each thing.
_HEADLINE, _LIST, _NUMBER, _ABBREVIATION, _SUFFIX = 0.06, 0.012, 0.015, 0.3, 0.04
_OTHER_STOP, _LAST_ABBREVIATION, _ENCLOSED, _FOOTNOTE = 0.04, 0.02, 0.03, 0.01
_SHORT_SENTENCE = 0.08

_LONGEST_FRAGMENT, _LONGEST_SHORT_SENTENCE = 9, 4  # tokens
_RARE = 20  # uses of a suffix
_OTHER_STOPS, _WIDE_STOPS = (".", "?", "!", "?!", "...", "…", " ?", " !"), "。！？．"
_BULLETS = ("-", "•", "*", "{}.", "{}.")
_ENCLOSURES = (('"', "", '"'), ("'", "", "'"), ("(", "", ")"), ("«", " ", "»"))


class Inventor:
    def __init__(self, counts: Counter[str], language: Language, rng: random.Random) -> None:
        self._rng, self._abbreviator = rng, Abbreviator(counts, language, rng)
        self._last_abbreviations = language.abbreviations
        self._suffixes = [suffix for suffix in language.suffixes if counts[suffix] < _RARE]
        self._inverted = {"?": "¿", "!": "¡"} if counts["¿"] else {}

    def varied(self, sentences: Iterable[Written]) -> Iterator[Written]:
        for pieces, after in sentences:
            if self._happens(_HEADLINE):
                yield Written(self._fragment(pieces, is_capitalised=True), "\n")
            if self._happens(_LIST):
                yield from self._list(pieces)
            if not UNSPACED.search("".join(pieces)):
                while self._happens(_SHORT_SENTENCE):
                    yield Written(self._short_sentence(pieces))
                pieces = self._varied(pieces)
            elif self._happens(_OTHER_STOP):
                pieces = _ending_in(self._rng.choice(_WIDE_STOPS), pieces)
            yield Written(pieces, after)

    def _happens(self, share: float) -> bool:
        return self._rng.random() < share

    def _varied(self, pieces: list[str]) -> list[str]:
        rng = self._rng
        if self._suffixes and self._happens(_SUFFIX):
            hosts = [n for n, piece in enumerate(pieces, 1) if piece.strip()[1:].isalpha()]
            for place in rng.sample(hosts, min(1, len(hosts))):
                pieces = [*pieces[:place], rng.choice(self._suffixes), *pieces[place:]]
        if self._happens(_ABBREVIATION):
            pieces = self._abbreviator.added_to(pieces)
        if self._happens(_OTHER_STOP):
            pieces = _ending_in(rng.choice(_OTHER_STOPS), pieces)
        elif self._last_abbreviations and self._happens(_LAST_ABBREVIATION):
            pieces = _ending_in(f" {rng.choice(self._last_abbreviations)}.", pieces)
        if self._happens(_ENCLOSED) and '"' not in "".join(pieces):
            opening, space, closing = rng.choice(_ENCLOSURES)
            pieces = [opening, space + pieces[0], *pieces[1:], space + closing]
        elif self._happens(_FOOTNOTE) and pieces[-1] == ".":
            pieces = [*pieces, "[", str(rng.randint(1, 40)), "]"]
        if self._happens(_NUMBER):  # of an item
            return _after(f"{rng.randint(1, 12)}.", pieces)
        if self._happens(_NUMBER):  # of things
            return _after(str(rng.randint(2, 2000)), [pieces[0].lower(), *pieces[1:]])
        return pieces

    def _short_sentence(self, pieces: list[str]) -> list[str]:
        """Speech is full of them, and news has few."""
        stop, ending = self._rng.choice(".?!"), pieces[-_LONGEST_SHORT_SENTENCE:]
        opening = [self._inverted[stop]] if stop in self._inverted else []
        return [*opening, *_ending_in(stop, self._fragment(ending, is_capitalised=True))]

    def _list(self, pieces: list[str]) -> Iterator[Written]:
        bullet, is_capitalised = self._rng.choice(_BULLETS), self._happens(0.5)
        yield Written(_ending_in(":", self._fragment(pieces, is_capitalised=True)), "\n")
        for number in range(1, self._rng.randint(3, 5)):
            item = self._fragment(pieces, is_capitalised)
            yield Written(_after(bullet.format(number), item), "\n")

    def _fragment(self, pieces: list[str], is_capitalised: bool) -> list[str]:
        """The end of a sentence, since that stops where a phrase does."""
        first, *rest = (_stem(pieces) or pieces)[-self._rng.randint(1, _LONGEST_FRAGMENT) :]
        first = first.lstrip()
        return [first[0].upper() + first[1:] if is_capitalised else first, *rest]


def _stem(pieces: list[str]) -> list[str]:
    """Without the stop."""
    return pieces if pieces[-1].strip().strip(STOPS) else pieces[:-1]


def _ending_in(stop: str, pieces: list[str]) -> list[str]:
    return [*stem, stop] if (stem := _stem(pieces)) and stem[-1][-1].isalnum() else pieces


def _after(token: str, pieces: list[str]) -> list[str]:
    return [token, f" {pieces[0]}", *pieces[1:]]
