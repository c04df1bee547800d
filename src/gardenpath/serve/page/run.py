"""One pass over a corpus, in a thread: it parses the files, keeps the trees and measures them."""

import logging
import os
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from threading import Thread
from typing import Any

from starlette.exceptions import HTTPException

from gardenpath.decoding.pipeline import Pipeline
from gardenpath.dependencies.analyser import analyser_for
from gardenpath.errors import GardenpathError, collected_warnings, first_line
from gardenpath.files.reading import display_name
from gardenpath.io.faults import Faults
from gardenpath.io.formats import FIELD_FORMATS, TREE_FORMATS
from gardenpath.io.options import ReadOptions
from gardenpath.io.sources import Source, find_sources
from gardenpath.io.writers.tables import Row
from gardenpath.parser import model_of, open_pipeline
from gardenpath.queries import complexity
from gardenpath.queries.batches import TreeBatch, read_batches, without_list_marks
from gardenpath.queries.pattern_sets import L2SCA, load_patterns
from gardenpath.serve.models import OfferedModel
from gardenpath.serve.page import limits
from gardenpath.serve.page.asked import Asked
from gardenpath.serve.page.store import TreeStore
from gardenpath.serve.page.tables import Table

PARSING, READY, CANCELLED, FAILED = "parsing", "ready", "cancelled", "failed"

_log = logging.getLogger("gardenpath")


class Failures(Faults):
    """Keeps the message of each fault, and never stops at one."""

    def __init__(self) -> None:
        self.messages: dict[str, None] = {}
        self._fatal = None

    def of_file(self, fault: str) -> None:
        self.messages[fault] = None

    of_row = of_file


class _Cancelled(Exception):
    pass


