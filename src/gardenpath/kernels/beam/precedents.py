"""Pruning by precedent: assume that a step does no better than it did on other stacks at this word.

A step's type is its decision and the label that it leaves on top. `decoding/reference/pruning.py`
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
    """Credit the score with which an item shifted the word to each step since the last beam."""
    while True:
        item = track.items[index]
        precedent = _precedent(work, track, item)
        precedent.gain = max(precedent.gain, logprob - item.logprob)
        if index < track.now.beam:
            return
        index = item.before


@kernel
def drop_hopeless(work: Workspace, track: Track, waiting: float) -> None:
    """Drop them from the top of the queue. `waiting` is the best score that is not yet expanded."""
    now = track.now
    while now.frontier and now.likeliest_word > -np.inf:
        item = track.items[track.frontier[0].item]
        precedent, hoped = _precedent(work, track, item), item.logprob + work.limits.slack
        if item.logprob <= now.floor or precedent.first == -np.inf:
            return
        if hoped + precedent.gain > pruning.entry_score(work.limits, track):
            return
        # What the first step of this type has yet to lead to has already lost at least this much.
        if hoped - (precedent.first - max(waiting, item.logprob)) > now.floor:
            return
        heap.pop(track.frontier, now.frontier)
        now.frontier -= 1
