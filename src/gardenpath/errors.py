"""The one error and the one warning that users meet."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected = ContextVar[list[str] | None]("collected", default=None)


class GardenpathError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do about it."""


class OtherRun(GardenpathError):
    """A checkpoint is of other settings or data."""


class GardenpathWarning(UserWarning):
    """Something was worked around, and the job went on."""


class RepeatedWarning(GardenpathWarning):
    """The commands show each of these only once."""


def warn(message: str) -> None:
    _give(message, GardenpathWarning)


def warn_once(message: str) -> None:
    _give(message, RepeatedWarning)


def _give(message: str, kind: type[GardenpathWarning]) -> None:
    if (messages := _collected.get()) is None:
        warnings.warn(message, kind, stacklevel=4)
    else:
        messages.append(message)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Takes the warnings of this thread alone, which `warnings.catch_warnings` cannot do."""
    token = _collected.set(messages := list[str]())
    try:
        yield messages
    finally:
        _collected.reset(token)


def first_line(error: BaseException) -> str:
    """Of another library's error, to quote in ours."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def missing_extra(purpose: str, extra: str) -> GardenpathError:
    return GardenpathError(
        f"{purpose} needs the extra '{extra}': "
        f"run pip install '.[{extra}]' in a checkout of gardenpath"
    )
