"""The immutable tree. Nothing here recurses, so a tree may be of any depth."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

# The modules that these come from build on this one, so methods import them when called.
if TYPE_CHECKING:
    import nltk

    from gardenpath.files import StrPath
    from gardenpath.queries.pattern import Match, Pattern
    from gardenpath.trees.constituents import Constituent

ROOT_LABEL = "TOP"
UNKNOWN_TAG = "XX"

T = TypeVar("T")


def escape(word: str) -> str:
    """Spell a word so that it reads back from brackets as one leaf."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


class Tree:
    """A label over subtrees, or a tag over one word: `Tree("NP", [Tree("NN", ["tea"])])`."""

    __slots__ = ("children", "label")

    label: str
    children: tuple[Any, ...]

    def __init__(self, label: str, children: Iterable[Tree | str] = ()) -> None:
        object.__setattr__(self, "label", label)
        object.__setattr__(self, "children", tuple(children))

    @staticmethod
    def from_string(text: str) -> Tree:
        """The one bracketed tree in a string, exactly as it is written."""
        from gardenpath.trees.treebank import parse_tree

        return parse_tree(text, clean=False)

    @staticmethod
    def from_nltk(tree: nltk.Tree) -> Tree:
        """A copy of an `nltk.Tree`. A word without a tag of its own is tagged XX."""
        from gardenpath.trees.nltk_trees import from_nltk

        return from_nltk(tree)

    def to_nltk(self) -> nltk.Tree:
        """A copy as an `nltk.Tree`, with the same labels and words."""
        from gardenpath.trees.nltk_trees import to_nltk

        return to_nltk(self)

    @property
    def is_tag(self) -> bool:
        """Whether this is a part-of-speech tag over a word."""
        return len(self.children) == 1 and isinstance(self.children[0], str)

    def subtrees(self) -> Iterator[Tree]:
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

    def constituents(self, *labels: str, head_rules: StrPath | None = None) -> list[Constituent]:
        """The phrases, parents before their children; or the phrases and tags with these labels."""
        from gardenpath.trees.constituents import find_constituents

        return find_constituents(self, labels, head_rules)

    def head(self, *, head_rules: StrPath | None = None) -> str:
        """The lexical head: the word that is reached by following head children down."""
        from gardenpath.trees.constituents import head_word

        return head_word(self, head_rules)

    def search(self, pattern: str | Pattern, *, every: bool = False) -> list[Match]:
        """The nodes that match a Tregex pattern, parents before their children."""
        from gardenpath.queries.pattern import as_pattern

        return as_pattern(pattern).search(self, every=every)

    def _repr_svg_(self) -> str:
        """What Jupyter shows."""
        from gardenpath.trees.render.svg import render_svg

        return render_svg(self)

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
        if not isinstance(other, Tree):
            return NotImplemented
        return flatten(self) == flatten(other)

    def __hash__(self) -> int:
        return hash(flatten(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return unflatten, (flatten(self),)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Tree is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Tree is immutable")


def flat_tree(tokens: Iterable[str]) -> Tree:
    """What a sentence gets when it cannot be parsed."""
    return Tree(ROOT_LABEL, [Tree(UNKNOWN_TAG, (token,)) for token in tokens])


def walk(tree: Tree) -> Iterator[tuple[Tree, bool]]:
    """Yield (node, True) on entering a node, and (node, False) on leaving one that is no tag."""
    pending = [(tree, True)]
    while pending:
        node, opening = step = pending.pop()
        yield step
        if opening and not node.is_tag:
            pending.append((node, False))
            pending.extend([(child, True) for child in reversed(node.children)])


def fold(tree: Tree, combine: Callable[[Tree, list[T]], T]) -> T:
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


def flatten(tree: Tree) -> FlatTree:
    """Each node's label with its word or its number of children, parents first."""
    return tuple(
        (node.label, node.children[0] if node.is_tag else len(node.children))
        for node in tree.subtrees()
    )


def unflatten(flat: FlatTree) -> Tree:
    built: list[Tree] = []
    for label, content in reversed(flat):
        if isinstance(content, str):
            built.append(Tree(label, (content,)))
        else:
            built.append(Tree(label, [built.pop() for _ in range(content)]))
    return built[0]
