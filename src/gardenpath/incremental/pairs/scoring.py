"""A model is right on a pair if the good sentence surprises it less than the bad one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from gardenpath.errors import warn
from gardenpath.incremental.pairs.files import Pair
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.incremental.surprisal.rows import Row, SurprisalTable
from gardenpath.incremental.surprisal.stimuli import Stimulus
from gardenpath.incremental.surprisal.tables import scored
from gardenpath.languages import Language
from gardenpath.text.conventions import Conventions

MODELS = {"parser": "surprisal", "lm": "lm_surprisal", "mixed": "mixed_surprisal"}

_Z = 1.959964  # for an interval of 95%
_TIE = 1e-4  # bits; a batch's rounding may part equal sentences by less


class Totals(NamedTuple):
    """One model's surprisals of a pair's whole sentences."""

    good: float | None
    bad: float | None

    @property
    def is_right(self) -> bool | None:
        """A tie is wrong."""
        return None if self.good is None or self.bad is None else self.good < self.bad - _TIE


Scored = tuple[Pair, dict[str, Totals]]  # by model


def models_of(table: SurprisalTable) -> dict[str, str]:
    return {model: column for model, column in MODELS.items() if column in table.columns}


def score_pairs(
    pairs: Sequence[Pair],
    table: SurprisalTable,
    conventions: Conventions,
    language: Language,
    threads: int = 1,
) -> Iterator[Scored]:
    """`language` is the one that the sentences must be in."""
    stimuli = (
        Stimulus(Passage.typed([text], pair.where, conventions), pair.file, {})
        for pair in pairs
        for text in (pair.good, pair.bad)
    )
    sentences = (rows for _, rows in scored(stimuli, table, language, threads))
    for pair, good, bad in zip(pairs, sentences, sentences, strict=True):
        if pair.good == pair.bad:
            warn(f"{pair.where}: the two sentences are the same, so the pair counts as wrong")
        columns = models_of(table).items()
        yield pair, {model: Totals(_sum(good, name), _sum(bad, name)) for model, name in columns}


def _sum(rows: list[Row], column: str) -> float | None:
    figures = [row[column] for row in rows]
    return math.fsum(figures) if figures and None not in figures else None


def report(found: Iterable[Scored]) -> dict[str, dict[str, Any]]:
    """Each model's accuracy over all the pairs, and in each paradigm."""
    verdicts = defaultdict[str, dict[str, list[bool | None]]](dict)
    for pair, by_model in found:
        for model, totals in by_model.items():
            verdicts[model].setdefault(pair.paradigm, []).append(totals.is_right)
    return {
        model: accuracy([verdict for each in paradigms.values() for verdict in each])
        | {"paradigms": {name: accuracy(each) for name, each in paradigms.items()}}
        for model, paradigms in verdicts.items()
    }


def accuracy(verdicts: Sequence[bool | None]) -> dict[str, Any]:
    """With Wilson's interval. A pair that lacks a figure is left out."""
    right, count = verdicts.count(True), len(verdicts) - verdicts.count(None)
    found = {"pairs": count, "unscored": len(verdicts) - count, "right": right}
    if not count:
        return found | {"accuracy": None, "interval": None}
    centre = (right + _Z**2 / 2) / (count + _Z**2)
    spread = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4) / (count + _Z**2)
    interval = [max(0.0, centre - spread), min(1.0, centre + spread)]
    return found | {"accuracy": right / count, "interval": interval}
