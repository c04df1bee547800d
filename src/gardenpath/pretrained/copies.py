"""The cache of 8-bit copies. A copy is checked whenever it is opened, and one process makes it."""

from __future__ import annotations

import logging
import os
import shutil
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from gardenpath.errors import GardenpathError
from gardenpath.kernels.simd.matrices import MATRIX_ARRAYS
from gardenpath.pretrained import quantizing
from gardenpath.pretrained.architecture import CONFIG, TOKENIZER
from gardenpath.pretrained.freezable import unloadable
from gardenpath.pretrained.frozen import FrozenEncoder
from gardenpath.pretrained.source import Source

CACHE_VARIABLE = "GARDENPATH_CACHE"

_CHECKSUM = "checksum"
_ARRAYS = ("subwords", "positions", "first_norm", "norms", "balance", *MATRIX_ARRAYS)
_FILES = (CONFIG, TOKENIZER, *sorted(f"{name}.npy" for name in _ARRAYS))
_BLOCK = 1 << 18  # read, not mapped, so that pages which no sentence needs take no memory
# Earlier releases wrote no checksum. That of english-large's encoder is known all the same.
_KNOWN = {"324d7322cadd20c4ccb7": b"2e804898"}

_log = logging.getLogger("gardenpath")


def copy_path(source: Source) -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    cache = os.environ.get(CACHE_VARIABLE) or Path(HF_ASSETS_CACHE, "gardenpath")
    return Path(cache).expanduser() / f"{source.identity}-{quantizing.VERSION}"


def open_copy(
    source: Source, layers: Sequence[int], folder: Path | None = None, unspaced: bool = False
) -> FrozenEncoder:
    """Make the copy first if need be, from `folder` or else from the hub."""
    copy = copy_path(source)
    try:
        if _fault(copy, source.identity):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(copy.with_suffix(".lock")):
                if fault := _fault(copy, source.identity):  # or another process was first
                    _make(source, _original(source, folder, copy, fault), copy)
        return FrozenEncoder(copy, layers, unspaced)
    except OSError as error:
        raise GardenpathError(
            f"cannot keep the 8-bit copy of {source.name} in {copy.parent} "
            f"({error.strerror or error}): make room, or set {CACHE_VARIABLE} to another folder"
        ) from None
    except GardenpathError:
        raise
    except Exception as error:  # damaged originals fail in each library's own way
        raise unloadable(source.name, error) from None


def _original(source: Source, folder: Path | None, copy: Path, fault: str) -> Path:
    if not copy.exists():
        return source.fetch(folder)
    reason = f"the 8-bit copy in {copy} {fault}, and must be made again"
    try:
        original = source.fetch(folder)
    except GardenpathError as error:
        raise GardenpathError(f"{reason}; {error}") from None
    _log.info(reason)
    return original


def _make(source: Source, folder: Path, copy: Path) -> None:
    _log.info(f"making an 8-bit copy of {source.name} in {copy}")
    partial = copy.with_suffix(".partial")
    for stale in (partial, copy):
        shutil.rmtree(stale, ignore_errors=True)
    try:
        partial.mkdir()
        quantizing.write_copy(folder, partial)
        (partial / _CHECKSUM).write_bytes(_checksum(partial, source.identity))
        partial.rename(copy)
    except GardenpathError as error:
        raise unloadable(source.name, error) from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _fault(copy: Path, identity: str) -> str | None:
    """Why the copy of the encoder with this identity cannot be trusted, if it cannot."""
    try:
        found = _checksum(copy, identity)
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    if found == _KNOWN.get(identity):
        return None
    with suppress(OSError):
        return None if found == (copy / _CHECKSUM).read_bytes() else "is damaged"
    return "has no checksum"


def _checksum(copy: Path, identity: str) -> bytes:
    """Every byte counts, since a single one can spoil every tree."""
    crc = zlib.crc32(identity.encode())
    for name in _FILES:
        with (copy / name).open("rb") as file:
            while block := file.read(_BLOCK):
                crc = zlib.crc32(block, crc)
    return b"%08x" % crc
