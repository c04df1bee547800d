"""CSV and TSV: where the header is, and what separates the cells."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK, ending_of
from gardenpath.io.formats.sheets.grid import (
    TITLE_ROWS,
    Grid,
    Record,
    filled,
    grid_of,
    header_among,
    likely_header,
    names,
    no_column,
)
from gardenpath.io.formats.sheets.quoting import Lines
from gardenpath.io.input_file import LONGEST_LINE, InputFile
from gardenpath.io.options import ReadOptions
from gardenpath.io.writers.cells import as_typed

_DELIMITERS = "\t,;"
_ROW_NAME = re.compile(r'"[^"]*"([\t,; ])')
_PROSE = re.compile(r", .* \w+[.!?]\s*$")


def grid(file: InputFile, options: ReadOptions) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    lines = [line.removeprefix(BYTE_ORDER_MARK) for line in file.lines()]
    column = options.columns[0] if options.columns else None
    delimiter, start = _header(lines, file.name, column, _given(options.delimiter))
    if is_one_column := len(_cells(lines, start, delimiter)) == 1 and not options.delimiter:
        # Its commas are those of prose. Only R's row names may stand before them.
        row_name = lines[start][0] == '"' and _ROW_NAME.match("".join(lines[start + 1 : start + 2]))
        delimiter = row_name[1] if row_name else "\t"
    is_csv = is_one_column and ".csv" in (ending_of(file.path), f".{options.input}")
    body = Lines(lines[start:], start + 1, delimiter, file.name)
    rows = body.rows(options.quoting, is_csv, options.word_a_row)
    if is_one_column:
        _drop_spaced_row_names(rows)
    for _, cells in rows:
        if "'" in "".join(cells):
            cells[:] = map(as_typed, cells)
    if _has_row_names(rows, body, column or ""):
        rows[0][1].insert(0, "")
    return grid_of(
        file.name,
        rows,
        "line",
        f"name every column, and put double quotes around a cell that holds {delimiter!r}",
    )


def _given(delimiter: str | None) -> str | None:
    if delimiter is None:
        return None
    delimiter = {"\\t": "\t", "tab": "\t", "space": " "}.get(delimiter.lower(), delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise GardenpathError(
            f"--delimiter takes one character, such as ';', or tab: not '{delimiter}'"
        )
    return delimiter


def _header(lines: list[str], name: str, column: str | None, given: str | None) -> tuple[str, int]:
    """Find the delimiter, and the index of the header's line."""
    top = range(min(len(lines), TITLE_ROWS + 1))
    tables = {each: [_cells(lines, at, each) for at in top] for each in given or _DELIMITERS}
    found = {
        delimiter: start
        for delimiter, rows in tables.items()
        if column is not None and (start := header_among(rows, column)) is not None
    }
    if not found:
        if column is not None and not given and (start := _spaced(lines, column)) is not None:
            return " ", start
        header = max((likely_header(rows) for rows in tables.values()), key=filled)
        more = ", or say what separates them with --delimiter" * (filled(header) == 1)
        raise no_column(name, column, header, more=more)
    first = min(found.values())
    split = [
        delimiter
        for delimiter, start in found.items()
        if len(tables[delimiter][start]) > 1 and (start == first or not _PROSE.search(lines[start]))
    ]
    if not split:
        return given or "\t", first
    start = min(found[delimiter] for delimiter in split)
    [delimiter, *others] = [delimiter for delimiter in split if found[delimiter] == start]
    if others:
        raise GardenpathError(
            f"{name}, line {start + 1}: both {delimiter!r} and {others[0]!r} give a column "
            f"'{column}'; say which separates the cells with --delimiter"
        )
    return delimiter, start


def _spaced(lines: list[str], column: str) -> int | None:
    """The header of a sheet with spaces between its cells, which is the default of R."""
    for start, line in enumerate(lines[:TITLE_ROWS]):
        header = _cells(lines, start, " ")
        if names(header, column) and not re.search(r"[\t,;]", re.sub('"[^"]*"', "", line)):
            below = (_cells(lines, at, " ") for at in range(start + 1, start + TITLE_ROWS))
            widths = {len(row) for row in below if filled(row)}
            if line.count('"') == 2 * len(header) or widths in ({len(header)}, {len(header) + 1}):
                return start
    return None


def _cells(lines: Sequence[str], start: int, delimiter: str) -> list[str]:
    """The cells of the row that would begin at the line `start`."""
    window = lines[start : start + TITLE_ROWS]
    with suppress(csv.Error):
        reader = csv.reader(window, delimiter=delimiter, strict=True, skipinitialspace=True)
        return next(reader, [])
    return window[0].rstrip("\r\n").split(delimiter)


def _drop_spaced_row_names(rows: list[Record]) -> None:
    """Without quotes or tabs, R's row names stand in the one cell."""
    body = [cells for _, cells in rows[1:] if filled(cells)]
    if len(body) > 1 and all(cells[0].startswith(f"{n} ") for n, cells in enumerate(body, 1)):
        for cells in body:
            cells[0] = cells[0].partition(" ")[2]


def _has_row_names(rows: list[Record], lines: Lines, column: str) -> bool:
    """R's header lacks the column of row names, so every row has one cell more than it."""
    header, body = rows[0][1], [cells for _, cells in rows[1:] if filled(cells)]
    if any(len(cells) != len(header) + 1 for cells in body) or not filled(c[-1] for c in body):
        return False
    if len({cells[0] for cells in body}) < len(body):
        return False
    if lines.has_quoted_header:
        return True
    # A stray last cell would look the same, but then the text would not stand one place later.
    place = next((place for place, cell in enumerate(header) if names([cell], column)), 0)
    before, after = (" ".join(cells[at] for cells in body) for at in (place, place + 1))
    is_text = any(map(str.isalpha, after)) and after.count(" ") >= before.count(" ")
    is_numbered = all(cells[0].isdigit() for cells in body)
    return lines.delimiter in "\t " and is_numbered and is_text
