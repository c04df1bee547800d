"""Running SyntaxGym suites, and scoring them as Hu et al. (2020) do."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from statistics import fmean
from typing import Any, Protocol

from gardenpath.decoding.settings import MAX_TOKENS
from gardenpath.errors import GardenpathError, warn
from gardenpath.incremental.reader import WordReader
from gardenpath.incremental.state import State
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.incremental.syntaxgym.formulas import Region
from gardenpath.incremental.syntaxgym.suites import Item, Regions, Suite
from gardenpath.text.conventions import Conventions
from gardenpath.threads import Readers

# By how a suite's name begins.
CIRCUITS = {
    "agreement": ("number_",),
    "licensing": ("npi_", "reflexive_"),
    "garden-path effects": ("mvrr", "npz_"),
    "gross syntactic state": ("subordination",),
    "center embedding": ("center_embed",),
    "long-distance dependencies": ("cleft", "fgd_"),
}
NOT_IN_SCORE = ("fgd-embed3", "fgd-embed4", "nn-nv-rpl")


class Scored(Protocol):
    """A token that a language model has read."""

    @property
    def surprisal(self) -> float: ...
    @property
    def unknown(self) -> bool: ...


Reading = Mapping[Region, Sequence[Scored]]  # of one item


def region_tokens(regions: Regions, conventions: Conventions) -> list[tuple[int, str]]:
    """Each token with its region. The sentence is cut as a whole, as `Dr.` may end a region."""
    passage, numbers = Passage.typed([*regions.values()], "", conventions, one=True), [*regions]
    return [(numbers[unit.region - 1], unit.typed) for unit in passage.units("token")]


def read_item(
    start: State, item: Item, conventions: Conventions, where: str
) -> dict[Region, list[State]]:
    """The state after each token of each region. Conditions share the work on a common prefix."""
    fed: dict[tuple[State, str], State] = {}
    states = defaultdict(list)
    for condition, regions in item.items():
        state, tokens = start, region_tokens(regions, conventions)
        if len(tokens) > MAX_TOKENS:
            raise GardenpathError(
                f"{where}: '{condition}' has {len(tokens):,} tokens; the limit is {MAX_TOKENS:,}"
            )
        for number, token in tokens:
            if (state, token) not in fed:
                fed[state, token] = state.feed(token)
            state = fed[state, token]
            states[Region(number, condition)].append(state)
            states[Region(None, condition)].append(state)
    return states


def _verdicts(suite: Suite, reading: Reading, where: str) -> list[bool]:
    """Whether each prediction holds of an item."""

    def value_of(region: Region) -> float:
        values = [token.surprisal for token in reading.get(region, ())]
        return fmean(values) if suite.metric == "mean" and values else math.fsum(values)

    computed = all(math.isfinite(token.surprisal) for token in chain(*reading.values()))
    if not computed:
        warn(f"{where}: no analysis is left, so it counts as wrong; try a wider --beam")
    return [computed and formula.holds(value_of) for formula in suite.predictions]


def run_suites(reader: WordReader, suites: Iterable[Suite], threads: int = 1) -> dict[str, Any]:
    """The report that `gardenpath syntaxgym --json` prints."""
    readers = Readers(reader, reader.another, threads)

    def read(own: WordReader, placed: tuple[Item, str]) -> Reading:
        return read_item(State(own, own.start()), placed[0], own.model.conventions, placed[1])

    return evaluate(suites, lambda suite, items: readers.map(read, items))


def evaluate(
    suites: Iterable[Suite], read: Callable[[Suite, list[tuple[Item, str]]], Iterable[Reading]]
) -> dict[str, Any]:
    """The report for any language model. A suite's accuracy is that of its first prediction."""
    predictions, unknown, items = {}, {}, {}
    for suite in suites:
        verdicts, has_unknown = [], []
        placed = [(item, f"{suite.file}, item {n}") for n, item in enumerate(suite.items, 1)]
        for (_, where), reading in zip(placed, read(suite, placed), strict=True):
            verdicts.append(_verdicts(suite, reading, where))
            has_unknown.append(any(token.unknown for token in chain(*reading.values())))
        predictions[suite.name] = list(map(fmean, zip(*verdicts, strict=True)))
        unknown[suite.name], items[suite.name] = fmean(has_unknown), len(suite.items)
    accuracy = {name: each[0] for name, each in predictions.items()}
    circuits = {
        circuit: fmean(members)
        for circuit, prefixes in CIRCUITS.items()
        if (members := [value for name, value in accuracy.items() if name.startswith(prefixes)])
    }
    return {
        "score": fmean(accuracy[name] for name in scored_suites(accuracy)),
        "circuits": circuits,
        "suites": accuracy,
        "predictions": predictions,
        "items": items,
        "unknown": unknown,
    }


def scored_suites(names: Iterable[str]) -> list[str]:
    """Those that count towards the score: all, if only the left-out ones were run."""
    names = list(names)
    return [name for name in names if name not in NOT_IN_SCORE] or names
