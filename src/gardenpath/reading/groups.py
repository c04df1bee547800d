"""Sheets with a word or a region in each row: which rows make a text, and in what order."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from gardenpath.errors import GardenpathError, warn
from gardenpath.reading.sheets import Grid

_FEWEST_TO_TELL = 8  # rows; in fewer, repeats may be the text's own
_SUSPECT_SHARE = 0.25  # of repeats; prose has far fewer


class Group(NamedTuple):
    where: str
    words: tuple[str, ...]  # its text, once
    places: dict[int, int]  # a record's index in the sheet -> that of its word


def find_groups(
    grid: Grid, column: str, group_by: Sequence[str], order_by: Sequence[str]
) -> Iterator[Group]:
    word = grid.place(column)
    keys, order = _places(grid, group_by, "--group-by"), _places(grid, order_by, "--order-by")
    if word in keys:
        raise GardenpathError("--group-by names the column that tells texts apart, such as item")
    members = defaultdict(list)
    for index, (line, cells) in enumerate(grid.records):
        if not all(key := tuple(cells[place] for place in keys)):
            raise GardenpathError(
                f"{grid.where(line)}: '{grid.header[keys[key.index('')]]}' is empty, so this row "
                "is in no group; fill it in every row"
            )
        if "\n" in cells[word]:
            raise GardenpathError(
                f"{grid.where(line)}: the word runs on into the next line; write a double quote "
                'in a word twice, within quotes, as in """Go"'
            )
        members[key].append(index)
    for key, indices in members.items():
        named = (f"{grid.header[place]} {value}" for place, value in zip(keys, key, strict=True))
        where = ", ".join([grid.name, *named])
        if order:
            words, places = _by_position(grid, indices, word, order, where)
        else:
            words, places = _as_they_come([grid.records[i][1][word] for i in indices], where)
        if "" in words:
            warn(f"{where}: word {words.index('') + 1} is empty; its rows get NA")
        yield Group(where, tuple(words), dict(zip(indices, places, strict=True)))


def _places(grid: Grid, names: Sequence[str], flag: str) -> list[int]:
    """A name may be several, with commas between them."""
    lists = ([name] if grid.has(name) else name.split(",") for name in names)
    return [grid.place(name, flag) for each in lists for name in each]


def _by_position(
    grid: Grid, indices: list[int], word: int, order: list[int], where: str
) -> tuple[list[str], list[int]]:
    first_seen: dict[tuple[float, ...], tuple[int, str]] = {}
    positions = []
    for index in indices:
        line, cells = grid.records[index]
        positions.append(tuple(_number(grid, line, cells, place) for place in order))
        other_line, other = first_seen.setdefault(positions[-1], (line, cells[word]))
        if other != cells[word]:
            raise GardenpathError(
                f"{where}: lines {other_line} and {line} have {other!r} and {cells[word]!r} at the "
                "same position; add the column that tells their texts apart, such as the "
                "condition, with another --group-by"
            )
    ranks = {position: rank for rank, position in enumerate(sorted(first_seen))}
    steps = [(b[-1] - a[-1], a[-1]) for a, b in pairwise(ranks) if a[:-1] == b[:-1]]
    if steps and median(step for step, _ in steps) < 2:  # they count words, and are not times
        for step, after in steps:
            if step >= 2:
                warn(
                    f"{where}: no row has position {after + 1:g}, so the text is read without that "
                    "word; score the sheet before you drop rows"
                )
                break
    return [first_seen[position][1] for position in ranks], [ranks[each] for each in positions]


def _number(grid: Grid, line: int, cells: list[str], place: int) -> float:
    try:
        number = float(cells[place])
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise GardenpathError(
            f"{grid.where(line)}: '{grid.header[place]}' is {cells[place]!r}; "
            "--order-by needs a number, such as 3 or 3.5, in every row"
        )
    return number


def _as_they_come(rows: list[str], where: str) -> tuple[list[str], list[int]]:
    """Each word may come once for every participant, or the whole text may."""
    each = math.gcd(*(len(list(run)) for _, run in groupby(rows)))
    words = rows[::each]
    length = next(
        n for n in range(1, len(words) + 1) if not len(words) % n and words[n:] == words[:-n]
    )
    del words[length:]
    if length >= _FEWEST_TO_TELL:
        remedy = "name the column of word positions with --order-by"
        if sum(a == b != "" for a, b in pairwise(words)) > _SUSPECT_SHARE * length:
            raise GardenpathError(f"{where}: its words are repeated, but unevenly; {remedy}")
        triples = list(zip(words, words[1:], words[2:], strict=False))
        if len(set(triples)) < (1 - _SUSPECT_SHARE) * len(triples):
            warn(
                f"{where}: its rows seem to repeat a text with changes, and are read as one long "
                f"text; {remedy}, or add the participant or condition with another --group-by"
            )
    return words, [row // each % length for row in range(len(rows))]
