"""Finished derivations as tags and spans."""

from typing import NamedTuple

import numpy as np

from gardenpath.derivation.moves import JOINS, MODIFY
from gardenpath.derivation.transforms import LONGEST_CHAIN
from gardenpath.kernels.jit.compiling import entry
from gardenpath.kernels.network.packing import Net
from gardenpath.kernels.network.states import NONE


class FlatTrees(NamedTuple):
    """Words are counted through all the trees. Of the spans that start at one, inner come first."""

    ends: np.ndarray  # [tree] -> where its words end, and where its spans do
    tags: np.ndarray  # [word]
    spans: np.ndarray  # [span, name / start / end]


def flat_trees(net: Net, finished: np.ndarray, decisions: np.ndarray) -> FlatTrees:
    lengths = finished["end"] - finished["start"]
    room = int(lengths.sum())
    ends, tags, spans, stack = (
        np.empty(shape, np.int64)
        for shape in ((len(finished), 2), room, (LONGEST_CHAIN * room, 3), (room, 2))
    )
    trees, first_shift = FlatTrees(ends, tags, spans), JOINS + net.moves.labels
    words, count = _write(net.chain_names, first_shift, finished, decisions, stack, trees)
    return FlatTrees(ends, tags[:words], spans[:count])


@entry
def _write(
    chain_names: np.ndarray,
    first_shift: int,
    finished: np.ndarray,
    decisions: np.ndarray,
    stack: np.ndarray,
    trees: FlatTrees,
) -> tuple[int, int]:
    """Write the spans, with the transforms undone. The stack has each node's symbol and start."""
    spans, words, n = trees.spans, 0, 0
    for number, derivation in enumerate(finished):
        first_word, top = words, -1
        for decision in decisions[derivation.start : derivation.end]:
            if decision >= first_shift:
                top += 1
                stack[top, 0], stack[top, 1] = decision - JOINS, words
                trees.tags[words], words = decision - first_shift, words + 1
                continue
            for name in chain_names[stack[top, 0]]:
                if name != NONE:
                    spans[n, 0], spans[n, 1], spans[n, 2], n = name, stack[top, 1], words, n + 1
            if decision >= JOINS:
                stack[top, 0] = decision - JOINS
                continue
            top -= 1
            if decision == MODIFY:
                spans[n, 0], spans[n, 1] = chain_names[stack[top, 0], 0], stack[top, 1]
                spans[n, 2], n = stack[top + 1, 1], n + 1
        spans[n, 0], spans[n, 1], spans[n, 2], n = 0, first_word, words, n + 1
        trees.ends[number, 0], trees.ends[number, 1] = words, n
    return words, n
