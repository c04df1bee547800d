"""The one table of output formats. A command offers those that can write what it makes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.output import concordance, records, tables
from gardenpath.output.pictures import Write, stacked
from gardenpath.trees.node import ROOT_LABEL
from gardenpath.trees.tree import Tree

if TYPE_CHECKING:
    from gardenpath.queries.hits import Hit
    from gardenpath.search.outcomes import Outcomes


class Format(NamedTuple):
    suffix: str  # of its files
    batch: Callable[[Outcomes, str, bool], str] | None = None  # given the root, and if k-best
    tree: Callable[[Tree], str] | None = None
    hits: Callable[[Iterable[Hit]], str] | None = None  # of a search; without it they are rows
    table: tables.Table | None = None
    whole: Callable[[Write], AbstractContextManager[Write]] | None = None  # joins the records


def _picture(module: str, suffix: str) -> Format:
    return Format(
        suffix, partial(records.batch_rendered, module), partial(records.rendered, module)
    )


FORMATS = {
    "brackets": Format(
        ".trees", records.batch_brackets, records.tree_brackets, concordance.subtrees
    ),
    "json": Format(".jsonl", records.batch_json, records.tree_json, table=tables.json_table),
    "pretty": _picture("pretty", ".trees"),
    "draw": _picture("draw", ".txt"),
    "svg": _picture("svg", ".svg")._replace(whole=stacked),
    "latex": _picture("latex", ".tex"),
    "kwic": Format(".txt", hits=concordance.kwic),
    "tsv": Format(".tsv", table=tables.tsv_table),
}

# Those of `parse`, each with the ending of its files.
OUTPUT_FORMATS = {name: format.suffix for name, format in FORMATS.items() if format.batch}
TABLE_FORMATS = {name: format.table for name, format in FORMATS.items() if format.table}
SEARCH_FORMATS = [name for name, format in FORMATS.items() if format.hits or format.table]


@dataclass(frozen=True)
class Writer:
    format: str = "brackets"
    alternatives: bool = False
    root: str = ROOT_LABEL

    def __post_init__(self) -> None:
        if re.search(r"[\s()]", self.root):
            raise GardenpathError(
                f"--root takes a label without spaces or brackets, such as ROOT, not {self.root!r}"
            )

    def text(self, outcomes: Outcomes) -> str:
        """Every record of a batch, each with its line end."""
        write = FORMATS[self.format].batch
        assert write
        return write(outcomes, self.root, self.alternatives)

    def tree_text(self, tree: Tree) -> str:
        """The record of a treebank's tree."""
        write = FORMATS[self.format].tree
        assert write
        return write(Tree(self.root, tree.children))
