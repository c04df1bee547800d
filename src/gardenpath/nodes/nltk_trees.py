"""Trees to and from NLTK's. It needs the extra `nltk`."""

from typing import Any

from gardenpath.errors import GardenpathError, missing_extra
from gardenpath.nodes.node import UNKNOWN_TAG, N, Node, flatten

try:
    import nltk
except ImportError:
    raise missing_extra("working with NLTK", "nltk") from None


def to_nltk(tree: Node) -> nltk.Tree:
    built: list[nltk.Tree] = []
    for label, content in reversed(flatten(tree)):
        children = [content] if isinstance(content, str) else [built.pop() for _ in range(content)]
        built.append(nltk.Tree(label, children))
    return built[0]


def from_nltk(tree: nltk.Tree, kind: type[N]) -> N:
    if not isinstance(tree, nltk.Tree):
        raise GardenpathError(
            f"from_nltk takes an nltk.Tree, not {type(tree).__name__}: "
            "for brackets, use Tree.from_string"
        )
    built: list[N] = []
    pending = [(tree, True)]
    while pending:
        node, opening = pending.pop()
        if not isinstance(node, nltk.Tree):
            built.append(_tagged(node, kind))
        elif len(node) == 1 and isinstance(node[0], str):
            built.append(kind(str(node.label()), node))
        elif opening:
            pending.append((node, False))
            pending.extend((child, True) for child in reversed(node))
        else:
            first = len(built) - len(node)
            built[first:] = [kind(str(node.label()), built[first:])]
    return built[0]


def _tagged(leaf: Any, kind: type[N]) -> N:
    """NLTK's grammars put bare words beside phrases, and its chunkers (word, tag) pairs."""
    match leaf:
        case str():
            return kind(UNKNOWN_TAG, [leaf])
        case (str(word), str(tag)):
            return kind(tag, [word])
    raise GardenpathError(f"the leaf {leaf!r} must be a word, or a (word, tag) pair")
