"""From one word's beam to the next: best-first search, a batch of states at a time."""

import numpy as np

from gardenpath.derivation.moves import ATTACH, JOINS, ROOT
from gardenpath.kernels.beam import goals, heap, precedents, pruning
from gardenpath.kernels.beam.options import best_options
from gardenpath.kernels.beam.trie import child_of
from gardenpath.kernels.jit.compiling import as_int, kernel
from gardenpath.kernels.memory.allocation import allocate, free_dead_ends
from gardenpath.kernels.memory.records import ANY_WORD, EVERY_TAG, FREE_TAG, SentenceArrays
from gardenpath.kernels.memory.workspace import (
    DONE,
    FULL_BACKPOINTERS,
    FULL_ITEMS,
    FULL_STATES,
    Track,
    Workspace,
)
from gardenpath.kernels.network.packing import Net
from gardenpath.kernels.network.states import NONE, follow
from gardenpath.kernels.network.word_tables import WordTables
from gardenpath.kernels.scoring.words import (
    add_candidate,
    compute_queries,
    find_candidates,
    score_word,
    word_vector,
)
from gardenpath.kernels.simd.vectors import copy_row
from gardenpath.model.features import CASING, END_OF_SENTENCE

_UNRECORDED = -(2**62)  # the backpointer of an item that has none yet


@kernel
def begin_word(net: Net, work: Workspace, track: Track, sentences: SentenceArrays) -> None:
    now = track.now
    row, now.given = sentences.rows[now.position], sentences.given[now.position]
    now.closing, now.begun, now.candidates, now.context = row[CASING] == END_OF_SENTENCE, 1, 0, NONE
    pruning.begin(work.limits, track)
    if work.limits.by_precedent:
        precedents.forget(track)
    now.taken_before = now.taken
    if len(sentences.contexts):
        now.context = allocate(work.states, track)
        copy_row(work.states.vectors[now.context], sentences.contexts[now.position])
    if not now.closing:
        _list_candidates(net.words, net, track, row)
    for index in range(now.beam):  # the beam is sorted, so it is already a heap
        track.items[index] = track.beam[index]
        track.items[index].state = NONE
        track.frontier[index].key, track.frontier[index].item = track.beam[index].logprob, index
    now.items = now.frontier = now.beam


@kernel
def _list_candidates(words: WordTables | None, net: Net, track: Track, row: np.ndarray) -> None:
    """When `words` is None, Numba leaves the word model's branch out of the compiled code."""
    given = track.now.given
    first, end = (0, net.moves.tags) if given in (FREE_TAG, EVERY_TAG) else (given, given + 1)
    track.now.word_bound = -np.inf
    if words is not None:  # noqa: SIM102
        if given != ANY_WORD:
            find_candidates(words, track, row, first, end)
            return
    for tag in range(first, end):
        add_candidate(track, tag, as_int(NONE), 0.0)


@kernel
def take_batch(
    net: Net, work: Workspace, track: Track, sentences: SentenceArrays, slot: int
) -> int:
    """Make states for the track's best derivations, and put them in the batch from `slot` on."""
    now, batch, width = track.now, work.batch, work.limits.batch_width
    if now.taken + width + now.candidates > len(track.free):
        return FULL_STATES
    if now.items + width * len(batch.options) > len(track.items):
        return FULL_ITEMS
    best = track.frontier[0].key
    lowest, end = max(now.floor, best - pruning.BATCH_WINDOW), slot + width
    now.first_slot = slot
    while now.frontier and slot < end and track.frontier[0].key >= lowest:
        batch.items[slot] = heap.pop(track.frontier, now.frontier)
        now.frontier = 0 if now.greedy else now.frontier - 1
        item = track.items[batch.items[slot]]
        batch.states[slot] = item.state = allocate(work.states, track)
        records = work.states.records
        follow(net.moves, records, item.state, item.parent, item.decision, item.word, now.context)
        if len(sentences.goals.records):
            goals.note_progress(net, work.states, sentences, now, item.state)
        slot, now.states_left = slot + 1, now.states_left - 1
        if work.limits.by_precedent:
            precedents.note_step(work, track, item)
            if slot < end:
                precedents.drop_hopeless(work, track, best)
    now.end_slot = slot
    return DONE


@kernel
def expand_batch(net: Net, work: Workspace, track: Track, sentences: SentenceArrays) -> None:
    """Extend the derivations in the track's slots, which have been evaluated."""
    for slot in range(track.now.first_slot, track.now.end_slot):
        _expand(net, work, track, slot, sentences)
    _shift_words(net.words, net, work, track, sentences)


