"""One output for each input, in a folder. A second run does only what the first left undone."""

import hashlib
import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from gardenpath.corpus.job import End, Events, FormattedBatch, Job
from gardenpath.corpus.naming import Inputs
from gardenpath.corpus.outputs import STALE, OutputFolder
from gardenpath.corpus.progress import Progress, counted, reporting
from gardenpath.corpus.stream import run_job
from gardenpath.errors import GardenpathError, warn
from gardenpath.files.atomic import Busy, remove_leftovers
from gardenpath.files.folders import some_names
from gardenpath.files.reading import display_name
from gardenpath.io.journal import Entry, digest_or_none
from gardenpath.io.sources import Source
from gardenpath.io.writers.targets import Write

_log = logging.getLogger("gardenpath")


class _Fault(GardenpathError):
    """One input cannot have its output, and the others can go on."""


class _Changed(_Fault):
    """The input is no longer what was read."""


class FolderRun:
    """`settings` takes an input's format, and gives all the settings that decide its output."""

    def __init__(
        self, job: Job, inputs: Inputs, out: OutputFolder, settings: Callable[[str], dict[str, Any]]
    ) -> None:
        self._job, self._inputs, self._out = job, inputs, out
        by_format = {format: settings(format) for format in set(inputs.formats.values())}
        self._settings = {name: by_format[format] for name, format in inputs.formats.items()}
        self._sources = inputs.by_output
        self._pipeline = job.pipeline()
        self._faults = 0

    def run(self, cluster: str | None) -> None:
        out, total = self._out, counted(len(self._sources), "file")
        known = {
            name: digest_or_none(path) for name, path in self._sources.items() if out.entry(name)
        }
        self._follow_moves(known)
        out.set_aside_removed(self._inputs.folders)
        if due := self._due(known):
            paths = [self._sources[name] for name in due]
            with reporting(self._pipeline, paths, printing=False) as progress:
                if changed := self._parse(due, progress, cluster, is_last=False):
                    self._parse(changed, progress, cluster, is_last=True)
        out.set_aside_renamed(self._sources)
        if names := [out.path / entry.output for entry in out.orphans()]:
            _log.info(f"these outputs stay, though their inputs are gone: {some_names(names)}")
        for folder in {(out.path / name).parent for name in (*self._sources, *out.journal.entries)}:
            remove_leftovers(folder)
        if self._faults:
            raise GardenpathError(
                f"{self._faults:,} of {total} could not be parsed: "
                "mend what the warnings name, and run this again"
            )

    def _follow_moves(self, known: dict[str, str | None]) -> None:
        """An input with the same name and content as one that is gone takes over its output."""
        for entry in self._out.orphans():
            if entry.sha256 and entry.sha256 == known.get(entry.output):
                way = self._out.way_to(self._sources[entry.output])
                self._out.journal.add(entry._replace(input=way))

    def _due(self, known: dict[str, str | None]) -> list[str]:
        due, done = [], 0
        changed: set[str] = set()
        for name, source in self._sources.items():
            old, sha256 = self._out.entry(name), known.get(name)
            if fault := self._inputs.unreadable.get(source) or self._out.obstacle(
                name, source, sha256
            ):
                self._fail(name, fault)
            elif old and sha256 and sha256 == old.sha256 and self._is_as_asked(old):
                done += 1
            else:
                due.append(name)
                if old and old.settings != (new := self._settings[name]):
                    keys = old.settings.keys() | new.keys()
                    changed |= {key for key in keys if old.settings.get(key) != new.get(key)}
        if changed:
            warn(
                f"outputs in {display_name(self._out.path)} were made with other settings "
                f"({', '.join(sorted(changed))}); they are parsed again"
            )
        if done:
            _log.info(f"skipping {done:,} of {counted(len(self._sources), 'file')}, done before")
        return due

    def _is_as_asked(self, entry: Entry) -> bool:
        is_same = entry.settings == self._settings[entry.output]
        return is_same and not (self._pipeline.strict and entry.flagged)

    def _parse(
        self, names: list[str], progress: Progress, cluster: str | None, is_last: bool
    ) -> list[str]:
        """Returns the names of the outputs whose inputs changed while they were parsed."""
        changed = []
        sources = [Source(self._sources[name], self._inputs.formats[name]) for name in names]
        with closing(run_job(self._job, sources, progress.count_bytes, cluster)) as events:
            for name in names:
                of_input = _up_to_end(events)
                try:
                    self._fill(name, of_input, progress)
                except (_Fault, Busy) as fault:
                    if isinstance(fault, _Changed) and not is_last:
                        _log.info(f"{fault}; it is parsed again")
                        changed.append(name)
                    else:
                        self._fail(name, str(fault))
                    deque(of_input, 0)
        return changed

    def _fill(self, name: str, events: Iterator[FormattedBatch | End], progress: Progress) -> None:
        out, source, flagged = self._out, self._sources[name], progress.flagged
        settings = self._settings[name]
        if fault := out.make_way(name, source):
            raise _Fault(fault)
        out.journal.catch_up()
        if out.is_foreign(name):  # unless it is just what we would write, as when a journal is lost
            ours = hashlib.sha256()
            end = _copy(
                events, progress, lambda s: ours.update(s.encode(errors="backslashreplace"))
            )
            sha256 = _content_read(source, end)
            if ours.hexdigest() != digest_or_none(out.path / name):
                raise self._not_ours(name)
        else:
            with self._job.writer.open(out.path / name) as write:
                sha256 = _content_read(source, _copy(events, progress, write))
                out.journal.catch_up()  # under the output's lock, so this holds until we are done
                if fault := out.obstacle(name, source, sha256):
                    raise _Fault(fault)
                if out.is_foreign(name):
                    raise self._not_ours(name)
                # After a kill, the file is then known as ours, but not as done.
                out.journal.add(Entry(name, out.way_to(source), None, 0, settings))
        flagged, written = progress.flagged - flagged, digest_or_none(out.path / name)
        out.journal.add(Entry(name, out.way_to(source), sha256, flagged, settings, written))

    def _not_ours(self, name: str) -> _Fault:
        why = "was changed after it was written" if self._out.entry(name) else "is not ours"
        return _Fault(
            f"{display_name(self._out.path / name)} {why}, and is left as it is: "
            f"move or remove it to make room for the trees of {display_name(self._sources[name])}"
        )

    def _fail(self, name: str, fault: str) -> None:
        out, source, sequel = self._out, self._sources[name], "this input gets no output"
        if (old := out.entry(name)) and out.is_from(old, source):
            is_true = old.sha256 and old.sha256 == digest_or_none(source)
            moved = not is_true and out.set_aside(name)
            where = f"is moved to {display_name(out.path / STALE)}" if moved else "stays"
            fault, sequel = f"{fault}; its earlier output {where}", "it gets no new one"
        if self._pipeline.strict or len(self._sources) == 1:
            raise GardenpathError(fault)
        warn(f"{fault}; {sequel}")
        self._faults += 1


def _up_to_end(events: Events) -> Iterator[FormattedBatch | End]:
    while not isinstance(event := next(events), End):
        yield event
    yield event


def _copy(events: Iterator[FormattedBatch | End], progress: Progress, write: Write) -> End:
    while not isinstance(event := next(events), End):
        progress.add(event)
        write(event.text)
    return event


def _content_read(source: Path, end: End) -> str | None:
    """The digest of the bytes that were parsed, if the file still holds them."""
    if end.error:
        raise _Fault(end.error)
    if end.sha256 != digest_or_none(source):
        raise _Changed(f"{display_name(source)} changed while it was being parsed")
    return end.sha256
