"""Sheets with a word or a region in each row: which rows make a text, and in what order."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError, warn
from gardenpath.incremental.surprisal.gaps import Gap, Position, Text, find_gaps
from gardenpath.io.formats.sheets.grid import Grid, Record, text_of

_SUSPECT_SHARE = 0.25  # of repeats; prose has far fewer
_PARTICIPANT = re.compile(r"subj|partic|reader|worker", re.IGNORECASE)
_COMPARED, _ALIKE = 200, 0.7  # words of two readings, and the share that they have in common
_REGION_SHARE = 0.1  # of the cells with several words, that shows them to be regions


class Group(NamedTuple):
    where: str
    words: tuple[str, ...]  # its text, once
    gaps: tuple[Gap, ...]
    places: dict[int, int]  # a record's index in the sheet -> that of its word


def find_groups(
    grid: Grid, records: list[Record], column: str, group_by: Sequence[str], order_by: Sequence[str]
) -> Iterator[Group]:
    word = grid.place(column)
    keys, order = _places(grid, group_by, "--group-by"), _places(grid, order_by, "--order-by")
    if word in keys:
        raise GardenpathError("--group-by names the column that tells texts apart, such as item")
    # A workbook turns $5.50 and 50% into decimals, and the word as it was typed is then lost.
    words = [
        "" if isinstance(cells[word], float) else text_of(cells[word]).strip()
        for _, cells in records
    ]
    members = defaultdict(list)
    for index, (line, cells) in enumerate(records):
        if not all(key := tuple(_written(cells[place]) for place in keys)):
            raise GardenpathError(
                f"{grid.where(line)}: '{grid.header[keys[key.index('')]]}' is empty, so this row "
                "is in no group; fill it in every row"
            )
        if "\n" in words[index]:
            raise GardenpathError(
                f"{grid.where(line)}: the word runs on into the next line; write a double quote "
                'in a word twice, within quotes, as in """Go"'
            )
        members[key].append(index)
    groups, texts = [], []
    for key, indices in members.items():
        named = (f"{grid.header[place]} {value}" for place, value in zip(keys, key, strict=True))
        where = ", ".join([grid.name, *named])
        rows, its_words = [records[i] for i in indices], [words[i] for i in indices]
        if order:
            text, places = _by_position(grid, rows, its_words, order, where)
            texts.append(text)
            its_words = list(text.values())
        else:
            its_words, places = _as_they_come(
                its_words, [cells for _, cells in rows], grid.header, where
            )
        groups.append(Group(where, tuple(its_words), (), dict(zip(indices, places, strict=True))))
    gaps = find_gaps(texts, [grid.header[place] for place in order]) or [[] for _ in groups]
    has_regions = sum(" " in each for each in words) > _REGION_SHARE * len(words)
    for group, its_gaps in zip(groups, gaps, strict=True):
        if not has_regions:  # a region may be empty in one condition, but a word was dropped
            empty = (place for place, each in enumerate(group.words) if not each)
            its_gaps += [
                Gap(place, f"word {place + 1} is empty, or is not text") for place in empty
            ]
        if certain := [gap for gap in its_gaps if gap.is_certain]:
            warn(
                f"{group.where}: {min(certain).cause}, so the figures are NA from there to the end "
                "of the sentence; score the sheet before you drop words"
            )
        yield group._replace(gaps=tuple(its_gaps))


def _written(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _places(grid: Grid, names: Sequence[str], flag: str) -> list[int]:
    """A name may be several, with commas between them."""
    lists = ([name] if grid.has(name) else name.split(",") for name in names)
    return [grid.place(name, flag) for each in lists for name in each]


def _by_position(
    grid: Grid, rows: list[Record], words: list[str], order: list[int], where: str
) -> tuple[Text, list[int]]:
    first_seen: dict[Position, tuple[int, str]] = {}
    positions = []
    for (line, cells), word in zip(rows, words, strict=True):
        positions.append(tuple(_number(grid, line, cells, place) for place in order))
        other_line, other = first_seen.setdefault(positions[-1], (line, word))
        if other != word:
            raise GardenpathError(
                f"{where}: {grid.unit}s {other_line} and {line} have {other!r} and {word!r} at the "
                "same position; add the column that tells their texts apart, such as the "
                "condition, with another --group-by"
            )
    ranks = {position: rank for rank, position in enumerate(sorted(first_seen))}
    return {each: first_seen[each][1] for each in ranks}, [ranks[each] for each in positions]


def _number(grid: Grid, line: int, cells: list[Any], place: int) -> float:
    try:
        number = float(_written(cells[place]).replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise GardenpathError(
            f"{grid.where(line)}: '{grid.header[place]}' is {_written(cells[place])!r}; "
            "--order-by needs a number, such as 3 or 3.5, in every row"
        )
    return number


def _as_they_come(
    rows: list[str], cells: list[list[Any]], header: list[str], where: str
) -> tuple[list[str], list[int]]:
    """Each word may come once for every participant, or the whole text may."""
    each = math.gcd(*(len(list(run)) for _, run in groupby(rows)))
    words = rows[::each]
    length = next(
        n for n in range(1, len(words) + 1) if not len(words) % n and words[n:] == words[:-n]
    )
    del words[length:]
    if _has_repeats(words) or (length == len(rows) and _has_participants(rows, cells, header)):
        raise GardenpathError(
            f"{where}: its words are repeated, but unevenly; name the column of word positions "
            "with --order-by, or add the participant or condition with another --group-by"
        )
    return words, [row // each % length for row in range(len(rows))]


def _has_repeats(words: list[str]) -> bool:
    doubled = [word for word, after in pairwise(words) if word == after != ""]
    is_prose = len(doubled) == 1 and doubled[0].isalpha() and doubled[0].islower()  # had had
    if len(doubled) >= _SUSPECT_SHARE * len(words) and not is_prose:
        return True
    triples = list(zip(words, words[1:], words[2:], strict=False))
    return len(set(triples)) < (1 - _SUSPECT_SHARE) * len(triples)


def _has_participants(words: list[str], rows: list[list[Any]], header: list[str]) -> bool:
    """Whether a column divides the rows into parts that are much the same text."""
    for name, column in zip(header, zip(*rows, strict=True), strict=True):
        parts = defaultdict(list)
        for cell, word in zip(column, words, strict=True):
            parts[_written(cell)].append(word)
        largest, second, *_ = sorted([*parts.values(), []], key=len, reverse=True)
        if len(set(largest)) < 2 or not second:
            continue
        if _PARTICIPANT.match(name) and not set(largest).isdisjoint(second):
            return True
        if len(words) - len(largest) >= _SUSPECT_SHARE * len(words) and {*largest} == {*words}:
            return True
        if SequenceMatcher(None, largest[:_COMPARED], second[:_COMPARED], False).ratio() > _ALIKE:
            return True
    return False
