"""Adding up the figures of sentences, by document."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from gardenpath.languages import Language
from gardenpath.languages.verdicts import LanguageEvidence
from gardenpath.queries.batches import TreeBatch
from gardenpath.text.cutting import Origin


@dataclass
class Total:
    origin: Origin
    sums: np.ndarray
    evidence: LanguageEvidence | None
    fields: Mapping[str, Any] | None = None
    where: str = ""


def totals(
    batches: Iterable[TreeBatch],
    figures: Callable[[TreeBatch], np.ndarray],
    by_row: bool,
    language: Language | None = None,
) -> Iterator[Total]:
    """`figures` has a line for each tree. With a `language`, each total has evidence about it.

    A file without sentences gets zeros, and one that was not read to its end gets nothing.
    """
    total: Total | None = None
    for batch in batches:
        lines = figures(batch)
        if not len(lines):
            is_cut_short = batch.fault and total and not total.origin.row
            if total and not is_cut_short:
                yield total
            evidence = LanguageEvidence(language) if language else None
            whole = Total(Origin(batch.file), lines.sum(0), evidence, where=batch.file)
            total = None if batch.fault else whole
            continue
        assert total
        arrays = batch.arrays
        words = arrays.words() if language else []
        bounds = [*arrays.words_before[arrays.roots].tolist(), len(words)] if language else []
        for first, end in _runs(batch) if by_row else [(0, len(lines))]:
            sentence = batch.sentences[first] if batch.sentences and by_row else None
            if sentence and (origin := sentence.origin) and origin.row and origin != total.origin:
                if total.origin.row or total.sums.any():
                    yield total
                zeros, evidence = (
                    np.zeros_like(total.sums),
                    LanguageEvidence(language) if language else None,
                )
                total = Total(origin, zeros, evidence, sentence.carried, sentence.where)
            total.sums = total.sums + lines[first:end].sum(0)
            if total.evidence:
                total.evidence.add(words[bounds[first] : bounds[end]])
    if total:
        yield total


def _runs(batch: TreeBatch) -> Iterator[tuple[int, int]]:
    """Of the trees that belong to one document."""
    if not batch.sentences:
        yield 0, len(batch.arrays)
        return
    first = 0
    for _, run in groupby(sentence.origin for sentence in batch.sentences):
        yield first, (first := first + len(list(run)))
