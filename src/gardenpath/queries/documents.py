"""Adding up the figures of sentences, by document."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from gardenpath.queries.batches import Batch


class Document(NamedTuple):
    name: str  # of its file
    row: int | None = None  # counted from 1, if its file has rows
    fields: Mapping[str, Any] | None = None


def totals(
    batches: Iterable[Batch], figures: Callable[[Batch], np.ndarray], by_row: bool
) -> Iterator[tuple[Document, list[Any]]]:
    """`figures` has a line for each tree. A file without sentences gets zeros."""
    document, sums, where = None, np.zeros(0), None
    for batch in batches:
        lines = figures(batch)
        if not len(lines):
            if document:
                yield document, sums.tolist()
            document, sums, where = Document(batch.file), lines.sum(0), None
            continue
        assert document
        if not by_row or not batch.sentences:
            sums = sums + lines.sum(0)
            continue
        first = 0
        # The sentences of a row have its place, and its fields.
        for place, run in groupby(batch.sentences, lambda s: s.carried is not None and s.where):
            sentences = list(run)
            if place and place != where:
                if document.row or sums.any():
                    yield document, sums.tolist()
                document = Document(batch.file, (document.row or 0) + 1, sentences[0].carried)
                sums, where = np.zeros_like(sums), place
            sums = sums + lines[first : first + len(sentences)].sum(0)
            first += len(sentences)
    if document:
        yield document, sums.tolist()
