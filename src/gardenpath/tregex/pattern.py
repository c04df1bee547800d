"""`Pattern`, and what it finds in a `Tree`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.nodes.heads import fitting_rules, no_rules_for, rules_at
from gardenpath.nodes.node import Node
from gardenpath.tregex.matching import Matcher, TooManySteps, refuse_dotted
from gardenpath.tregex.notation import read_pattern
from gardenpath.tregex.syntax import dotted_names
from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import Vocabulary
from gardenpath.tregex.wording import Wording


@dataclass(frozen=True)
class Match:
    """Ends are exclusive. Character offsets are None unless the sentence came as a string."""

    label: str
    text: str
    start: int
    end: int
    start_char: int | None
    end_char: int | None
    tree: Any = field(repr=False, hash=False)  # a Tree, or a string: a word is a node too
    named: Mapping[str, Match] = field(hash=False)

    def __str__(self) -> str:
        return str(self.tree)


class Pattern:
    """A Tregex pattern, read once: `Pattern("NP < PP=modifier").search(tree)`."""

    def __init__(self, pattern: str, *, head_rules: StrPath | None = None) -> None:
        if not isinstance(pattern, str):
            raise GardenpathError(
                f'give the pattern as a string, such as "NP < PP": not {pattern!r}'
            )
        self.pattern = pattern
        self._condition = read_pattern(pattern)
        self._dotted = dotted_names([self._condition])
        self._rules = None if head_rules is None else rules_at(head_rules)

    def search(self, tree: Node, *, every: bool = False) -> list[Match]:
        """The matching nodes, parents first: each once, or with every choice of named nodes."""
        if not isinstance(tree, Node):
            raise GardenpathError(
                f"search takes a Tree, not a {type(tree).__name__}; "
                "parse the text, or read brackets with Tree.from_string"
            )
        arrays = TreeArrays.of_trees([tree], Vocabulary())
        refuse_dotted(self._dotted, arrays)
        rules = self._rules or (
            fitting_rules(tree, None) if self._condition.uses_heads else rules_at(None)
        )
        if not rules:
            raise no_rules_for(tree, "Pattern(pattern, {})")
        try:
            found = list(Matcher(self._condition, arrays, rules).matches(every))
        except TooManySteps as error:
            raise GardenpathError(str(error)) from None
        if not found:
            return []
        nodes: list[Any] = []
        for subtree in tree.subtrees():
            nodes += [subtree, *subtree.children] if subtree.is_tag else [subtree]
        typed = getattr(tree, "text", None), getattr(tree, "offsets", None)  # a Parse has them
        wording = Wording(arrays, 0, tree.leaves(), *typed)

        def match(node: int, named: Mapping[str, int]) -> Match:
            label = nodes[node] if arrays.is_word[node] else nodes[node].label
            inner = {name: match(other, {}) for name, other in named.items()}
            return Match(label, *wording.place(node), nodes[node], inner)

        return [match(node, named) for node, named in found]

    def __repr__(self) -> str:
        return f"Pattern({self.pattern!r})"


_remembered = lru_cache(maxsize=256)(Pattern)


def as_pattern(pattern: str | Pattern) -> Pattern:
    if isinstance(pattern, Pattern):
        return pattern
    return _remembered(pattern) if isinstance(pattern, str) else Pattern(pattern)
