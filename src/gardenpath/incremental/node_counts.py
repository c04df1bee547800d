"""Counts of nodes at each token of a finished tree. docs/measures.md defines them."""

from itertools import count

import numpy as np

from gardenpath.nodes.node import fold
from gardenpath.text.spelling import plain
from gardenpath.trees.tree import Tree


def is_word(token: str) -> bool:
    return any(map(str.isalnum, plain(token)))


def node_counts(tree: Tree) -> dict[str, np.ndarray]:
    """Each of `TREE_MEASURES`, as a count for each token. Tags and the root are not counted."""
    top_down, bottom_up, left_corner = np.zeros((3, len(tree.leaves())), np.int64)
    positions = count()

    def span(node: Tree, children: list[tuple[int, int]]) -> tuple[int, int]:
        if node.is_tag:
            return (position := next(positions)), position
        (first, corner), last = children[0], children[-1][1]
        if node is not tree:
            top_down[first] += 1
            left_corner[corner] += 1
            bottom_up[last] += 1
        return first, last

    fold(tree, span)
    return {
        "top_down": top_down,
        "bottom_up": bottom_up,
        "left_corner": left_corner,
        "open_nodes": np.cumsum(top_down - bottom_up),
        "embedding_depth": _embedding_depths(tree),
    }


def _embedding_depths(tree: Tree) -> np.ndarray:
    """A phrase is held from its first child's last word to its own.

    A last child takes its parent's place, and so is not counted. Punctuation is passed over, or a
    full stop would embed every verb phrase.
    """
    changes = np.zeros(len(tree.leaves()), np.int64)
    positions = count()

    def hold(start: int, end: int) -> None:
        changes[start] += 1
        changes[end] -= 1

    def held(node: Tree, children: list[tuple[int, int] | None]) -> tuple[int, int] | None:
        if node.is_tag:
            position = next(positions)
            return (position, position) if is_word(node.children[0]) else None
        parts = [child for child in children if child]
        if len(parts) < 2:
            return parts[0] if parts else None
        for part in parts[:-1]:
            hold(*part)
        return parts[0][1], parts[-1][1]

    if whole := fold(tree, held):
        hold(*whole)
    return np.cumsum(changes)
