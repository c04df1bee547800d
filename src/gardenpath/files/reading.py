"""Reading any text input."""

import codecs
import importlib
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.files.pipes import has_input

StrPath = str | os.PathLike[str]

STANDARD_INPUT = "-"
BYTE_ORDER_MARK = "\ufeff"
ARCHIVES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}  # each with its module
PAUSE = ""  # stands among blocks and lines where the writer of a pipe fell silent

_BLOCK_BYTES = 1 << 14
_PAUSE_SECONDS = 0.05
_UTF8 = "utf-8"
# What can be read as ASCII is in no wider encoding, whatever it says.
_XML_ENCODING = re.compile(rb"""\s*<\?xml\s[^>]*encoding\s*=\s*["'](?!(?i:utf))([-\w.]+)["']""")
_XML_IN_UTF16 = ("\ufeff<?xml".encode("utf-16-le"), "\ufeff<?xml".encode("utf-16-be"))
_UNDECODED_BYTE = re.compile("[\ud800-\udfff]")
_WIDE_CHARACTERS = re.compile("\0{0,3}(?:[^\0]\0{1,3}){2}")  # UTF-16 or 32, read as bytes
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# How files that are not text begin. This only words an error: the name says what to unpack.
_NOT_TEXT = {
    rb"\x1f\x8b": "gzip data; pipe it through gzip -dc, or give a file named *.gz",
    rb"BZh\d1AY&SY": "bzip2 data; pipe it through bzip2 -dc, or give a file named *.bz2",
    rb"\xfd7zXZ\0": "xz data; pipe it through xz -dc, or give a file named *.xz",
    rb"\(\xb5/\xfd": "Zstandard data; pipe it through zstd -dc",
    rb"PK\x03\x04": "a zip archive or an office document; unpack it, or give --input docx, odt or "
    "xlsx",
    rb"\xd0\xcf\x11\xe0": "an office document in an old format; save it as .docx or .xlsx",
    rb"%PDF-\d": "a PDF, which --input pdf reads",
    rb"PAR1\x15": "Parquet, which --input parquet reads",
}


def printable(text: str) -> str:
    """With escapes in place of the characters that a terminal would act on."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def display_name(path: StrPath) -> str:
    """What to call an input in a message."""
    return "standard input" if path == STANDARD_INPUT else printable(os.fspath(path))


def ending_of(path: StrPath) -> str:
    """In small letters, and without that of an archive: `.csv` for `A.CSV.gz`."""
    name = Path(os.fspath(path).lower())
    return Path(name.stem).suffix if name.suffix in ARCHIVES else name.suffix


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, a compressed file or standard input (`-`), each with its own end."""
    return split_lines(read_blocks(path, encoding))


def split_lines(blocks: Iterable[str], longest: int = sys.maxsize) -> Iterator[str]:
    """Whole lines, but one of more than `longest` characters may come in parts."""
    held: list[str] = []
    length = 0
    for block in blocks:
        if block == PAUSE:
            yield PAUSE
            continue
        lines = io.StringIO(block, newline="").readlines()
        unended = "" if block[-1] in "\r\n" else lines.pop()
        if lines:
            lines[0] = "".join([*held, lines[0]])
            held, length = [], 0
            yield from lines
        held.append(unended)
        length += len(unended)
        if length > longest:
            yield "".join(held)
            held, length = [], 0
    if length:
        yield "".join(held)


