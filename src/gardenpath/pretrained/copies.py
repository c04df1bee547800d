"""The cache of 8-bit copies. A copy is checked whenever it is opened, and one process makes it."""

from __future__ import annotations

import logging
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from gardenpath.errors import GardenpathError
from gardenpath.pretrained import checksum, quantizing
from gardenpath.pretrained.freezable import unloadable
from gardenpath.pretrained.frozen import FrozenEncoder
from gardenpath.pretrained.source import Source

CACHE_VARIABLE = "GARDENPATH_CACHE"

_log = logging.getLogger("gardenpath")


def copy_path(source: Source) -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    cache = os.environ.get(CACHE_VARIABLE) or Path(HF_ASSETS_CACHE, "gardenpath")
    return Path(cache).expanduser() / f"{source.identity}-{quantizing.VERSION}"


def open_copy(source: Source, layers: Sequence[int], folder: Path | None = None) -> FrozenEncoder:
    """Make the copy first if need be, from `folder` or else from the hub."""
    copy = copy_path(source)
    try:
        if checksum.fault(copy, source.identity):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(copy.with_suffix(".lock")):
                if fault := checksum.fault(copy, source.identity):  # or another process was first
                    _make(source, _original(source, folder, copy, fault), copy)
        return FrozenEncoder(copy, layers)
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
        checksum.seal(partial, source.identity)
        partial.rename(copy)
    except GardenpathError as error:
        raise unloadable(source.name, error) from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)
