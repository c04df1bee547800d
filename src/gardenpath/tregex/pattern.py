"""`Pattern`, and what it finds in a `Tree`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.nodes.heads import fitting_rules, no_rules_for, rules_at
from gardenpath.nodes.node import Node
from gardenpath.nodes.places import Outline, PlacedNode
from gardenpath.tregex.matching import Matcher, TooManySteps, refuse_dotted
from gardenpath.tregex.notation import read_pattern
from gardenpath.tregex.syntax import dotted_names
from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import Vocabulary
from gardenpath.tregex.wording import Wording

_WORD = -1  # in place of a number, since an outline does not count words


@dataclass(frozen=True, eq=False)
class Match(PlacedNode[Any]):
    """A node that a pattern found. A word is a node too."""

    named: Mapping[str, Match]

    @property
    def tree(self) -> Any:
        """A `Tree`, or the string of a word."""
        return self.label if self._number == _WORD else super().tree

    def __str__(self) -> str:
        return self.label if self._number == _WORD else self._outline.brackets(self._number)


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
        if self._condition.uses_lemmas:
            arrays.set_lemmas(arrays.word_nodes, _lemmas(tree))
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
        outline, words = Outline(tree), tree.leaves()
        typed = getattr(tree, "text", None), getattr(tree, "offsets", None)  # a Parse has them
        wording = Wording(arrays, 0, words, *typed)

        def match(node: int, named: Mapping[str, int]) -> Match:
            inner = {name: match(other, {}) for name, other in named.items()}
            place = wording.place(node)
            if arrays.is_word[node]:
                return Match(outline, _WORD, words[place.start], *place, inner)
            number = node - place.start  # less the words before it
            return Match(outline, number, outline.flat[number][0], *place, inner)

        return [match(node, named) for node, named in found]

    def __repr__(self) -> str:
        return f"Pattern({self.pattern!r})"


def _lemmas(tree: Node) -> list[str]:
    if not hasattr(tree, "dependencies"):
        raise GardenpathError(
            "only a Parse has lemmas: search the whole parse, or use `gardenpath search` for trees"
        )
    return [word.lemma for word in tree.dependencies()]


_remembered = lru_cache(maxsize=256)(Pattern)


def as_pattern(pattern: str | Pattern) -> Pattern:
    if isinstance(pattern, Pattern):
        return pattern
    return _remembered(pattern) if isinstance(pattern, str) else Pattern(pattern)
