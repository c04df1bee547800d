"""Writing a file that is either whole or absent."""

import errno
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath, display_name

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
_LEFTOVER = re.compile(r"\..*\.[0-9a-f]{8}\.partial", re.DOTALL)
# These stand for an open descriptor, even when the shell has pointed it at a regular file.
_DESCRIPTOR_PATHS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")


class Busy(GardenpathError):
    """Another process is writing the file."""


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """A binary file that takes the name `path` only once the block has ended without error.

    Until then it is a hidden file beside `path`, with a lock file. Those that a killed process left
    behind are taken over by the next write to `path`.
    """
    given, name = Path(path), display_name(path)
    target = Path(os.path.realpath(path))  # replace what a link points to, not the link
    checksum = zlib.crc32(os.fsencode(target.name))
    partial = target.parent / f".{target.name[:40]}.{checksum:08x}.partial"
    try:
        if str(given).startswith(_DESCRIPTOR_PATHS) or (given.exists() and not given.is_file()):
            with given.open("ab") as file:
                yield file
            return
        with _claimed(partial, name):
            with partial.open("xb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode & 0o777)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
    except OSError as error:
        ours = (given, partial, partial.parent, _lock_of(partial))
        if error.filename not in (None, *map(str, ours)) or isinstance(error, BrokenPipeError):
            raise
        raise GardenpathError(f"cannot write {name}: {error.strerror or error}") from None


def remove_leftovers(folder: Path) -> None:
    """Remove the hidden files of writes that were killed."""
    for partial in {path.with_suffix(".partial") for path in folder.glob(".*.lock")}:
        if _LEFTOVER.fullmatch(partial.name):
            with suppress(Busy, OSError), _claimed(partial, ""):
                pass


def _lock_of(partial: Path) -> Path:
    return partial.with_suffix(".lock")


@contextmanager
def _claimed(partial: Path, name: str) -> Iterator[None]:
    """The sole right to the name `partial`, under which there is no file before or after."""
    import filelock  # which is slow to load

    partial.parent.stat()  # the lock would make a missing folder
    lock = filelock.FileLock(_lock_of(partial))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise Busy(f"cannot write {name}: another run is writing it; let that one end") from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    try:
        partial.unlink(missing_ok=True)
        yield
    finally:
        for path in (partial, _lock_of(partial)):
            with suppress(OSError):
                path.unlink()
        lock.release()
