"""Handing out places for states, and taking back those that no derivation can reach."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from gardenpath.kernels.jit.compiling import entry, kernel
from gardenpath.kernels.memory.workspace import FULL_STATES, States, Track, Workspace, grown
from gardenpath.kernels.network.states import NONE
from gardenpath.model.wiring import ANCESTOR, CORNER, FIRST_WORD, HEAD, HEAD_WORD

NOT_COMPUTED = -(2**62)

_VECTOR_NEEDED, _ON_A_STACK = 1, 2
_DEAD_END = -1  # marks a state, in its field `kind`


@kernel
def allocate(states: States, track: Track) -> int:
    place = track.free[track.now.taken]
    track.now.taken += 1
    states.records[place].kind = 0  # clears any old mark of a dead end
    states.scales[place], serials = 0.0, states.serials[place]
    for matrix in range(len(serials)):
        serials[matrix] = NOT_COMPUTED
    return place


@kernel
def free_dead_ends(states: States, track: Track) -> None:
    """Free this word's states that led to no beam, so they are reused while still in the cache."""
    now = track.now
    for item in track.items[: now.items]:
        if item.state != NONE:
            states.records[item.state].kind = _DEAD_END
    end, now.taken = now.taken, now.taken_before
    for at in range(now.taken, end):
        place = track.free[at]
        if states.records[place].kind != _DEAD_END:
            track.free[at], track.free[now.taken] = track.free[now.taken], place
            now.taken += 1


@entry
def _mark(states: np.ndarray, beam: np.ndarray, marks: np.ndarray) -> None:
    """Mark each stack, and the vectors that its nodes will read when they are on top again."""
    for item in beam:
        if item.word != NONE:
            marks[item.word] |= _VECTOR_NEEDED
        node = item.parent
        while node != NONE and not marks[node] & _ON_A_STACK:
            marks[node] |= _ON_A_STACK
            sources = states[node].sources
            for role in (CORNER, HEAD, FIRST_WORD, HEAD_WORD):
                if sources[role] != NONE:
                    marks[sources[role]] |= _VECTOR_NEEDED
            node = sources[ANCESTOR]


def reclaimed(work: Workspace, kept: Iterable[np.ndarray], must_grow: bool) -> Workspace:
    """Free what neither the beams nor the `kept` items need, and grow if under half is then free.

    Each track begins its word again.
    """
    now, marks = work.tracks.now, np.zeros(len(work.states.records), np.uint8)
    busy = np.flatnonzero(now["sentence"] != NONE)
    for items in chain((work.tracks.beam[track, : now["beam"][track]] for track in busy), kept):
        _mark(work.states.records, items, marks)
    if must_grow or 2 * np.count_nonzero(marks) > len(marks):
        work, marks = grown(work, FULL_STATES), np.append(marks, np.zeros_like(marks))
    free = np.flatnonzero(marks == 0)
    now["taken"] = now["begun"] = 0
    shared_out = free[len(free) % len(now) :].reshape(len(now), -1)
    return work._replace(tracks=work.tracks._replace(free=shared_out))
