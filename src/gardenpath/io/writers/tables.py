"""Any table, in any format. The fields of a row's document follow the table's own columns."""

from __future__ import annotations

import importlib
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from types import ModuleType
from typing import IO, Any, NamedTuple

from gardenpath.errors import GardenpathError, missing_extra
from gardenpath.files.reading import StrPath, display_name, ending_of
from gardenpath.io.writers.cells import DIGITS, Figure, delimited_lines
from gardenpath.io.writers.records import json_lines, renamed
from gardenpath.io.writers.targets import Write, open_binary, open_output

TEXT_TABLES = ("tsv", "csv", "json")  # which --format may name
_BY_ENDING = {".tsv": "tsv", ".csv": "csv", ".xlsx": "xlsx", ".parquet": "parquet"}
_DELIMITERS = {"tsv": "\t", "csv": ","}


class Row(NamedTuple):
    cells: Sequence[Any]  # None is NA
    fields: Mapping[str, Any] | None = None  # None in a file that cannot have any


AddRows = Callable[[Iterable[Row]], object]
_Batch = list[tuple[list[Any], dict[str, Any]]]


def output_format(named: str | None, path: StrPath, default: str) -> str:
    """Without --format, the ending of the file may ask for a table."""
    by_ending = "json" if ending_of(path) == ".jsonl" else _BY_ENDING.get(ending_of(path))
    if named and by_ending not in (None, *TEXT_TABLES):
        raise GardenpathError(
            f"{display_name(path)} is written as {by_ending}, for its ending: leave out --format"
        )
    return named or by_ending or default


def is_table(format: str) -> bool:
    return format in _BY_ENDING.values()


@contextmanager
def open_table(
    path: StrPath, format: str, columns: Sequence[str], has_fields: bool = False, given: int = 0
) -> Iterator[AddRows]:
    """`has_fields` says to expect fields even if the first rows have none.

    The first `given` columns are the user's own. In the others, decimals are rounded.
    """
    ours = frozenset(columns)

    def batch(rows: Iterable[Row]) -> _Batch:
        return [
            ([*cells[:given], *map(_rounded, cells[given:])], renamed(fields or {}, ours))
            for cells, fields in rows
        ]

    if format == "json":
        with open_output(path) as write:
            yield lambda rows: write(
                json_lines(dict(zip(columns, own, strict=True)) | more for own, more in batch(rows))
            )
        return
    with tempfile.TemporaryFile() as disk:
        waiting = _Waiting(columns, disk)
        if format in _DELIMITERS:
            with open_output(path) as write:
                yield from _delimited(write, _DELIMITERS[format], waiting, batch, has_fields)
            return
        writer = _typed_writer(format)
        with open_binary(path) as file:
            yield lambda rows: waiting.add(batch(rows))
            writer.write_table(file, waiting.header, waiting.batches)


def _typed_writer(format: str) -> ModuleType:
    try:
        return importlib.import_module(f"gardenpath.io.writers.{format}")
    except ImportError:
        if format != "parquet":
            raise
        raise missing_extra("writing Parquet", "formats") from None


def _delimited(
    write: Write,
    delimiter: str,
    waiting: _Waiting,
    batch: Callable[[Iterable[Row]], _Batch],
    has_fields: bool,
) -> Iterator[AddRows]:
    """Rows are written as they come, unless they may have fields."""
    started = False

    def add(rows: Iterable[Row]) -> None:
        nonlocal started, has_fields
        if not (rows := list(rows)):
            return
        has_fields |= not started and any(row.fields is not None for row in rows)
        if has_fields:
            waiting.add(batch(rows))
            return
        header = [] if started else [waiting.header]
        write(delimited_lines([*header, *(cells for cells, _ in batch(rows))], delimiter))
        started = True

    def finish() -> None:
        for rows in chain([[waiting.header]], waiting.batches()):
            write(delimited_lines(rows, delimiter))

    try:
        yield add
    except GardenpathError:
        if waiting.count:
            finish()  # what came before bad input is not lost
        raise
    if not started:
        finish()


class _Waiting:
    """Any document may bring a new field, so rows wait on disk for their header."""

    def __init__(self, columns: Sequence[str], disk: IO[bytes]) -> None:
        self._columns, self._fields, self._disk = columns, dict[str, None](), disk
        self.count = 0  # of batches

    @property
    def header(self) -> list[str]:
        return [*self._columns, *self._fields]

    def add(self, batch: _Batch) -> None:
        self._fields.update((name, None) for _, fields in batch for name in fields)
        pickle.dump(batch, self._disk)
        self.count += 1

    def batches(self) -> Iterator[list[list[Any]]]:
        self._disk.seek(0)
        for _ in range(self.count):
            yield [[*own, *map(more.get, self._fields)] for own, more in pickle.load(self._disk)]


def _rounded(cell: Any) -> Any:
    return Figure(round(cell, DIGITS) + 0.0) if isinstance(cell, float) else cell  # no -0.0
