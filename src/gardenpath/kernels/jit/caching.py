"""The cache of compiled kernels. Any fault in it costs only a compile.

Numba's own would not serve a container. It cannot be read from a folder that is read-only, and it
holds code only for the very processor that compiled it.
"""

import hashlib
import logging
import pickle
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.misc.appdirs import AppDirs

from gardenpath.errors import GardenpathError
from gardenpath.files.atomic import Busy, atomic_write
from gardenpath.kernels.jit.targets import Target, own_target, usable_targets

REMEDY = "set NUMBA_CACHE_DIR to a folder with room that you can write to"

_BESIDE_THE_PACKAGE = Path(__file__).parents[1] / "__pycache__"

_log = logging.getLogger("gardenpath")


def cache_folders() -> list[Path]:
    """All of them are read, and the first that can be is written."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "gardenpath")]
    return [_BESIDE_THE_PACKAGE, Path(AppDirs("numba", False).user_cache_dir, "gardenpath")]


class KernelCache(NullCache):
    """It has a file for each signature of one function, and for each target."""

    def __init__(self, function: Callable[..., Any], source_digest: str) -> None:
        self._function, self._source_digest = function, source_digest
        self.takes_portable = True

    def paths(self, signature: Any, target: Target) -> Iterator[Path]:
        code = self._function.__module__, self._function.__qualname__, self._source_digest
        tools = numba.__version__, sys.implementation.cache_tag, sys.platform, platform.machine()
        key = hashlib.sha256(str([*code, *tools, *target, *map(str, signature)]).encode())
        name = f"{self._function.__name__}-{target.processor}-{key.hexdigest()[:24]}.kernel"
        return (folder / name for folder in cache_folders())

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        for target in usable_targets() if self.takes_portable else [own_target()]:
            for path in self.paths(signature, target):
                with suppress(Exception):  # a damaged pickle may raise anything
                    return CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        for path in self.paths(signature, own_target()):
            with suppress(GardenpathError, OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with suppress(Busy), atomic_write(path) as file:
                    file.write(serialize.dumps(compiled._reduce()))
                return
        _say_unsaved(path.parent)


@cache
def _say_unsaved(folder: Path) -> None:
    _log.info(f"cannot keep the compiled code in {folder}, so the next run compiles too; {REMEDY}")
