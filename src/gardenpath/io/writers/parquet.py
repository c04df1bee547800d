"""A table as a Parquet file."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

import pyarrow
import pyarrow.parquet

from gardenpath.io.writers.cells import Figure, as_text

_GROUP_ROWS = 20_000
_LARGEST_WHOLE = 1 << 63


def write_table(
    file: BinaryIO, header: list[str], batches: Callable[[], Iterator[list[list[Any]]]]
) -> None:
    """The rows are read twice, since all of a column's cells decide its type."""
    kinds: list[set[type]] = [set() for _ in header]
    for row in chain.from_iterable(batches()):
        for found, cell in zip(kinds, row, strict=True):
            found.add(str if type(cell) is int and abs(cell) >= _LARGEST_WHOLE else type(cell))
    types = [_type(found - {type(None)}) for found in kinds]
    schema = pyarrow.schema(zip(map(_string, header), types, strict=True))
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        rows = chain.from_iterable(batches())
        while group := list(islice(rows, _GROUP_ROWS)):
            columns = map(_column, zip(*group, strict=True), types)
            writer.write_table(pyarrow.table(list(columns), schema=schema))


def _type(kinds: set[type]) -> Any:
    if kinds in ({bool}, {int}):
        return pyarrow.int64() if int in kinds else pyarrow.bool_()
    return pyarrow.float64() if kinds <= {int, float, Figure} else pyarrow.string()


def _column(cells: tuple[Any, ...], kind: Any) -> Any:
    convert = {pyarrow.string(): _string, pyarrow.float64(): float}.get(kind, lambda cell: cell)
    return pyarrow.array([None if cell is None else convert(cell) for cell in cells], kind)


def _string(cell: Any) -> str:
    return as_text(cell).encode(errors="backslashreplace").decode()
