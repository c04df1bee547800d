"""The nodes of a tree, each with its place in the sentence and its head word."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.nodes.heads import HeadRules, fitting_rules, lexical_head, no_rules_for
from gardenpath.nodes.labels import is_wrapper
from gardenpath.nodes.node import N, Node, walk


@dataclass(frozen=True)
class Constituent(Generic[N]):
    """Ends are exclusive. Character offsets are None unless the sentence came as a string."""

    label: str
    text: str
    start: int
    end: int
    start_char: int | None
    end_char: int | None
    head: str | None  # None if no head rules fit the tree
    head_index: int | None
    tree: N = field(repr=False, hash=False)


def head_word(tree: Node, head_rules: StrPath | None) -> str:
    if not (rules := fitting_rules(tree, head_rules)):
        raise no_rules_for(tree, "head({})")
    return tree.leaves()[lexical_head(tree, rules)]


def find_constituents(
    tree: N, labels: Sequence[str], head_rules: StrPath | None
) -> list[Constituent[N]]:
    if not all(isinstance(label, str) for label in labels):
        raise GardenpathError('give each label as a string, as in constituents("NP", "PP")')
    words, rules = tree.leaves(), fitting_rules(tree, head_rules)
    found = []
    for node, start, end, head in _placed_nodes(tree, rules):
        if labels:
            wanted = any(_has_label(node, label) for label in labels)
        else:
            wanted = not node.is_tag and not (node is tree and is_wrapper(node.label))
        if wanted:
            text, first, last = _typed(tree, start, end) or (" ".join(words[start:end]), None, None)
            word, index = (words[head], head) if rules else (None, None)
            found.append(Constituent(node.label, text, start, end, first, last, word, index, node))
    return found


def _has_label(node: Node, label: str) -> bool:
    """`NP` is also the label of `NP-SBJ` and `NP=2`."""
    return node.label == label or node.label.startswith((f"{label}-", f"{label}=", f"{label};"))


def _typed(tree: Node, start: int, end: int) -> tuple[str, int, int] | None:
    text, offsets = getattr(tree, "text", None), getattr(tree, "offsets", None)  # a Parse has them
    if text is None or not offsets:
        return None
    origin, first, last = offsets[0][0], offsets[start][0], offsets[end - 1][1]
    return text[first - origin : last - origin], first, last


def _placed_nodes(tree: N, rules: HeadRules | None) -> list[tuple[N, int, int, int]]:
    """(node, start, end, head word) of each node that has a word, parents first."""
    placed: list[tuple[N, int, int, int]] = []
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
                head = heads[rules.head_index(node.label, labels) if rules else 0]
                placed[index] = (node, placed[index][1], position, head)
                children[-1].append((node.label, head))
    return [entry for entry in placed if entry[1] < entry[2]]
