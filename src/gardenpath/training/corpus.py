"""Training trees as flat arrays of numbers, so that millions of tokens take little memory."""

import random
from array import array
from collections.abc import Callable, Iterable

import numpy as np

from gardenpath.derivation.grammar import Grammar, Underivable
from gardenpath.text.spelling import plain
from gardenpath.trees.node import fold
from gardenpath.trees.tree import Tree

_PUNCTUATION = {*'.,;:!?"。、！？', "...", "--"}
# How words are cased, and whether punctuation stays.
_STYLES: list[tuple[Callable[[str], str], bool]] = [
    (str.lower, True),
    (str.lower, False),
    (str, False),
    (str.upper, True),
]


class Corpus:
    """Sentence i has the tokens from `token_starts[i]`, and then one place for its end."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.types: dict[str, int] = {"": 0}  # the empty one ends a sentence
        self.tokens, self.tags, self.decisions = array("i"), array("h"), array("h")
        self.token_starts, self.decision_starts = array("q", [0]), array("q", [0])
        self.is_copy = array("b")

    def __len__(self) -> int:
        return len(self.is_copy)

    def extend(self, trees: Iterable[Tree], restyled_share: float, rng: random.Random) -> int:
        """Add the trees, and copies of some in another style. Returns how many did not fit."""
        left_out = 0
        for tree in trees:
            left_out += not self._add(tree, is_copy=False)
            if rng.random() < restyled_share and (copy := restyled(tree, *rng.choice(_STYLES))):
                self._add(copy, is_copy=True)
        return left_out

    def _add(self, tree: Tree, is_copy: bool) -> bool:
        try:
            self.decisions.extend(self.grammar.derive(tree))
        except Underivable:
            return False
        for word, tag in tree.pos():
            self.tokens.append(self.types.setdefault(word, len(self.types)))
            self.tags.append(self.grammar.tag_ids[tag])
        self.tokens.append(0)
        self.tags.append(0)
        self.token_starts.append(len(self.tokens))
        self.decision_starts.append(len(self.decisions))
        self.is_copy.append(is_copy)
        return True

    def pair_counts(self) -> Iterable[tuple[str, int, int]]:
        """(token, tag, count), without the restyled copies."""
        tokens, tags = np.asarray(self.tokens, np.int64), len(self.grammar.tags)
        original = np.repeat(np.asarray(self.is_copy) == 0, np.diff(self.token_starts)) & (
            tokens > 0
        )
        pairs, counts = np.unique((tokens * tags + self.tags)[original], return_counts=True)
        types = list(self.types)
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            yield types[pair // tags], pair % tags, count


def restyled(tree: Tree, recase: Callable[[str], str], punctuated: bool) -> Tree | None:
    """The tree as a hurried or a shouting writer would type it."""

    def rebuild(node: Tree, children: list[Tree | None]) -> Tree | None:
        if node.is_tag:
            word = plain(node.children[0])
            keep = punctuated or word not in _PUNCTUATION
            return Tree(node.label, (recase(word),)) if keep else None
        kept = [child for child in children if child is not None]
        return Tree(node.label, kept) if kept else None

    return fold(tree, rebuild)