class Run:
    """`search` and `complexity` do not see quite the same trees, so each has its store."""

    def __init__(
        self, uploads: Path, folder: Path, model: OfferedModel, asked: Asked, threads: int
    ) -> None:
        self.folder, self.model, self._uploads, self._threads = folder, model, uploads, threads
        self._reading = _reading(asked)
        self._function_tags = asked.get("function_tags", False)
        self._any_language = asked.get("any_language", False)
        self.searched, self.measured = (
            TreeStore(folder / "searched"),
            TreeStore(folder / "measured"),
        )
        self.complexity: Table | str = ""  # or why there is none
        self.has_fields = False
        self.stage, self._error = PARSING, ""
        self.files = self.tokens = self._begun = self._sentences = 0
        self._failures, self._notes = Failures(), list[str]()
        self.thread = Thread(target=self._run, daemon=True)
        folder.mkdir()
        self.thread.start()

    def cancel(self) -> None:
        if self.stage == PARSING:
            self.stage = CANCELLED

    def discard(self) -> None:
        self.cancel()
        shutil.rmtree(self.folder, ignore_errors=True)

    def progress(self) -> dict[str, Any]:
        is_over = self.stage in (READY, FAILED)
        return {
            "stage": self.stage,
            "model": self.model.name,
            "done": max(0, min(self._begun, self.files) - 1),
            "sentences": self._sentences,
            "words": self.tokens,
            "error": self._as_uploaded(self._error),
            "failures": self._for_the_user(self._failures.messages if is_over else ()),
            "notes": self._for_the_user(self._notes if is_over else ()),
        } | ({"files": self.files} if self.files else {})

    def _as_uploaded(self, text: str) -> str:
        """Without the server's own part of any path."""
        folder = display_name(self._uploads)
        return text.replace(folder + os.sep, "").replace(folder, "what you added")

    def _for_the_user(self, messages: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(map(self._as_uploaded, messages)))

    def _run(self) -> None:
        try:
            with collected_warnings() as self._notes:
                self._parse_and_measure()
        except (GardenpathError, HTTPException) as error:
            self._error = getattr(error, "detail", str(error))
        except Exception as error:
            self._error = f"parsing stopped: {first_line(error)}"
            if self.stage == PARSING:
                _log.exception("parsing a corpus failed")
        if self.stage == PARSING:
            self.stage = FAILED if self._error else READY
        else:
            self._error = ""

    def _parse_and_measure(self) -> None:
        sources = self._sources()
        parser = self.model.load().result()
        pipeline = open_pipeline(parser, function_tags=self._function_tags, threads=self._threads)
        try:
            patterns = load_patterns(L2SCA, "utf-8", language=self.model.language)
            patterns = replace(patterns, analyser=analyser_for(model_of(parser)))
        except GardenpathError as error:
            self.complexity = str(error)
            deque(self._as_searched(sources, pipeline), 0)
        else:
            batches = self.measured.kept(self._as_measured(sources, pipeline))
            checked = patterns.checked(batches, self._failures)
            rows = [
                Row([self._as_uploaded(cells[0]), *cells[1:]], fields)
                for cells, fields in complexity.rows(
                    checked, patterns, self._failures, self._any_language
                )
            ]
            self.complexity = Table(complexity.columns(patterns), rows, self.has_fields)
        if not self._sentences:
            raise GardenpathError("no sentence was found in these files")

    def _sources(self) -> list[Source]:
        sources = find_sources([self._uploads], self._reading)
        self.files, self.has_fields = len(sources.readable), sources.any_in(FIELD_FORMATS)
        for fault in sources.faults:
            self._failures.of_file(fault)
        left_out = set(self._uploads.rglob("*")) - {Path(path) for path, _ in sources.readable}
        self._notes += [
            f"{display_name(path)} is left out: it is hidden, or a picture, a README, "
            "an output of gardenpath or the like"
            for path in sorted(left_out)
            if path.is_file()
        ]
        return sources.readable

    def _read(self, sources: list[Source], pipeline: Pipeline, clean: bool) -> Iterator[TreeBatch]:
        batches = read_batches(sources, self._reading, lambda: pipeline, clean, self._failures)
        with closing(batches):
            for batch in batches:
                if self.stage != PARSING:
                    raise _Cancelled
                fault = batch.fault and self._as_uploaded(batch.fault)
                yield batch._replace(file=self._as_uploaded(batch.file), fault=fault)

    def _as_searched(self, sources: list[Source], pipeline: Pipeline) -> Iterator[TreeBatch]:
        for batch in self.searched.kept(self._read(sources, pipeline, clean=False)):
            self._begun += not (len(batch.arrays) or batch.fault)
            self._sentences += len(batch.arrays)
            self.tokens += len(batch.arrays.word_nodes)
            if self.tokens > limits.CORPUS_TOKENS:
                raise GardenpathError(
                    f"a corpus may have {limits.CORPUS_TOKENS:,} tokens here, and this has more: "
                    "add a part of it, or use the commands search and complexity"
                )
            yield batch

    def _as_measured(self, sources: list[Source], pipeline: Pipeline) -> Iterator[TreeBatch]:
        for are_trees, each in groupby(sources, lambda source: source.format in TREE_FORMATS):
            searched = self._as_searched(group := list(each), pipeline)
            if are_trees:
                deque(searched, 0)
                yield from self._read(group, pipeline, clean=True)
            else:
                yield from (without_list_marks(batch, pipeline) for batch in searched)


def _reading(asked: Asked) -> ReadOptions:
    """A field that is left empty stands for a flag that is not given."""
    names = ("input", "field", "delimiter", "quoting", "sheet", "tier")
    named: dict[str, Any] = {name: asked.get(name, "") or None for name in names}
    column, speakers = asked.get("column", "").strip(), asked.get("speaker", "").split(",")
    return ReadOptions(
        encoding=asked.get("encoding", "").strip() or "utf-8",
        columns=(column,) if column else (),
        speakers=tuple(filter(None, map(str.strip, speakers))),
        **named,
    )
