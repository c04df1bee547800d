"""Which derivations the search gives up. `decoding/reference/pruning.py` is its plain twin.

Scores only fall, so a derivation at or below `now.floor` can no longer enter the beam. That is
exact, for a margin too. A slack raises the floor further, and so may lose a derivation.
"""

from typing import Any

import numpy as np

from gardenpath.kernels.beam import heap
from gardenpath.kernels.jit.compiling import kernel
from gardenpath.kernels.memory.workspace import Track

# A batch takes the derivations this near the best. Those further off may yet fall below the floor.
BATCH_WINDOW = 2.5

# Closing a very deep stack has exponentially many near-equal ways. Past this many states at one
# word, the search takes what it has; if it has nothing, it goes on greedily.
STATES_PER_WORD, STATES_PER_PLACE = 2000, 100


@kernel
def begin(limits: Any, track: Track) -> None:
    now = track.now
    now.width = limits.k_best if now.closing else limits.beam
    now.states_left, now.greedy = STATES_PER_WORD + STATES_PER_PLACE * len(track.beam), False
    now.floor, now.word_bound, now.arrived = limits.lowest, 0.0, 0
    now.best = now.likeliest_word = now.likeliest_shift = -np.inf


@kernel
def goes_on(track: Track) -> bool:
    """Whether any derivation is still worth expanding at this word."""
    now = track.now
    now.greedy = now.states_left <= 0
    return (
        now.frontier > 0 and track.frontier[0].key > now.floor and not (now.greedy and now.arrived)
    )


@kernel
def entry_score(limits: Any, track: Track) -> float:
    """What a derivation must beat, with its word, to enter the beam."""
    now = track.now
    worst = -track.arrived[0].key if now.arrived == now.width else limits.lowest
    return max(worst, now.best - limits.margin)


@kernel
def note_word(now: Any, shift_logprob: float, word_logprob: float) -> None:
    """Keep the word's best log-probability so far, without and with the shift of its tag."""
    now.likeliest_word = max(now.likeliest_word, word_logprob)
    now.likeliest_shift = max(now.likeliest_shift, shift_logprob + word_logprob)


@kernel
def arrive(limits: Any, track: Track, item: int) -> None:
    """Admit an item that has shifted the word, and move the floor."""
    now, logprob = track.now, track.items[item].logprob
    heap.push(track.arrived, now.arrived, -logprob, item)
    if now.arrived == now.width:
        heap.pop(track.arrived, now.arrived + 1)
    else:
        now.arrived += 1
    now.best = max(now.best, logprob)
    hope = now.word_bound
    if now.likeliest_word > -np.inf:  # assume that no later state makes the word much likelier
        likeliest = max(now.likeliest_shift, now.likeliest_word - limits.max_tag_cost)
        hope = min(hope, likeliest + limits.slack)
    now.floor = entry_score(limits, track) - hope


@kernel
def apply_margin(limits: Any, track: Track) -> None:
    """Drop the derivations that shifted the word before a far better one did."""
    now = track.now
    while now.arrived and -track.arrived[0].key < now.best - limits.margin:
        heap.pop(track.arrived, now.arrived)
        now.arrived -= 1
