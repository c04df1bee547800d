"""A table, to show or to save. Both go through the commands' writer, so that all three agree."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.io.writers.cells import DIGITS, as_text
from gardenpath.io.writers.tables import Row, open_table

_FORMATS = ("xlsx", "csv", "json")


class Table(NamedTuple):
    columns: list[str]
    rows: Iterable[Row]
    has_fields: bool = False

    def written(self, format: str, private: Path) -> bytes:
        if format not in _FORMATS:
            raise GardenpathError(f"a table is saved as {', '.join(_FORMATS)}: not {format!r}")
        with tempfile.TemporaryDirectory(dir=private) as folder:
            path = Path(folder, "table")
            with open_table(path, format, self.columns, self.has_fields) as add:
                for row in self.rows:
                    add([row])
            return path.read_bytes()

    def shown(self, private: Path) -> dict[str, Any]:
        """`rows` has values to sort by, and `texts` has them as they are written."""
        records = list(map(json.loads, self.written("json", private).splitlines()))
        columns = list(dict.fromkeys([*self.columns, *(name for r in records for name in r)]))
        rows = [list(map(record.get, columns)) for record in records]
        own = len(self.columns)
        texts = [[_text(cell, at < own) for at, cell in enumerate(row)] for row in rows]
        return {"columns": columns, "rows": rows, "texts": texts}


def _text(cell: Any, is_ours: bool) -> str:
    if cell is None:
        return "NA"
    return f"{cell:.{DIGITS}f}" if is_ours and isinstance(cell, float) else as_text(cell)
