"""Which steps take another's history vector: the twin of `kernels/lookalikes.py`."""

from collections import defaultdict

import numpy as np

from gardenpath.kernels.workspace import ORIGINALS_OF_A_SORT
from gardenpath.model.network import Step


class Originals:
    """The steps at one word whose history vectors were unlike those before them."""

    def __init__(self, likeness: float) -> None:
        self._likeness = likeness
        self._by_sort: dict[tuple[int, int], list[Step]] = defaultdict(list)

    def merge(self, step: Step) -> None:
        originals = self._by_sort[step.symbol, step.decision]
        allowed = self._likeness * np.linalg.norm(step.history)
        for original in originals:
            distance = np.linalg.norm(step.history - original.history)
            if original.below.symbol == step.below.symbol and distance <= allowed:
                step.history = original.history
                return
        if len(originals) < ORIGINALS_OF_A_SORT:
            originals.append(step)
