"""The one error and the one warning that users meet."""

import warnings


class GardenpathError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do about it."""


class OtherRun(GardenpathError):
    """A checkpoint is of other settings or data."""


class GardenpathWarning(UserWarning):
    """Something was worked around, and the job went on."""


class RepeatedWarning(GardenpathWarning):
    """The commands show each of these only once."""


def warn(message: str) -> None:
    warnings.warn(message, GardenpathWarning, stacklevel=3)


def warn_once(message: str) -> None:
    warnings.warn(message, RepeatedWarning, stacklevel=3)


def first_line(error: BaseException) -> str:
    """Of another library's error, to quote in ours."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def missing_extra(purpose: str, extra: str) -> GardenpathError:
    return GardenpathError(
        f"{purpose} needs the extra '{extra}': "
        f"run pip install '.[{extra}]' in a checkout of gardenpath"
    )
