"""Stacks that differ only far back give nearly the same history vector.

Once it has its own scores, such a state takes the vector of the earlier one, its *original*, and
so shares the products that later states need. It keeps its own stack and cell.
`search/reference_lookalikes.py` is the plain twin.
"""

import numpy as np

from gardenpath.derivation.moves import JOINS
from gardenpath.kernels.compiling import kernel
from gardenpath.kernels.states import NONE
from gardenpath.kernels.vectors import LANES, copy_row, load, sum_of_lanes
from gardenpath.kernels.workspace import States, Workspace
from gardenpath.model.wiring import ANCESTOR


@kernel
def forget(work: Workspace) -> None:
    for symbol in range(len(work.originals.counts)):
        for move in range(JOINS + 1):
            work.originals.counts[symbol, move] = 0


@kernel
def merge(work: Workspace, place: int) -> None:
    """With the first near original of its sort, above the same label. Or else it becomes one."""
    states, counts = work.states, work.originals.counts
    state, vector, owner = states.records[place], states.vectors[place], states.owners[place]
    sort = state.symbol, min(state.decision, JOINS)
    ancestor = state.sources[ANCESTOR]
    below = NONE if ancestor == NONE else states.records[ancestor].symbol
    originals, squares = work.originals.listed[sort], load(vector, 0) * 0.0
    for at in range(0, len(vector), LANES):
        squares = squares + load(vector, at) * load(vector, at)
    allowed = sum_of_lanes(squares) * work.limits.likeness**2
    for original in originals[: counts[sort]]:
        if original.below == below and _is_near(states.vectors[original.place], vector, allowed):
            copy_row(vector, states.vectors[original.place])
            copy_row(states.rounded[place], states.rounded[original.place])
            states.scales[place] = states.scales[original.place]
            owner.place, owner.stamp = original.place, states.owners[original.place].stamp
            return
    if counts[sort] < len(originals):
        originals[counts[sort]].place, originals[counts[sort]].below = place, below
        counts[sort] += 1
        owner.stamp = work.tally.originals = work.tally.originals + 1


@kernel
def owner_of(states: States, place: int) -> int:
    """Where a vector's products are kept: with its original, until that place is used again."""
    owner = states.owners[place]
    return owner.place if states.owners[owner.place].stamp == owner.stamp else place


@kernel
def _is_near(one: np.ndarray, other: np.ndarray, allowed: float) -> bool:
    squares = load(one, 0) * 0.0
    for at in range(0, len(one), LANES):
        difference = load(one, at) - load(other, at)
        squares = squares + difference * difference
        if at == LANES and sum_of_lanes(squares) > allowed:  # most are far off
            return False
    return sum_of_lanes(squares) <= allowed
