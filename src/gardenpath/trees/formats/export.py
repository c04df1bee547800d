"""NEGRA's export format, in versions 3 and 4: a line for each word, and then for each phrase."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.trees.formats.crossing import Graph, Vertex

_ROOT = 0  # as the number of a parent
_PHRASE = re.compile("#([5-9][0-9]{2}|[1-9][0-9]{3,8})")
_NUMBER = re.compile(r"([0-9]{1,9})(?: |%%|$)")
_TABS, _SPACES = re.compile(r" *\t[ \t]*"), re.compile(r"[ \t]+")


class _Row(NamedTuple):
    line: int
    version: int
    word: str
    label: str
    edge: str
    parent: int


def read_export(lines: Iterable[str], name: str) -> Iterator[Graph]:
    rows: list[_Row] = []
    due, opened = "", 0  # the keyword that will end this sentence or table, and its first line
    for number, written in enumerate(lines, 1):
        line = written.lstrip(BYTE_ORDER_MARK).strip(" \t\r\n")
        if not line or line.startswith("%%"):
            continue
        keyword = _SPACES.split(line, 1)[0] if line[0] == "#" else ""
        if keyword in ("#BOS", "#BOT"):
            if due:
                break
            due, opened, rows = keyword.replace("B", "E"), number, []
        elif due and keyword == due:
            if due == "#EOS":
                yield _graph(rows, name, opened)
            due = ""
        elif due == "#EOS":
            rows.append(_row(line, name, number))
        elif not due and (not keyword or keyword == "#EOS" or _PHRASE.fullmatch(keyword)):
            raise GardenpathError(
                f"{name}, line {number}: {line[:40]!r} is outside any sentence; "
                "put #BOS and a number before its sentence, or start a comment with %%"
            )
    if due:
        raise GardenpathError(f"{name}, line {opened}: what starts here never ends; add its {due}")


def _row(line: str, name: str, number: int) -> _Row:
    """The place of the parent shows the version, which many files do not state.

    Secondary edges and a comment may follow. Between tabs, a word may hold spaces.
    """
    for fields in (_TABS.split(line), _SPACES.split(line)):
        for version in (4, 3):
            if len(fields) > version + 1 and (parent := _NUMBER.match(fields[version + 1])):
                label, _, edge = fields[version - 2 : version + 1]
                return _Row(number, version, fields[0], label, edge, int(parent[1]))
    raise GardenpathError(
        f"{name}, line {number}: {line[:40]!r} is no line of the export format; give a word, "
        "perhaps a lemma, a tag, morphology, an edge and a parent's number, with -- for none"
    )


def _graph(rows: list[_Row], name: str, line: int) -> Graph:
    for row in rows:
        if row.version != rows[0].version:
            raise GardenpathError(
                f"{name}, line {row.line}: this line has other columns than line {rows[0].line}; "
                "write -- in a column that is empty"
            )
    # A word may look like a phrase's number. Phrases come last, and something names them.
    numbered = {int(match[1]): row for row in rows if (match := _PHRASE.fullmatch(row.word))}
    named = [numbered[row.parent].line for row in rows if row.parent in numbered]
    first = min(named, default=None)
    phrases = {number: row for number, row in numbered.items() if first and row.line >= first}
    vertices = {row: Vertex(row.label, row.edge, row.word) for row in rows}
    for row in phrases.values():
        vertices[row].word = None
    for row, vertex in vertices.items():
        if row.parent in phrases:
            vertex.parent = vertices[phrases[row.parent]]
        elif row.parent != _ROOT:
            raise GardenpathError(
                f"{name}, line {row.line}: this sentence has no phrase #{row.parent}; "
                "add it, or give 0 as the parent"
            )
    return Graph([vertex for vertex in vertices.values() if vertex.word is not None], line)