def read_blocks(
    path: StrPath,
    encoding: str = "utf-8",
    before_waiting: Callable[[], None] | None = None,
    watch: Callable[[bytes], None] | None = None,
    keep_mark: bool = False,
) -> Iterator[str]:
    """The text in blocks of bounded size, none of which ends within a CR LF.

    With `before_waiting`, a pipe or a terminal that has nothing to read first causes a call of
    that, and then, if it stays silent, a PAUSE and another call. `watch` is given every byte as
    it is stored. `keep_mark` keeps a byte-order mark, as `open` does. XML that names its own
    encoding is read in that, unless `encoding` is another than UTF-8.
    """
    check_encoding(encoding, name := display_name(path))
    decoder = None
    with ExitStack() as cleanup:
        with _reading(name, encoding):
            raw, stored, binary = _open_unpacked(path, watch, cleanup)
        is_pipe = not raw.seekable()
        line, is_first, ended = 1, True, False
        while not ended:
            if before_waiting and is_pipe and not has_input(raw, 0):
                before_waiting()
                if has_input(raw, _PAUSE_SECONDS) is False:
                    yield PAUSE
                    before_waiting()
                    has_input(raw, None)  # a descriptor that does not block would seem to end
            with _reading(name, encoding):
                ended = not (data := binary.read1(_BLOCK_BYTES))
                if is_first:
                    _check_is_text(data, name)
                if decoder is None:
                    encoding = _own_encoding(data, name) if encoding == _UTF8 else encoding
                    decoder = _decoder(encoding)
                block = decoder.decode(data, ended)
                while ended and stored is not binary and stored.read(_BLOCK_BYTES):
                    pass  # what follows an archive is part of the file too
            if is_first and block:
                if _WIDE_CHARACTERS.match(block):
                    raise _wrong_encoding(f"{name}, line 1", encoding)
                block, is_first = block if keep_mark else block.removeprefix(BYTE_ORDER_MARK), False
            undecoded = None if block.isascii() else _UNDECODED_BYTE.search(block)
            if block := block[: undecoded.start()] if undecoded else block:
                yield block
            line += block.count("\n") + block.count("\r") - block.count("\r\n")
            if undecoded:
                raise _wrong_encoding(f"{name}, line {line}", encoding)


def _own_encoding(start: bytes, name: str) -> str:
    if start.startswith(_XML_IN_UTF16):
        return "utf-16"
    if not (declared := _XML_ENCODING.match(start)):
        return _UTF8
    check_encoding(encoding := declared[1].decode(), name)
    return encoding


def _decoder(encoding: str) -> io.IncrementalNewlineDecoder:
    escaping = codecs.getincrementaldecoder(encoding)("surrogateescape")  # to find a bad line
    return io.IncrementalNewlineDecoder(escaping, translate=False)


def read_bytes(path: StrPath, watch: Callable[[bytes], None] | None = None) -> Iterator[bytes]:
    """As `read_blocks`, for a file that is not text."""
    with ExitStack() as cleanup, _reading(display_name(path), ""):
        _, stored, binary = _open_unpacked(path, watch, cleanup)
        while data := binary.read(_BLOCK_BYTES):
            yield data
        while stored.read(_BLOCK_BYTES):
            pass  # what follows an archive is part of the file too


def _open_unpacked(
    path: StrPath, watch: Callable[[bytes], None] | None, cleanup: ExitStack
) -> tuple[Any, Any, Any]:
    """The open file, its bytes as they are stored, and its bytes as they are meant."""
    raw = _open_input(path, cleanup)
    stored = _Watched(raw, watch) if watch else raw
    if module := ARCHIVES.get(Path(path).suffix.lower()):
        return raw, stored, cleanup.enter_context(importlib.import_module(module).open(stored))
    return raw, stored, stored


class _Watched:
    def __init__(self, file: Any, watch: Callable[[bytes], None]) -> None:
        self._file, self._watch = file, watch

    def read(self, size: int = -1) -> bytes:
        self._watch(data := self._file.read(size))
        return data

    def read1(self, size: int) -> bytes:
        self._watch(data := self._file.read1(size))
        return data


def _check_is_text(start: bytes, name: str) -> None:
    for signature, description in _NOT_TEXT.items():
        if re.match(signature, start):
            raise GardenpathError(f"cannot read {name}: this is {description}")


def _open_input(path: StrPath, cleanup: ExitStack) -> Any:
    if path != STANDARD_INPUT:
        return cleanup.enter_context(Path(path).open("rb"))
    if sys.stdin is None:
        raise GardenpathError("standard input is closed; give a file")
    return sys.stdin.buffer


def check_encoding(encoding: str, subject: str = "the input") -> None:
    try:
        "".encode(encoding)  # refuses codecs, such as hex, that are not for text
    except (LookupError, ValueError):
        raise GardenpathError(
            f"cannot read {subject}: there is no text encoding {encoding!r}; "
            "give --encoding a name such as utf-8, latin-1 or utf-16"
        ) from None


@contextmanager
def _reading(name: str, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise _wrong_encoding(name, encoding) from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or (
            f"it is damaged, or not the archive that its name says ({error}); "
            "fetch it again or rename it"
        )
        raise GardenpathError(f"cannot read {name}: {reason}") from None


def _wrong_encoding(where: str, encoding: str) -> GardenpathError:
    return GardenpathError(
        f"{where}: this is not {encoding} text; "
        "name its encoding with --encoding (such as latin-1, cp1252, gb18030 or utf-16)"
    )
