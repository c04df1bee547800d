"""Stimulus sheets: CSV or TSV with a column of sentences."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from gardenpath.errors import GardenpathError

_TITLE_LINES = 50  # that may stand above the header
_SHOWN = 200  # characters of a header, in a message

Record = tuple[int, list[str]]  # its first line, and its cells


class Stimulus(NamedTuple):
    text: str
    where: str
    carried: dict[str, str]


class Sheet(NamedTuple):
    columns: list[str]  # all but that of the sentences
    stimuli: list[Stimulus]


class Grid(NamedTuple):
    """A sheet's cells. Every record is as wide as the header."""

    name: str
    header: list[str]
    records: list[Record]

    def has(self, column: str) -> bool:
        return any(_same(cell, column) for cell in self.header)

    def place(self, column: str, flag: str = "--column") -> int:
        places = [place for place, cell in enumerate(self.header) if _same(cell, column)]
        if not places:
            found = ", ".join(map(repr, self.header))[:_SHOWN]
            raise GardenpathError(
                f"{self.name} has no column '{column}'. Its columns are {found}: "
                f"name one with {flag}"
            )
        if len(places) > 1:
            places = [place for place in places if self.header[place] == column]
            if len(places) != 1:
                raise GardenpathError(
                    f"{self.name}: several columns are called '{column}'; rename one"
                )
        return places[0]

    def titles(self, without: Sequence[int] = (), taken: Sequence[str] = ()) -> dict[int, str]:
        """By place, of the columns in use. One that is `taken`, or repeated, gets a number."""
        names: dict[int, str] = {}
        for place, cell in enumerate(self.header):
            if place not in without and (cell or any(cells[place] for _, cells in self.records)):
                names[place] = unused(cell or f"column_{place + 1}", [*taken, *names.values()])
        return names

    def where(self, line: int) -> str:
        return f"{self.name}, line {line}"


def read_grid(
    lines: Iterable[str], name: str, column: str, delimiter: str | None, words: bool = False
) -> Grid:
    """The header is the row that names `column`. Empty rows are skipped.

    In a sheet of `words`, one may open a quotation that a later row closes, so a row of TSV never
    runs on past its line.
    """
    lines = [line.rstrip("\r\n") + "\n" for line in lines]
    delimiter, start = _find_header(lines, name, column, delimiter)
    rows = _records(lines, start, delimiter, name)
    if words and delimiter == "\t":
        each_alone = (next(_records([line], 0, "\t", name))[1] for line in lines[start:])
        rows = enumerate(each_alone, start + 1)
    grid = Grid(name, next(rows)[1], [])
    width = len(grid.header)
    for number, cells in rows:
        if any(cells[width:]):
            raise GardenpathError(
                f"{grid.where(number)}: this row has {len(cells)} cells, and the header has "
                f"{width}; put double quotes around a cell that holds {delimiter!r}"
            )
        if any(cells):
            grid.records.append((number, cells[:width] + [""] * (width - len(cells))))
    return grid


def read_sheet(
    lines: Iterable[str], name: str, column: str, delimiter: str | None, taken: Sequence[str] = ()
) -> Sheet:
    """Empty rows are skipped. A column whose name is `taken`, or repeated, gets a number."""
    grid = read_grid(lines, name, column, delimiter)
    place = grid.place(column)
    titles = grid.titles([place], taken)
    stimuli = [
        Stimulus(cells[place], grid.where(line), {title: cells[at] for at, title in titles.items()})
        for line, cells in grid.records
    ]
    return Sheet(list(titles.values()), stimuli)


def _same(cell: str, column: str) -> bool:
    return cell.casefold().split() == column.casefold().split()


def unused(name: str, taken: Sequence[str]) -> str:
    candidates = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _delimiters(name: str, given: str | None) -> Sequence[str]:
    if given is None:
        return "\t," if ".tsv" in name.lower() else ",\t"
    if given.lower() in ("\\t", "tab"):
        return "\t"
    if len(given) != 1 or given in '"\r\n':
        raise GardenpathError(
            f"--delimiter takes one character, such as ';', or tab: not '{given}'"
        )
    return given


def _find_header(lines: list[str], name: str, column: str, given: str | None) -> tuple[str, int]:
    """The delimiter and the line of the widest early row that names the column."""
    rows = []
    for delimiter in _delimiters(name, given):
        for start in range(min(len(lines), _TITLE_LINES)):
            with suppress(GardenpathError):
                _, cells = next(_records(lines[: start + _TITLE_LINES], start, delimiter, name))
                rows.append((delimiter, start, [cell for cell in cells if cell]))
    if headers := [row for row in rows if any(_same(cell, column) for cell in row[2])]:
        return min(headers, key=lambda row: (len(row[2]) == 1, row[1], -len(row[2])))[:2]
    rows = [row for row in sorted(rows, key=lambda row: (row[1], -len(row[2]))) if row[2]]
    if not rows:
        raise GardenpathError(f"{name} has no header: its first row must name the column {column}")
    naming = (row for row in rows if column.casefold() in " ".join(row[2]).casefold())
    found = ", ".join(map(repr, next(naming, rows[0])[2]))[:_SHOWN]
    raise GardenpathError(
        f"{name} has no column '{column}'. Its columns are {found}: name one with --column, "
        "or say what separates them with --delimiter, as in --delimiter ';'"
    )


def _records(lines: list[str], start: int, delimiter: str, name: str) -> Iterator[Record]:
    rest = islice(lines, start, None)
    reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=delimiter != " ")
    while (first := start + reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            if delimiter != "\t" or start + reader.line_num > first + 1:
                raise GardenpathError(
                    f"{name}, line {first + 1}: cannot read this row ({error}); a cell that starts "
                    "with a double quote must end with one, and double those inside it"
                ) from None
            cells = lines[first].split("\t")  # typed by hand, where a quote is only a quote
        yield first + 1, [cell.strip() for cell in cells]
