"""Outputs whose inputs are gone."""

import logging
import os
from collections.abc import Collection, Sequence
from pathlib import Path

from gardenpath.corpus.outputs import STALE, OutputFolder
from gardenpath.errors import warn
from gardenpath.files.folders import some_names
from gardenpath.files.reading import display_name
from gardenpath.io.journal import Entry

_log = logging.getLogger("gardenpath")


def orphans(out: OutputFolder) -> list[Entry]:
    entries = out.journal.entries.values()
    return [e for e in entries if not os.path.lexists(out.input_of(e)) and out.entry(e.output)]


def gone_from(out: OutputFolder, folders: Sequence[Path]) -> list[Entry]:
    """Those whose inputs were in these folders."""
    real = {folder.resolve() for folder in folders}
    return [entry for entry in orphans(out) if not real.isdisjoint(out.input_of(entry).parents)]


def renamed(out: OutputFolder, outputs: Collection[str]) -> list[Entry]:
    """Those whose inputs live on as the inputs of these outputs."""
    contents = {entry.sha256 for name in outputs if (entry := out.journal.entries.get(name))}
    return [
        e for e in orphans(out) if e.sha256 and e.sha256 in contents and e.output not in outputs
    ]


def set_aside(out: OutputFolder, entries: Sequence[Entry]) -> None:
    if moved := [entry.output for entry in entries if out.set_aside(entry.output)]:
        warn(
            "these outputs' inputs were renamed or removed, so they are moved to "
            f"{display_name(out.path / STALE)}: {some_names(moved)}"
        )


def report_orphans(out: OutputFolder) -> None:
    if names := [out.path / entry.output for entry in orphans(out)]:
        _log.info(f"these outputs stay, though their inputs are gone: {some_names(names)}")
