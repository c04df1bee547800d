"""What a double quote means in a sheet.

Excel and pandas put quotes around a cell that needs them, and double those inside it. R quotes all
text, and writes a backslash before a quote inside it. In TSV that a person typed, a quote is only
text. A file is read in the way that could have written it.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.io.formats.sheets.grid import Record, filled

_DOUBLED = re.compile(r'"((?:[^"]*+"")++[^"]*+)"')
_UNCLOSED = re.compile(r'(?:^|\t)"(?:[^"]++|"")*+$')
_NUMBER = re.compile(r"[-+]?[\d.,]+")


class _Cell(NamedTuple):
    text: str
    is_quoted: bool
    column: int
    row: Record


@dataclass
class Lines:
    """The lines of a sheet from its header on, which is numbered `first`."""

    lines: list[str]
    first: int
    delimiter: str
    name: str

    @property
    def has_quoted_header(self) -> bool:
        rest = re.sub('"[^"]*"', "", self.lines[0])
        return '"' in self.lines[0] and not rest.replace(self.delimiter, "").strip()

    def rows(self, quoting: str | None, is_csv: bool, word_a_row: bool) -> list[Record]:
        """`is_csv` is for a sheet of one column, which has no commas to show it."""
        if quoting:
            return self._typed() if quoting == "none" else self._quoted(quoting == "r")
        if self.delimiter in "\t " and not self.has_quoted_header:
            return self._quoted_or_typed(is_csv, word_a_row)
        if any('\\"' in line for line in self.lines):
            return self._doubled_or_escaped()
        rows = self._quoted()
        for row in rows if not self.has_quoted_header else ():
            if self._swallows_numbered_rows(row[1]):
                raise self._two_readings(row)
        return rows

    def _swallows_numbered_rows(self, cells: list[str]) -> bool:
        """Whether a cell holds the next row, as when a quotation opens in one and ends in it."""
        if not (cells and cells[0].isdecimal() and len(cells[0]) < 10):
            return False
        next_row = f"{int(cells[0]) + 1}{self.delimiter}"
        return any(f"{end}{next_row}" in cell for cell in cells for end in "\r\n")

    def _typed(self) -> list[Record]:
        def cells(line: str) -> list[str]:
            cells = line.rstrip("\r\n").split(self.delimiter.strip(" ") or None)
            if '""' not in line:
                return cells
            doubled = map(_DOUBLED.fullmatch, cells)
            return [
                d[1].replace('""', '"') if d else c for c, d in zip(cells, doubled, strict=True)
            ]

        return [(number, cells(line)) for number, line in enumerate(self.lines, self.first)]

    def _quoted(self, backslashes: bool = False) -> list[Record]:
        lines = [line.replace('\\"', '""') for line in self.lines] if backslashes else self.lines
        if self.delimiter == " ":
            return self._by_csv([line.strip(" ") for line in lines], True)
        # A person puts a space after a comma, and then the quotes. Other spaces are a cell's own.
        if any(f'{self.delimiter} "' in line for line in lines):
            with suppress(GardenpathError):
                rows = self._by_csv(lines, False)
                if not any(cell.startswith(' "') for _, cells in rows for cell in cells):
                    return rows
            with suppress(GardenpathError):
                return self._by_csv(lines, True)
        return self._by_csv(lines, False)

    def _by_csv(self, lines: list[str], skips_spaces: bool) -> list[Record]:
        reader = csv.reader(
            lines, delimiter=self.delimiter, strict=True, skipinitialspace=skips_spaces
        )
        rows, number = [], self.first
        try:
            for cells in reader:
                rows.append((number, cells))
                number = self.first + reader.line_num
        except csv.Error as error:
            raise GardenpathError(
                f"{self.name}, line {number}: cannot read this row ({error}); a cell that starts "
                "with a double quote must end with one, and double those inside it. If quotes "
                "are only text in this file, give --quoting none"
            ) from None
        return rows

    def _doubled_or_escaped(self) -> list[Record]:
        readings, errors = [], []
        for backslashes in (False, True):
            try:
                readings.append(self._quoted(backslashes))
            except GardenpathError as error:
                errors.append(error)
        if not readings:
            raise errors[0]
        if errors or not self.has_quoted_header:
            return readings[0]
        even = [rows for rows in readings if len({len(c) for _, c in rows[1:] if c}) == 1]
        if len(even) == 1:
            return even[0]
        number = next(n for n, line in enumerate(self.lines, self.first) if '\\"' in line)
        raise GardenpathError(
            f"{self.name}, line {number}: this file has two readings, as a backslash may be text "
            "or may protect the quote after it; give --quoting excel or --quoting r"
        )

    def _quoted_or_typed(self, is_csv: bool, word_a_row: bool) -> list[Record]:
        if not any('"' in line for line in self.lines):
            return self._typed()
        try:
            rows = self._by_csv(self.lines, False)
        except GardenpathError:
            if self._has_cell_of_several_lines():
                raise
            return self._typed()
        cells = list(self._cells(rows))
        quoted = [cell for cell in cells if cell.is_quoted]
        bare = [cell.text for cell in cells if not cell.is_quoted]
        width = len(rows[0][1])
        if spanning := [cell for cell in quoted if "\n" in cell.text or "\r" in cell.text]:
            if word_a_row:
                return self._typed()
            if width > 1:
                is_written = self._span_as_cells(spanning, quoted, width)
                return rows if is_written else self._typed()
        if split := [cell for cell in quoted if self.delimiter in cell.text]:
            is_short = any(len(cell.row[1]) < width for cell in split)
            return self._typed() if is_short else rows
        if any('"' in text for text in bare):
            return self._typed()
        if any('"' in cell.text or not cell.text for cell in quoted):
            return rows
        if is_csv and not any("," in text for text in bare):
            return rows
        if spanning:
            raise self._two_readings(spanning[0].row)
        return rows if self._a_program_would_quote(quoted, bare, rows) else self._typed()

    def _has_cell_of_several_lines(self) -> bool:
        """Whether a quote stays open, and what follows cannot be a row."""
        pairs = zip(self.lines, self.lines[1:], strict=False)
        return self.delimiter in self.lines[0] and any(
            _UNCLOSED.search(line) and after.strip() and self.delimiter not in after
            for line, after in pairs
        )

    def _cells(self, rows: list[Record]) -> Iterator[_Cell]:
        ends = [number for number, _ in rows[1:]] + [self.first + len(self.lines)]
        for row, end in zip(rows, ends, strict=True):
            written, at = "".join(self.lines[row[0] - self.first : end - self.first]), 0
            for column, text in enumerate(row[1]):
                is_quoted = written[at : at + 1] == '"'
                at += len(text) + 1 + is_quoted * (2 + text.count('"'))
                yield _Cell(text, is_quoted, column, row)

    def _span_as_cells(self, spanning: list[_Cell], quoted: list[_Cell], width: int) -> bool:
        """Whether quotes over several lines hold one cell, and not rows of a long quotation."""
        for cell in spanning:
            start = cell.row[0] - self.first
            breaks = len(re.findall(r"\r\n?|\n", "\0".join(cell.row[1])))
            lines = filter(str.strip, self.lines[start : start + breaks + 1])
            as_rows = [line.split(self.delimiter) for line in lines]
            if self.delimiter not in cell.text or any(len(row) < 2 for row in as_rows):
                continue
            are_rows = all(len(row) == width and row[0] for row in as_rows)
            if not are_rows or any('"' in each.text for each in quoted):
                raise self._two_readings(cell.row)
            return False
        return True

    def _a_program_would_quote(
        self, quoted: list[_Cell], bare: list[str], rows: list[Record]
    ) -> bool:
        """Whether a program put these needless quotes around cells, and not their writer."""
        # Even in TSV, Excel quotes each cell that holds the separator of its CSV.
        prose = [text for text in bare if not _NUMBER.fullmatch(text)]
        for mark in ",;":
            if all(mark in cell.text for cell in quoted) and not any(mark in t for t in prose):
                # Excel also ends lines with CR, which a person's "no," would not have.
                if "\r" not in self.lines[0] and not any(" " in cell.text for cell in quoted):
                    raise self._two_readings(quoted[0].row)
                return True
        count = sum(bool(filled(cells)) for _, cells in rows[1:])
        by_column = Counter(cell.column for cell in quoted if cell.row is not rows[0])
        throughout = sum(found == count for found in by_column.values())
        if throughout == 1 and count > 1:
            raise self._two_readings(quoted[0].row)
        return throughout > 1 or quoted[0].row is rows[0]

    def _two_readings(self, row: Record) -> GardenpathError:
        return GardenpathError(
            f"{self.name}, line {row[0]}: this file has two readings, as the double quotes "
            "here may be part of the text or may only enclose a cell; give --quoting none if they "
            "are text, and --quoting excel if they are not"
        )
