"""A text as experimenters cut it up: into regions, which need not end where sentences do."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import Sentence, running_text, typed_sentence
from gardenpath.trees.tree import Tree

_WORD = re.compile(r"\S+")


class Unit(NamedTuple):
    """What gets a row."""

    typed: str
    tokens: range  # their places among all the passage's tokens
    region: int  # from 1


class Passage(NamedTuple):
    sentences: list[Sentence]  # none is empty, unless it is the only one
    where: str
    regions: Sequence[str]
    starts: Sequence[int]  # of each token, in the regions joined by spaces
    gold: Tree | None = None

    @classmethod
    def typed(
        cls, regions: Sequence[str], where: str, conventions: Conventions, one: bool = False
    ) -> Passage:
        """The regions are cut as a whole, into the sentences that they hold or into `one`."""
        text = " ".join(regions)
        found = [] if one else list(running_text([text], where, conventions))
        if len(found) < 2:
            found = [typed_sentence(text, where, conventions)]
        starts = [start for sentence in found for start, _ in sentence.offsets or ()]
        return cls([sentence._replace(where=where) for sentence in found], where, regions, starts)

    @classmethod
    def of_tokens(
        cls, regions: Sequence[Sequence[str]], where: str, gold: Tree | None = None
    ) -> Passage:
        """One sentence whose regions are cut already."""
        starts, position = [], 0
        for tokens in regions:
            for token in tokens:
                starts.append(position)
                position += len(token) + 1
            position += not tokens
        sentence = Sentence([token for tokens in regions for token in tokens], where)
        return cls([sentence], where, [" ".join(tokens) for tokens in regions], starts, gold)

    @classmethod
    def of_sentence(cls, sentence: Sentence) -> Passage:
        if not sentence.text or not sentence.offsets:
            return cls.of_tokens([sentence.tokens], sentence.where)
        starts = [start - sentence.offsets[0][0] for start, _ in sentence.offsets]
        return cls([sentence], sentence.where, [sentence.text], starts)

    def units(self, unit: str) -> list[Unit]:
        """In order. Each token is in one, and one may have no token."""
        bounds = [0, *accumulate(len(region) + 1 for region in self.regions)][:-1]
        if not self.starts:
            return []
        if unit == "region":
            pieces = list(zip(map(str.strip, self.regions), bounds, strict=True))
        elif unit == "token" or self.sentences[0].offsets is None:
            tokens = (token for sentence in self.sentences for token in sentence.tokens)
            pieces = list(zip(tokens, self.starts, strict=True))
        else:
            last = self.sentences[-1]
            end = self.starts[-1] + len(last.tokens[-1])
            words = _WORD.finditer(" ".join(self.regions), self.starts[0], end)
            pieces = [(word[0], word.start()) for word in words]
        begins = [start for _, start in pieces]
        ranges, first = {}, 0
        for piece, its in groupby(bisect_right(begins, start) - 1 for start in self.starts):
            ranges[piece] = range(first, first := first + len(list(its)))
        return [
            Unit(typed, ranges.get(piece, range(0)), bisect_right(bounds, start))
            for piece, (typed, start) in enumerate(pieces)
        ]