@kernel
def _extend(track: Track, index: int, logprob: float, decision: int, trie: np.ndarray) -> int:
    now, before = track.now, track.items[index]
    item = track.items[now.items]
    item.logprob = item.before_word = logprob
    item.parent, item.decision, item.word = before.state, decision, now.context
    item.before, item.length, item.backpointer = index, before.length + 1, _UNRECORDED
    item.node, item.state = child_of(trie, before.node, decision), NONE
    now.items += 1
    return now.items - 1


@kernel
def _expand(net: Net, work: Workspace, track: Track, slot: int, sentences: SentenceArrays) -> None:
    now, words, index = track.now, work.words, work.batch.items[slot]
    item, first_shift = track.items[index], JOINS + net.moves.labels
    for rank in range(best_options(net, work, track, slot, sentences)):
        logprob, decision = work.batch.options[rank].logprob, work.batch.options[rank].decision
        if logprob <= now.floor:
            break
        arrives = decision == ATTACH and work.states.records[item.state].below_phase == ROOT
        if decision >= first_shift:
            number = decision - first_shift
            candidate = track.candidates[number]
            if candidate.entry != NONE:  # its word is still to be scored
                if logprob + candidate.logprob > pruning.entry_score(work.limits, track):
                    words.waiting[number, candidate.waiting] = slot
                    words.shifted[number, slot], words.queried[slot] = logprob, True
                    candidate.waiting += 1
                continue
            arrives, decision = True, first_shift + max(candidate.tag, 0)
        longer = _extend(track, index, logprob, decision, sentences.trie)
        if arrives:
            pruning.arrive(work.limits, track, longer)
        else:
            heap.push(track.frontier, now.frontier, logprob, longer)
            now.frontier += 1


@kernel
def _shift_words(
    words: WordTables | None, net: Net, work: Workspace, track: Track, sentences: SentenceArrays
) -> None:
    if words is None:
        return
    now, row = track.now, sentences.rows[track.now.position]
    if now.likeliest_word == -np.inf and work.limits.slack < np.inf:
        _try_every_tag(work, track)
    compute_queries(words, net, work, track)
    for number in range(now.candidates):
        candidate = track.candidates[number]
        if not candidate.waiting:
            continue
        slots = work.words.waiting[number][: candidate.waiting]
        score_word(words, net, work, row, candidate, slots)
        decision = JOINS + net.moves.labels + candidate.tag
        for slot in slots:
            logprob, word_logprob = work.words.shifted[number, slot], work.words.logprobs[slot]
            index = work.batch.items[slot]
            pruning.note_word(now, logprob - track.items[index].logprob, word_logprob)
            if work.limits.by_precedent:
                precedents.note_shift(work, track, index, logprob + word_logprob)
            if logprob + word_logprob > pruning.entry_score(work.limits, track):
                longer = _extend(track, index, logprob, decision, sentences.trie)
                track.items[longer].word = word_vector(net, work, track, row, candidate)
                track.items[longer].logprob += word_logprob
                pruning.arrive(work.limits, track, longer)
        candidate.waiting = 0


@kernel
def _try_every_tag(work: Workspace, track: Track) -> None:
    """Make the first state that shifts score the word under all its tags, even the unwanted ones.

    A garden path's word is likely under a tag that none of the leading derivations wants.
    """
    for slot in range(track.now.first_slot, track.now.end_slot):
        if work.words.queried[slot]:
            for number in range(track.now.candidates):
                if not track.candidates[number].waiting:
                    work.words.waiting[number, 0], work.words.shifted[number, slot] = slot, -np.inf
                    track.candidates[number].waiting = 1
            return


@kernel
def finish_word(work: Workspace, track: Track) -> int:
    """Make the next beam from the derivations that shifted the word, and record their decisions."""
    now = track.now
    if now.backpointers + now.items > len(track.backpointers):
        return FULL_BACKPOINTERS
    pruning.apply_margin(work.limits, track)
    for place in range(now.arrived):
        item = track.items[track.arrived[place].item]
        while item.backpointer == _UNRECORDED:  # a shared prefix is recorded only once
            pointer, item.backpointer = track.backpointers[now.backpointers], now.backpointers
            now.backpointers += 1
            pointer.decision, item = item.decision, track.items[item.before]
            item.state = NONE  # so `free_dead_ends` keeps its state
            is_next = item.backpointer == _UNRECORDED
            pointer.previous = now.backpointers if is_next else item.backpointer
    if work.limits.by_word:  # such beams are wide, and leave many dead ends
        free_dead_ends(work.states, track)
    now.beam, now.begun, now.position = now.arrived, 0, now.position + 1
    for place in range(now.beam - 1, -1, -1):
        track.beam[place] = track.items[heap.pop(track.arrived, place + 1)]
    return DONE
