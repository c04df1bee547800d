"""Searching a parsed corpus, as `gardenpath search` does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from gardenpath.dependencies.analyser import Analyser, analyser_for
from gardenpath.errors import GardenpathError, collected_warnings
from gardenpath.languages import Language
from gardenpath.loading import load_model
from gardenpath.queries.batches import TreeBatch
from gardenpath.queries.hits import TABLE_CONTEXT, Hit, Search
from gardenpath.queries.pattern_sets import L2SCA, PatternSet, load_patterns
from gardenpath.serve.page.asked import Asked
from gardenpath.serve.page.pictures import pictured
from gardenpath.serve.page.run import Failures, Run
from gardenpath.serve.page.store import TreeStore
from gardenpath.serve.page.tables import Table
from gardenpath.trees.tree import Tree, unflatten
from gardenpath.tregex.notation import read_pattern
from gardenpath.tregex.wording import Wording

_LINES_AT_ONCE = 50
_LINE_CONTEXT = 90  # characters on each side


@dataclass(frozen=True)
class Query:
    """A user's `pattern` in all the files, or one `measure` in one document. It can be pickled."""

    store: TreeStore
    model: Path
    language: Language
    has_fields: bool
    pattern: str
    measure: str
    file: str
    row: int

    @classmethod
    def of(cls, run: Run, asked: Asked) -> Query:
        pattern, measure = asked.get("pattern", ""), asked.get("measure", "")
        store = run.measured if measure else run.searched
        document = asked.get("file", ""), asked.get("row", 0)
        model = run.model.path, run.model.language
        return cls(store, *model, run.has_fields, pattern, measure, *document)

    def search(self) -> Search:
        if self.measure:
            measures = load_patterns(L2SCA, "utf-8")
            if self.measure not in measures.patterns:
                raise GardenpathError(f"the counts are {', '.join(measures.patterns)}")
            patterns = replace(measures, patterns={self.measure: measures.patterns[self.measure]})
        else:
            own = {"": read_pattern(self.pattern)}
            patterns = PatternSet.of(own, None, self.language)
        if patterns.uses_lemmas:
            patterns = replace(patterns, analyser=_analyser(self.model))
        return Search(patterns, TABLE_CONTEXT)

    def batches(self, search: Search, failures: Failures) -> Iterator[tuple[int, TreeBatch]]:
        """Each with its number in the store."""
        number = 0

        def read() -> Iterator[TreeBatch]:
            nonlocal number
            wanted = [at for at, file in enumerate(self.store.files) if self.file in ("", file)]
            for at, batch in zip(wanted, self.store.read(wanted), strict=True):
                number = at
                yield batch

        return ((number, batch) for batch in search.patterns.checked(read(), failures))

    def hits(self, search: Search, batch: TreeBatch, with_names: bool) -> Iterator[Hit]:
        hits = search.hits(batch, with_names)
        if not (self.row and (sentences := batch.sentences)):
            return hits
        rows = [sentence.origin and sentence.origin.row for sentence in sentences]
        return (hit for hit in hits if rows[hit.tree] == self.row)


@lru_cache(maxsize=1)
def _analyser(model: Path) -> Analyser:
    return analyser_for(load_model(model))


def found(query: Query, skip: int) -> dict[str, Any]:
    """Some lines of the concordance after the first `skip`, the total, and the counts by file."""
    search, failures = query.search(), Failures()
    lines: list[dict[str, Any]] = []
    total = 0

    def listed() -> Iterator[TreeBatch]:
        nonlocal total
        for number, batch in query.batches(search, failures):
            for hit in query.hits(search, batch, with_names=False):
                if skip <= total < skip + _LINES_AT_ONCE:
                    lines.append(_line(number, hit))
                total += 1
            yield batch

    with collected_warnings() as notes:
        counts = Table(search.count_columns, search.count_rows(listed()))
        shown = counts.shown(query.store.path.parent)
    return {"lines": lines, "total": total, "counts": shown, "notes": [*failures.messages, *notes]}


def _line(batch: int, hit: Hit) -> dict[str, Any]:
    left, right = hit.wording.context(hit.node, _LINE_CONTEXT)
    left = "…" * (len(left) == _LINE_CONTEXT) + left
    right += "…" * (len(right) == _LINE_CONTEXT)
    place = {"file": hit.batch.file, "sentence": hit.sentence, "batch": batch, "node": hit.node}
    return {"left": left, "text": hit.wording.place(hit.node).text, "right": right, **place}


def saved(query: Query, name: str, format: str) -> bytes:
    """The table of `counts`, or else that of the matches."""
    search = query.search()
    batches = (batch for _, batch in query.batches(search, Failures()))
    if name == "counts":
        table = Table(search.count_columns, search.count_rows(batches))
    else:
        rows = (search.row(hit) for batch in batches for hit in query.hits(search, batch, True))
        table = Table(search.columns, rows, query.has_fields)
    with collected_warnings():  # the page has shown them
        return table.written(format, query.store.path.parent)


def tree_around(store: TreeStore, number: int, node: int) -> dict[str, Any]:
    """The whole tree of a line of the concordance, and where its match is in the picture."""
    batch = next(store.read([number])) if 0 <= number < len(store.files) else None
    if not (batch and 0 <= node < batch.arrays.size):
        raise GardenpathError("the corpus has no such match: search again")
    arrays = batch.arrays
    root = arrays.roots.item(index := arrays.tree.item(node))
    _, start, end, *_ = (wording := Wording(arrays, index)).place(node)
    sentence = batch.sentences[index] if batch.sentences else None
    # The picture does not count words among its nodes.
    match = {"node": None if arrays.is_word[node] else node - root - start}
    return {
        "tree": pictured(_tree(batch, index)),
        "text": (sentence and sentence.text) or wording.text,
        "match": match | {"start": start, "end": end},
    }


def _tree(batch: TreeBatch, index: int) -> Tree:
    arrays = batch.arrays
    children = np.bincount(arrays.parent[arrays.depth > 0], minlength=arrays.size).tolist()
    tags = (arrays.word_nodes[arrays.tree[arrays.word_nodes] == index] - 1).tolist()
    words = batch.sentences[index].tokens if batch.sentences else ()
    content = dict(zip(tags, words or [arrays.spelling(tag + 1) for tag in tags], strict=True))
    nodes = np.flatnonzero((arrays.tree == index) & ~arrays.is_word).tolist()
    return unflatten(tuple((arrays.spelling(n), content.get(n, children[n])) for n in nodes))
