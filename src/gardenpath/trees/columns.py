"""A parsed tree as five lists, which answer most questions without a Python object a node."""

from collections.abc import Sequence
from typing import NamedTuple

from gardenpath.nodes.node import ROOT_LABEL, UNKNOWN_TAG, FlatTree, escape
from gardenpath.trees.tree import Tree


class Columns(NamedTuple):
    """The last three list the root and the phrases, parents first. Only the root may be empty."""

    words: Sequence[str]
    tags: Sequence[str]
    labels: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of_tree(cls, tree: Tree) -> "Columns":
        return cls(tree.leaves(), [tag for _, tag in tree.pos()], *zip(*tree.spans(), strict=True))

    @classmethod
    def unparsed(cls, words: Sequence[str], root: str = ROOT_LABEL) -> "Columns":
        """Those of `flat_tree`."""
        return cls(words, [UNKNOWN_TAG] * len(words), [root], [0], [len(words)])

    def brackets(self) -> str:
        words, tags, labels, starts, ends = self
        if not words:
            return f"({escape(labels[0])})"
        if "(" in (text := "".join([*words, *tags, *labels])) or ")" in text:
            words, tags, labels = (list(map(escape, names)) for names in (words, tags, labels))
        pieces = [f"({tag} {word})" for tag, word in zip(tags, words, strict=True)]
        for label, start in zip(labels[::-1], starts[::-1], strict=True):
            pieces[start] = f"({label} {pieces[start]}"
        for end in ends:
            pieces[end - 1] += ")"
        return " ".join(pieces)

    def flatten(self) -> FlatTree:
        words, tags, labels, starts, ends = self
        nodes: list[tuple[str, str | int]] = []  # last first
        orphans: list[int] = []  # the starts of those whose parent is to come
        position = len(words)
        for label, start, end in zip(labels[::-1], starts[::-1], ends[::-1], strict=True):
            while position > start:
                position -= 1
                nodes.append((tags[position], words[position]))
                orphans.append(position)
            children = 0
            while orphans and orphans[-1] < end:
                orphans.pop()
                children += 1
            nodes.append((label, children))
            orphans.append(start)
        return tuple(reversed(nodes))
