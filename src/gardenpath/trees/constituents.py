"""The nodes of a tree, each with its place in the sentence and its head word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from gardenpath.errors import GardenpathError
from gardenpath.files import StrPath
from gardenpath.trees.brackets import is_wrapper
from gardenpath.trees.heads import HeadRules, lexical_head, rules_at
from gardenpath.trees.parse import Parse
from gardenpath.trees.tree import Tree, walk


@dataclass(frozen=True)
class Constituent:
    """Ends are exclusive. Character offsets are None unless the sentence came as a string."""

    label: str
    text: str
    start: int
    end: int
    start_char: int | None
    end_char: int | None
    head: str
    head_index: int
    tree: Tree = field(repr=False, hash=False)


def head_word(tree: Tree, head_rules: StrPath | None) -> str:
    position = lexical_head(tree, rules_at(head_rules))
    return tree.leaves()[position]


def find_constituents(
    tree: Tree, labels: Sequence[str], head_rules: StrPath | None
) -> list[Constituent]:
    if not all(isinstance(label, str) for label in labels):
        raise GardenpathError('give each label as a string, as in constituents("NP", "PP")')
    words = tree.leaves()
    found = []
    for node, start, end, head in _placed_nodes(tree, rules_at(head_rules)):
        if labels:
            wanted = any(_has_label(node, label) for label in labels)
        else:
            wanted = not node.is_tag and not (node is tree and is_wrapper(node.label))
        if wanted:
            text, first, last = _typed(tree, start, end) or (" ".join(words[start:end]), None, None)
            found.append(
                Constituent(node.label, text, start, end, first, last, words[head], head, node)
            )
    return found


def _has_label(node: Tree, label: str) -> bool:
    """`NP` is also the label of `NP-SBJ` and `NP=2`."""
    return node.label == label or node.label.startswith((f"{label}-", f"{label}=", f"{label};"))


def _typed(tree: Tree, start: int, end: int) -> tuple[str, int, int] | None:
    if not isinstance(tree, Parse) or tree.text is None or not tree.offsets:
        return None
    origin, first, last = tree.offsets[0][0], tree.offsets[start][0], tree.offsets[end - 1][1]
    return tree.text[first - origin : last - origin], first, last


def _placed_nodes(tree: Tree, rules: HeadRules) -> list[tuple[Tree, int, int, int]]:
    """(node, start, end, head word) of each node that has a word, parents first."""
    placed: list[tuple[Tree, int, int, int]] = []
    unclosed: list[int] = []
    children: list[list[tuple[str, int]]] = [[]]  # of each unclosed node: labels and head words
    position = 0
    for node, opening in walk(tree):
        if node.is_tag:
            placed.append((node, position, position + 1, position))
            children[-1].append((node.label, position))
            position += 1
        elif opening:
            unclosed.append(len(placed))
            placed.append((node, position, position, position))
            children.append([])
        else:
            index, its_children = unclosed.pop(), children.pop()
            if its_children:
                labels, heads = zip(*its_children, strict=True)
                head = heads[rules.head_index(node.label, labels)]
                placed[index] = (node, placed[index][1], position, head)
                children[-1].append((node.label, head))
    return [entry for entry in placed if entry[1] < entry[2]]
