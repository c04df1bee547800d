"""One input, which a reader takes as a stream of text, as lines, or whole."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import AnyStr

from gardenpath.errors import GardenpathError, first_line
from gardenpath.files.reading import (
    BYTE_ORDER_MARK,
    PAUSE,
    StrPath,
    display_name,
    read_blocks,
    read_bytes,
    split_lines,
)

LONGEST_LINE = 50_000_000  # characters. Running text has no limit.
LARGEST_WHOLE_FILE = 1_000_000_000  # bytes or characters after unpacking, if it is read whole

# Office puts a file that has a password into the container of its old formats.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def whole_lines(blocks: Iterable[str], name: str, pauses: bool = False) -> Iterator[str]:
    number = 0
    for line in split_lines(blocks, LONGEST_LINE):
        if line in (PAUSE, BYTE_ORDER_MARK):
            yield from [PAUSE] if pauses else []
            continue
        number += 1
        if len(line) > LONGEST_LINE:
            raise GardenpathError(
                f"{name}, line {number}: this line has more than {LONGEST_LINE:,} characters, "
                "which is the limit; break it up, or use --input text"
            )
        yield line


@dataclass(frozen=True)
class InputFile:
    """`before_waiting` and `watch` are those of `read_blocks`."""

    path: StrPath
    encoding: str = "utf-8"
    before_waiting: Callable[[], None] | None = None
    watch: Callable[[bytes], None] | None = None

    @property
    def name(self) -> str:
        return display_name(self.path)

    def blocks(self) -> Iterator[str]:
        """The text as `open(path, encoding=encoding, newline="")` gives it, with pauses."""
        return read_blocks(self.path, self.encoding, self.before_waiting, self.watch, True)

    def lines(self, pauses: bool = False) -> Iterator[str]:
        return whole_lines(self.blocks(), self.name, pauses)

    def text(self) -> str:
        """All of `blocks`, so a byte-order mark and each CR are still there."""
        return "".join(self._limited(self.blocks()))

    def data(self) -> bytes:
        return b"".join(self._limited(read_bytes(self.path, self.watch)))

    def _limited(self, blocks: Iterable[AnyStr]) -> Iterator[AnyStr]:
        length = 0
        for block in blocks:
            self.check_size(length := length + len(block))
            yield block

    def archive(self, kind: str) -> io.BytesIO:
        """The bytes of an office document, which is a zip archive, once its size is checked."""
        data = self.data()
        if data.startswith(_COMPOUND_FILE):
            raise GardenpathError(
                f"cannot read {self.name}: it is locked with a password, or in an older format; "
                f"open it, and save it again as {kind} without a password"
            )
        with self.opening(kind), zipfile.ZipFile(io.BytesIO(data)) as archive:
            self.check_size(sum(member.file_size for member in archive.infolist()))
        return io.BytesIO(data)

    def check_size(self, size: int, limit: int = LARGEST_WHOLE_FILE) -> None:
        if size > limit:
            raise GardenpathError(
                f"cannot read {self.name}: it holds more than {limit // 10**6:,} MB when unpacked, "
                "which is the limit for its format; split it, or save it as plain text"
            )

    @contextmanager
    def opening(self, kind: str) -> Iterator[None]:
        """Report whatever another library raises in this block as damage to the file."""
        try:
            yield
        except (GardenpathError, MemoryError):
            raise
        except Exception as error:
            raise GardenpathError(
                f"cannot read {self.name}: it is damaged, or it is not {kind} "
                f"({first_line(error)[:200]}); save it again, or name its format with --input"
            ) from None
