"""The formats in which trees are written."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.io.writers import conllu, records
from gardenpath.io.writers.pictures import stacked
from gardenpath.io.writers.records import ROW_COLUMNS, Style
from gardenpath.io.writers.tables import Row, is_table, open_table
from gardenpath.io.writers.targets import Write, open_output
from gardenpath.nodes.labels import check_root
from gardenpath.trees.tree import Tree

if TYPE_CHECKING:
    from gardenpath.decoding.parsed_batch import ParsedBatch


class Format(NamedTuple):
    suffix: str  # of its files
    batch: Callable[[ParsedBatch, Style], str]
    tree: Callable[[Tree], str] | None  # None if a tree alone is too little
    whole: Callable[[Write], AbstractContextManager[Write]] = nullcontext  # joins the records


def _picture(module: str, suffix: str) -> Format:
    return Format(
        suffix, partial(records.batch_rendered, module), partial(records.rendered, module)
    )


CONLLU = "conllu"
WITH_DEPENDENCIES = (CONLLU, "json", "draw", "svg")  # the formats that can show them
FORMATS = {
    "brackets": Format(".trees", records.batch_brackets, records.tree_brackets),
    "json": Format(".jsonl", records.batch_json, records.tree_json),
    CONLLU: Format(".conllu", conllu.batch_conllu, None, conllu.numbered),
    "pretty": _picture("pretty", ".trees"),
    "draw": _picture("draw", ".txt"),
    "svg": _picture("svg", ".svg")._replace(whole=stacked),
    "latex": _picture("latex", ".tex"),
}
OUTPUT_FORMATS = {name: format.suffix for name, format in FORMATS.items()}


@dataclass(frozen=True)
class Writer:
    """Its format is one of `FORMATS`, or that of a table, with a row for each sentence."""

    format: str = "brackets"
    style: Style = Style()  # noqa: RUF009 (it is a tuple)

    def __post_init__(self) -> None:
        check_root(self.style.root, "--root")
        if is_table(self.format) and self.style.alternatives:
            raise GardenpathError("a table has one tree a row: for --k-best, give --format json")
        if self.format == CONLLU and self.style.alternatives:
            raise GardenpathError(
                "CoNLL-U has one tree a sentence: for --k-best, give --format json --dependencies"
            )

    def text(self, parsed: ParsedBatch) -> str:
        """Every record of a batch, each with its line end."""
        write = records.batch_rows if is_table(self.format) else FORMATS[self.format].batch
        return write(parsed, self.style)

    def tree_text(self, tree: Tree) -> str:
        """The record of a treebank's tree."""
        write = FORMATS[self.format].tree
        assert write
        return write(Tree(self.style.root, tree.children))

    @contextmanager
    def open(self, path: StrPath) -> Iterator[Write]:
        """Gives a function that writes the text of its records."""
        if not is_table(self.format):
            with open_output(path) as write, FORMATS[self.format].whole(write) as joined:
                yield joined
            return
        sentences = Counter[str]()

        def row(line: str) -> Row:
            row = Row(**json.loads(line))
            file, number, _, *rest = row.cells
            sentences[file] += 1
            return row._replace(cells=[file, number, sentences[file], *rest])

        with open_table(path, self.format, ROW_COLUMNS, has_fields=True) as add:
            yield lambda text: add(map(row, text.splitlines()))
