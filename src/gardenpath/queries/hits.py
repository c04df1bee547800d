"""What a search finds in a batch, as rows of a table or as lines for people to read."""

import heapq
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from gardenpath.drawing.characters import columns as width_of
from gardenpath.drawing.characters import visible
from gardenpath.io.writers.records import lines
from gardenpath.io.writers.tables import Row
from gardenpath.queries.batches import TreeBatch
from gardenpath.queries.documents import totals
from gardenpath.queries.pattern_sets import PatternSet
from gardenpath.queries.words import has_words, is_spoken
from gardenpath.tregex.wording import Wording

KWIC_CONTEXT = 40  # characters on each side
TABLE_CONTEXT = 1000  # which is the whole of any ordinary sentence

_SPACES = re.compile(r"\s+")
_COLUMNS = ("start", "end", "start_char", "end_char", "label", "left", "text", "right", "tree")
_OF_NAMED = ("", "_label", "_start", "_end")


class Hit(NamedTuple):
    node: int
    pattern: str  # its name
    named: Mapping[str, int]
    batch: TreeBatch
    wording_of: Callable[[int], Wording]  # of a tree; the hits of a batch share its cache

    @property
    def tree(self) -> int:
        return self.batch.arrays.tree.item(self.node)

    @property
    def sentence(self) -> int:
        return self.batch.before + self.tree + 1

    @property
    def wording(self) -> Wording:
        return self.wording_of(self.tree)

    def brackets(self) -> str:
        return self.batch.arrays.brackets(self.node)


def _wording(batch: TreeBatch, tree: int) -> Wording:
    if batch.sentences is None:
        return Wording(batch.arrays, tree)
    sentence = batch.sentences[tree]
    return Wording(batch.arrays, tree, None, sentence.text, sentence.offsets, sentence.places)


@dataclass(frozen=True)
class Search:
    patterns: PatternSet
    context: int  # characters on each side of a hit
    every: bool = False  # a hit for each choice of named nodes
    shown: str | None = None  # the named node that stands for a match

    @cached_property
    def names(self) -> list[str]:
        """The names that the patterns give to nodes."""
        nodes = (node for pattern in self.patterns.patterns.values() for node in pattern.nodes())
        return list(dict.fromkeys(node.name for node in nodes if node.name))

    def hits(self, batch: TreeBatch, with_names: bool = True) -> Iterator[Hit]:
        """The hits of all the patterns, in the order of their nodes."""
        wording_of = lru_cache(maxsize=1)(partial(_wording, batch))

        def of_pattern(name: str) -> Iterator[Hit]:
            found = self.patterns.matches(name, batch, self.every, with_names or bool(self.shown))
            return (Hit(node, name, named, batch, wording_of) for node, named in found)

        hits = heapq.merge(*map(of_pattern, self.patterns.patterns), key=lambda hit: hit.node)
        if self.shown:
            shown = self.shown
            return (hit._replace(node=hit.named[shown]) for hit in hits if shown in hit.named)
        return iter(hits)

    @cached_property
    def columns(self) -> list[str]:
        columns = ["file", "sentence", *["pattern"] * ("" not in self.patterns.patterns), *_COLUMNS]
        for name in self.names:
            while any(name + suffix in columns for suffix in _OF_NAMED):
                name = f"named_{name}"
            columns += [name + suffix for suffix in _OF_NAMED]
        return columns

    def row(self, hit: Hit) -> Row:
        batch, wording = hit.batch, hit.wording
        text, *bounds = wording.place(hit.node)
        left, right = wording.context(hit.node, self.context)
        cells: list[Any] = [batch.file, hit.sentence, *filter(None, [hit.pattern]), *bounds]
        cells += [batch.arrays.spelling(hit.node), left, text, right, hit.brackets()]
        for node in map(hit.named.get, self.names):
            if node is None:
                cells += [None] * len(_OF_NAMED)
            else:
                place = wording.place(node)
                cells += [place.text, batch.arrays.spelling(node), place.start, place.end]
        return Row(cells, batch.sentences[hit.tree].carried if batch.sentences else None)

    @cached_property
    def count_columns(self) -> list[str]:
        columns = ["file", "sentences", "words"]
        for name in self.patterns.patterns:
            while name in columns or f"{name}_per_1000" in columns:
                name = f"pattern_{name}"
            columns += [name, f"{name}_per_1000"] if name else ["matches", "per_1000"]
        return columns

    def count_rows(self, batches: Iterable[TreeBatch]) -> Iterator[Row]:
        for total in totals(batches, self._counts, by_row=False):
            sentences, words, *counts = total.sums.tolist()
            rates = [1000 * count / words if words else None for count in counts]
            paired = (cell for pair in zip(counts, rates, strict=True) for cell in pair)
            yield Row([total.origin.file, sentences, words, *paired])

    def _counts(self, batch: TreeBatch) -> np.ndarray:
        arrays = batch.arrays
        sentences, words = has_words(arrays), arrays.total(is_spoken(arrays))
        return np.column_stack([sentences, words, self.patterns.counts(batch, self.every)])


def subtrees(hits: Iterable[Hit]) -> str:
    return lines(
        f"{hit.pattern}\t{hit.brackets()}" if hit.pattern else hit.brackets() for hit in hits
    )


def kwic(hits: Iterable[Hit], context: int) -> str:
    return lines(_kwic_line(hit, context) for hit in hits)


def _kwic_line(hit: Hit, context: int) -> str:
    """The place comes last, where its length does not shift the column of hits."""
    place = hit.wording.place(hit.node)
    left, right = hit.wording.context(hit.node, context)
    start, end = place[1:3] if place.start_char is None else place[3:5]
    notes = [f"{hit.batch.file}:{hit.sentence}:{start}-{end}", *filter(None, [hit.pattern])]
    notes += [f"{name}={hit.wording.place(node).text}" for name, node in hit.named.items()]
    margin = " " * (context - width_of(_shown(left)))
    cells = [f"{left}[{place.text}]{right}", *notes]
    return margin + "\t".join(map(_shown, cells))


def _shown(text: str) -> str:
    return visible(_SPACES.sub(" ", text))
