"""Declaring a setting, and checking a value that is given for it."""

import dataclasses
import math
from typing import Any

from gardenpath.errors import GardenpathError

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def setting(default: Any, allowed: tuple[Any, ...] | None = None, **flag: str) -> Any:
    """`allowed` is a number's (lowest, highest), or else the choices. `flag` is for argparse."""
    return dataclasses.field(default=default, metadata={"allowed": allowed, "flag": flag})


def checked(declared: dataclasses.Field[Any], value: Any) -> Any:
    """The value in the setting's own type. It may be a string, as it is typed after `--set`."""
    kind: type = type(declared.default)
    allowed = declared.metadata["allowed"]
    text = str(value).strip()
    result: Any
    if kind is bool:
        wanted, result = "true or false", _TRUTH.get(text.lower())
    elif kind is tuple:
        wanted = f"a comma-separated list from {', '.join(allowed)}"
        parts = value if isinstance(value, list | tuple) else text.lower().replace(",", " ").split()
        known = tuple(name for name in allowed if name in parts)
        result = known if all(part in allowed for part in parts) else None
    elif kind is str:
        wanted = f"one of {', '.join(allowed or ())}"
        result = text if allowed is None else text.lower() if text.lower() in allowed else None
    else:
        wanted = f"a {'whole ' * (kind is int)}number from {allowed[0]:,} to {allowed[1]:,}"
        try:
            number = kind(text)
        except ValueError:
            number = math.nan
        result = number if allowed[0] <= number <= allowed[1] else None
    if result is None:
        raise GardenpathError(f"{declared.name} must be {wanted}, not '{value}'")
    return result
