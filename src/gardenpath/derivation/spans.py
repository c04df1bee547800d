"""Given spans, and the tables that tell the search whether a derivation can still have them.

The nodes that start at one word form a *spine*, each the first child of the next. A given span asks
something of one spine only: that it has nodes which end where the span does, with its labels. It
need not look at any other, since every phrase may be a child of every other. No phrase can cross a
span either, as a spine joins nothing before it has reached the end of its longest.

What a spine can do at a span's end depends on the symbol that it arrives with: `S` over `VP` may
have had to be one chain, and a run of projections has a cap. So the tables are worked out from a
spine's longest span back to its shortest.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gardenpath.derivation.grammar import WRAPPER_SYMBOL, Grammar
from gardenpath.nodes.labels import category
from gardenpath.text.spans import GivenSpan

MOST_LABELS = 8  # on the same words; a table has rows for each subset of them

# The rows of a table, whose columns are symbols. A span's labels are bits, and a set of them is
# *due* at a node if no node under it, over the same words, has them.
CLOSED_LABELS = 0  # those that a node has when it is finished
INNER_LABELS = 1  # those that it leaves on its words so far, if a modifier comes next
# Row `FEWEST + 2 * due + may_grow`: how many projections a complete node needs before it can shift
# or join. `may_grow` is whether there is room for its spine to go past its longest span.
FEWEST = 2

_IMPOSSIBLE = 1000


def has_label(name: str, wanted: str | None) -> bool:
    """Whether a phrase called `name` is what a span asks for. `NP-SBJ` is an `NP`."""
    return wanted in (None, name, category(name))


@dataclass(frozen=True, eq=False)
class SpanTable:
    rows: np.ndarray
    all_due: int
    arrivals: np.ndarray  # [may_grow, symbol] -> whether a spine may reach the span's end with it


class Goal(NamedTuple):
    """All the given spans over the same words."""

    start: int
    end: int
    last_cut: int  # the last position before `end` at which a node of its spine can end
    table: SpanTable


class Unreachable(Exception):
    """No tree has the spans from `start` to `end`, together with the longer ones from `start`."""

    def __init__(self, start: int, end: int) -> None:
        self.start, self.end = start, end


class SpanTables:
    """The tables of one grammar. Few are ever different, so they are kept."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self.labels = {*grammar.phrase_labels, *map(category, grammar.phrase_labels)}
        self._table = lru_cache(maxsize=1024)(self._new_table)

    def goals(self, spans: Iterable[GivenSpan], length: int) -> list[Goal]:
        """Spans that do not cross, in a sentence of `length`: by their start, and then end."""
        labels: dict[tuple[int, int], set[str]] = {}
        for start, end, label, *_ in spans:
            labels.setdefault((start, end), set()).update(() if label is None else (label,))
        goals: list[Goal] = []
        starts_by_end: dict[int, int] = {}  # of the longest span so far
        first_tag, may_grow = len(self._grammar.labels), False
        for start, end in sorted(labels, reverse=True):
            if len(labels[start, end]) > MOST_LABELS:
                raise Unreachable(start, end)
            longer = goals[-1] if goals and goals[-1].start == start else None
            if longer is None:  # the root takes one child, so the first spine must reach the end
                may_grow = start == 0 and end < length
            table = self._table(
                tuple(sorted(labels[start, end])) or (None,),
                longer.table if longer and longer.last_cut == end else None,
                longer is None,
                longer is None and not may_grow,
            )
            symbols = slice(first_tag, None) if end == start + 1 else slice(1, first_tag)
            if not table.arrivals[int(may_grow), symbols].any():
                raise Unreachable(start, end)
            goals.append(Goal(start, end, starts_by_end.get(end, end - 1), table))
            starts_by_end[end] = start
        return goals[::-1]

    def _new_table(
        self,
        wanted: tuple[str | None, ...],
        next_table: SpanTable | None,
        is_longest: bool,
        may_join: bool,
    ) -> SpanTable:
        """With a `next_table`, the spine cannot project again before that span ends."""
        grammar, moves = self._grammar, self._grammar.tables
        closed, inner = np.zeros((2, grammar.root), np.int64)
        for symbol, chain in enumerate(grammar.labels):
            for name in chain:
                inner[symbol] = sum(has_label(name, w) << bit for bit, w in enumerate(wanted))
                closed[symbol] |= inner[symbol]

        may_shift = np.zeros((2, grammar.root), bool)
        may_shift[int(is_longest) :, WRAPPER_SYMBOL + 1 : moves.labels] = True
        if next_table:
            may_shift &= next_table.arrivals

        due = np.arange(1 << len(wanted))[:, None]
        left = due & ~closed  # [due, symbol] -> what is still due at its parent
        shifts = may_shift[:, None] & (due & ~inner == 0)  # [may_grow, due, symbol]
        fewest = np.where(shifts | (may_join & (left == 0)), 0, _IMPOSSIBLE)
        is_complete = moves.can_close[moves.after_project].T  # [symbol, its parent]
        only_shifting = np.where(shifts[:, left, : moves.labels], 0, _IMPOSSIBLE)
        for _ in range(moves.max_projections):
            by_parent = np.where(is_complete, fewest[:, left, : moves.labels], only_shifting)
            fewest = np.minimum(fewest, 1 + by_parent.min(-1))
        rows = np.vstack([closed, inner, fewest.swapaxes(0, 1).reshape(-1, grammar.root)])
        arrivals = fewest[:, -1] <= moves.max_projections
        return SpanTable(rows.astype(np.int16), len(due) - 1, arrivals)


span_tables = lru_cache(maxsize=8)(SpanTables)
