"""What a rule is, and how a list of them is run over a tree and over a treebank."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from gardenpath.files.atomic import atomic_write
from gardenpath.files.reading import StrPath
from gardenpath.trees.tree import Tree
from recipes.mending.nodes import Node

Edit = Callable[[Node], int]


class Rule(NamedTuple):
    """An edit, tried on each node with one of the labels. It returns how many changes it made."""

    name: str
    labels: frozenset[str]
    edit: Edit


def rule(*labels: str) -> Callable[[Edit], Rule]:
    return lambda edit: Rule(edit.__name__, frozenset(labels), edit)


def apply_rules(rules: Sequence[Rule], tree: Tree, counts: Counter[str] | None = None) -> Tree:
    """Run each rule in turn over a clean tree, from the bottom up."""
    root = Node.from_tree(tree)
    nodes = root.nodes()
    for name, labels, edit in rules:
        changes = 0
        for node in nodes:
            if node.label in labels and (node.owner or (node is root and root.children)):
                changes += edit(node)
        if changes:
            nodes = root.nodes()
            if counts is not None:
                counts[name] += changes
    return root.to_tree()


def write_trees(trees: Iterable[Tree], out: StrPath, counts: Counter[str]) -> None:
    """Write the trees that have words, and print what was counted in making them."""
    mended = list(trees)
    lines = [f"{tree}\n".encode() for tree in mended if tree.children]
    with atomic_write(out) as file:
        file.writelines(lines)
    for name, count in counts.most_common():
        print(f"{count:7} {name}", file=sys.stderr)
    print(f"wrote {len(lines)} trees; {len(mended) - len(lines)} had no word", file=sys.stderr)
