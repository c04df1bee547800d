"""Adding up the figures of sentences, by document."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from gardenpath.languages import Language
from gardenpath.languages.verdicts import LanguageEvidence
from gardenpath.queries.batches import TreeBatch
from gardenpath.text.cutting import Origin, Sentence


@dataclass
class Total:
    origin: Origin
    sums: np.ndarray
    evidence: LanguageEvidence | None
    fields: Mapping[str, Any] | None
    where: str


def totals(
    batches: Iterable[TreeBatch],
    figures: Callable[[TreeBatch], np.ndarray],
    by_row: bool,
    language: Language | None = None,
) -> Iterator[Total]:
    """`figures` gives a row for each tree. With a `language`, each total has evidence about it.

    A file without sentences gets zeros, and one that was not read to its end gets nothing.
    """

    def begun(origin: Origin, fields: Mapping[str, Any] | None, where: str) -> Total:
        evidence = LanguageEvidence(language) if language else None
        return Total(origin, lines[:0].sum(0), evidence, fields, where)

    total: Total | None = None
    for batch in batches:
        lines = figures(batch)
        if not len(lines):
            is_cut_short = batch.fault and total and not total.origin.row
            if total and not is_cut_short:
                yield total
            total = None if batch.fault else begun(Origin(batch.file), None, batch.file)
            continue
        assert total
        arrays = batch.arrays
        words = arrays.words() if language else []
        bounds = [*arrays.words_before[arrays.roots].tolist(), len(words)] if language else []
        for first, end in (
            _runs(batch.sentences) if by_row and batch.sentences else [(0, len(lines))]
        ):
            sentence = batch.sentences[first] if batch.sentences and by_row else None
            if sentence and (origin := sentence.origin) and origin.row and origin != total.origin:
                if total.origin.row or total.sums.any():
                    yield total
                total = begun(origin, sentence.carried, sentence.where)
            total.sums = total.sums + lines[first:end].sum(0)
            if total.evidence:
                total.evidence.add(words[bounds[first] : bounds[end]])
    if total:
        yield total


def _runs(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    """Where the sentences of each document start and end."""
    first = 0
    for _, run in groupby(sentence.origin for sentence in sentences):
        yield first, (first := first + len(list(run)))
