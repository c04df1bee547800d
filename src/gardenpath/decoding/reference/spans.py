"""Whether a derivation can still have the given spans, found by trying every way on.

This is the twin of `derivation/spans.py` and `kernels/beam/goals.py`. It takes cubic time.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from gardenpath.derivation.grammar import WRAPPER_SYMBOL, Grammar
from gardenpath.derivation.moves import JOINS, MODIFY, PROJECT, ROOT, SHIFT, TAG, UNARY
from gardenpath.derivation.spans import has_label
from gardenpath.text.spans import GivenSpan


class Node(NamedTuple):
    start: int
    end: int
    symbol: int
    phase: int
    wanted: frozenset[GivenSpan]  # those from `start` that no phrase under it has provided
    projections: int = 0


class SpanCheck:
    def __init__(self, grammar: Grammar, spans: Sequence[GivenSpan], length: int) -> None:
        self.grammar, self._spans, self.length = grammar, spans, length
        self.ends = cache(self._ends)

    def start(self) -> Stack:
        return Stack(self, ())

    def shifted(self, position: int) -> Node:
        """All tags are alike here."""
        wanted = frozenset(span for span in self._spans if span.start == position)
        return Node(position, position + 1, len(self.grammar.labels), TAG, wanted)

    def projected(self, node: Node, label: int) -> Node:
        phase = self.grammar.tables.after_project[label, node.symbol]
        wanted = self.still_wanted(node)
        return Node(node.start, node.end, label, phase, wanted, node.projections + 1)

    def joined(self, node: Node, join: int, end: int) -> Node:
        """The node with one more child, which ends at `end`."""
        wanted = self.still_wanted(node, only_inner=True) if join == MODIFY else node.wanted
        phase = self.grammar.tables.after_join[node.phase, join]
        return Node(node.start, end, node.symbol, phase, wanted)

    def still_wanted(self, node: Node, only_inner: bool = False) -> frozenset[GivenSpan]:
        chain = () if node.phase == TAG else self.grammar.labels[node.symbol]
        names = chain[-1:] if only_inner else chain
        return frozenset(
            span
            for span in node.wanted
            if not (span.end == node.end and any(has_label(name, span.label) for name in names))
        )

    def _ends(self, node: Node) -> set[int]:
        """Where this node, or a parent with the same start, can be finished with all its spans."""
        tables, ends = self.grammar.tables, set[int]()
        if any(span.end < node.end for span in node.wanted):
            return ends
        if tables.can_close[node.phase] and not self.still_wanted(node):
            ends.add(node.end)
        legal = tables.legal[node.phase, ROOT, int(node.projections >= tables.max_projections)]
        if legal[PROJECT]:
            for label in range(WRAPPER_SYMBOL + (node.start > 0), tables.labels):
                ends |= self.ends(self.projected(node, label))
        if legal[SHIFT] and node.end < self.length:
            ends |= self.ends_with_child(node, self.ends(self.shifted(node.end)))
        return ends

    def ends_with_child(self, node: Node, child_ends: set[int]) -> set[int]:
        joins = [
            join for join in range(JOINS) if self.grammar.tables.legal[UNARY, node.phase, 0, join]
        ]
        longer = [self.joined(node, join, end) for join in joins for end in child_ends]
        return set().union(*map(self.ends, longer))


@dataclass(frozen=True)
class Stack:
    """A derivation's unfinished nodes, without the root."""

    check: SpanCheck
    nodes: tuple[Node, ...]

    def after(self, decision: int) -> Stack:
        check, nodes, move = self.check, self.nodes, self.check.grammar.move(decision)
        if move == SHIFT:
            return Stack(check, (*nodes, check.shifted(nodes[-1].end if nodes else 0)))
        if move == PROJECT:
            return Stack(check, (*nodes[:-1], check.projected(nodes[-1], decision - JOINS)))
        if len(nodes) == 1:
            return Stack(check, ())
        return Stack(check, (*nodes[:-2], check.joined(nodes[-2], move, nodes[-1].end)))

    def allows(self, decision: int) -> bool:
        """Whether a tree with all the spans can follow a legal decision."""
        if decision < JOINS and self.check.still_wanted(self.nodes[-1]):
            return False
        if not (nodes := self.after(decision).nodes):
            return self.nodes[-1].end == self.check.length
        ends = self.check.ends(nodes[-1])
        for node in reversed(nodes[:-1]):
            ends = self.check.ends_with_child(node, ends)
        return self.check.length in ends
