"""Copies of trees in another letter case or without punctuation, which training adds."""

import random
from collections.abc import Callable

from gardenpath.nodes.node import fold
from gardenpath.text.spelling import plain
from gardenpath.trees.tree import Tree

_PUNCTUATION = {*'.,;:!?"。、！？', "...", "--"}
# How words are cased, and whether punctuation stays.
_STYLES: list[tuple[Callable[[str], str], bool]] = [
    (str.lower, True),
    (str.lower, False),
    (str, False),
    (str.upper, True),
]


def occasional_copy(tree: Tree, share: float, rng: random.Random) -> Tree | None:
    return in_style(tree, *rng.choice(_STYLES)) if rng.random() < share else None


def in_style(tree: Tree, recase: Callable[[str], str], punctuated: bool) -> Tree | None:
    """The tree as a hurried or a shouting writer would type it."""

    def rebuild(node: Tree, children: list[Tree | None]) -> Tree | None:
        if node.is_tag:
            word = plain(node.children[0])
            keep = punctuated or word not in _PUNCTUATION
            return Tree(node.label, (recase(word),)) if keep else None
        kept = [child for child in children if child is not None]
        return Tree(node.label, kept) if kept else None

    return fold(tree, rebuild)
