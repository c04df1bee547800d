"""The two transforms and their inverses: adjunction as a link, and unary chains as one label."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from gardenpath.nodes.node import ROOT_LABEL, fold
from gardenpath.trees.tree import Tree

Chain = tuple[str, ...]  # outermost label first

WRAPPER_CHAIN: Chain = ()  # the root over several phrases adds no label of its own
LONGEST_CHAIN = 4


@dataclass(slots=True, eq=False, repr=False)
class Phrase:
    """A node of a transformed tree. Its children and modifiers belong to the innermost label."""

    chain: Chain
    children: list[Phrase | Tree]  # a Tree here is a tag over a word
    modifiers: list[Phrase | Tree] = field(default_factory=list)


def transform(tree: Tree, chains: Container[Chain]) -> Phrase | Tree:
    """Turn adjunction into modifiers, and collapse `chains` from the bottom up."""

    def combine(node: Tree, children: list[Phrase | Tree]) -> Phrase | Tree:
        if node.is_tag:
            return node
        first = children[0]
        if node is tree:
            return Phrase(WRAPPER_CHAIN, [_collapsed(child, chains) for child in children])
        if len(children) == 2 and isinstance(first, Phrase) and first.chain[0] == node.label:
            first.modifiers.append(_collapsed(children[1], chains))
            return first
        return Phrase((node.label,), [_collapsed(child, chains) for child in children])

    root = fold(tree, combine)
    return root.children[0] if isinstance(root, Phrase) and len(root.children) == 1 else root


def _collapsed(node: Phrase | Tree, chains: Container[Chain]) -> Phrase | Tree:
    """Collapse a chain. This waits until the node has its parent, as it may yet gain a modifier."""
    if isinstance(node, Phrase) and (child := _only_child(node)):
        chain = node.chain + child.chain
        if chain in chains:
            return Phrase(chain, child.children, child.modifiers)
    return node


def _only_child(node: Phrase) -> Phrase | None:
    child = node.children[0]
    unary = len(node.children) == 1 and not node.modifiers
    return child if unary and isinstance(child, Phrase) else None


def restore(chain: Chain, children: list[Tree], modifiers: list[Tree]) -> Tree:
    """Undo both transforms for one node whose parts are restored already."""
    if chain == WRAPPER_CHAIN:
        return Tree(ROOT_LABEL, children)
    tree = Tree(chain[-1], children)
    for modifier in modifiers:
        tree = Tree(chain[-1], (tree, modifier))
    for label in reversed(chain[:-1]):
        tree = Tree(label, (tree,))
    return tree


def frequent_chains(trees: Iterable[Tree], min_count: int) -> set[Chain]:
    """Chains counted from the bottom of each unary run, so a chain's inner part is one too."""
    counts: Counter[Chain] = Counter()
    for tree in trees:
        pending: list[tuple[Phrase | Tree, Chain]] = [(transform(tree, ()), ())]
        while pending:
            node, above = pending.pop()
            if not isinstance(node, Phrase):
                continue
            run = (above + node.chain)[-LONGEST_CHAIN:]
            if child := _only_child(node):
                pending.append((child, run))
            else:
                counts.update(run[start:] for start in range(len(run) - 1))
                pending.extend((part, ()) for part in node.children + node.modifiers)
    return {chain for chain, count in counts.items() if count >= min_count}
