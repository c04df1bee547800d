"""The tables of `gardenpath surprisal`: a header, and rows in batches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from gardenpath.errors import warn
from gardenpath.reading.groups import Group, find_groups
from gardenpath.reading.inputs import Source
from gardenpath.reading.mistakes import region_mark, watched
from gardenpath.reading.passages import Passage
from gardenpath.reading.rows import Table
from gardenpath.reading.sheets import Grid, unused
from gardenpath.reading.threads import Readers

T = TypeVar("T")
Cells = list[object]
Output = tuple[list[str], Iterator[list[Cells]]]

_BATCH = 1000  # rows


def passage_table(source: Source, table: Table, threads: int = 1) -> Output:
    """Our rows for each line, sentence or tree, or for each row of a sheet with its other cells."""
    header: list[str] = []
    passages: Iterable[tuple[Passage, Cells]]
    if source.columns:
        grids = source.grids()
        titles = [grid.titles(source.places(grid), table.columns) for grid in grids]
        header = _union(titles)
        passages = _stimuli(source, grids, titles, header)
        remedy = "name the column that says which text a word is from, as in --group-by item"
    else:
        passages = ((passage, []) for passage in source.of_files())
        remedy = "use --input text, or a sheet with --column word --group-by item"

    tables = Readers(table, table.another, threads)
    numbered = _numbered(watched(passages, remedy, source.mark))
    return [*table.columns, *header], tables.map(_carried_rows, numbered)


def _numbered(passages: Iterable[tuple[Passage, T]]) -> Iterator[tuple[Passage, int, T]]:
    """With the number of each one's first sentence."""
    number = 1
    for passage, carried in passages:
        yield passage, number, carried
        number += len(passage.sentences)


def _carried_rows(table: Table, item: tuple[Passage, int, Cells]) -> list[Cells]:
    passage, number, carried = item
    return [[*row.values(), *carried] for row in table.rows(passage, number)]


def _stimuli(
    source: Source, grids: list[Grid], titles: list[dict[int, str]], header: list[str]
) -> Iterator[tuple[Passage, Cells]]:
    for grid, its_titles in zip(grids, titles, strict=True):
        places, carried = source.places(grid), _places(its_titles, header)
        for line, cells in grid.records:
            passage = source.passage([cells[place] for place in places], grid.where(line))
            if not passage.starts:
                warn(f"{passage.where}: this row has no sentence, and so gives no rows")
            yield passage, _picked(cells, carried)


def grouped_table(
    source: Source, table: Table, group_by: Sequence[str], order_by: Sequence[str], threads: int = 1
) -> Output:
    """The sheets' own rows, with our columns after theirs. Each text is read once."""
    grids = source.grids(words=True)
    groups = [list(find_groups(grid, source.columns[0], group_by, order_by)) for grid in grids]
    titles = [grid.titles() for grid in grids]
    theirs, ours = _union(titles), [column for column in table.columns if column != "token"]
    header = list(theirs)
    for column in ours:
        header.append(unused(column, header))
        if header[-1] != column:
            warn(f"the sheet has a column '{column}', so ours is called '{header[-1]}'")
    distinct: dict[tuple[str, ...], Group] = {}
    for group in chain(*groups):
        distinct.setdefault(group.words, group)
    tables = Readers(table, table.another, threads)

    def passages() -> Iterator[tuple[Passage, int]]:
        for words, group in distinct.items():
            if mark := region_mark(" ".join(words)):
                warn(f"{group.where}: '{mark}' is scored as a word; if it is a mark, take it out")
            yield source.passage(words, group.where), len(words)

    def figures(table: Table, item: tuple[Passage, int, int]) -> list[Cells]:
        rows = table.rows(item[0], item[1]) or [{}] * item[2]
        return [[row.get(column) for column in ours] for row in rows]

    def batches() -> Iterator[list[Cells]]:
        texts = dict(zip(distinct, tables.map(figures, _numbered(passages())), strict=True))
        for grid, its_groups, its_titles in zip(grids, groups, titles, strict=True):
            added: dict[int, Cells] = {}
            for group in its_groups:
                rows = texts[group.words]
                added.update((index, rows[place]) for index, place in group.places.items())
            places = _places(its_titles, theirs)
            for first in range(0, len(grid.records), _BATCH):
                records = enumerate(grid.records[first : first + _BATCH], first)
                yield [_picked(cells, places) + added[index] for index, (_, cells) in records]

    return header, batches()


def _union(titles: list[dict[int, str]]) -> list[str]:
    return list(dict.fromkeys(title for each in titles for title in each.values()))


def _places(titles: dict[int, str], header: list[str]) -> list[int | None]:
    """Where one sheet has each column of the header, if it does."""
    return list(map({title: place for place, title in titles.items()}.get, header))


def _picked(cells: list[str], places: list[int | None]) -> Cells:
    return [None if place is None else cells[place] for place in places]
