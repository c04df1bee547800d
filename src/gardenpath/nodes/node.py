"""What a tree is made of, and the ways through it. Nothing recurses, so any depth will do.

`Tree` adds the methods that need other modules. Those modules know only `Node`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn, Self, TypeVar

ROOT_LABEL = "TOP"
UNKNOWN_TAG = "XX"

T = TypeVar("T")
N = TypeVar("N", bound="Node")


def escape(word: str) -> str:
    """Spell a word so that it reads back from brackets as one leaf."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


class Node:
    __slots__ = ("children", "label")

    label: str
    children: tuple[Any, ...]

    def __init__(self, label: str, children: Iterable[Node | str] = ()) -> None:
        object.__setattr__(self, "label", label)
        object.__setattr__(self, "children", tuple(children))

    @property
    def is_tag(self) -> bool:
        """Whether this is a part-of-speech tag over a word."""
        return len(self.children) == 1 and isinstance(self.children[0], str)

    def subtrees(self) -> Iterator[Self]:
        """Every node, tags included, parents before their children."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if not node.is_tag:
                pending.extend(reversed(node.children))

    def leaves(self) -> list[str]:
        """The words, in order."""
        return [node.children[0] for node in self.subtrees() if node.is_tag]

    def pos(self) -> list[tuple[str, str]]:
        """The (word, tag) pairs, in order."""
        return [(node.children[0], node.label) for node in self.subtrees() if node.is_tag]

    def spans(self) -> list[tuple[str, int, int]]:
        """(label, first token, last token + 1) of each phrase, parents before their children."""
        spans: list[tuple[str, int, int]] = []
        unclosed = []
        position = 0
        for node, opening in walk(self):
            if node.is_tag:
                position += 1
            elif opening:
                unclosed.append(len(spans))
                spans.append((node.label, position, position))
            else:
                index = unclosed.pop()
                spans[index] = (node.label, spans[index][1], position)
        return spans

    def _flatten(self) -> FlatTree:
        return tuple(
            (node.label, node.children[0] if node.is_tag else len(node.children))
            for node in self.subtrees()
        )

    def __str__(self) -> str:
        pieces = []
        for node, opening in walk(self):
            if node.is_tag:
                pieces.append(f" ({escape(node.label)} {escape(node.children[0])})")
            else:
                pieces.append(f" ({escape(node.label)}" if opening else ")")
        return "".join(pieces)[1:]

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return flatten(self) == flatten(other)

    def __hash__(self) -> int:
        return hash(flatten(self))

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Tree is immutable")

    __delattr__ = __setattr__


def walk(tree: N) -> Iterator[tuple[N, bool]]:
    """Yield (node, True) on entering a node, and (node, False) on leaving one that is no tag."""
    pending = [(tree, True)]
    while pending:
        node, opening = step = pending.pop()
        yield step
        if opening and not node.is_tag:
            pending.append((node, False))
            pending.extend([(child, True) for child in reversed(node.children)])


def fold(tree: N, combine: Callable[[N, list[T]], T]) -> T:
    """Compute bottom-up: `combine` gets a node and its children's results (none for a tag)."""
    results: list[list[T]] = [[]]
    for node, opening in walk(tree):
        if node.is_tag:
            results[-1].append(combine(node, []))
        elif opening:
            results.append([])
        else:
            children = results.pop()
            results[-1].append(combine(node, children))
    return results[0][0]


FlatTree = tuple[tuple[str, str | int], ...]


def flatten(tree: Node) -> FlatTree:
    """Each node's label with its word or its number of children, parents first."""
    return tree._flatten()
