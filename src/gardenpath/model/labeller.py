"""The small network that gives the phrases of a finished tree their function tags."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gardenpath.model.features import Features

# What the network reads, as paths from the phrase along the links of `kernels/functions.py`.
# A stored labeller depends on both lists, so a change to them needs a new format version.
SYMBOL_PATHS = (
    *("", "parent", "parent parent", "parent parent parent", "parent left", "parent right"),
    *("left", "left left", "right", "right right", "first", "first right", "last", "first first"),
    *("head", "complement", "complement parent", "first_word", "last_word"),
    *("parent head", "parent complement", "parent parent head", "left head", "right head"),
)
WORD_PATHS = (
    *("head", "complement", "first_word", "first right first_word", "last_word"),
    *("parent head", "parent complement", "parent parent head", "left head", "right head"),
)


@dataclass(frozen=True, eq=False)
class Labeller:
    """Symbols are numbered from 1, labels before tags. 0 is an unknown one, or none."""

    labels: tuple[str, ...]
    tags: tuple[str, ...]
    functions: tuple[str, ...]  # a phrase's function tags as one string: "", "-SBJ", "-LOC-PRD"
    features: Features
    allowed: np.ndarray  # [label, function]
    head_costs: np.ndarray  # [label, a child's symbol]; see `HeadRules.cost`
    weights: dict[str, np.ndarray]
    about: dict[str, Any] = field(default_factory=dict)  # its data and dev scores

    def weight_shapes(self, width: int, first: int, second: int) -> dict[str, tuple[int, ...]]:
        """Each weight's shape, from the widths of a word's vector and of the two hidden layers."""
        symbols = 1 + len(self.labels) + len(self.tags)
        return {
            **{f"embed_{name}": (rows, width) for name, rows in self.features.sizes.items()},
            "embed_symbol": (len(SYMBOL_PATHS) * symbols, first),
            "first": (len(WORD_PATHS) * width, first),
            "second": (first, second),
            "second_bias": (second,),
            "output": (second, len(self.functions)),
            "output_bias": (len(self.functions),),
        }
