"""The cache of 8-bit copies. A copy is there whole or not at all, and one process makes it."""

from __future__ import annotations

import logging
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from gardenpath.errors import GardenpathError, first_line
from gardenpath.pretrained import quantizing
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
    if encoder := _opened(copy, layers):
        return encoder
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(copy.with_suffix(".lock")):
            if encoder := _opened(copy, layers):  # another process was first
                return encoder
            _make(source, source.fetch(folder), copy)
            return FrozenEncoder(copy, layers)
    except OSError as error:
        raise GardenpathError(
            f"cannot keep the 8-bit copy of {source.name} in {copy.parent} "
            f"({error.strerror or error}): make room, or set {CACHE_VARIABLE} to another folder"
        ) from None


def _opened(copy: Path, layers: Sequence[int]) -> FrozenEncoder | None:
    try:
        return FrozenEncoder(copy, layers)
    except Exception:  # absent or damaged, and `tokenizers` raises nothing narrower
        return None


def _make(source: Source, folder: Path, copy: Path) -> None:
    _log.info(f"making an 8-bit copy of {source.name} in {copy}")
    partial = copy.with_suffix(".partial")
    for stale in (partial, copy):
        shutil.rmtree(stale, ignore_errors=True)
    try:
        partial.mkdir()
        quantizing.write_copy(folder, partial)
        partial.rename(copy)
    except OSError:
        raise
    except Exception as error:  # damaged files fail in each library's own way
        raise GardenpathError(
            f"cannot load the pretrained model {source.name} ({first_line(error)}): "
            "give a BERT, RoBERTa, XLM-RoBERTa or MiniLM as `transformers` saves it"
        ) from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)
