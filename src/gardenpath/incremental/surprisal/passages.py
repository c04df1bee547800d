"""A text as experimenters cut it up: into regions, which need not end where sentences do."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple

from gardenpath.io.document import Timing
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import Sentence, running_text, typed_sentence
from gardenpath.text.tokens.offsets import Span
from gardenpath.trees.tree import Tree

# A word may go on in the next line, after a hyphen.
_WORD = re.compile(r"\S+(?:(?<=\w[-\u2010\u00ad])[ \t]*[\r\n]\s*\w\S*)*")


Leaves = list[tuple[Tree, int]]  # those of given trees that a token stands for


class Unit(NamedTuple):
    """A word, a token or a region: whatever gets one row of the table."""

    typed: str
    tokens: range  # their places among all the passage's tokens
    region: int  # from 1


class Passage(NamedTuple):
    sentences: list[Sentence]  # none is empty, unless it is the only one
    where: str
    regions: Sequence[str]
    starts: Sequence[int]  # of each token, in the regions joined by spaces
    gold: Tree | None = None
    is_line: bool = False  # so all its sentences have the line's number
    unscored: frozenset[int] = frozenset()  # tokens from which a sentence's figures would be wrong
    leaves: Sequence[Leaves | None] | None = None  # of each token; None if it is in no tree
    times: Sequence[tuple[float | None, float | None]] = ()  # each token's onset and offset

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
        places = sentence.places_in_text
        starts = [start for start, _ in places]
        return cls([sentence._replace(offsets=places)], sentence.where, [sentence.text], starts)

    def timed(self, timings: Sequence[Timing], offsets: Sequence[Span]) -> Passage:
        """A copy in which each token has the times of its word. `offsets` are in their document."""

        def at(position: int) -> Timing:
            return timings[bisect_right(timings, position, key=attrgetter("start")) - 1]

        return self._replace(
            times=[(at(start).onset, at(end - 1).offset) for start, end in offsets]
        )

    def unscored_from(self, positions: Iterable[int]) -> Passage:
        """A copy that gets no figures from each of these characters to the end of its sentence."""
        tokens = {bisect_left(self.starts, position) for position in positions}
        return self._replace(unscored=self.unscored | tokens)

    def is_within_a_sentence(self, position: int) -> bool:
        firsts = accumulate((len(sentence.tokens) for sentence in self.sentences), initial=0)
        return bisect_left(self.starts, position) not in firsts

    def units(self, unit: str) -> list[Unit]:
        """The units in order. Every token is in one unit, but a unit may have no token."""
        bounds = [0, *accumulate(len(region) + 1 for region in self.regions)][:-1]
        if not self.starts:
            return []
        if unit == "region":
            pieces = list(zip(map(str.strip, self.regions), bounds, strict=True))
        elif unit == "token" or self.sentences[0].offsets is None:
            tokens = (token for sentence in self.sentences for token in sentence.tokens)
            pieces = list(zip(tokens, self.starts, strict=True))
        else:
            pieces = self._words()
        begins = [start for _, start in pieces]
        ranges, first = {}, 0
        for piece, its in groupby(bisect_right(begins, start) - 1 for start in self.starts):
            ranges[piece] = range(first, first := first + len(list(its)))
        return [
            Unit(typed, ranges.get(piece, range(0)), bisect_right(bounds, start))
            for piece, (typed, start) in enumerate(pieces)
        ]

    def _words(self) -> list[tuple[str, int]]:
        """What stands between spaces, with its start. A token is never divided."""
        tokens = [token for sentence in self.sentences for token in sentence.tokens]
        ends = [end for sentence in self.sentences for _, end in sentence.offsets or ()]
        words: list[tuple[str, int]] = []
        for word in _WORD.finditer(" ".join(self.regions), self.starts[0], ends[-1]):
            typed, start = word[0], word.start()
            before = bisect_left(self.starts, start) - 1
            if is_rest := before >= 0 and ends[before] > start:
                start = words.pop()[1]
            if is_rest or len(typed.split()) > 1:
                its = slice(bisect_left(self.starts, start), bisect_left(self.starts, word.end()))
                typed = "".join(tokens[its])
            words.append((typed, start))
        return words
