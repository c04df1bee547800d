"""Reading back the decisions that the search left on one word's backpointers."""

import numpy as np

from gardenpath.derivation.moves import JOINS
from gardenpath.kernels.jit.compiling import entry


@entry
def count_moves(
    backpointers: np.ndarray, links: np.ndarray, steps: np.ndarray, joins: np.ndarray
) -> None:
    """Follow each of `links`, in place, until it leaves the backpointers, and count what it passes."""
    for place in range(len(links)):
        while links[place] >= 0:
            pointer = backpointers[links[place]]
            steps[place] += 1
            joins[place] += pointer.decision < JOINS
            links[place] = pointer.previous
