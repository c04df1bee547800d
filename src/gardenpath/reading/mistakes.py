"""Input that can be scored, but that was probably meant another way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from gardenpath.errors import GardenpathError, warn
from gardenpath.model.features import WORD
from gardenpath.model.model import Model
from gardenpath.reading.passages import Passage
from gardenpath.text.cutting import typed_sentence

T = TypeVar("T")

_REGION_MARK = re.compile(r"\||(?<!\S)[*/](?!\S)")
_SAMPLED, _FEWEST = 20, 3  # passages, to tell a list of words
_MOSTLY = 0.8


def region_mark(text: str) -> str | None:
    return mark[0] if (mark := _REGION_MARK.search(text)) else None


def uncut(model: Model, token: str) -> list[str]:
    """The tokens in what was given as one, unless it is one, or the model knows it well."""
    if token.isalpha() or model.lexicon.features.row(token)[WORD]:
        return []
    # A word follows, as an abbreviation keeps its full stop only inside a sentence.
    tokens = list(typed_sentence(f"{token} and", "", model.conventions).tokens[:-1])
    return tokens if len(tokens) > 1 else []


def checked_regions(given: object) -> list[str]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise GardenpathError(
            'with unit="region", give a list of words or regions, such as text.split("|")'
        )
    regions = list(given)
    for number, region in enumerate(regions, 1):
        if not isinstance(region, str):
            raise GardenpathError(f'region {number} is {region!r}; give a string, or "" for none')
    return regions


def warn_of_string(text: str) -> None:
    if mark := region_mark(text):
        warn(
            f"'{mark}' is scored as a word; if it marks regions, "
            f'call surprisal(text.split("{mark}"), unit="region")'
        )


def warn_of_list(model: Model, tokens: Iterable[str]) -> None:
    """For the list that `Parser.surprisal` takes as the tokens of one sentence."""
    for token in tokens:
        if len(token.split()) > 1 or uncut(model, token):
            warn(
                f"{token!r} is scored as one token. For a list of words or regions as they were "
                'typed, call surprisal(words, unit="region"); for a list of sentences, call '
                "surprisal(sentence) for each"
            )
            return


def watched(
    passages: Iterable[tuple[Passage, T]], single_words: str, given_mark: str | None
) -> Iterator[tuple[Passage, T]]:
    """The passages of a command. `single_words` is the remedy if each is one word."""
    marks, divided = set(), False
    lone: list[bool] = []

    def warn_if_a_list() -> None:
        if len(lone) >= _FEWEST and sum(lone) >= _MOSTLY * len(lone):
            warn(f"each word of the input is scored as a sentence of its own; {single_words}")

    for passage, carried in passages:
        text = " ".join(passage.regions)
        divided = divided or len(passage.regions) > 1
        if not passage.gold and (mark := region_mark(text)) and mark not in marks:
            marks.add(mark)
            warn(
                f"{passage.where}: '{mark}' is scored as a word; if it marks regions, "
                f"give --region-mark '{mark}'"
            )
        if len(lone) < _SAMPLED and passage.starts:
            lone.append(len(text.split()) == 1)
            if len(lone) == _SAMPLED:
                warn_if_a_list()
        yield passage, carried
    if len(lone) < _SAMPLED:
        warn_if_a_list()
    if given_mark and lone and not divided:
        warn(
            f"the input has no '{given_mark}', so each sentence is one region; check --region-mark"
        )
