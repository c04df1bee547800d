"""Matching a pattern in many trees at once.

Each condition becomes a mask of the nodes at which it may hold, in a few passes over the arrays.
Unless the pattern refers back to names or variables, that is the answer. Otherwise, and to find the
named nodes, a backtracking search goes where the masks allow.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.nodes.heads import HeadRules
from gardenpath.tregex.relations import RELATIONS, Use
from gardenpath.tregex.steps import Relation
from gardenpath.tregex.syntax import (
    All,
    Condition,
    Either,
    Labels,
    Maybe,
    Measure,
    Node,
    Not,
    Related,
)
from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import NONE

MOST_STEPS = 1_000_000  # of backtracking, in one tree


class TooManySteps(Exception):
    def __init__(self, tree: int) -> None:
        super().__init__(
            f"the pattern takes more than {MOST_STEPS:,} steps in this tree, which is the limit; "
            "describe its named nodes more narrowly, or drop the names"
        )
        self.tree = tree


class Bound(NamedTuple):
    nodes: Mapping[str, int]
    variables: Mapping[str, str | None]


_NOTHING = Bound({}, {})


class Matcher:
    def __init__(self, pattern: Condition, arrays: TreeArrays, rules: HeadRules) -> None:
        self._pattern, self._arrays, self._rules = pattern, arrays, rules
        self._masks: dict[Condition, np.ndarray] = {}
        self._relations: dict[Related, Relation] = {}
        self._tree = self._steps = 0

    def mask(self) -> np.ndarray:
        """Whether the pattern matches at each node, if it does not refer back."""
        return self._may_hold(self._pattern)

    def matches(self, every: bool = False) -> Iterator[tuple[int, Mapping[str, int]]]:
        """Each matching node with its named nodes: the first choice of them, or every one."""
        for node in np.flatnonzero(self._may_hold(self._pattern)).tolist():
            if self._pattern.is_plain:
                yield node, _NOTHING.nodes
                continue
            if (tree := self._arrays.tree.item(node)) != self._tree:
                self._tree, self._steps = tree, 0
            seen = set()
            for named, _ in islice(self._ways(self._pattern, node, _NOTHING), None if every else 1):
                if (choice := frozenset(named.items())) not in seen:
                    seen.add(choice)
                    yield node, named

    def _relation(self, written: Related) -> Relation:
        return RELATIONS[written.symbol](Use(written, self._arrays, self._rules))

    def _may_hold(self, condition: Condition) -> np.ndarray:
        """Exact, unless the condition refers back."""
        if condition in self._masks:
            return self._masks[condition]
        match condition:
            case Node():
                mask = self._arrays.described(condition.labels)
            case Related():
                mask = self._relation(condition).holders(self._may_hold(condition.inner))
            case All():
                mask = reduce(np.logical_and, map(self._may_hold, condition.parts))
            case Either():
                mask = reduce(np.logical_or, map(self._may_hold, condition.parts))
            case Measure():
                mask = self._may_hold(condition.inner) & condition.allowed(self._arrays)
            case Not() if not condition.refers:
                mask = ~self._may_hold(condition.inner)
            case _:
                mask = np.ones(self._arrays.size, bool)
        if not self._pattern.is_plain:
            self._masks[condition] = mask
        return mask

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise TooManySteps(self._tree)

    def _ways(self, condition: Condition, node: int, bound: Bound) -> Iterator[Bound]:
        self._step()
        if not self._may_hold(condition)[node]:
            return
        if condition.is_plain:
            yield bound
            return
        match condition:
            case Node():
                yield from self._bind(condition, node, bound)
            case Related():
                if condition not in self._relations:
                    self._relations[condition] = self._relation(condition)
                possible = self._may_hold(condition.inner)
                for other in self._relations[condition].others(node):
                    self._step()
                    if other != NONE and possible[other]:
                        yield from self._ways(condition.inner, other, bound)
            case All():
                yield from self._ways_of_all(condition.parts, node, bound)
            case Either():
                for part in condition.parts:
                    yield from self._ways(part, node, bound)
            case Not():
                if not any(self._ways(condition.inner, node, bound)):
                    yield bound
            case Maybe():
                ways = self._ways(condition.inner, node, bound)
                yield next(ways, bound)
                yield from ways

    def _ways_of_all(self, parts: Sequence[Condition], node: int, bound: Bound) -> Iterator[Bound]:
        untried = [self._ways(parts[0], node, bound)]
        while untried:
            if (way := next(untried[-1], None)) is None:
                untried.pop()
            elif len(untried) == len(parts):
                yield way
            else:
                untried.append(self._ways(parts[len(untried)], node, way))

    def _bind(self, wanted: Node, node: int, bound: Bound) -> Iterator[Bound]:
        nodes, variables = bound
        labels = self._arrays.label
        if wanted.same_as and nodes.get(wanted.same_as) != node:
            return
        if wanted.label_of and (
            wanted.label_of not in nodes or labels[nodes[wanted.label_of]] != labels[node]
        ):
            return
        if wanted.groups:
            regex = wanted.labels.regexes[0]
            found = regex.search(wanted.labels.seen(self._arrays.spelling(node)))
            found = found or regex.search("ROOT")
            assert found
            variables = dict(variables)
            for group, variable in wanted.groups:
                if variables.setdefault(variable, found[group]) != found[group]:
                    return
        yield Bound({**nodes, wanted.name: node} if wanted.name else nodes, variables)


def refuse_dotted(names: Iterable[str], arrays: TreeArrays) -> None:
    """Refuse trees with a label A.B, where a pattern has read A.B as a relation."""
    for name in names:
        if arrays.described(Labels(frozenset({name}))).any():
            raise GardenpathError(
                f"the trees have {name}, but in a pattern a dot is a relation: write the label as "
                f"/^{re.escape(name)}$/, or the relation with spaces, as {name.replace('.', ' . ')}"
            )
