"""Parquet files, which are decoded a batch of rows at a time."""

import math
from collections.abc import Iterator
from typing import Any

import pyarrow
import pyarrow.parquet

from gardenpath.errors import GardenpathError
from gardenpath.io.formats.sheets.grid import Grid, Record, no_column
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

_KIND = "Parquet"
_BATCH_ROWS = 1000


def grid(file: InputFile, options: ReadOptions) -> Grid:
    with file.opening(_KIND):
        table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file.data()))
        schema = table.schema_arrow
    if not options.columns:
        raise no_column(file.name, None, schema.names)

    def records() -> Iterator[Record]:
        with file.opening(_KIND):
            for batch in table.iter_batches(_BATCH_ROWS):
                columns = (map(_plain, column.to_pylist()) for column in batch.columns)
                yield from ((next(numbers), list(cells)) for cells in zip(*columns, strict=True))

    numbers = iter(range(1, table.metadata.num_rows + 1))
    header = [name or f"column_{number}" for number, name in enumerate(schema.names, 1)]
    found = Grid(file.name, header, records(), "row")
    for column in options.columns:
        if pyarrow.types.is_nested(kind := schema.types[found.place(column)]):
            raise GardenpathError(
                f"{file.name}: the column '{column}' holds {kind}, not text; "
                "name one of strings with --column"
            )
    return found


def _plain(cell: Any) -> Any:
    if isinstance(cell, float):
        return None if math.isnan(cell) else cell
    if isinstance(cell, str | int | None):
        return cell
    if isinstance(cell, dict):
        return {key: _plain(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple):
        return list(map(_plain, cell))
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
