"""Reading back the decisions that the search left on one word's trail."""

import numpy as np

from gardenpath.derivation.moves import JOINS
from gardenpath.kernels.jit.compiling import entry


@entry
def count_moves(trail: np.ndarray, links: np.ndarray, steps: np.ndarray, joins: np.ndarray) -> None:
    """Follow each of `links`, in place, until it leaves the trail, and count what it passes."""
    for place in range(len(links)):
        while links[place] >= 0:
            mark = trail[links[place]]
            steps[place] += 1
            joins[place] += mark.decision < JOINS
            links[place] = mark.previous
