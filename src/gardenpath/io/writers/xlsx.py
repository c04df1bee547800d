"""A table as an Excel workbook, in which text is never a formula."""

import math
import shutil
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import xlsxwriter

from gardenpath.errors import GardenpathError
from gardenpath.io.writers.cells import as_text

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767  # Excel's own limits
_LARGEST_EXACT = 10**15


def write_table(
    file: BinaryIO, header: list[str], batches: Callable[[], Iterator[list[list[Any]]]]
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.xlsx")
        with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": folder}) as book:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for row, cells in enumerate(chain([header], chain.from_iterable(batches()))):
                if row >= MOST_ROWS or len(cells) > MOST_COLUMNS:
                    raise _too_large(f"{MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns")
                for column, cell in enumerate(cells):
                    _write_cell(sheet, row, column, cell)
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    if cell is None or cell == "":
        return
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif abs(cell) < _LARGEST_EXACT if isinstance(cell, int) else _is_decimal(cell):
        sheet.write_number(row, column, cell)
    elif len(text := as_text(cell).encode(errors="backslashreplace").decode()) > LONGEST_CELL:
        raise _too_large(f"{LONGEST_CELL:,} characters in a cell, and row {row + 1} has more")
    elif text.startswith("<r>") and text.endswith("</r>"):  # the library would take it for markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _is_decimal(cell: Any) -> bool:
    return isinstance(cell, float) and math.isfinite(cell)


def _too_large(limit: str) -> GardenpathError:
    return GardenpathError(f"Excel holds at most {limit}; write to a .csv or .parquet file")
