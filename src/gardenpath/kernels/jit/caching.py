"""Numba's cache on disk, made so that any fault in it costs only a compile."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core.caching import FunctionCache, NullCache

_log = logging.getLogger("gardenpath")


def open_cache(function: Callable[..., Any]) -> Any:
    try:
        return _Cache(function)
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return _NoCache()


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle may raise anything
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            try:
                self._cache_file._load_index()
            except Exception:
                self.flush()
            super().save_overload(signature, compiled)
        except OSError as error:
            _say_unsaved(error.strerror)


class _NoCache(NullCache):
    def save_overload(self, signature: Any, compiled: Any) -> None:
        _say_unsaved("no folder can be written")


@cache
def _say_unsaved(reason: str | None) -> None:
    _log.info(
        f"cannot keep the compiled code ({reason}), so the next run compiles too; "
        "set NUMBA_CACHE_DIR to a folder with room that you can write to"
    )
