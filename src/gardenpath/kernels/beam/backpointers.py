"""Reading the backpointers that the search recorded at one word."""

import numpy as np

from gardenpath.derivation.moves import JOINS
from gardenpath.kernels.jit.compiling import entry


@entry
def count_moves(
    backpointers: np.ndarray, links: np.ndarray, steps: np.ndarray, joins: np.ndarray
) -> None:
    """Follow each link back to the previous beam, in place, and count the moves that it passes."""
    for place in range(len(links)):
        while links[place] >= 0:
            pointer = backpointers[links[place]]
            steps[place] += 1
            joins[place] += pointer.decision < JOINS
            links[place] = pointer.previous
