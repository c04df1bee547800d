"""The best few decisions that a state can take, given its scores."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from gardenpath.derivation.grammar import WRAPPER_SYMBOL
from gardenpath.derivation.moves import JOINS, PROJECT, ROOT, SHIFT
from gardenpath.kernels.beam import goals
from gardenpath.kernels.beam.trie import child_of
from gardenpath.kernels.jit.compiling import as_int, kernel
from gardenpath.kernels.memory.records import ANY_WORD, SentenceArrays
from gardenpath.kernels.memory.workspace import Track, Workspace
from gardenpath.kernels.network.packing import LABEL_SCORES, TAG_SCORES, Net
from gardenpath.kernels.network.states import NONE
from gardenpath.kernels.simd.vectors import LANES, NEVER, lanes_above, largest, load, log_normalizer

_ROUNDING = 1e-3  # so that a first test in 32 bits keeps all that the test in 64 would


@kernel
def best_options(
    net: Net, work: Workspace, track: Track, slot: int, sentences: SentenceArrays
) -> int:
    """Fill the batch's options, best first. A shift is ranked before its word's probability, and
    numbered here by its candidate, not its tag."""
    moves, now, scores, options = net.moves, track.now, work.batch.moves[slot], work.batch.options
    item = track.items[work.batch.items[slot]]
    state, base = work.states.records[item.state], work.batch.bases[slot]
    now.options, now.cutoff = 0, now.floor

    may_shift = now.candidates > 0 and base + scores[SHIFT] > now.cutoff
    if may_shift and len(sentences.goals.records):
        may_shift = goals.allow_shift(net, work.states, sentences.goals, item.state)
    if may_shift:
        _shifts(net, work, track, slot, sentences.trie)
    if not (now.greedy and now.options):
        for join in range(JOINS):
            logprob = base + scores[join]
            if logprob > now.cutoff and _is_wanted(net, work, sentences, item, join):
                closes = moves.can_close[moves.after_join[state.below_phase, join]]
                if closes if now.closing else state.below_phase != ROOT:
                    _consider(work, now, logprob, join)
    if not (now.greedy and now.options) and base + scores[PROJECT] > now.cutoff:
        _projections(net, work, track, slot, sentences)

    lowest = options[0].logprob - work.limits.margin
    while now.options and options[now.options - 1].logprob < lowest:
        now.options -= 1
    return now.options


@kernel
def _shifts(net: Net, work: Workspace, track: Track, slot: int, trie: np.ndarray) -> None:
    scores, node = work.batch.scores[TAG_SCORES, slot], track.items[work.batch.items[slot]].node
    base = work.batch.bases[slot] + work.batch.moves[slot, SHIFT]
    now, tags, first = track.now, net.moves.tags, JOINS + net.moves.labels
    if now.given == ANY_WORD:
        _consider(work, now, base, first)
        return
    base -= log_normalizer(scores, as_int(0), tags)
    lowest = -np.inf
    if now.candidates == tags and not len(trie):  # then the best tag of all is a candidate
        lowest = largest(scores, as_int(0), tags) - work.limits.margin - _ROUNDING
    for index in range(now.candidates):
        tag = track.candidates[index].tag
        if scores[tag] > lowest:
            logprob = base + scores[tag]
            if logprob > now.cutoff and child_of(trie, node, first + tag) != NONE:
                _consider(work, now, logprob, first + index)


@kernel
def _projections(
    net: Net, work: Workspace, track: Track, slot: int, sentences: SentenceArrays
) -> None:
    moves, now, item = net.moves, track.now, track.items[work.batch.items[slot]]
    scores, state = work.batch.scores[LABEL_SCORES, slot], work.states.records[item.state]
    base = work.batch.bases[slot] + work.batch.moves[slot, PROJECT]
    if state.below_phase != ROOT:
        scores[WRAPPER_SYMBOL] = NEVER
    base -= log_normalizer(scores, as_int(0), moves.labels)
    lowest = NEVER / 2
    is_steered = len(sentences.trie) or len(sentences.goals.records)
    if not (now.closing or is_steered):  # then the best label of all is allowed
        lowest = max(lowest, largest(scores, as_int(0), moves.labels) - work.limits.margin)
    for block in range(0, moves.labels, LANES):
        threshold = max(lowest, now.cutoff - base) - _ROUNDING
        lanes = lanes_above(load(scores, block), threshold)
        while lanes:
            label, lanes = block + trailing_zeros(lanes), lanes & (lanes - 1)
            logprob, decision = base + scores[label], JOINS + label
            allowed = not now.closing or moves.can_close[moves.after_project[label, state.symbol]]
            if (
                allowed
                and logprob > now.cutoff
                and _is_wanted(net, work, sentences, item, decision)
            ):
                _consider(work, now, logprob, decision)


@kernel
def _is_wanted(
    net: Net, work: Workspace, sentences: SentenceArrays, item: Any, decision: int
) -> bool:
    """Whether a join or a projection keeps to the given spans, or to the given derivations."""
    if len(sentences.goals.records):
        return goals.allow(net, work.states, sentences.goals, item.state, decision)
    return child_of(sentences.trie, item.node, decision) != NONE


@kernel
def _consider(work: Workspace, now: Any, logprob: float, decision: int) -> None:
    """Insert a decision into the sorted options, and set the score that the next must beat."""
    options, branching = work.batch.options, work.limits.branching
    hole = min(now.options, branching - 1)
    now.options = hole + 1
    while hole and options[hole - 1].logprob < logprob:
        options[hole] = options[hole - 1]
        hole -= 1
    options[hole].logprob, options[hole].decision = logprob, decision
    now.cutoff = max(now.floor, options[0].logprob - work.limits.margin)
    if now.options == branching:
        now.cutoff = max(now.cutoff, options[branching - 1].logprob)
