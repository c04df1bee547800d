"""A sheet's header and cells, whatever file they came from."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import median_low
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError, warn
from gardenpath.io.document import Document

TITLE_ROWS = 50  # that may stand above the header
COLUMN_FIELD = "source_column"

_SHOWN = 200  # characters of a header, in a message
_MISSING = ("NA", "#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NULL!")  # from R and Excel

Record = tuple[int, list[Any]]  # its first line, and its cells


class NoSuchColumn(GardenpathError):
    """The file lacks the column, which may mean that it is no sheet at all."""


class Grid(NamedTuple):
    """Every record is as wide as the header. A cell is a string, or a value that JSON can hold."""

    name: str
    header: list[str]
    records: Iterable[Record]  # it can be read twice, unless every column has a name
    unit: str = "line"  # what a record's number counts

    def has(self, column: str) -> bool:
        return names(self.header, column)

    def place(self, column: str, flag: str = "--column") -> int:
        places = [place for place, cell in enumerate(self.header) if names([cell], column)]
        if not places:
            raise no_column(self.name, column, self.header, flag)
        if len(places) > 1:
            places = [place for place in places if self.header[place] == column]
            if len(places) != 1:
                raise GardenpathError(
                    f"{self.name}: several columns are called '{column}'; rename one"
                )
        return places[0]

    def titles(self, without: Collection[int] = ()) -> dict[int, str]:
        """The names of the columns in use, by their places. A repeated name gets a number."""
        titles: dict[int, str] = {}
        for place, cell in enumerate(self.header):
            if place not in without and (cell or any(row[place] != "" for _, row in self.records)):
                titles[place] = unused(cell or f"column_{place + 1}", titles.values())
        return titles

    def where(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"

    def documents(self, columns: Sequence[str], layout: str) -> Iterator[Document]:
        """A document for each cell in these columns. It carries the other cells of its row."""
        places = [self.place(column) for column in columns]
        if len(set(places)) < len(places):
            raise GardenpathError("--column names a column twice; name each once")
        titles = self.titles(places)
        column_field = unused(COLUMN_FIELD, titles.values())
        for row, (number, cells) in enumerate(self.records, 1):
            fields = {title: trimmed(cells[place]) for place, title in titles.items()}
            texts = [text_of(cells[place]) for place in places]
            if not any(map(str.strip, texts)):
                warn(f"{self.where(number)}: this row has no text")
            for part, (place, text) in enumerate(zip(places, texts, strict=True)):
                named = {column_field: self.header[place]} if len(places) > 1 else {}
                yield Document(text, self.where(number), fields | named, row, part, layout=layout)


def grid_of(name: str, rows: Sequence[Record], unit: str, remedy: str) -> Grid:
    """The first row is the header. Empty rows, and repeats of the header, are skipped."""
    (_, first), records = rows[0], []
    header, width = [str(cell).strip() for cell in first], len(first)
    for number, cells in rows[1:]:
        if len(cells) > width and filled(cells[width:]):
            raise GardenpathError(
                f"{name}, {unit} {number}: this row has {len(cells)} cells, and the header has "
                f"{width}; {remedy}"
            )
        if filled(cells) and not (cells == first and filled(first) > 1):
            records.append((number, cells[:width] + [""] * (width - len(cells))))
    return Grid(name, header, records, unit)


def header_among(rows: Sequence[Sequence[Any]], column: str) -> int | None:
    """The first row that names the column, unless that is a title above a wider one that does."""
    naming = [number for number, row in enumerate(rows[:TITLE_ROWS]) if names(row, column)]
    if not naming or not filled(rows[naming[0]][:1]):
        return naming[0] if naming else None
    for number in naming[1:]:
        width, below = filled(rows[number]), next(filter(filled, rows[number + 1 :]), ())
        if max(map(filled, rows[:number])) < width <= len(below) and filled(below) > 1:
            return number
    return naming[0]


def likely_header(rows: Sequence[Sequence[Any]]) -> Sequence[Any]:
    """For a message: the first row that is as wide as most are."""
    rows = [row for row in rows[:TITLE_ROWS] if filled(row)]
    width = median_low(map(filled, rows)) if rows else 0
    return next((row for row in rows if filled(row) >= width), [])


def names(cells: Iterable[Any], column: str) -> bool:
    wanted = column.casefold().split()
    return any(str(cell)[: 10 * len(column) + 100].casefold().split() == wanted for cell in cells)


def filled(cells: Iterable[Any]) -> int:
    return sum(trimmed(cell) not in ("", None) for cell in cells)


def trimmed(cell: Any) -> Any:
    return cell.strip() if isinstance(cell, str) else cell


def text_of(cell: Any) -> str:
    if isinstance(cell, bool):  # a workbook makes one of the word "true"
        return str(cell).lower()
    return "" if cell is None or cell in _MISSING else str(cell)


def unused(name: str, taken: Collection[str]) -> str:
    candidates = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def no_column(
    name: str, column: str | None, header: Iterable[Any], flag: str = "--column", more: str = ""
) -> NoSuchColumn:
    """Without a `column`, the user has named none."""
    found = ", ".join(repr(str(cell).strip()) for cell in header if filled([cell]))[:_SHOWN]
    if not found:
        return NoSuchColumn(f"{name} has no header: its first row must name its columns")
    if column is None:
        return NoSuchColumn(
            f"{name} is a sheet with the columns {found}: name that of the text with --column NAME"
        )
    return NoSuchColumn(
        f"{name} has no column '{column}'. Its columns are {found}: name one with {flag}{more}"
    )
