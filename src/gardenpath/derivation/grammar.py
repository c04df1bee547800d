"""A treebank's labels and tags, and the way from a tree to its derivation and back.

Labels and tags share one range of symbols: the labels first, with the root wrapper as 0, then the
tags, then ROOT. A decision is a join (0 to 2), or `JOINS + symbol` to project or shift that symbol.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gardenpath.derivation import moves
from gardenpath.derivation.moves import ATTACH, HEAD_ATTACH, JOINS, MODIFY, PROJECT, SHIFT
from gardenpath.derivation.transforms import (
    WRAPPER_CHAIN,
    Chain,
    Phrase,
    frequent_chains,
    restore,
    transform,
)
from gardenpath.nodes.heads import HeadRules
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.trees.tree import Tree

WRAPPER_SYMBOL = 0


class Underivable(Exception):
    """The tree has a label, a tag or a run of projections that the grammar lacks."""


class MoveTables(NamedTuple):
    legal: np.ndarray  # see moves.legal_table
    after_join: np.ndarray
    after_project: np.ndarray  # [label, symbol of its first child] -> phase
    can_close: np.ndarray
    labels: int
    tags: int
    max_projections: int


@dataclass(frozen=True)
class Grammar:
    labels: tuple[Chain, ...]
    tags: tuple[str, ...]
    max_projections: int  # in a row
    head_rules: HeadRules | None = None  # with them, heads come by `head attach`

    @classmethod
    def learn(
        cls,
        trees: Iterable[Tree],
        chain_count: int,
        head_rules: HeadRules | None = None,
        base: Grammar | None = None,
    ) -> Grammar:
        """The grammar of `trees`, which it reads several times.

        It keeps the chains of a `base`, and adds to its symbols.
        """
        labels = set(base.labels) if base else frequent_chains(trees, chain_count)
        tags = set(base.tags if base else ())
        for tree in trees:
            for child in tree.children:
                for node in child.subtrees():
                    if node.is_tag:
                        tags.add(node.label)
                    else:
                        labels.add((node.label,))
        grammar = cls(tuple(sorted(labels | {WRAPPER_CHAIN})), tuple(sorted(tags)), 0, head_rules)
        longest = max(grammar._longest_run(grammar._decisions(tree)) for tree in trees)
        return replace(grammar, max_projections=max(longest, base.max_projections if base else 1))

    @property
    def root(self) -> int:
        return len(self.labels) + len(self.tags)

    @cached_property
    def label_ids(self) -> dict[Chain, int]:
        return {label: index for index, label in enumerate(self.labels)}

    @cached_property
    def phrase_labels(self) -> list[str]:
        """The labels as trees have them, without chains and the root."""
        return sorted({name for chain in self.labels for name in chain})

    @cached_property
    def tag_ids(self) -> dict[str, int]:
        return {tag: index for index, tag in enumerate(self.tags)}

    @cached_property
    def tables(self) -> MoveTables:
        after_project = np.full((len(self.labels), self.root), moves.UNARY, np.int32)
        after_project[WRAPPER_SYMBOL] = moves.WRAPPER_UNARY
        for parent, outer in enumerate(self.labels[1:], 1):
            after_project[parent, 1 : len(self.labels)] = [
                moves.projected_phase(outer[-1] == inner[0], outer[-1:] + inner in self.label_ids)
                for inner in self.labels[1:]
            ]
        return MoveTables(
            moves.legal_table(heads=self.head_rules is not None),
            moves.after_join_table(),
            after_project,
            moves.can_close_table(),
            len(self.labels),
            len(self.tags),
            self.max_projections,
        )

    def move(self, decision: int) -> int:
        if decision < JOINS:
            return decision
        return PROJECT if decision < JOINS + len(self.labels) else SHIFT

    def shift(self, tag: int) -> int:
        return JOINS + len(self.labels) + tag

    def derive(self, tree: Tree) -> list[int]:
        """The oracle: the one derivation of a cleaned tree."""
        try:
            decisions = list(self._decisions(tree))
        except KeyError as error:
            raise Underivable from error
        if self._longest_run(decisions) > self.max_projections:
            raise Underivable
        return decisions

    def _decisions(self, tree: Tree) -> Iterator[int]:
        pending: list[Phrase | Tree | int] = [ATTACH, transform(tree, self.label_ids)]
        while pending:
            item = pending.pop()
            if isinstance(item, int):
                yield item
            elif isinstance(item, Tree):
                yield self.shift(self.tag_ids[item.label])
            else:
                head = self._head_index(item)
                for modifier in reversed(item.modifiers):
                    pending += (MODIFY, modifier)
                for index in range(len(item.children) - 1, 0, -1):
                    pending += (HEAD_ATTACH if index == head else ATTACH, item.children[index])
                pending += (JOINS + self.label_ids[item.chain], item.children[0])

    def _head_index(self, phrase: Phrase) -> int:
        """The first child is the head unless a later one says so: it needs no move of its own."""
        if self.head_rules is None or phrase.chain == WRAPPER_CHAIN:
            return 0
        labels = [
            child.chain[0] if isinstance(child, Phrase) else child.label
            for child in phrase.children
        ]
        return self.head_rules.head_index(phrase.chain[-1], labels)

    def _longest_run(self, decisions: Iterable[int]) -> int:
        projections = range(JOINS, JOINS + len(self.labels))
        runs = groupby(decisions, projections.__contains__)
        return max((len(list(run)) for projects, run in runs if projects), default=0)

    def build(self, decisions: Iterable[int], words: Iterable[str]) -> Tree:
        """The tree of a derivation. In an unfinished one, each node goes under the one below."""
        stack: list[tuple[Chain, list[Tree], list[Tree]] | Tree] = [(WRAPPER_CHAIN, [], [])]
        unread = iter(words)

        def pop() -> Tree:
            top = stack.pop()
            return top if isinstance(top, Tree) else restore(*top)

        def join(move: int | None) -> None:
            is_wrapper = isinstance(stack[-1], tuple) and stack[-1][0] == WRAPPER_CHAIN
            child, below = pop(), stack[-1]
            assert isinstance(below, tuple)
            _, children, modifiers = below
            target = modifiers if move == MODIFY or modifiers else children
            target.extend(child.children if is_wrapper else (child,))

        for decision in decisions:
            move, symbol = self.move(decision), decision - JOINS
            if move == SHIFT:
                stack.append(Tree(self.tags[symbol - len(self.labels)], (next(unread),)))
            elif move == PROJECT:
                child = pop()
                stack.append((self.labels[symbol], [child], []))
            else:
                join(move)
        while len(stack) > 1:
            join(None)
        return Tree(ROOT_LABEL, pop().children)
