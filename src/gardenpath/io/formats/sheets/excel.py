"""Workbooks of Excel and LibreOffice."""

import io
import re
import zipfile
from datetime import date, time, timedelta
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError

from gardenpath.errors import GardenpathError
from gardenpath.io.formats.sheets.grid import (
    Grid,
    filled,
    grid_of,
    header_among,
    likely_header,
    no_column,
)
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

MOST_CELLS = 100_000_000  # from A1 to the last row and column in use, as all are held in memory

_KIND = "an Excel workbook"
_CELL_WITH_VALUE = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d+)"[^<>]*(?<!/)>')


def grid(file: InputFile, options: ReadOptions) -> Grid:
    sheets = _sheets(file, options.sheet)
    column = options.columns[0] if options.columns else None
    starts = {
        title: start
        for title, rows in sheets.items()
        if column is not None and (start := header_among(rows, column)) is not None
    }
    if not starts:
        headers = map(likely_header, sheets.values())
        raise no_column(file.name, column, max(headers, key=filled, default=[]))
    if len(starts) > 1:
        raise GardenpathError(
            f"{file.name}: the sheets {', '.join(map(repr, starts))} each have a column "
            f"'{column}'; choose one with --sheet NAME"
        )
    [(title, start)] = starts.items()
    rows = list(enumerate(sheets[title], 1))[start:]
    return grid_of(file.name, rows, "row", "")  # the library makes all rows equally wide


def _sheets(file: InputFile, chosen: str | None) -> dict[str, list[list[Any]]]:
    data = file.data()
    with file.opening(_KIND):
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_extent(file, data)
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except PasswordError:
            raise GardenpathError(
                f"cannot read {file.name}: it is locked with a password; save it without one"
            ) from None
        titles = book.sheet_names
        if chosen is not None:
            titles = [title for title in titles if title.casefold() == chosen.casefold()]
            if not titles:
                raise GardenpathError(
                    f"{file.name} has no sheet '{chosen}'; give --sheet one of "
                    + ", ".join(map(repr, book.sheet_names))
                )
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
        cells = {title: sheet.to_python(skip_empty_area=False) for title, sheet in sheets.items()}
    return {title: [list(map(_plain, row)) for row in rows] for title, rows in cells.items()}


def _check_extent(file: InputFile, data: bytes) -> None:
    """A stray cell in a far corner would have the library ask for more memory than there is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        file.check_size(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            columns, last_row = set(), 0
            for cell in _CELL_WITH_VALUE.finditer(archive.read(member)):
                columns.add(cell[1])
                last_row = max(last_row, int(cell[2]))
            last = max(columns, key=lambda letters: (len(letters), letters), default=b"")
            width = sum((letter - 64) * 26**power for power, letter in enumerate(last[::-1]))
            if width * last_row > MOST_CELLS:
                raise GardenpathError(
                    f"cannot read {file.name}: a sheet reaches to column {last.decode()} and row "
                    f"{last_row:,}, which is more than {MOST_CELLS:,} cells; delete any stray cell"
                )


def _plain(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)  # Excel has only one kind of number
    return str(cell) if isinstance(cell, date | time | timedelta) else cell
