"""Running SyntaxGym suites, and scoring them as Hu et al. (2020) do."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from statistics import fmean
from typing import TYPE_CHECKING, Any

from gardenpath.errors import warn
from gardenpath.incremental.reader import WordReader
from gardenpath.incremental.syntaxgym.formulas import Region
from gardenpath.incremental.syntaxgym.reading import Reading, read_suite
from gardenpath.incremental.syntaxgym.suites import Suite
from gardenpath.text.conventions import Conventions
from gardenpath.threads import Readers

if TYPE_CHECKING:
    from gardenpath.lm.scorer import Scorer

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


def _verdicts(suite: Suite, reading: Reading, where: str) -> list[bool]:
    """Whether each prediction holds of an item."""

    def value_of(region: Region) -> float:
        values = [token.surprisal for token in reading.get(region, ())]
        return fmean(values) if suite.metric == "mean" and values else math.fsum(values)

    computed = all(math.isfinite(value_of(region)) for region in suite.regions)
    if not computed:
        warn(
            f"{where}: a region has no surprisal, so it counts as wrong; "
            "if the parser has no analysis left, try a wider --beam"
        )
    return [computed and formula.holds(value_of) for formula in suite.predictions]


def run_suites(
    suites: Iterable[Suite],
    reader: WordReader | None,
    lm: Scorer | None,
    conventions: Conventions,
    threads: int = 1,
) -> dict[str, dict[str, Any]]:
    """A report for the `parser`, the `lm` and the two `mixed`, as far as those are given."""
    readers = Readers(reader, reader.another, threads) if reader else None
    read = defaultdict(list)
    for suite in suites:
        for model, readings in read_suite(suite, conventions, readers, lm).items():
            read[model].append((suite, readings))
    return {model: evaluate(its) for model, its in read.items()}


def evaluate(read: Iterable[tuple[Suite, list[Reading]]]) -> dict[str, Any]:
    """One model's report. A suite's accuracy is that of its first prediction."""
    predictions, unknown, items = {}, {}, {}
    for suite, readings in read:
        verdicts, has_unknown = [], []
        for where, reading in zip(suite.places, readings, strict=True):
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
