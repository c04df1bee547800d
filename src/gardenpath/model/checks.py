"""What the checks of a loaded model share."""

from typing import Any

from gardenpath.errors import GardenpathError


def require(condition: Any, fault: str) -> None:
    if not condition:
        raise GardenpathError(fault)


def strings(stored: Any) -> tuple[str, ...]:
    require(isinstance(stored, list) and set(map(type, stored)) <= {str}, "a name is not a string")
    return tuple(stored)
