"""Tregex's relations: what each symbol means."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gardenpath.nodes.heads import HeadRules
from gardenpath.tregex.steps import Along, Anywhere, Apart, Below, Beside, Only, Relation, Union
from gardenpath.tregex.syntax import Related
from gardenpath.tregex.tree_arrays import TreeArrays, count_before
from gardenpath.tregex.vocabulary import NONE


@dataclass
class Use:
    """A relation as a pattern writes it, in one set of trees. Its arrays are masks of nodes."""

    written: Related
    arrays: TreeArrays
    rules: HeadRules

    def every(self) -> np.ndarray:
        return np.ones(self.arrays.size, bool)

    def chain(self) -> np.ndarray:
        assert self.written.through
        return self.arrays.described(self.written.through)

    def heads(self) -> np.ndarray:
        return self.arrays.is_head(self.rules)

    def only_children(self) -> np.ndarray:
        return self.children(1) & self.children(-1)

    def children(self, number: int) -> np.ndarray:
        passed = self.arrays.sisters_before if number > 0 else self.arrays.sisters_after
        return passed == abs(number) - 1

    def up(self, children: np.ndarray, through: np.ndarray | None = None) -> Relation:
        return Along(np.where(children, self.arrays.parent, NONE), through)

    def down(self, children: np.ndarray, through: np.ndarray | None = None) -> Relation:
        return Below(self.arrays, np.where(children, self.arrays.parent, NONE), through)

    def same(self) -> Relation:
        return Along(np.arange(self.arrays.size))

    def numbered_leaf(self) -> Relation:
        is_leaf, number = self.arrays.is_leaf, self.written.number
        before = count_before(is_leaf)
        first, end = before[:-1], before[self.arrays.end]
        place = first + number - 1 if number > 0 else end + number
        has_it = ~is_leaf & (first <= place) & (place < end)
        return Along(np.where(has_it, np.flatnonzero(is_leaf).take(place, mode="clip"), NONE))


RELATIONS: dict[str, Callable[[Use], Relation]] = {
    "<": lambda use: Below(use.arrays, use.arrays.parent),
    ">": lambda use: Along(use.arrays.parent),
    "<<": lambda use: Below(use.arrays, use.arrays.parent, use.every()),
    ">>": lambda use: Along(use.arrays.parent, use.every()),
    "<+(C)": lambda use: Below(use.arrays, use.arrays.parent, use.chain()),
    ">+(C)": lambda use: Along(use.arrays.parent, use.chain()),
    "<i": lambda use: use.down(use.children(use.written.number)),
    ">i": lambda use: use.up(use.children(use.written.number)),
    "<<,": lambda use: use.down(use.children(1), use.every()),
    ">>,": lambda use: use.up(use.children(1), use.every()),
    "<<-": lambda use: use.down(use.children(-1), use.every()),
    ">>-": lambda use: use.up(use.children(-1), use.every()),
    "<:": lambda use: use.down(use.only_children()),
    ">:": lambda use: use.up(use.only_children()),
    "<<:": lambda use: use.down(use.only_children(), use.every()),
    ">>:": lambda use: use.up(use.only_children(), use.every()),
    "<#": lambda use: use.down(use.heads()),
    ">#": lambda use: use.up(use.heads()),
    "<<#": lambda use: use.down(use.heads(), use.every()),
    ">>#": lambda use: use.up(use.heads(), use.every()),
    "<<<": lambda use: Only(RELATIONS["<<"](use), use.arrays.is_leaf),
    "<<<i": Use.numbered_leaf,
    "$+": lambda use: Along(use.arrays.next_sister),
    "$-": lambda use: Along(use.arrays.previous_sister),
    "$++": lambda use: Along(use.arrays.next_sister, use.every()),
    "$--": lambda use: Along(use.arrays.previous_sister, use.every()),
    "$": lambda use: Union(RELATIONS["$--"](use), RELATIONS["$++"](use)),
    ".": lambda use: Beside(use.arrays, True),
    ",": lambda use: Beside(use.arrays, False),
    ".+(C)": lambda use: Beside(use.arrays, True, use.chain()),
    ",+(C)": lambda use: Beside(use.arrays, False, use.chain()),
    "..": lambda use: Apart(use.arrays, True),
    ",,": lambda use: Apart(use.arrays, False),
    "==": Use.same,
    "<=": lambda use: Union(use.same(), RELATIONS["<"](use)),
    ":": lambda use: Anywhere(use.arrays),
}

# Other spellings, each with its symbol and number. % is for shells, in which $ is special.
SYNONYMS = {
    **{f"{way},": (f"{way}i", 1) for way in "<>"},
    **{f"{way}{last}": (f"{way}i", -1) for way in "<>" for last in "-`"},
    **{f"{way}`": (f"{way}-", 0) for way in ("<<", ">>")},
    **{f"%{side}": (f"${side}", 0) for side in ("", "+", "-", "++", "--")},
    **{
        f"{sister}{order}": (f"${side}", 0)
        for sister in "$%"
        for order, side in ((".", "+"), (",", "-"), ("..", "++"), (",,", "--"))
    },
}
