"""The immutable tree that users get."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gardenpath.files.reading import StrPath
from gardenpath.nodes.constituents import Constituent, find_constituents, head_word
from gardenpath.nodes.labels import is_wrapper
from gardenpath.nodes.node import ROOT_LABEL, UNKNOWN_TAG, FlatTree, Node, flatten
from gardenpath.trees.brackets import read_one

# These are slow to load, so methods import them when called.
if TYPE_CHECKING:
    import nltk

    from gardenpath.tregex.pattern import Match, Pattern


class Tree(Node):
    """A label over subtrees, or a tag over one word: `Tree("NP", [Tree("NN", ["tea"])])`."""

    __slots__ = ()

    @staticmethod
    def from_string(text: str) -> Tree:
        """The one bracketed tree in a string, exactly as it is written."""
        return read_one(text, Tree)

    @staticmethod
    def from_nltk(tree: nltk.Tree) -> Tree:
        """A copy of an `nltk.Tree`. A word without a tag of its own is tagged XX."""
        from gardenpath.nodes.nltk_trees import from_nltk

        return from_nltk(tree, Tree)

    def to_nltk(self) -> nltk.Tree:
        """A copy as an `nltk.Tree`, with the same labels and words."""
        from gardenpath.nodes.nltk_trees import to_nltk

        return to_nltk(self)

    def constituents(
        self, *labels: str, head_rules: StrPath | None = None
    ) -> list[Constituent[Tree]]:
        """The phrases, parents before their children; or the phrases and tags with these labels."""
        return find_constituents(self, labels, head_rules, with_root=not self._is_wrapper())

    def head(self, *, head_rules: StrPath | None = None) -> str:
        """The lexical head: the word that is reached by following head children down."""
        return head_word(self, head_rules)

    def search(self, pattern: str | Pattern, *, every: bool = False) -> list[Match]:
        """The nodes that match a Tregex pattern, parents before their children."""
        from gardenpath.tregex.pattern import as_pattern

        return as_pattern(pattern).search(self, every=every)

    def _is_wrapper(self) -> bool:
        return is_wrapper(self.label)

    def _repr_svg_(self) -> str:
        """What Jupyter shows."""
        from gardenpath.drawing.svg import render_svg

        return render_svg(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return unflatten, (flatten(self),)


def flat_tree(tokens: Iterable[str]) -> Tree:
    """What a sentence gets when it cannot be parsed."""
    return Tree(ROOT_LABEL, [Tree(UNKNOWN_TAG, (token,)) for token in tokens])


def unflatten(flat: FlatTree) -> Tree:
    built: list[Tree] = []
    for label, content in reversed(flat):
        if isinstance(content, str):
            built.append(Tree(label, (content,)))
        else:
            built.append(Tree(label, [built.pop() for _ in range(content)]))
    return built[0]
