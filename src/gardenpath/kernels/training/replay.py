"""The states of derivations that are known in advance, for training."""

import numpy as np

from gardenpath.derivation.grammar import MoveTables
from gardenpath.derivation.moves import JOINS
from gardenpath.kernels.jit.compiling import as_int, by_reference, entry
from gardenpath.kernels.network.states import NONE, follow


@entry
def replay(
    tables: MoveTables, decisions: np.ndarray, starts: np.ndarray, states: np.ndarray
) -> None:
    """Fill in the state before each decision. Words count on, with a gap after each sentence."""
    moves = by_reference(tables)
    next_word = 0
    for sentence in range(len(starts) - 1):
        for step in range(starts[sentence], starts[sentence + 1]):
            previous = NONE if step == starts[sentence] else step - 1
            decision = NONE if previous == NONE else as_int(decisions[previous])
            if decision >= JOINS + moves.labels:
                next_word += 1
            follow(moves, states, step, previous, decision, next_word - 1, next_word)
        next_word += 1
