"""A cutter: two linear models, for the ends of tokens and of sentences, and their lexicon."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.languages.scripts import UNSPACED_OR_WIDE
from gardenpath.text.characters import simplify
from gardenpath.text.cutter.gaps import Gaps
from gardenpath.text.cutter.letters import composed
from gardenpath.text.cutter.lexicon import Lexicon, Usage
from gardenpath.text.cutter.places import Place, places
from gardenpath.text.cutter.tables import Table
from gardenpath.text.tokens.offsets import Span
from gardenpath.text.tokens.shapes import EMOTICON, ESCAPED_BRACKET, LINKS

CUTTER = "cutter"  # its key in a model file
STEPS = 16  # of a weight, in a unit of log odds; integers make all machines agree

_GAPS_AT_ONCE = 5000  # which bounds memory
# These are tokens in any language, and too rare in treebanks to be learned.
_SHAPES = re.compile("|".join([*LINKS, EMOTICON, ESCAPED_BRACKET]))
_SIGN_OF_SHAPE = re.compile(r"[@#/=]|[:;][^ ]|(?i:www)|B-")


@dataclass(frozen=True, eq=False)
class Cutter:
    lexicon: Lexicon
    doubtful: Table  # 1 for each sort of gap at which the treebank departs from the default
    tokens: Table  # the weight of each feature of a gap
    sentences: Table  # and of a place

    def sentence_end(self, text: str, start: int, limit: int) -> Place | None:
        """Where the sentence that begins at `start` ends, if it does before `limit`."""
        for place in places(text, start, limit, self.lexicon):
            if not len(place.features) or self.sentences.get(place.features).sum() > 0:
                return place
        return None

    def token_spans(self, typed: str, abbreviation: re.Pattern[str] | None = None) -> list[Span]:
        """The tokens of one sentence. Whatever matches `abbreviation` is one of them."""
        if not typed:
            return []
        sentence, offsets = composed(typed)
        gaps = Gaps(sentence)
        cuts = np.concatenate([[True], gaps.defaults, [True]])
        doubts = gaps.among(self.doubtful)
        for first in range(0, len(doubts), _GAPS_AT_ONCE):
            asked = doubts[first : first + _GAPS_AT_ONCE]
            odds = self.tokens.get(gaps.features(asked, self.lexicon)).sum(1)
            cuts[asked + 1] = odds / STEPS + gaps.default_odds(asked) > 0
        for found in _whole_tokens(sentence, abbreviation):
            start, end = found.span()
            cuts[start:end], cuts[[start, end]] = False, True
        edges = np.flatnonzero(cuts)
        is_token = ~gaps.is_space[edges[:-1]]
        starts, ends = edges[:-1][is_token].tolist(), edges[1:][is_token].tolist()
        return [(offsets[start], offsets[end]) for start, end in zip(starts, ends, strict=True)]

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        tables = vars(self) | {"lexicon": self.lexicon.table}
        return {}, {
            f"{name}_{part}": array
            for name, table in tables.items()
            for part, array in table._asdict().items()
        }

    @classmethod
    def from_stored(cls, _: object, tensors: Mapping[str, np.ndarray]) -> Cutter:
        def table(name: str, kind: type, *width: int) -> Table:
            keys, values = tensors[f"{name}_keys"], tensors[f"{name}_values"]
            fits = (keys.dtype, values.dtype, values.shape) == (
                np.uint32,
                kind,
                (keys.size, *width),
            )
            if not (fits and keys.ndim == 1 and keys[:1].tolist() == [0]):
                raise GardenpathError(f"its cutter's table of {name} has the wrong form")
            return Table(keys, values)

        lexicon = Lexicon(table("lexicon", np.uint8, len(Usage._fields)))
        weights = (table(name, np.int8) for name in ("tokens", "sentences"))
        return cls(lexicon, table("doubtful", np.uint8), *weights)


def _whole_tokens(sentence: str, abbreviation: re.Pattern[str] | None) -> Iterator[re.Match[str]]:
    if abbreviation:
        yield from abbreviation.finditer(simplify(sentence))
    if _SIGN_OF_SHAPE.search(sentence):  # an address stops at a script without spaces
        yield from _SHAPES.finditer(UNSPACED_OR_WIDE.sub(" ", simplify(sentence)))
