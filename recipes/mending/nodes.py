"""A tree that rules can edit in place."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gardenpath.nodes.node import fold
from gardenpath.trees.tree import Tree

SEPARATORS = frozenset({",", ":", "."})
QUOTES = frozenset({"``", "''"})
BRACKETS = frozenset({"-LRB-", "-RRB-"})
MARKS = SEPARATORS | QUOTES | BRACKETS
CLAUSES = frozenset({"S", "SINV", "SQ", "SBARQ"})
NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})


class Node:
    """A phrase with children, or a tag with a word. The root and a removed node have no parent."""

    __slots__ = ("children", "label", "owner", "word")

    def __init__(self, label: str, children: Iterable[Node] = (), word: str = "") -> None:
        self.label, self.word = label, word
        self.owner: Node | None = None
        self.adopt(children)

    @staticmethod
    def from_tree(tree: Tree) -> Node:
        def copy(node: Tree, children: list[Node]) -> Node:
            return Node(node.label, children, node.children[0] if node.is_tag else "")

        return fold(tree, copy)

    def to_tree(self) -> Tree:
        return Tree(self.label, [self.word] if self.word else [c.to_tree() for c in self.children])

    @property
    def parent(self) -> Node:
        assert self.owner is not None
        return self.owner

    @property
    def place(self) -> int:
        return self.parent.children.index(self)

    @property
    def is_top(self) -> bool:
        """Whether this stands straight under the root."""
        return self.parent.owner is None

    @property
    def is_base(self) -> bool:
        """Whether this phrase ends in a word, and joins no phrases of its own kind."""
        return bool(self.children[-1].word) and self.label not in self.labels[1:]

    @property
    def labels(self) -> list[str]:
        return [child.label for child in self.children]

    @property
    def content(self) -> list[Node]:
        """The children that are not punctuation."""
        return [child for child in self.children if child.label not in MARKS]

    @property
    def words(self) -> list[str]:
        """The words in lower case."""
        return [leaf.word.lower() for leaf in self.leaves()]

    def nodes(self) -> list[Node]:
        """Every node, children before their parents and from left to right."""
        found, pending = [], [self]
        while pending:
            found.append(node := pending.pop())
            pending += node.children
        return found[::-1]

    def leaves(self) -> list[Node]:
        return [node for node in self.nodes() if node.word]

    def sister(self, step: int) -> Node:
        """The next (1) or the previous (-1) sister, or `NOTHING`."""
        sisters, place = self.parent.children, self.place + step
        return sisters[place] if 0 <= place < len(sisters) else NOTHING

    def neighbour(self, step: int) -> Node:
        """The token after (1) or before (-1) this node, or `NOTHING`."""
        node = self
        while node.owner and node.sister(step) is NOTHING:
            node = node.owner
        node = node.sister(step) if node.owner else NOTHING
        while node.children:
            node = node.children[0 if step > 0 else -1]
        return node

    def adopt(self, children: Iterable[Node]) -> None:
        self.children = list(children)
        for child in self.children:
            child.owner = self

    def replace(self, *nodes: Node) -> None:
        parent, place = self.parent, self.place
        self.owner = None
        parent.adopt([*parent.children[:place], *nodes, *parent.children[place + 1 :]])

    def dissolve(self) -> None:
        """Leave the children in this phrase's place."""
        self.replace(*self.children)

    def remove(self) -> None:
        """Take this node out, with any phrase that held nothing else."""
        parent = self.parent
        self.replace()
        if not parent.children and parent.owner:
            parent.remove()


NOTHING = Node("")


def group(label: str, sisters: Sequence[Node]) -> Node:
    """Put a new phrase over adjacent sisters."""
    parent, place = sisters[0].parent, sisters[0].place
    before, after = parent.children[:place], parent.children[place + len(sisters) :]
    phrase = Node(label, sisters)
    parent.adopt([*before, phrase, *after])
    return phrase


def without_edge_marks(nodes: Sequence[Node]) -> list[Node]:
    places = [place for place, node in enumerate(nodes) if node.label not in MARKS]
    return list(nodes[places[0] : places[-1] + 1]) if places else []
