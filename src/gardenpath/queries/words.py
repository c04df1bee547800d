"""Which tokens count as words."""

import re

import numpy as np

from gardenpath.queries.forest import Forest
from gardenpath.queries.syntax import Labels
from gardenpath.trees.labels import EMPTY_TAG

_SPOKEN = Labels(regexes=(re.compile(r"^(?!-[LR][RSC]B-$)[\W_]*+[^\W_]"),))
_EMPTY = Labels(frozenset({EMPTY_TAG}), basic=True)


def is_spoken(forest: Forest) -> np.ndarray:
    """Whether each node is a word with a letter or a digit, and neither empty nor a bracket."""
    spoken = forest.described(_SPOKEN) & forest.is_word
    spoken[1:] &= ~forest.described(_EMPTY)[:-1]  # a word's tag is the node before it
    return spoken
