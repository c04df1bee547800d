"""From one word's beam to the next: best-first search, a batch of states at a time.

Scores only fall, so a derivation below `now.floor` can no longer enter the beam. Without a margin
or a slack the floor is exact, and the beam is the one that the reference search finds.
"""

import numpy as np

from gardenpath.derivation.moves import ATTACH, JOINS, ROOT
from gardenpath.kernels import heap
from gardenpath.kernels.compiling import as_int, kernel
from gardenpath.kernels.memory import allocate
from gardenpath.kernels.options import best_options
from gardenpath.kernels.packing import Net
from gardenpath.kernels.states import NONE, follow
from gardenpath.kernels.step import evaluate
from gardenpath.kernels.vectors import copy_row
from gardenpath.kernels.words import compute_queries, find_candidates, score_word, word_vector
from gardenpath.kernels.workspace import (
    ANY_WORD,
    DONE,
    FULL_ITEMS,
    FULL_STATES,
    FULL_TRAIL,
    USUAL_STATES,
    Sentences,
    Workspace,
)
from gardenpath.model.features import CASING, END_OF_SENTENCE

# A batch takes the derivations this near the best. Those further off may yet fall below the floor.
BATCH_WINDOW = 2.5

# Closing a very deep stack has exponentially many near-equal ways. Past this many states at one
# word, the search takes what it has; if it has nothing, it goes on greedily.
STATES_PER_WORD, STATES_PER_PLACE = 2000, 100


@kernel
def advance(net: Net, work: Workspace, sentences: Sentences, position: int) -> int:
    """Replace the beam by the best derivations that shift this word, or that end the sentence."""
    now, row = work.now, sentences.rows[position]
    if now.taken + USUAL_STATES * len(work.beam) > len(work.free):
        return FULL_STATES  # now, since running out midway wastes the word's work
    _begin(net, work, sentences, position)
    limit = now.evaluated + STATES_PER_WORD + STATES_PER_PLACE * len(work.beam)
    while now.frontier and work.frontier[0].key > now.floor:
        now.cornered = now.evaluated >= limit
        if now.cornered and now.arrived:
            break
        if now.taken + now.batch_width + now.candidates > len(work.free):
            return FULL_STATES
        if now.items + now.batch_width * len(work.options) > len(work.items):
            return FULL_ITEMS
        count = _take_batch(net, work)
        evaluate(net, work, count)
        for slot in range(count):
            _expand(net, work, slot, sentences.forced)
        if net.predicts_words and now.given != ANY_WORD:
            _shift_words(net, work, row, count)
    return _finish(work)


@kernel
def _begin(net: Net, work: Workspace, sentences: Sentences, position: int) -> None:
    now, row = work.now, sentences.rows[position]
    now.closing, now.given = row[CASING] == END_OF_SENTENCE, sentences.given[position]
    now.width = now.k_best if now.closing else now.beam_width
    now.floor = now.lowest
    now.best = now.likeliest_word = now.likeliest_shift = -np.inf
    now.arrived, now.candidates, now.word_bound, now.next_word = 0, 0, 0.0, NONE
    if len(sentences.contexts):
        now.next_word = allocate(work)
        copy_row(work.vectors[now.next_word], sentences.contexts[position])
    if not now.closing:
        find_candidates(net, work, row)
    for index in range(now.beam):  # sorted, and so a heap
        work.items[index] = work.beam[index]
        work.frontier[index].key, work.frontier[index].item = work.beam[index].logprob, index
    now.items = now.frontier = now.beam


@kernel
def _take_batch(net: Net, work: Workspace) -> int:
    now = work.now
    lowest = max(now.floor, work.frontier[0].key - BATCH_WINDOW)
    count = 0
    while now.frontier and count < now.batch_width and work.frontier[0].key >= lowest:
        index = heap.pop(work.frontier, now.frontier)
        now.frontier = 0 if now.cornered else now.frontier - 1
        item = work.items[index]
        item.state = allocate(work)
        follow(
            net.moves, work.states, item.state, item.parent, item.decision, item.word, now.next_word
        )
        work.batch_items[count], work.batch_states[count] = index, item.state
        count += 1
    return count


@kernel
def _extend(work: Workspace, slot: int, logprob: float, decision: int, word: int) -> int:
    now, before = work.now, work.items[work.batch_items[slot]]
    item = work.items[now.items]
    item.logprob = item.before_word = logprob
    item.parent, item.decision, item.word = before.state, decision, word
    item.before, item.length = work.batch_items[slot], before.length + 1
    now.items += 1
    return now.items - 1


