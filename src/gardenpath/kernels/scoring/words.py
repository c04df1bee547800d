"""The compiled word model: a word's candidate tags, its probability under each, its vector."""

import math
from typing import Any

import numpy as np

from gardenpath.derivation.moves import MOVES
from gardenpath.kernels.jit.compiling import as_int, kernel
from gardenpath.kernels.memory.allocation import allocate
from gardenpath.kernels.memory.records import FREE_TAG
from gardenpath.kernels.memory.workspace import Track, Workspace
from gardenpath.kernels.network.packing import MOVE_SCORES, PAIR_TABLE, TAG_TABLE, Net, embed
from gardenpath.kernels.network.states import NONE
from gardenpath.kernels.network.word_tables import WordTables
from gardenpath.kernels.scoring.step import multiply_states
from gardenpath.kernels.simd.matrices import multiply
from gardenpath.kernels.simd.vectors import add_row, copy_row, log_normalizer
from gardenpath.model.features import CASING, CASINGS, FORM, LISTED
from gardenpath.model.words.emissions import NEW_WORD_LOGPROB


@kernel
def add_candidate(track: Track, tag: int, entry: int, logprob: float) -> None:
    now = track.now
    candidate = track.candidates[now.candidates]
    candidate.tag, candidate.entry, candidate.logprob = tag, entry, logprob
    candidate.word, candidate.waiting = NONE, 0
    now.candidates += 1
    now.word_bound = max(now.word_bound, logprob)


@kernel
def find_candidates(words: WordTables, track: Track, row: np.ndarray, first: int, end: int) -> None:
    """Add the word's candidates among the tags from `first` up to `end`."""
    emissions, listed, form = words.emissions, row[LISTED], row[FORM]
    pair, pairs_end, unsettled, word_logprob = 0, 0, True, NEW_WORD_LOGPROB
    if listed != NONE:
        pair, pairs_end = emissions.pair_start[listed], emissions.pair_start[listed + 1]
        unsettled, word_logprob = not emissions.word_settled[listed], emissions.word_logprob[form]
    for tag in range(first, end):
        while pair < pairs_end and emissions.pair_tag[pair] < tag:
            pair += 1
        if pair < pairs_end and emissions.pair_tag[pair] == tag:
            usual, entry = emissions.pair_usual[pair], as_int(emissions.pair_entry[pair])
            logprob = np.float64(emissions.pair_logprob[pair])
        else:
            usual = unsettled and emissions.tail_usual[form, tag]
            entry = as_int(emissions.tail_entry[form, tag])
            logprob = emissions.tail_logprob[form, tag] + word_logprob
        if usual or track.now.given != FREE_TAG:
            add_candidate(track, tag, entry, logprob)


@kernel
def word_vector(net: Net, work: Workspace, track: Track, row: np.ndarray, candidate: Any) -> int:
    """The place of the candidate's vector, which is made when a derivation first shifts it."""
    embeddings = net.embeddings
    if candidate.word == NONE:
        candidate.word = allocate(work.states, track)
        vector = work.states.vectors[candidate.word]
        if embeddings.starts[PAIR_TABLE] == NONE:
            embed(embeddings, row, vector)
        else:
            copy_row(vector, embeddings.rows[embeddings.starts[PAIR_TABLE] + candidate.entry])
        add_row(vector, embeddings.rows[embeddings.starts[TAG_TABLE] + candidate.tag])
    return candidate.word


@kernel
def compute_queries(words: WordTables, net: Net, work: Workspace, track: Track) -> None:
    """Project the history vectors of the slots that shift, to compare them with words' vectors."""
    queries, vectors, jobs = work.words.queries, work.states.vectors, 0
    sources, targets = work.words.jobs[0], work.words.jobs[1]
    for slot in range(track.now.first_slot, track.now.end_slot):
        if work.words.queried[slot]:
            sources[jobs], targets[jobs] = work.batch.states[slot], slot
            work.words.queried[slot] = False
            jobs += 1
    multiply_states(net, work, words.query, sources[:jobs], queries, targets)
    if track.now.context != NONE:  # the summary
        for slot in targets[:jobs]:
            add_row(queries[slot], vectors[track.now.context][: queries.shape[1]])


@kernel
def score_word(
    words: WordTables, net: Net, work: Workspace, row: np.ndarray, candidate: Any, slots: np.ndarray
) -> None:
    """Put log P(word | tag, history) in `work.words.logprobs`, for each of the slots."""
    for slot in slots:
        work.words.logprobs[slot] = candidate.logprob
        if row[CASING] < CASINGS:
            scores, bias = work.batch.scores[MOVE_SCORES, slot], words.casing_bias[candidate.entry]
            chosen = scores[MOVES + row[CASING]] + bias[row[CASING]]
            total = 0.0
            for casing in range(CASINGS):
                total += math.exp(min(scores[MOVES + casing] + bias[casing] - chosen, 600.0))
            work.words.logprobs[slot] -= math.log(total)
    tag, entry = candidate.tag, candidate.entry
    word_class = as_int(words.emissions.entry_class[entry])
    _choose(net, work, slots, words.first_tag + tag, words.class_start[tag:], word_class)
    _choose(net, work, slots, words.first_class + word_class, words.entry_start[word_class:], entry)


@kernel
def _choose(
    net: Net, work: Workspace, slots: np.ndarray, matrix: int, bounds: np.ndarray, chosen: int
) -> None:
    """Add the log-probability of `chosen` among the choices from bounds[0] to bounds[1]."""
    queries, choices, count = work.words.queries, work.words.choices, as_int(bounds[1] - bounds[0])
    if count > 1:
        multiply(net.matrices, matrix, work.batch.stage, queries, slots, choices, slots)
        for slot in slots:
            scores = choices[slot]
            normalizer = log_normalizer(scores, as_int(0), count)
            work.words.logprobs[slot] += scores[chosen - bounds[0]] - normalizer
