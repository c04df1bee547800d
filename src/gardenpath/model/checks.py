"""What the checks of a loaded model share."""

from typing import Any

import numpy as np

from gardenpath.errors import GardenpathError

_LARGEST_WEIGHT = 1e6  # sums of products of such stay finite


def require(condition: Any, fault: str) -> None:
    if not condition:
        raise GardenpathError(fault)


def require_finite(name: str, weight: np.ndarray) -> None:
    largest = max(weight.max(initial=0), -weight.min(initial=0))
    require(largest < _LARGEST_WEIGHT, f"the weight {name} is not finite")


def strings(stored: Any) -> tuple[str, ...]:
    require(isinstance(stored, list) and set(map(type, stored)) <= {str}, "a name is not a string")
    return tuple(stored)