@kernel
def _expand(net: Net, work: Workspace, slot: int, forced: np.ndarray) -> None:
    now, item = work.now, work.items[work.batch_items[slot]]
    first_shift = JOINS + net.moves.labels
    only = forced[item.length] if len(forced) else NONE
    for rank in range(best_options(net, work, slot, item, only)):
        logprob, decision = work.options[rank].logprob, work.options[rank].decision
        if logprob <= now.floor:
            break
        if decision < first_shift:
            longer = _extend(work, slot, logprob, decision, as_int(NONE))
            if decision == ATTACH and work.states[item.state].below_shape == ROOT:
                _arrive(work, longer, 0.0)
            else:
                heap.push(work.frontier, now.frontier, logprob, longer)
                now.frontier += 1
            continue
        index = decision - first_shift
        candidate = work.candidates[index]
        if candidate.entry == NONE:  # no word to predict
            decision = first_shift + max(candidate.tag, 0)
            _arrive(work, _extend(work, slot, logprob, decision, now.next_word), 0.0)
        elif logprob + candidate.logprob > _entry_score(work):
            work.waiting[index, candidate.waiting], work.shifted[index, slot] = slot, logprob
            work.queried[slot] = True
            candidate.waiting += 1


@kernel
def _shift_words(net: Net, work: Workspace, row: np.ndarray, count: int) -> None:
    now = work.now
    if now.likeliest_word == -np.inf and now.slack < np.inf:
        _try_every_tag(work, count)
    compute_queries(net, work, count)
    for index in range(now.candidates):
        candidate = work.candidates[index]
        if not candidate.waiting:
            continue
        score_word(net, work, row, index)
        decision = JOINS + net.moves.labels + candidate.tag
        for slot in work.waiting[index][: candidate.waiting]:
            logprob, word_logprob = work.shifted[index, slot], work.word_logprobs[slot]
            now.likeliest_word = max(now.likeliest_word, word_logprob)
            shift = logprob - work.items[work.batch_items[slot]].logprob
            now.likeliest_shift = max(now.likeliest_shift, shift + word_logprob)
            if logprob + word_logprob > _entry_score(work):
                word = word_vector(net, work, row, index)
                _arrive(work, _extend(work, slot, logprob, decision, word), word_logprob)
        candidate.waiting = 0


@kernel
def _try_every_tag(work: Workspace, count: int) -> None:
    """Let the first state that shifts score the word under each of its tags, in vain if need be.

    A garden path's word is likely under a tag that none of the leading derivations wants.
    """
    for slot in range(count):
        if work.queried[slot]:
            for index in range(work.now.candidates):
                candidate = work.candidates[index]
                if not candidate.waiting:
                    work.waiting[index, 0], work.shifted[index, slot] = slot, -np.inf
                    candidate.waiting = 1
            return


@kernel
def _entry_score(work: Workspace) -> float:
    """What a derivation must have, with its word, to enter the beam."""
    now = work.now
    worst = -work.arrived[0].key if now.arrived == now.width else now.lowest
    return max(worst, now.best - now.margin)


@kernel
def _arrive(work: Workspace, index: int, word_logprob: float) -> None:
    now, item = work.now, work.items[index]
    item.logprob += word_logprob
    heap.push(work.arrived, now.arrived, -item.logprob, index)
    if now.arrived == now.width:
        heap.pop(work.arrived, now.arrived + 1)
    else:
        now.arrived += 1
    now.best = max(now.best, item.logprob)
    hope = now.word_bound
    if now.likeliest_word > -np.inf:  # bet that no later derivation likes the word much more
        likeliest = max(now.likeliest_shift, now.likeliest_word - now.dearest_tag)
        hope = min(hope, likeliest + now.slack)
    now.floor = _entry_score(work) - hope


@kernel
def _finish(work: Workspace) -> int:
    """Sort the arrivals into the beam, and add their decisions at this word to the trail."""
    now = work.now
    while now.arrived and -work.arrived[0].key < now.best - now.margin:
        heap.pop(work.arrived, now.arrived)
        now.arrived -= 1
    for place in range(now.arrived):
        last = item = work.items[work.arrived[place].item]
        last.trail = now.trail
        while item.before != NONE:
            if now.trail == len(work.trail):
                return FULL_TRAIL
            mark = work.trail[now.trail]
            now.trail += 1
            mark.decision, item = item.decision, work.items[item.before]
            mark.previous = item.trail if item.before == NONE else now.trail
    now.beam = now.arrived
    for place in range(now.beam - 1, -1, -1):
        work.beam[place] = work.items[heap.pop(work.arrived, place + 1)]
        work.beam[place].before = NONE
    return DONE
