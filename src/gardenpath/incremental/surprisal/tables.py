"""The tables of `gardenpath surprisal`: their columns, and their rows in batches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, starmap
from operator import attrgetter
from typing import Any, NamedTuple

from gardenpath.batching import in_batches
from gardenpath.errors import warn
from gardenpath.incremental.surprisal.groups import Group, find_groups
from gardenpath.incremental.surprisal.lm_reading import with_lm
from gardenpath.incremental.surprisal.mistakes import in_language
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.incremental.surprisal.rows import SurprisalTable
from gardenpath.incremental.surprisal.stimuli import Stimuli, Stimulus
from gardenpath.incremental.surprisal.tree_counts import TreeSource, with_counts
from gardenpath.io.formats.sheets.grid import trimmed, unused
from gardenpath.io.reading import grid_of
from gardenpath.io.sources import Source
from gardenpath.io.writers.records import SOURCE_FILE
from gardenpath.io.writers.tables import Row
from gardenpath.languages import Language
from gardenpath.threads import Readers

_BATCH = 1000  # rows


class Output(NamedTuple):
    columns: list[str]
    batches: Iterator[list[Row]]
    given: int = 0  # how many of the first columns are the sheet's own


def scored(
    stimuli: Iterable[Stimulus], table: SurprisalTable, language: Language, threads: int
) -> Iterator[tuple[Stimulus, list[dict[str, Any]]]]:
    """Each stimulus with its rows, in order."""

    def jobs() -> Iterator[tuple[Stimulus, Passage, int, list[float] | None]]:
        number, lm = 1, table.lm
        passage_of, file_of = attrgetter("passage"), attrgetter("file")
        checked = in_language(stimuli, passage_of, file_of, language, has_lm=bool(lm))
        for (stimulus, passage), by_lm in with_lm(lm, checked, lambda x: (x[0].passage, x[0].gap)):
            yield stimulus, passage, number, by_lm
            number += 1 if passage.is_line else len(passage.sentences)

    readers = Readers(table, table.another, threads)
    return readers.map(lambda own, job: (job[0], own.rows(*job[1:])), jobs())


@dataclass
class Scoring:
    stimuli: Stimuli
    table: SurprisalTable
    language: Language  # that the text must be in
    threads: int = 1
    trees: TreeSource | None = None  # for the node counts

    def by_passage(self, sources: Sequence[Source], names_files: bool) -> Output:
        """Our rows for each line, sentence or tree, or for each row of a sheet with its cells."""
        columns = [*self.table.columns, *[SOURCE_FILE] * names_files]

        def rows(stimulus: Stimulus, found: list[dict[str, Any]]) -> list[Row]:
            file, given = stimulus.file, stimulus.fields
            fields: dict[str, Any] = {}
            for name, value in given.items():
                fields[unused(name, [*columns, *given]) if name in columns else name] = value
            more = [file] * names_files
            return [Row([*row.values(), *more], fields or None) for row in found]

        stimuli = chain.from_iterable(map(self.stimuli.of_source, sources))
        found = self._scored(self._with_marks(stimuli))
        return Output(columns, starmap(rows, found))

    def by_group(
        self, sources: Sequence[Source], group_by: Sequence[str], order_by: Sequence[str]
    ) -> Output:
        """The sheets' own rows, with our columns after theirs. Each text is read once."""
        options = self.stimuli.options
        grids = [grid_of(source, options) for source in sources]
        grids = [grid._replace(records=list(grid.records)) for grid in grids]
        groups = [
            list(find_groups(grid, list(grid.records), options.columns[0], group_by, order_by))
            for grid in grids
        ]
        titles = [{title: at for at, title in grid.titles().items()} for grid in grids]
        theirs = list(dict.fromkeys(chain(*titles)))
        ours, header = [name for name in self.table.columns if name != "token"], list(theirs)
        for column in ours:
            header.append(unused(column, header))
            if header[-1] != column:
                warn(f"the sheet has a column '{column}', so ours is called '{header[-1]}'")
        distinct: dict[object, Stimulus] = {}
        for grid, its_groups in zip(grids, groups, strict=True):
            for group in its_groups:
                if _key(group) not in distinct:
                    distinct[_key(group)] = Stimulus(self._of_group(group), grid.name, {})

        def figures(stimulus: Stimulus, found: list[dict[str, Any]]) -> list[list[Any]]:
            rows = found or [{}] * len(stimulus.passage.regions)
            return [[row.get(column) for column in ours] for row in rows]

        def all_rows() -> Iterator[Row]:
            found = self._scored(distinct.values())
            texts = dict(zip(distinct, starmap(figures, found), strict=True))
            for grid, its_groups, its_titles in zip(grids, groups, titles, strict=True):
                added: dict[int, list[Any]] = {}
                for group in its_groups:
                    rows = texts[_key(group)]
                    added.update((index, rows[place]) for index, place in group.places.items())
                places = list(map(its_titles.get, theirs))
                for index, (_, cells) in enumerate(grid.records):
                    given = [None if place is None else trimmed(cells[place]) for place in places]
                    yield Row(given + added[index])

        return Output(header, in_batches(all_rows(), _BATCH), len(theirs))

    def _scored(
        self, stimuli: Iterable[Stimulus]
    ) -> Iterator[tuple[Stimulus, list[dict[str, Any]]]]:
        if self.trees:
            stimuli = list(stimuli)
            counted = with_counts([each.passage for each in stimuli], self.trees)
            stimuli = [
                each._replace(passage=its) for each, its in zip(stimuli, counted, strict=True)
            ]
        return scored(stimuli, self.table, self.language, self.threads)

    def _of_group(self, group: Group) -> Passage:
        passage = self.stimuli.passage(group.words, group.where, self.stimuli.options.cell_layout)
        starts = [0, *accumulate(len(region) + 1 for region in passage.regions)]
        for gap in group.gaps:
            if not gap.is_certain and passage.is_within_a_sentence(starts[gap.place]):
                warn(f"{group.where}: {gap.cause}, so the rest of that sentence gets NA")
            elif not gap.is_certain:
                continue
            passage = passage.unscored_from([starts[gap.place]])
        return self.stimuli.marks.checked(passage, None)

    def _with_marks(self, stimuli: Iterable[Stimulus]) -> Iterator[Stimulus]:
        has_text = is_divided = False
        for stimulus in stimuli:
            has_text |= bool(stimulus.passage.starts)
            is_divided |= len(stimulus.passage.regions) > 1
            yield stimulus
        if (mark := self.stimuli.mark) and has_text and not is_divided:
            warn(f"the input has no '{mark}', so each sentence is one region; check --region-mark")


def _key(group: Group) -> object:
    return group.words, tuple((gap.place, gap.is_certain) for gap in group.gaps)
