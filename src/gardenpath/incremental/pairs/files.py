"""Reading minimal pairs from BLiMP's JSON Lines, or from a sheet."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import STANDARD_INPUT
from gardenpath.io.formats import SHEET_FORMATS, jsonl
from gardenpath.io.formats.sheets.grid import Grid, NoSuchColumn, names, text_of, trimmed
from gardenpath.io.options import ReadOptions
from gardenpath.io.reading import grid_of, open_source
from gardenpath.io.sources import Source

PAIR_FORMATS = ("jsonl", *SHEET_FORMATS)

Record = tuple[str, Mapping[str, Any]]  # where it is, and its cells by name


class Columns(NamedTuple):
    """The names that the user gave."""

    good: str | None = None
    bad: str | None = None
    paradigm: str | None = None

    def choices(self, role: str) -> Sequence[str]:
        return [given] if (given := getattr(self, role)) else _USUAL[role]


_USUAL = {
    "good": ("good", "sentence_good", "good_sentence", "good sentence", "grammatical"),
    "bad": ("bad", "sentence_bad", "bad_sentence", "bad sentence", "ungrammatical"),
    "paradigm": ("paradigm", "UID"),
}
# A linguist's mark before a sentence, or one star before a word. Scored, it would decide the pair.
_JUDGEMENT = re.compile(r"^[*?#%✓✗]+\s*|(?<=\s)\*(?=\w[^*]*+$)")


class Pair(NamedTuple):
    good: str
    bad: str
    paradigm: str
    file: str
    where: str
    fields: Mapping[str, Any]  # the other cells of its row


def read_pairs(source: Source, options: ReadOptions, columns: Columns) -> list[Pair]:
    records = _records(source, options, columns)
    pairs = [_pair(source, where, cells, columns) for where, cells in records]
    if not pairs:
        raise GardenpathError(f"{source.name} holds no pairs: give each a row, under the header")
    return pairs


def _records(source: Source, options: ReadOptions, columns: Columns) -> Iterator[Record]:
    if source.format not in PAIR_FORMATS:
        raise GardenpathError(
            f"{source.name} is neither a sheet nor JSON Lines: leave it out, or give --input"
        )
    if source.format == "jsonl":
        yield from jsonl.objects(open_source(source, options))
        return
    grid = _grid(source, options, columns.choices("good"))
    for role in Columns._fields:
        for name in filter(grid.has, columns.choices(role)):
            grid.place(name)  # which refuses a name that stands twice
    titles = grid.titles()
    for number, cells in grid.records:
        yield grid.where(number), {title: trimmed(cells[at]) for at, title in titles.items()}


def _grid(source: Source, options: ReadOptions, choices: Sequence[str]) -> Grid:
    """A sheet's header is found by the name of one of its columns."""
    faults = []
    for name in choices[:1] if source.path == STANDARD_INPUT else choices:
        try:
            return grid_of(source, replace(options, columns=(name,)))
        except NoSuchColumn as error:
            faults.append(str(error).replace("--column", "--good"))
    raise GardenpathError(faults[0])


def _pair(source: Source, where: str, cells: Mapping[str, Any], columns: Columns) -> Pair:
    fields, found = dict(cells), {"paradigm": Path(source.name).stem}
    for role in Columns._fields:
        choices = columns.choices(role)
        name = next((name for each in choices for name in fields if names([name], each)), None)
        if name is None and role == "paradigm" and not columns.paradigm:
            continue
        if name is None:
            raise GardenpathError(
                f"{where}: there is no '{choices[0]}' beside the others, which are "
                f"{', '.join(map(repr, cells))[:200] or 'none'}: name one with --{role}"
            )
        cell = fields.pop(name)
        found[role] = unicodedata.normalize("NFC", text_of(cell).strip())
        if role != "paradigm":
            found[role] = _JUDGEMENT.sub("", found[role])
        if not found[role] or not (isinstance(cell, str) or role == "paradigm"):
            raise GardenpathError(f"{where}: '{name}' holds no text; fill it in, or drop the row")
    return Pair(found["good"], found["bad"], found["paradigm"], source.name, where, fields)
