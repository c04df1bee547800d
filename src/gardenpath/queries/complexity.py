"""Syntactic complexity: the counts and ratios of Lu (2010), the depth of trees, and the
length of dependencies."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

import numpy as np

from gardenpath.io.faults import Faults
from gardenpath.io.writers.tables import Row
from gardenpath.languages import PLAIN, bundled, english
from gardenpath.languages.verdicts import not_in, with_other_language
from gardenpath.queries.batches import TreeBatch
from gardenpath.queries.documents import totals
from gardenpath.queries.pattern_sets import PatternSet
from gardenpath.queries.words import is_read_aloud, is_spoken
from gardenpath.tregex.syntax import Labels
from gardenpath.tregex.tree_arrays import TreeArrays, count_before
from gardenpath.tregex.vocabulary import NONE

_LENGTHS = {"MLS": ("W", "S"), "MLT": ("W", "T"), "MLC": ("W", "C")}
_SHARES = ("C/S", "VP/T", "C/T", "DC/C", "DC/T", "T/S", "CT/T", "CP/T", "CP/C", "CN/T", "CN/C")
RATIOS = _LENGTHS | {name: (name.split("/")[0], name.split("/")[1]) for name in _SHARES}
DEPTHS = ("yngve", "frazier", "height")

_CLAUSES = Labels(frozenset({"S", "SBAR", "SBARQ", "SINV", "SQ"}), basic=True)


def columns(patterns: PatternSet) -> list[str]:
    return ["file", "row", *patterns.patterns, *RATIOS, *DEPTHS, "MDD"]


def rows(
    batches: Iterable[TreeBatch], patterns: PatternSet, faults: Faults, any_language: bool = False
) -> Iterator[Row]:
    """A file in another language gets no row, and a row of a sheet gets one without figures."""

    def figures(batch: TreeBatch) -> np.ndarray:
        arrays = batch.arrays
        return np.column_stack([*_depths(arrays), *_distances(arrays), patterns.counts(batch)])

    language = bundled(PLAIN) if any_language else english()
    documents = totals(batches, figures, True, language)
    for total, other in with_other_language(documents, attrgetter("evidence"), language):
        file, row, _ = total.origin
        cells = _cells(total.sums.tolist(), patterns)
        if other:
            fault = (
                f"{total.where} {not_in(language, other)}, and these measures are for English; "
                "if that is a mistake, give --any-language"
            )
            (faults.of_row if row else faults.of_file)(fault)
            cells = [None] * len(cells)
        if row or not other:
            yield Row([file, row, *cells], total.fields)


def _cells(sums: list[Any], patterns: PatternSet) -> list[Any]:
    words, sentences, yngve, frazier_halves, height, distance, arcs, *found = sums
    counts = dict(zip(patterns.patterns, found, strict=True))
    fractions = [(counts[above], counts[below]) for above, below in RATIOS.values()]
    fractions += [(yngve, words), (frazier_halves, 2 * words), (height, sentences)]
    fractions.append((distance, arcs))
    return [*found, *(above / below if below else None for above, below in fractions)]


def _depths(arrays: TreeArrays) -> list[np.ndarray]:
    """Sums for each tree, taken without its punctuation."""
    spoken = is_spoken(arrays)
    before = count_before(spoken)
    words = before[arrays.end] - before[:-1]  # under each node
    kept = np.flatnonzero((words > 0) & (arrays.depth > 0))
    # Yngve's sum, counted by node: each waits on the stack during the words of its left sisters.
    waiting = np.zeros(arrays.size, np.intp)
    waiting[kept] = before[kept] - before[arrays.parent[kept]]
    # Frazier charges each phrase once, at its first word.
    halves = np.zeros(arrays.size, np.intp)
    halves[kept] = 2 + arrays.described(_CLAUSES)[kept]
    halves[arrays.word_nodes] = halves[arrays.word_nodes - 1] = 0
    heights = np.maximum.reduceat(np.where(spoken, arrays.depth, 0), arrays.roots)
    return [arrays.total(spoken), heights > 0, arrays.total(waiting), arrays.total(halves), heights]


def _distances(arrays: TreeArrays) -> list[np.ndarray]:
    """For each tree, the total length and the number of the arcs between words that W counts."""
    counted, heads = is_read_aloud(arrays), arrays.head.copy()
    while (on_marks := (heads != NONE) & ~counted[heads]).any():
        heads[on_marks] = heads[heads[on_marks]]  # a word under a smiley takes the smiley's head
    places, is_arc = count_before(counted)[:-1], counted & (heads != NONE)
    return [arrays.total(is_arc * np.abs(places - places[heads])), arrays.total(is_arc)]
