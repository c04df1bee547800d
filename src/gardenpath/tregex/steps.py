"""The few kinds of relation that all of Tregex's are made from.

Each answers in two ways: for all the nodes of a batch at once, and by listing the nodes that are
related to one, nearest first. The list has NONE for a node that was looked at in vain, so that all
work can be counted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Protocol

import numpy as np

from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import NONE


class Relation(Protocol):
    def holders(self, others: np.ndarray) -> np.ndarray:
        """Whether each node stands in this relation to one of those in a mask."""

    def others(self, node: int) -> Iterator[int]:
        """The nodes to which this one stands in the relation."""


def _pulled(link: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return np.append(mask, False)[link]


def _pushed(link: np.ndarray, mask: np.ndarray) -> np.ndarray:
    reached = np.zeros(len(mask) + 1, bool)  # NONE is the last place
    reached[link[mask]] = True
    return reached[:-1]


def _leaps(link: np.ndarray, through: np.ndarray | None) -> Iterator[np.ndarray]:
    """Links that go 1, 2, 4... steps from the nodes of a chain, so a long one takes few passes."""
    if through is not None:
        leap = np.where(through, link, NONE)
        while leap.max(initial=NONE) != NONE:
            yield leap
            leap = np.append(leap, NONE)[leap]


@dataclass
class Along:
    """Follow a link once, and then on from the nodes in `through`."""

    link: np.ndarray
    through: np.ndarray | None = None

    def holders(self, others: np.ndarray) -> np.ndarray:
        for leap in _leaps(self.link, self.through):
            others = others | _pulled(leap, others)
        return _pulled(self.link, others)

    def others(self, node: int) -> Iterator[int]:
        while (node := self.link.item(node)) != NONE:
            yield node
            if self.through is None or not self.through[node]:
                break


@dataclass
class Below:
    """The converse of `Along`, for a link that leads from some nodes to their parents."""

    arrays: TreeArrays
    link: np.ndarray
    through: np.ndarray | None = None

    def holders(self, others: np.ndarray) -> np.ndarray:
        reached = _pushed(self.link, others)
        for leap in _leaps(self.link, self.through):
            reached |= _pushed(leap, reached)
        return reached

    def others(self, node: int) -> Iterator[int]:
        end = self.arrays.end
        other, last = node + 1, end.item(node)
        while other < last:
            linked = self.link.item(other) != NONE
            yield other if linked else NONE
            enters = linked and self.through is not None and self.through[other]
            other = other + 1 if enters else end.item(other)


class Beside:
    """Touch the next node on one side, and then go on from the nodes in `through`."""

    def __init__(
        self, arrays: TreeArrays, forwards: bool, through: np.ndarray | None = None
    ) -> None:
        self.arrays, self.forwards, self.through = arrays, forwards, through
        self.near, self.far = arrays.edges if forwards else arrays.edges[::-1]

    def holders(self, others: np.ndarray) -> np.ndarray:
        leads = np.zeros(self.arrays.size + len(self.arrays), bool)  # of each gap
        leads[self.near[others]] = True
        if self.through is not None:
            chained = np.flatnonzero(self.through)[:: -1 if self.forwards else 1]
            gaps = leads.tolist()
            for near, far in np.column_stack([self.near[chained], self.far[chained]]).tolist():
                gaps[near] |= gaps[far]
            leads = np.array(gaps, bool)
        return leads[self.far]

    def others(self, node: int) -> Iterator[int]:
        order, sorted_gaps = self._by_gap
        gaps = [self.far.item(node)]
        seen = set(gaps)
        for gap in gaps:
            for other in map(order.item, range(*sorted_gaps.searchsorted([gap, gap + 1]))):
                yield other
                far = self.far.item(other)
                if self.through is not None and self.through[other] and far not in seen:
                    seen.add(far)
                    gaps.append(far)

    @cached_property
    def _by_gap(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.near, kind="stable")
        return order, self.near[order]


@dataclass
class Apart:
    """Precede a node, or follow it, at any distance."""

    arrays: TreeArrays
    forwards: bool

    def holders(self, others: np.ndarray) -> np.ndarray:
        arrays, (starts, ends) = self.arrays, self.arrays.edges
        if self.forwards:
            last_start = np.maximum.reduceat(np.where(others, starts, NONE), arrays.roots)
            return ends <= last_start[arrays.tree]
        first_end = np.minimum.reduceat(np.where(others, ends, 2 * arrays.size), arrays.roots)
        return starts >= first_end[arrays.tree]

    def others(self, node: int) -> Iterator[int]:
        end, root = self.arrays.end, self.arrays.roots.item(self.arrays.tree[node])
        if self.forwards:
            return iter(range(end[node], end[root]))
        return (other if end[other] <= node else NONE for other in range(node - 1, root, -1))


@dataclass
class Anywhere:
    """Be in the same tree."""

    arrays: TreeArrays

    def holders(self, others: np.ndarray) -> np.ndarray:
        return (self.arrays.total(others) > 0)[self.arrays.tree]

    def others(self, node: int) -> Iterator[int]:
        root = self.arrays.roots.item(self.arrays.tree[node])
        return iter(range(root, self.arrays.end[root]))


@dataclass
class Union:
    first: Relation
    second: Relation

    def holders(self, others: np.ndarray) -> np.ndarray:
        return self.first.holders(others) | self.second.holders(others)

    def others(self, node: int) -> Iterator[int]:
        return chain(self.first.others(node), self.second.others(node))


@dataclass
class Only:
    """A relation, to the nodes in a mask alone."""

    relation: Relation
    mask: np.ndarray

    def holders(self, others: np.ndarray) -> np.ndarray:
        return self.relation.holders(others & self.mask)

    def others(self, node: int) -> Iterator[int]:
        return (other if self.mask[other] else NONE for other in self.relation.others(node))
