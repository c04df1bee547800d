"""Tables, as TSV or JSON Lines. The fields of a row's document follow the table's own columns."""

import csv
import io
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError, warn
from gardenpath.output.records import json_lines, renamed

_DIGITS = 4


class Row(NamedTuple):
    cells: Sequence[Any]  # None is NA
    fields: Mapping[str, Any] | None = None


Write = Callable[[str], object]
AddRows = Callable[[Iterable[Row]], object]
# Takes the columns, and whether to expect fields even if the first row has none.
Table = Callable[[Write, Sequence[str], bool], AbstractContextManager[AddRows]]


@contextmanager
def json_table(write: Write, columns: Sequence[str], has_fields: bool) -> Iterator[AddRows]:
    ours = frozenset(columns)

    def record(row: Row) -> dict[str, Any]:
        cells = (round(cell, _DIGITS) if isinstance(cell, float) else cell for cell in row.cells)
        return dict(zip(columns, cells, strict=True)) | renamed(row.fields or {}, ours)

    yield lambda rows: write(json_lines(map(record, rows)))


@contextmanager
def tsv_table(write: Write, columns: Sequence[str], has_fields: bool) -> Iterator[AddRows]:
    """Any document may bring a new field, so rows with fields wait on disk for their header."""
    ours, names = frozenset(columns), dict[str, None]()
    started = False
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:

        def add(rows: Iterable[Row]) -> None:
            nonlocal started
            batch = [(cells, renamed(fields or {}, ours)) for cells, fields in rows]
            known = len(names)
            names.update((name, None) for _, fields in batch for name in fields)
            if not started and (has_fields or names):
                waiting.write(json.dumps(batch) + "\n")
                return
            if names and not known:
                warn("the table has no columns for the fields of later files; try --format json")
            write(_tsv([*[columns] * (not started), *(cells for cells, _ in batch)]))
            started = True

        def finish() -> None:
            write(_tsv([[*columns, *names]]))
            waiting.seek(0)
            for batch in map(json.loads, waiting):
                write(_tsv([*cells, *map(_field(fields), names)] for cells, fields in batch))

        try:
            yield add
        except GardenpathError:
            if waiting.tell():
                finish()  # what came before bad input is not lost
            raise
        if not started:
            finish()


def _field(fields: Mapping[str, Any]) -> Callable[[str], str | None]:
    def cell(name: str) -> str | None:
        value = fields.get(name)
        return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)

    return cell


def _tsv(rows: Iterable[Iterable[Any]]) -> str:
    lines = []
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t")  # its own line end, CR LF, makes it quote both
    for row in rows:
        text.seek(0)
        text.truncate()
        writer.writerow(map(_cell, row))
        lines.append(text.getvalue()[:-2] + "\n")
    return "".join(lines)


def _cell(value: object) -> object:
    return "NA" if value is None else f"{value:.{_DIGITS}f}" if isinstance(value, float) else value
