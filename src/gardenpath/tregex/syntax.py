"""A pattern after it has been read: conditions, each of which holds at some nodes of a tree."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gardenpath.nodes.labels import basic_category


@dataclass(frozen=True)
class Labels:
    """A description such as `NP|VP`, `!@NP` or `/^V/`."""

    literals: frozenset[str] = frozenset()
    regexes: tuple[re.Pattern[str], ...] = ()
    basic: bool = False  # @
    negated: bool = False
    root: bool = False  # whether it also fits the root, whatever its label
    lemma: bool = False  # {be}: it fits words, by their lemmas

    def seen(self, label: str) -> str:
        return basic_category(label) if self.basic else label

    def lists(self, label: str) -> bool:
        """Whether the label is among the alternatives, before any negation."""
        label = self.seen(label)
        return label in self.literals or any(regex.search(label) for regex in self.regexes)


ANY = Labels(negated=True)


@dataclass(frozen=True, eq=False)
class Condition:
    parts: tuple[Condition, ...] = ()  # the conditions directly inside it

    @property
    def inner(self) -> Condition:
        """The part of a condition that has only one."""
        return self.parts[0]

    def walk(self) -> Iterator[Condition]:
        """This and all its parts, from left to right."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def nodes(self) -> Iterator[Node]:
        return (part for part in self.walk() if isinstance(part, Node))

    @cached_property
    def uses_heads(self) -> bool:
        return any(isinstance(part, Related) and "#" in part.symbol for part in self.walk())

    @cached_property
    def uses_lemmas(self) -> bool:
        return any(node.labels.lemma for node in self.nodes())

    @cached_property
    def refers(self) -> bool:
        """Whether it depends on what was matched elsewhere in the pattern."""
        return any(node.same_as or node.label_of or node.groups for node in self.nodes())

    @cached_property
    def is_plain(self) -> bool:
        """Whether it neither reads nor sets a name or a variable."""
        return not self.refers and not any(node.name for node in self.nodes())


@dataclass(frozen=True, eq=False, kw_only=True)
class Node(Condition):
    labels: Labels = ANY
    name: str | None = None
    same_as: str | None = None  # =name, of an earlier node
    label_of: str | None = None  # ~name
    groups: tuple[tuple[int, str], ...] = ()  # #1%variable


@dataclass(frozen=True, eq=False, kw_only=True)
class Related(Condition):
    """Some node in this relation meets the inner condition."""

    symbol: str
    number: int = 0  # the i of <i; from the end if it is negative
    through: Labels | None = None  # the C of <+(C)
    dotted: str | None = None  # A.B, if it is written without spaces and so may be one label


class All(Condition):
    """Every part holds."""


class Either(Condition):
    """Some part holds."""


class Not(Condition):
    """The inner condition does not hold."""


class Maybe(Condition):
    """It always holds, and names the inner condition's nodes where that holds too."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Measure(Condition):
    """A built-in pattern, for clean English trees. It counts only nodes that pass a test."""

    allowed: Callable[[Any], Any]  # from TreeArrays to a mask of their nodes


def dotted_names(patterns: Iterable[Condition]) -> set[str]:
    """Each A.B that is written without spaces, and was read as a relation."""
    parts = (part for pattern in patterns for part in pattern.walk())
    return {part.dotted for part in parts if isinstance(part, Related) and part.dotted}
