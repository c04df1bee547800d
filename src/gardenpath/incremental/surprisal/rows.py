"""A passage as rows of a table: one for each typed word, each token or each region."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from gardenpath.decoding.incremental import Beam
from gardenpath.decoding.settings import MAX_TOKENS
from gardenpath.dependencies.analyser import Analyser, analyser_for
from gardenpath.errors import GardenpathError, warn
from gardenpath.incremental.frequency import log_frequency
from gardenpath.incremental.locality import dependency_measures
from gardenpath.incremental.measures import Increment, Increments, Run
from gardenpath.incremental.node_counts import node_counts
from gardenpath.incremental.options import (
    COLUMNS,
    DEPENDENCY_MEASURES,
    FINAL_MEASURES,
    LM_COLUMNS,
    MEASURES,
    TIME_COLUMNS,
    UNITS,
    chosen_measures,
)
from gardenpath.incremental.reader import WordReader
from gardenpath.incremental.readings import likeliest_reading
from gardenpath.incremental.revision import revisions
from gardenpath.incremental.surprisal.lm_reading import pieces_of, surprisals
from gardenpath.incremental.surprisal.passages import Passage, Unit
from gardenpath.lm.texts import mixed
from gardenpath.text.cutting import Sentence
from gardenpath.trees.tree import Tree

if TYPE_CHECKING:
    from gardenpath.lm.scorer import Scorer

END_TOKEN = "</s>"

Row = dict[str, Any]

# A row of several tokens has these as they are after its last one.
_LEVELS = (
    *("entropy", "next_tag_entropy", "next_word_entropy"),
    *("depth", "depth_best", "open_nodes", "embedding_depth", "storage_cost"),
)
_OF_TYPED_WORDS = ("length", "log_frequency")
_TAGS = ("tag", "upos")  # it has these joined, as in VBP+RB


def _combined(name: str, values: list[Any]) -> Any:
    if not values or None in values:
        return None
    if name in _LEVELS:
        return values[-1]
    if name in _TAGS:
        return "+".join(values)
    return max(values) if name in ("unknown", "revision") else sum(values)


def _total(by_token: list[float], unit: Unit) -> float | None:
    total = sum(by_token[place] for place in unit.tokens)
    return total if unit.tokens and math.isfinite(total) else None


def _shared_out(by_token: list[float], count: int) -> list[float]:
    """The same total over `count` tokens, as a word may have been read as more or as fewer."""
    padded = by_token + [0.0] * count
    return [*padded[: count - 1], sum(padded[count - 1 :])]


def _analyser(reader: WordReader, measures: Iterable[str]) -> Analyser | None:
    """A model without a converter still gives the rest of `final`."""
    if not (asked := [name for name in measures if name in DEPENDENCY_MEASURES]):
        return None
    try:
        return analyser_for(reader.engine.model)
    except GardenpathError as error:
        warn(f"{error}; until then you get NA for {', '.join(asked)}")
        return None


class SurprisalTable:
    def __init__(
        self,
        reader: WordReader | None,
        unit: str,
        end: bool,
        measures: str | Iterable[str],
        regions: bool = False,
        lm: Scorer | None = None,
        times: bool = False,
    ) -> None:
        """With `regions`, a column numbers them. Without a `reader`, the `lm` reads alone."""
        if unit not in UNITS:
            raise GardenpathError(f"unit must be one of {', '.join(UNITS)}, not '{unit}'")
        self._reader, self._unit, self._end, self.lm = reader, unit, end, lm
        self._measures = chosen_measures(measures)
        self._of_increment = [
            name for name in self._measures if name in MEASURES and name not in _OF_TYPED_WORDS
        ]
        self._of_tree = {*self._measures} & {*FINAL_MEASURES} - {"revision"}
        self._analyser = _analyser(reader, self._measures) if reader else None
        self._names = ("surprisal", "unknown", *self._measures)
        figures = COLUMNS + LM_COLUMNS * bool(lm) if reader else COLUMNS[:3] + LM_COLUMNS[:1]
        self.columns = figures + ("region",) * regions + TIME_COLUMNS * times + self._measures
        self._increments = reader and Increments(reader, counts_depth=bool(self._of_increment))
        if not reader and (asked := [*["--end"] * end, *sorted({*self._measures} - {"length"})]):
            raise GardenpathError(
                f"{asked[0]} needs a word-by-word parser, and the language model reads alone here: "
                "leave it out"
            )

    def another(self) -> SurprisalTable:
        """A table with the same columns, for another thread."""
        reader, regions = self._reader and self._reader.another(), "region" in self.columns
        times = "onset" in self.columns
        return SurprisalTable(
            reader, self._unit, self._end, self._measures, regions, self.lm, times
        )

    def rows(self, passage: Passage, number: int, by_lm: list[float] | None = None) -> list[Row]:
        """Its sentences count from `number`. A figure that cannot be computed is None.

        `by_lm` has the language model's figure for each token, if it has read the passage already.
        """
        units = passage.units(self._unit)
        parts, endings = self._parts(passage, units)
        lm_figures = self._lm_figures(passage, units, parts, by_lm)
        counts_given = self._of_given_trees(passage, units)
        firsts = [0, *accumulate(len(sentence.tokens) for sentence in passage.sentences)]
        rows: list[Row] = []
        counts = Counter[int]()

        def add(index: int, unit: Unit, figures: Row) -> None:
            index = 0 if passage.is_line else index
            counts[index] += 1
            row = figures | {"sentence_id": number + index, "token_id": counts[index]}
            row |= {"token": unit.typed, "region": unit.region or None}
            row["length"] = len("".join(unit.typed.split())) if unit.region else 0
            rows.append({column: row.get(column) for column in self.columns})

        def add_endings(place: int) -> None:
            for ended, figures in endings[place]:
                add(ended, Unit(END_TOKEN, range(0), 0), figures)

        index, latest = 0, -1
        for place, unit in enumerate(units):
            if unit.tokens:
                add_endings(latest)  # only now, so that they follow any empty regions
                index, latest = bisect_right(firsts, unit.tokens[0]) - 1, place
            elif unit.typed:
                warn(f"{passage.where}: word {place + 1}, {unit.typed!a}, is invisible; it gets NA")
            figures = self._joined(parts[place]) | lm_figures[place] | counts_given[place]
            add(index, unit, figures | self._of_unit(passage, unit, figures))
        add_endings(latest)
        return rows

    def _of_unit(self, passage: Passage, unit: Unit, figures: Row) -> Row:
        """The figures that need no search."""
        found: Row = {}
        if "log_frequency" in self._measures and self._reader and figures["surprisal"] is not None:
            found["log_frequency"] = log_frequency(self._reader.model, unit.typed)
        if passage.times and unit.tokens:
            found["onset"] = passage.times[unit.tokens[0]][0]
            found["offset"] = passage.times[unit.tokens[-1]][1]
        return found

    def _of_given_trees(self, passage: Passage, units: list[Unit]) -> list[Row]:
        """For each unit, the figures that take the place of those from the parser's own tree."""
        if (given := passage.leaves) is None:
            return [{} for _ in units]
        trees = {id(tree): tree for leaves in given for tree, _ in leaves or ()}
        measures = {key: self._final_measures(None, tree) for key, tree in trees.items()}

        def figure(name: str, unit: Unit) -> Any:
            its = [given[place] for place in unit.tokens]
            leaves = [] if None in its else [leaf for each in its for leaf in each or ()]
            found = ((measures[id(tree)].get(name), leaf) for tree, leaf in leaves)
            return _combined(name, [None if v is None else v.item(leaf) for v, leaf in found])

        return [{name: figure(name, unit) for name in self._of_tree} for unit in units]

    def _lm_figures(
        self,
        passage: Passage,
        units: list[Unit],
        parts: dict[int, list[Row]],
        by_lm: list[float] | None,
    ) -> list[Row]:
        if self.lm is None:
            return [{} for _ in units]
        if by_lm is None:
            [by_lm] = surprisals(self.lm, [(passage, None)])
        by_parser: list[float] = []
        for place, unit in enumerate(units):
            its = [figure for part in parts[place] for figure in part.get("by_token", ())]
            by_parser += its if len(its) == len(unit.tokens) else [math.nan] * len(unit.tokens)
        mixture = mixed(pieces_of(passage), by_parser, by_lm, self.lm.options.weight)
        columns = dict(zip(LM_COLUMNS, (by_lm, mixture), strict=True))
        return [{name: _total(each, unit) for name, each in columns.items()} for unit in units]

    def _parts(
        self, passage: Passage, units: list[Unit]
    ) -> tuple[dict[int, list[Row]], dict[int, list[tuple[int, Row]]]]:
        """For each unit, its figures in each sentence, and the sentences that end in it."""
        owners = (place for place, unit in enumerate(units) for _ in unit.tokens)
        parts, endings = defaultdict(list), defaultdict(list)
        first = 0
        for index, sentence in enumerate(passage.sentences):
            tokens = range(first, first := first + len(sentence.tokens))
            scored = next((n for n, at in enumerate(tokens) if at in passage.unscored), None)
            if sizes := Counter(islice(owners, len(sentence.tokens))):
                *figures, ending = self._read(sentence, [*sizes.values()], passage.gold, scored)
                for owner, its_figures in zip(sizes, figures, strict=True):
                    parts[owner].append(its_figures)
                if self._end:
                    endings[max(sizes)].append((index, ending))
        return parts, endings

    def _joined(self, parts: list[Row]) -> Row:
        """The figures of a row from those of its part in each sentence."""
        return {name: _combined(name, [each.get(name) for each in parts]) for name in self._names}

    def _read(
        self, sentence: Sentence, sizes: list[int], gold: Tree | None, scored: int | None
    ) -> list[Row]:
        """Figures for runs of tokens of these sizes, and then for the sentence's end.

        If only the first tokens are `scored`, the runs after them have no figures.
        """
        figures: list[Row] = [{} for _ in range(len(sizes) + 1)]
        if self._reader is None:
            return figures
        if len(sentence.tokens) > MAX_TOKENS:
            warn(
                f"{sentence.where}: this sentence has {len(sentence.tokens):,} tokens, and the "
                f"limit is {MAX_TOKENS:,}; its figures are NA"
            )
            return figures
        spans = [slice(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]
        runs: list[Run] = [tuple(sentence.tokens[span]) for span in spans]
        if scored is None:
            runs += [(None,)] * self._end
        else:
            runs, gold = runs[: sum(span.stop <= scored for span in spans)], None
        last = previous = None
        for place, as_cut in enumerate(self._analysed(runs, sentence)):
            run = runs[place]
            reading = run != (None,) and self._reading(previous, run, sentence, spans[place])
            increment, previous = reading or as_cut, as_cut
            figures[place] = {name: getattr(increment, name) for name in self._of_increment}
            figures[place] |= {"surprisal": increment.surprisal, "unknown": int(increment.unknown)}
            if self.lm:
                figures[place]["by_token"] = _shared_out(increment.token_surprisals, len(run))
            if place == len(spans) - 1:
                last = as_cut.after
        for name, values in self._final_measures(last, gold).items():
            figures[-1][name] = None if name in _TAGS else 0
            for row, span in zip(figures, spans, strict=False):
                row[name] = _combined(name, values[span].tolist())
        return figures

    def _reading(
        self, previous: Increment | None, run: Run, sentence: Sentence, span: slice
    ) -> Increment | None:
        """For a typed word whose tokens depend on what follows it, figures that do not."""
        assert self._reader and self._increments
        if self._unit == "token" or not sentence.offsets:
            return None
        offsets, conventions = sentence.offsets[span], self._reader.model.conventions
        return likeliest_reading(self._increments, previous, run, offsets, conventions)

    def _analysed(self, runs: list[Run], sentence: Sentence) -> Iterator[Increment]:
        """The increments that have an analysis."""
        assert self._increments
        for tokens, increment in zip(runs, self._increments.of(runs), strict=True):
            if not len(increment.after.items):
                typed = " ".join(token or END_TOKEN for token in tokens)
                warn(
                    f"{sentence.where}: no analysis is left at {typed!r}, so the figures are NA "
                    "from there on; try a wider --beam"
                )
                return
            yield increment

    def _final_measures(self, last: Beam | None, tree: Tree | None) -> dict[str, np.ndarray]:
        """Figures for each token, from a given tree or else from the beam after the last token."""
        assert self._reader
        measures = {}
        if self._of_tree and tree is None and last:
            ended = self._reader.close(last, 1)
            tree = self._reader.tree(ended, 0) if len(ended.items) else None
        if self._of_tree and tree is not None:
            measures = node_counts(tree) | {"tag": np.array([tag for _, tag in tree.pos()])}
            measures |= dependency_measures(tree, self._analyser) if self._analyser else {}
        if "revision" in self._measures and last and last.history:
            measures["revision"] = revisions(self._reader, last.history.tokens())
        return measures
