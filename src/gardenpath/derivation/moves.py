"""The left-corner moves, and the tables of what is legal that training and both searches read.

What a node may do next depends only on its phase, which says how far it is built. Phases give each
tree exactly one derivation: plain moves cannot finish what a transform would have removed.
"""

import numpy as np

ATTACH, MODIFY, HEAD_ATTACH, PROJECT, SHIFT = range(5)
MOVES = 5
JOINS = 3  # the first three moves, which join the top node to the one below it

(
    ROOT,  # the bottom of the stack
    TAG,
    UNARY,  # one child so far
    UNARY_SAME,  # one child, which has the same label
    CHAINED,  # one child, with which it would have been collapsed into a chain
    CHAINED_SAME,
    ADJOINED,  # [X [X ...] Y], which is written with `modify`; it needs a third child
    ADJOINED_HEADED,
    OPEN,  # two or more children
    HEADED,  # and one of them came by `head attach`
    MODIFIED,  # takes only more modifiers
    WRAPPER_UNARY,  # the TOP over several phrases; over one it is implied
    WRAPPER,
) = range(13)
PHASES = 13

_ONE_CHILD = (UNARY, UNARY_SAME, CHAINED, CHAINED_SAME)
_COMPLETE = (TAG, UNARY, UNARY_SAME, OPEN, HEADED, MODIFIED)

# The phase that a node takes when the top joins it. A pair that is missing is illegal.
_AFTER_JOIN = {
    ATTACH: {
        ROOT: ROOT,
        UNARY: OPEN,
        CHAINED: OPEN,
        UNARY_SAME: ADJOINED,
        CHAINED_SAME: ADJOINED,
        ADJOINED: OPEN,
        ADJOINED_HEADED: HEADED,
        OPEN: OPEN,
        HEADED: HEADED,
        WRAPPER_UNARY: WRAPPER,
        WRAPPER: WRAPPER,
    },
    MODIFY: dict.fromkeys((*_ONE_CHILD, OPEN, HEADED, MODIFIED), MODIFIED),
    HEAD_ATTACH: {
        UNARY: HEADED,
        CHAINED: HEADED,
        UNARY_SAME: ADJOINED_HEADED,
        CHAINED_SAME: ADJOINED_HEADED,
        ADJOINED: HEADED,
        OPEN: HEADED,
    },
}


def projected_phase(same_label: bool, chained: bool) -> int:
    return _ONE_CHILD[same_label + 2 * chained]


def after_join_table() -> np.ndarray:
    """[phase below, join] -> its new phase."""
    table = np.zeros((PHASES, JOINS), np.int32)
    for move, outcomes in _AFTER_JOIN.items():
        table[list(outcomes), move] = list(outcomes.values())
    return table


def can_close_table() -> np.ndarray:
    """[phase] -> whether the node needs no further child."""
    return np.isin(np.arange(PHASES), (*_COMPLETE, WRAPPER, ROOT))


def legal_table(heads: bool) -> np.ndarray:
    """[phase on top, phase below, whether the run of projections is at its cap, move] -> legal."""
    legal = np.zeros((PHASES, PHASES, 2, MOVES), bool)
    legal[..., SHIFT] = True
    legal[TAG, ..., SHIFT] = False
    legal[WRAPPER, ROOT, :, ATTACH] = True
    for top in _COMPLETE:
        legal[top, :, 0, PROJECT] = True
        for move, outcomes in _AFTER_JOIN.items():
            legal[top, list(outcomes), :, move] = heads or move != HEAD_ATTACH
    return legal
