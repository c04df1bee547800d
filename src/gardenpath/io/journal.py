"""The hidden file of an output folder, which says how each output was made. See docs/corpus.md."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath, display_name

NAME = ".gardenpath"
FORMAT_VERSION = 2


class Entry(NamedTuple):
    output: str  # both paths start at the folder
    input: str
    sha256: str | None  # of the input; None until the output is known to have its name
    flagged: int
    settings: dict[str, Any]
    written: str | None = None  # the SHA-256 of the output, which version 1 lacks


def digest(path: StrPath) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise GardenpathError(f"cannot read {display_name(path)}: {error.strerror}") from None


def digest_or_none(path: StrPath) -> str | None:
    try:
        return digest(path) if Path(path).is_file() else None
    except (GardenpathError, OSError):
        return None


class Journal:
    def __init__(self, folder: Path) -> None:
        self.entries: dict[str, Entry] = {}  # the last of each output, in the order of the file
        self._path = folder / NAME
        self._position = 0
        self._settings: dict[str, Any] = {}
        self.catch_up()

    def catch_up(self) -> None:
        """Read what is new, as other runs may share the folder. A torn line is passed over."""
        if not self._path.exists():
            return
        with self._path.open("rb") as lines:
            lines.seek(self._position)
            for line in lines:
                self._position += len(line) if line.endswith(b"\n") else 0
                if entry := self._read(line):
                    if entry.settings != self._settings:
                        self._settings = entry.settings
                    self.entries.pop(entry.output, None)
                    self.entries[entry.output] = entry._replace(settings=self._settings)  # shared

    def _read(self, line: bytes) -> Entry | None:
        try:
            fields = json.loads(line)
            if not fields.pop("format") > FORMAT_VERSION:
                return entry if _is_sound(entry := Entry(**fields)) else None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return None
        raise GardenpathError(
            f"{display_name(self._path)} was written by a newer gardenpath: "
            "upgrade, or use another --out-dir"
        )

    def add(self, entry: Entry) -> None:
        """One write at the end of the file, so that several runs can share a folder."""
        line = json.dumps({"format": FORMAT_VERSION, **entry._asdict()}).encode() + b"\n"
        try:
            with self._path.open("a+b") as file:
                if file.tell():
                    file.seek(-1, os.SEEK_END)
                    line = line if file.read(1) == b"\n" else b"\n" + line
                file.write(line)
        except OSError as error:
            name = display_name(self._path)
            raise GardenpathError(f"cannot write {name}: {error.strerror}") from None
        self.entries[entry.output] = entry


def _is_sound(entry: Entry) -> bool:
    if not all(map(isinstance, entry, (str, str, str | None, int, dict, str | None))):
        return False
    output = PurePath(entry.output)
    return not (output.anchor or ".." in output.parts or "\0" in entry.output + entry.input)
