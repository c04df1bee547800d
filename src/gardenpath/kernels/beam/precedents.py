"""A slack's second bet: a step does about as well as it did on other stacks, at the same word.

A step's sort is its decision and the label that it leaves on top. `search/reference_pruning.py`
has the plain twin.
"""

from typing import Any

import numpy as np

from gardenpath.derivation.moves import JOINS
from gardenpath.kernels.beam import heap, pruning
from gardenpath.kernels.jit.compiling import kernel
from gardenpath.kernels.memory.workspace import Track, Workspace
from gardenpath.kernels.network.states import NONE
from gardenpath.model.wiring import ANCESTOR


@kernel
def forget(track: Track) -> None:
    for symbol in range(len(track.precedents)):
        for precedent in track.precedents[symbol]:
            precedent.first, precedent.gain = -np.inf, -np.inf


@kernel
def _precedent(work: Workspace, track: Track, item: Any) -> Any:
    move, symbol, records = JOINS, item.decision - JOINS, work.states.records
    if item.parent == NONE:
        symbol = len(track.precedents) - 1
    elif item.decision < JOINS:
        move, symbol = item.decision, records[records[item.parent].sources[ANCESTOR]].symbol
    return track.precedents[symbol, move]


@kernel
def note_step(work: Workspace, track: Track, item: Any) -> None:
    precedent = _precedent(work, track, item)
    precedent.first = max(precedent.first, item.logprob)


@kernel
def note_shift(work: Workspace, track: Track, index: int, logprob: float) -> None:
    """An item gave the word this score. It counts for each step that led there from the beam."""
    while True:
        item = track.items[index]
        precedent = _precedent(work, track, item)
        precedent.gain = max(precedent.gain, logprob - item.logprob)
        if index < track.now.beam:
            return
        index = item.before


@kernel
def drop_hopeless(work: Workspace, track: Track, waiting: float) -> None:
    """From the top of the queue. `waiting` is the best score among those taken but not expanded."""
    now = track.now
    while now.frontier and now.likeliest_word > -np.inf:
        item = track.items[track.frontier[0].item]
        precedent, hoped = _precedent(work, track, item), item.logprob + work.limits.slack
        if item.logprob <= now.floor or precedent.first == -np.inf:
            return
        if hoped + precedent.gain > pruning.entry_score(work.limits, track):
            return
        # What is still to come from the first step of this sort has lost at least so much.
        if hoped - (precedent.first - max(waiting, item.logprob)) > now.floor:
            return
        heap.pop(track.frontier, now.frontier)
        now.frontier -= 1
