"""What a model records of a path: only the last part, since models get shared."""

import os
from pathlib import Path

from gardenpath.files.reading import StrPath


def printable_name(path: StrPath) -> str:
    """The last part of a path, as text even if the file's name is not valid UTF-8."""
    return os.fsencode(Path(path).absolute().name).decode(errors="replace")


def public_name(name: str) -> str:
    """The last part of a path, or the whole of a name on a hub."""
    return printable_name(name) if name and Path(name).exists() else name
