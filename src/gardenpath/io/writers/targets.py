"""Where records go: to standard output, or to a file that appears when it is whole."""

import importlib
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from gardenpath.errors import GardenpathError
from gardenpath.files.atomic import atomic_write
from gardenpath.files.pipes import is_closed_pipe
from gardenpath.files.reading import ARCHIVES, STANDARD_INPUT, StrPath, display_name

STANDARD_OUTPUT = "-"

Write = Callable[[str], object]


@contextmanager
def open_output(path: StrPath) -> Iterator[Write]:
    """Gives a function that writes the text of whole records."""
    if path == STANDARD_OUTPUT:
        yield _print
        return
    with open_binary(path) as file:
        is_archive = Path(path).suffix.lower() in ARCHIVES

        def write(text: str) -> None:
            # Half a surrogate pair, which JSON input may hold, is written as JSON writes it.
            file.write(text.encode(errors="backslashreplace"))
            if not is_archive:
                file.flush()  # it may be a named pipe

        yield write


def _print(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError from None
        raise GardenpathError(f"cannot write to standard output: {error.strerror}") from None


@contextmanager
def open_binary(path: StrPath) -> Iterator[BinaryIO]:
    with ExitStack() as cleanup:
        file: Any = cleanup.enter_context(atomic_write(path))
        if name := ARCHIVES.get(Path(path).suffix.lower()):
            module = importlib.import_module(name)
            # Without a name and a time in the header, equal trees give equal files.
            archive = module.GzipFile("", "wb", 6, file, 0) if name == "gzip" else None
            file = cleanup.enter_context(archive or module.open(file, "wb"))
        yield file


def check_paths(inputs: Iterable[StrPath], outputs: Iterable[StrPath]) -> None:
    """Refuse, before any work is done, an input that is missing or that an output would replace."""
    names = {}
    for path in inputs:
        try:
            identity = _identity(sys.stdin if path == STANDARD_INPUT else path)
        except OSError as error:
            raise GardenpathError(f"cannot read {path}: {error.strerror}") from None
        names[identity] = display_name(path)
    for path in outputs:
        try:
            identity = _identity(sys.stdout if path == STANDARD_OUTPUT else path)
        except OSError:
            continue
        if identity and identity in names:
            output = "standard output" if path == STANDARD_OUTPUT else f"the output {path}"
            raise GardenpathError(
                f"{output} is the same file as the input {names[identity]}; write to another"
            )


def _identity(file: Any) -> tuple[int, int] | None:
    """The device and inode of a regular file, given by its path or as an open stream."""
    if isinstance(file, str | os.PathLike):
        status = Path(file).stat()
    else:
        try:
            status = os.fstat(file.fileno())
        except (AttributeError, OSError, ValueError):
            return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
