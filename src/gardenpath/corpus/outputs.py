"""An output folder: which of its files are ours, and which of those are up to date."""

import errno
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from gardenpath.errors import warn
from gardenpath.files.folders import some_names
from gardenpath.files.reading import display_name
from gardenpath.io.journal import NAME, Entry, Journal, digest_or_none

STALE = f"{NAME}-stale"

_BAD_NAME = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EEXIST, errno.ELOOP)


class OutputFolder:
    """An output is named by its path within the folder, as it is in the journal."""

    def __init__(self, path: Path) -> None:
        self.path, self.journal = path, Journal(path)
        self._real = path.resolve()

    def way_to(self, source: Path) -> str:
        """An input's name in the journal. A link keeps its own name, as its target may change."""
        whole = source.parent.resolve() / source.name
        try:
            return os.path.relpath(whole, self._real)
        except ValueError:  # on Windows, no relative path leads to another drive
            return str(whole)

    def input_of(self, entry: Entry) -> Path:
        return Path(os.path.normpath(self._real / entry.input))

    def is_from(self, entry: Entry, source: Path) -> bool:
        if entry.input == self.way_to(source):
            return True
        return os.path.realpath(self.input_of(entry)) == os.path.realpath(source)

    def entry(self, output: str) -> Entry | None:
        """The journal's entry for an output, if its file exists."""
        entry = self.journal.entries.get(output)
        return entry if entry and os.path.isfile(self.path / output) else None  # noqa: PTH113

    def is_foreign(self, output: str) -> bool:
        """Whether something is there that no run wrote, or that was changed since."""
        if not os.path.lexists(self.path / output):
            return False
        entry = self.entry(output)
        return not entry or entry.written not in (None, digest_or_none(self.path / output))

    def obstacle(self, output: str, source: Path, sha256: str | None) -> str | None:
        """Why an input with this content may not have the output, whatever it would hold."""
        entry = self.entry(output)
        if entry and not self.is_from(entry, source) and (not sha256 or sha256 != entry.sha256):
            return (
                f"{display_name(self.input_of(entry))} and {display_name(source)} would both be "
                f"written to {display_name(self.path / output)}: use two output folders, "
                "or remove that output if it is no longer wanted"
            )
        return None

    def make_way(self, output: str, source: Path) -> str | None:
        """Make the output's folder, or say why no file can have its name."""
        path = self.path / output
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                path.lstat()
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            return (
                f"cannot write {display_name(path)}: {error.strerror}; "
                f"rename {display_name(source)}, or parse it with -o"
            )
        return None

    def set_aside(self, output: str) -> bool:
        """Move an output of ours out of sight. It may be all that is left of its input."""
        if not self.entry(output) or self.is_foreign(output):
            return False
        try:
            os.renames(self.path / output, self.path / STALE / output)
        except OSError:  # as when another run has just done so
            return False
        return True

    def orphans(self) -> list[Entry]:
        """The outputs whose inputs are gone."""
        entries = self.journal.entries.values()
        return [
            e for e in entries if not os.path.lexists(self.input_of(e)) and self.entry(e.output)
        ]

    def set_aside_removed(self, folders: Sequence[Path]) -> None:
        """Set aside the orphans whose inputs were in these folders."""
        real = {folder.resolve() for folder in folders}
        self._set_aside_all([e for e in self.orphans() if real & set(self.input_of(e).parents)])

    def set_aside_renamed(self, outputs: Collection[str]) -> None:
        """Set aside the orphans whose inputs are now, under new names, those of these outputs."""
        contents = {entry.sha256 for name in outputs if (entry := self.journal.entries.get(name))}
        others = (e for e in self.orphans() if e.output not in outputs)
        self._set_aside_all([e for e in others if e.sha256 and e.sha256 in contents])

    def _set_aside_all(self, entries: Sequence[Entry]) -> None:
        if moved := [entry.output for entry in entries if self.set_aside(entry.output)]:
            warn(
                "these outputs' inputs were renamed or removed, so they are moved to "
                f"{display_name(self.path / STALE)}: {some_names(moved)}"
            )
