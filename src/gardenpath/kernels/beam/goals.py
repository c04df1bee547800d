"""Keeping to given spans: a move is allowed just if some tree with all of them still follows.

So no beam is too narrow to finish. `derivation/spans.py` explains spines and makes the tables, and
`decoding/reference/spans.py` is the plain twin.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gardenpath.derivation.grammar import WRAPPER_SYMBOL
from gardenpath.derivation.moves import JOINS, MODIFIED, MODIFY
from gardenpath.derivation.spans import CLOSED_LABELS, FEWEST, INNER_LABELS, Goal, SpanTable
from gardenpath.kernels.jit.compiling import as_int, kernel
from gardenpath.kernels.memory.records import GOAL, NO_GOALS, Goals, SentenceArrays
from gardenpath.kernels.memory.workspace import States
from gardenpath.kernels.network.packing import Net
from gardenpath.kernels.network.states import NONE
from gardenpath.model.wiring import ANCESTOR


class Progress(NamedTuple):
    """A record of PROGRESS, as a value."""

    end: int
    limit: int
    goal: int
    due: int


def pack_goals(of_sentences: Sequence[Sequence[Goal]], starts: np.ndarray) -> Goals:
    """`starts` has each sentence's first row in the batch, and then the number of rows."""
    first_rows: dict[SpanTable, int] = {}
    records: list[tuple[int, ...]] = []
    firsts, table_rows = [NONE] * int(starts[-1]), 0
    for row, goals in zip(starts.tolist(), of_sentences, strict=False):
        for start, end, last_cut, table in reversed(goals):
            if table not in first_rows:
                first_rows[table], table_rows = table_rows, table_rows + len(table.rows)
            longer, firsts[row + start] = firsts[row + start], len(records)
            if longer == NONE:
                longest_end = row + end
            records.append(
                (row + end, row + last_cut, longer, longest_end, first_rows[table], table.all_due)
            )
    if not records:
        return NO_GOALS
    tables = np.vstack([table.rows for table in first_rows])
    return Goals(np.array(records, GOAL), np.array(firsts, np.int64), tables)


@kernel
def note_progress(
    net: Net, states: States, sentences: SentenceArrays, now: Any, place: int
) -> None:
    """Record the progress of a new state."""
    state, goals = states.records[place], sentences.goals
    previous, decision = as_int(state.previous), as_int(state.decision)
    if previous == NONE:
        progress = Progress(now.position, sentences.starts[now.sentence + 1] - 1, as_int(NONE), 0)
    elif decision >= JOINS + net.moves.labels:
        below = _progress(states, previous)
        limit = _deadline(net, goals, below, as_int(states.records[previous].symbol))
        progress = _reaching(goals, below.end + 1, limit, goals.firsts[below.end])
    else:
        progress = _after(states, goals, previous, decision)
    record = states.progress[place]
    record.end, record.limit, record.goal, record.due = progress


@kernel
def allow_shift(net: Net, states: States, goals: Goals, place: int) -> bool:
    state = states.records[place]
    return _can_shift(
        net, goals, _progress(states, place), as_int(state.symbol), as_int(state.phase)
    )


@kernel
def allow(net: Net, states: States, goals: Goals, place: int, decision: int) -> bool:
    """Whether a state may take a legal join or projection."""
    moves, state = net.moves, states.records[place]
    if decision >= JOINS:
        symbol, run = decision - JOINS, state.projections + 1
        phase = as_int(moves.after_project[symbol, state.symbol])
    else:
        top, below = _progress(states, place), as_int(state.sources[ANCESTOR])
        if _next_goal(goals, top) != NONE or _left_due(goals, top, as_int(state.symbol)):
            return False
        if states.progress[below].due and decision != MODIFY:  # only that leaves it its phrase
            return False
        symbol, run = as_int(states.records[below].symbol), 0
        phase = as_int(moves.after_join[state.below_phase, decision])
    progress = _after(states, goals, place, decision)
    if not moves.can_close[phase]:
        return _can_shift(net, goals, progress, symbol, phase)
    if progress.goal == NONE:
        return True
    goal = goals.records[progress.goal]
    if goal.end == progress.end:
        return run + _fewest(goals, goal, progress.due, progress, symbol) <= moves.max_projections
    return run < moves.max_projections or _can_shift(net, goals, progress, symbol, phase)


@kernel
def _progress(states: States, place: int) -> Progress:
    record = states.progress[place]
    return Progress(
        as_int(record.end), as_int(record.limit), as_int(record.goal), as_int(record.due)
    )


@kernel
def _after(states: States, goals: Goals, place: int, decision: int) -> Progress:
    """The progress that a join or a projection leads to."""
    state, top = states.records[place], _progress(states, place)
    if decision >= JOINS:
        return Progress(top.end, top.limit, top.goal, _left_due(goals, top, as_int(state.symbol)))
    below = _progress(states, as_int(state.sources[ANCESTOR]))
    return _reaching(goals, top.end, below.limit, _next_goal(goals, below))


@kernel
def _reaching(goals: Goals, end: int, limit: int, goal: int) -> Progress:
    """The progress of a node whose words have just come to `end`."""
    is_there = goal != NONE and goals.records[goal].end == end
    return Progress(end, limit, goal, goals.records[goal].all_due if is_there else 0)


@kernel
def _next_goal(goals: Goals, progress: Progress) -> int:
    """The spine's first goal that needs more words."""
    if progress.goal != NONE and goals.records[progress.goal].end == progress.end:
        return goals.records[progress.goal].longer
    return progress.goal


@kernel
def _left_due(goals: Goals, progress: Progress, symbol: int) -> int:
    """The labels that are still due once the node is finished."""
    if not progress.due:
        return 0
    return progress.due & ~goals.tables[goals.records[progress.goal].table + CLOSED_LABELS, symbol]


@kernel
def _can_shift(net: Net, goals: Goals, progress: Progress, symbol: int, phase: int) -> bool:
    if progress.due:  # a modifier would make a phrase of the words so far
        inner = goals.tables[goals.records[progress.goal].table + INNER_LABELS, symbol]
        if progress.due & ~inner or net.moves.after_join[phase, MODIFY] != MODIFIED:
            return False
    return progress.end < _deadline(net, goals, progress, symbol)


@kernel
def _deadline(net: Net, goals: Goals, progress: Progress, symbol: int) -> int:
    """The furthest that the node's next child may end."""
    number = _next_goal(goals, progress)
    if number == NONE:
        return progress.limit
    if symbol == WRAPPER_SYMBOL:  # it is no phrase, and can have no parent
        return progress.end
    goal = goals.records[number]
    if _fewest(goals, goal, goal.all_due, progress, symbol) <= net.moves.max_projections:
        return goal.end
    return goal.last_cut  # the last chance to project a label that will do


@kernel
def _fewest(goals: Goals, goal: Any, due: int, progress: Progress, symbol: int) -> int:
    may_grow = 1 if goal.longest_end < progress.limit else 0
    return as_int(goals.tables[goal.table + FEWEST + 2 * due + may_grow, symbol])
