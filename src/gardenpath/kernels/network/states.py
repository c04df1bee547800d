"""A state is a point in a derivation. Training and the search both make them here.

A state describes the node on top of the stack, and its `sources` name the latest state of the node
in each role. The ancestor is the state that shifted, so it also describes the node below the top,
and stacks are shared without ever being copied.
"""

import numpy as np

from gardenpath.derivation.grammar import MoveTables
from gardenpath.derivation.moves import HEAD_ATTACH, JOINS, ROOT, TAG
from gardenpath.kernels.jit.compiling import kernel
from gardenpath.model.wiring import (
    AFTER_JOIN,
    AFTER_PROJECT,
    AFTER_SHIFT,
    ANCESTOR,
    CHILD,
    CORNER,
    FIRST_WORD,
    HEAD,
    HEAD_WORD,
    LAST_WORD,
    NEXT_WORD,
    ROLES,
    SELF,
)

NONE = -1
ROLE_COUNT = len(ROLES)

_FIELDS = ("previous", "decision", "kind", "symbol", "phase", "below_phase", "projections")
STATE = np.dtype([(name, np.int32) for name in _FIELDS] + [("sources", np.int32, (ROLE_COUNT,))])


@kernel
def follow(
    moves: MoveTables,
    states: np.ndarray,
    new: int,
    previous: int,
    decision: int,
    word: int,
    next_word: int,
) -> None:
    """Fill in the state that `decision` leads to; with no previous state, the first one."""
    state = states[new]
    sources = state.sources
    state.previous, state.decision, state.projections = previous, decision, 0
    for role in range(ROLE_COUNT):
        sources[role] = NONE
    if previous == NONE:
        state.symbol = moves.labels + moves.tags
        state.kind, state.phase, state.decision = AFTER_SHIFT, ROOT, JOINS + state.symbol
    elif decision >= JOINS + moves.labels:
        state.kind, state.phase, state.symbol = AFTER_SHIFT, TAG, decision - JOINS
        sources[ANCESTOR] = previous
        sources[LAST_WORD] = sources[FIRST_WORD] = sources[HEAD_WORD] = word
    elif decision >= JOINS:
        child = states[previous]
        state.kind, state.symbol = AFTER_PROJECT, decision - JOINS
        state.phase = moves.after_project[state.symbol, child.symbol]
        state.projections = child.projections + 1
        for role in range(ROLE_COUNT):
            sources[role] = child.sources[role]
        sources[SELF] = NONE
        sources[CORNER] = sources[CHILD] = sources[HEAD] = previous
    else:
        child = states[previous]
        parent = states[child.sources[ANCESTOR]]
        state.kind, state.symbol = AFTER_JOIN, parent.symbol
        state.phase = moves.after_join[parent.phase, decision]
        for role in range(ROLE_COUNT):
            sources[role] = parent.sources[role]
        sources[SELF], sources[CHILD] = child.sources[ANCESTOR], previous
        sources[LAST_WORD] = child.sources[LAST_WORD]
        if decision == HEAD_ATTACH:
            sources[HEAD], sources[HEAD_WORD] = previous, child.sources[HEAD_WORD]
    sources[NEXT_WORD] = next_word
    state.below_phase = ROOT if sources[ANCESTOR] == NONE else states[sources[ANCESTOR]].phase
