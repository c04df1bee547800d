"""The surprisals in a suite's regions: the parser's, a language model's, and their mixture's."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from gardenpath.decoding.settings import MAX_TOKENS
from gardenpath.errors import GardenpathError
from gardenpath.incremental.reader import WordReader
from gardenpath.incremental.state import State
from gardenpath.incremental.surprisal.lm_reading import pieces_of
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.incremental.syntaxgym.formulas import Region
from gardenpath.incremental.syntaxgym.suites import Item, Regions, Suite
from gardenpath.lm.texts import Text, mixed
from gardenpath.text.conventions import Conventions
from gardenpath.text.tokens.joining import is_closing
from gardenpath.threads import Readers

if TYPE_CHECKING:
    from gardenpath.lm.scorer import Scorer


class Token(NamedTuple):
    """One that a model has read."""

    surprisal: float
    unknown: bool = False


Reading = Mapping[Region, Sequence[Token]]  # of one item


class Condition(NamedTuple):
    """The sentence of one condition of an item."""

    name: str
    tokens: list[str]
    regions: list[int]  # of each token
    pieces: list[str]  # the tokens as a language model reads them

    @classmethod
    def of(cls, name: str, regions: Regions, conventions: Conventions) -> Condition:
        """The sentence is cut as a whole, as `Dr.` may end a region."""
        passage, numbers = Passage.typed([*regions.values()], "", conventions, one=True), [*regions]
        units = passage.units("token")
        # Suites are written with a space before each mark, which no reader is shown.
        pieces = [
            each.lstrip() if is_closing(each.lstrip()) else each for each in pieces_of(passage)
        ]
        return cls(name, [u.typed for u in units], [numbers[u.region - 1] for u in units], pieces)

    def asked(self, regions: Collection[Region]) -> Text:
        """The text up to the last word in these regions. What precedes the first is context."""
        wanted = [
            place
            for place, number in enumerate(self.regions)
            if Region(number, self.name) in regions or Region(None, self.name) in regions
        ]
        if not wanted:
            return Text([])
        words = [0, *(at for at, piece in enumerate(self.pieces) if piece[0] == " ")]
        end = next((at for at in words if at > wanted[-1]), None)
        return Text(self.pieces[:end], max(at for at in words if at <= wanted[0]))


def _parsed(reader: WordReader, item: list[Condition]) -> list[list[Token]]:
    """Conditions share the work on a common prefix."""
    start, fed = State(reader, reader.start()), dict[tuple[State, str], State]()
    found: list[list[Token]] = []
    for condition in item:
        state = start
        found.append([])
        for token in condition.tokens:
            if (state, token) not in fed:
                fed[state, token] = state.feed(token)
            state = fed[state, token]
            found[-1].append(Token(state.surprisal, state.unknown))
    return found


def _conditions(item: Item, conventions: Conventions, where: str) -> list[Condition]:
    conditions = [Condition.of(name, regions, conventions) for name, regions in item.items()]
    for name, tokens, *_ in conditions:
        if len(tokens) > MAX_TOKENS:
            raise GardenpathError(
                f"{where}: '{name}' has {len(tokens):,} tokens; the limit is {MAX_TOKENS:,}"
            )
    return conditions


def read_suite(
    suite: Suite, conventions: Conventions, readers: Readers[WordReader] | None, lm: Scorer | None
) -> dict[str, list[Reading]]:
    """Each item's reading by the `parser`, by the `lm` and `mixed`, as far as those are given."""
    items = [
        _conditions(item, conventions, where)
        for item, where in zip(suite.items, suite.places, strict=True)
    ]
    conditions = list(chain(*items))
    found: dict[str, list[list[Token]]] = {}
    if readers:
        found["parser"] = list(chain(*readers.map(_parsed, items)))
    if lm:
        regions = suite.regions
        texts = [condition.asked(regions) for condition in conditions]
        found["lm"] = [list(map(Token, each)) for each in lm.surprisals(texts)]
    if readers and lm:
        mix = partial(_mixed, lm.options.weight)
        found["mixed"] = list(map(mix, texts, found["parser"], found["lm"]))
    return {model: _by_region(items, iter(tokens)) for model, tokens in found.items()}


def _mixed(weight: float, text: Text, parser: list[Token], lm: list[Token]) -> list[Token]:
    parser = parser[: len(lm)]
    ours = [token.surprisal if math.isfinite(token.surprisal) else math.nan for token in parser]
    figures = mixed(text.pieces, ours, [token.surprisal for token in lm], weight)
    return list(map(Token, figures, (token.unknown for token in parser)))


def _by_region(items: list[list[Condition]], sentences: Iterator[list[Token]]) -> list[Reading]:
    readings: list[Reading] = []
    for item in items:
        readings.append(reading := defaultdict[Region, list[Token]](list))
        for condition in item:
            for number, token in zip(condition.regions, next(sentences), strict=False):
                reading[Region(number, condition.name)].append(token)
                reading[Region(None, condition.name)].append(token)
    return readings
