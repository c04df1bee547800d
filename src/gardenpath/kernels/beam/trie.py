"""Given derivations as a trie, so that the search scores the moves that they share only once."""

import numpy as np

from gardenpath.kernels.jit.compiling import as_int, entry, kernel
from gardenpath.kernels.memory.records import NODE
from gardenpath.kernels.network.states import NONE


def build_trie(
    sentences: int, finished: np.ndarray, decisions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes, and the one at which each of the `finished` derivations ends."""
    trie = np.empty(sentences + (finished["end"] - finished["start"]).sum(), NODE)
    trie["child"][:sentences] = NONE
    leaves = np.empty(len(finished), np.int64)
    return trie[: _add_all(trie, sentences, finished, decisions, leaves)], leaves


@entry
def _add_all(
    trie: np.ndarray, size: int, finished: np.ndarray, decisions: np.ndarray, leaves: np.ndarray
) -> int:
    for number, derivation in enumerate(finished):
        node = derivation.sentence
        for decision in decisions[derivation.start : derivation.end]:
            parent, node = node, child_of(trie, node, as_int(decision))
            if node == NONE:
                new, node, size = trie[size], size, size + 1
                new.decision, new.child, new.sibling = decision, NONE, trie[parent].child
                trie[parent].child = node
        leaves[number] = node
    return size


@kernel
def child_of(trie: np.ndarray, node: int, decision: int) -> int:
    """The next node, or NONE if the decision leaves the trie. An empty trie allows everything."""
    if not len(trie):
        return node
    child = as_int(trie[node].child)
    while child != NONE and trie[child].decision != decision:
        child = as_int(trie[child].sibling)
    return child
