"""A table's cells as text, which no spreadsheet will run as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

DIGITS = 4

_FORMULA = re.compile(r"\s*+[-+=@]")
_NUMBER = re.compile(r"[-+]?(?:(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?%?|Inf|inf)")
_LONE_MARKS = re.compile(r"[\W_]{1,3}|(\W)\1+")


class Figure(float):
    """One of our own decimals, which as text has a fixed number of places."""


def as_text(cell: Any) -> str:
    return cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)


def harmless(text: str) -> str:
    """A spreadsheet takes a cell for text if it starts with an apostrophe."""
    if not _FORMULA.match(text):
        return text
    bare = text.strip()
    return text if _NUMBER.fullmatch(bare) or _LONE_MARKS.fullmatch(bare) else f"'{text}"


def as_typed(cell: str) -> str:
    """The inverse of `harmless`, so that our own tables can be read again."""
    is_guarded = cell[:1] == "'" and cell.count("'") == 1 and harmless(cell[1:]) == cell
    return cell[1:] if is_guarded else cell


def delimited_lines(rows: Iterable[Iterable[Any]], delimiter: str) -> str:
    lines = []
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)  # its own line end, CR LF, makes it quote both
    for row in rows:
        text.seek(0)
        text.truncate()
        writer.writerow(map(_cell, row))
        lines.append(text.getvalue()[:-2] + "\n")
    return "".join(lines)


def _cell(cell: Any) -> object:
    if cell is None:
        return "NA"
    if isinstance(cell, Figure):
        return f"{cell:.{DIGITS}f}"
    return cell if type(cell) is int else harmless(as_text(cell))
