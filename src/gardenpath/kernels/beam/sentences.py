"""The search over whole sentences, several at a time."""

import numpy as np

from gardenpath.kernels.beam import precedents, pruning
from gardenpath.kernels.beam.advance import begin_word, expand_batch, finish_word, take_batch
from gardenpath.kernels.jit.compiling import as_int, by_reference, entry, kernel
from gardenpath.kernels.memory.records import SentenceArrays
from gardenpath.kernels.memory.workspace import (
    DONE,
    FULL_OUTPUT,
    FULL_STATES,
    PAUSED,
    USUAL_STATES,
    Beams,
    Track,
    Workspace,
    track_of,
)
from gardenpath.kernels.network.packing import Net
from gardenpath.kernels.network.states import NONE
from gardenpath.kernels.scoring.scores import score_choices
from gardenpath.kernels.scoring.step import evaluate

STATES_BETWEEN_PAUSES = 100_000  # the kernel returns this often, so that Python sees Ctrl-C

_READY = -1  # a track has derivations to expand


@entry
def search(whole_net: Net, workspace: Workspace, batch: SentenceArrays) -> int:
    """Go on until every track is done. A track's own steps do not depend on the others'."""
    net, work, sentences = by_reference(whole_net), by_reference(workspace), by_reference(batch)
    pause, tracks = work.counters.evaluated + STATES_BETWEEN_PAUSES, len(work.tracks.now)
    while work.counters.evaluated <= pause:
        count, stop = as_int(0), as_int(DONE)
        for number in range(tracks):
            track = by_reference(track_of(work.tracks, number))
            track.now.first_slot = track.now.end_slot = count
            if stop != DONE or count + work.limits.batch_width > len(work.batch.slots):
                continue
            status = _move_on(net, work, track, sentences)
            stop = take_batch(net, work, track, sentences, count) if status == _READY else status
            count, work.counters.blocked = track.now.end_slot, track.now.position
        evaluate(net, work, count)
        score_choices(net, work)
        for number in range(tracks):
            if work.tracks.now[number].end_slot > work.tracks.now[number].first_slot:
                expand_batch(net, work, by_reference(track_of(work.tracks, number)), sentences)
        if stop != DONE or not count:
            return stop
    return PAUSED


@kernel
def _move_on(net: Net, work: Workspace, track: Track, sentences: SentenceArrays) -> int:
    """Finish words and sentences, and begin the next, until there is something to expand."""
    now = track.now
    while True:
        if now.begun:
            if work.limits.by_precedent:
                precedents.drop_hopeless(work, track, -np.inf)
            if pruning.goes_on(track):
                return _READY
            status = finish_word(work, track)
            if status != DONE:
                return status
            if work.limits.by_word:
                _keep_beam(work.beams, track)
        elif now.sentence == NONE:
            if work.counters.started == len(sentences.order):
                return DONE
            _begin_sentence(work, track, sentences)
        elif now.position < sentences.starts[now.sentence + 1]:
            if now.taken + USUAL_STATES * len(track.beam) > len(track.free):
                return FULL_STATES  # running out in the middle of a word would waste its work
            begin_word(net, work, track, sentences)
        elif work.limits.by_word or _write_out(work, track):
            now.sentence = NONE
        else:
            return FULL_OUTPUT


@kernel
def _begin_sentence(work: Workspace, track: Track, sentences: SentenceArrays) -> None:
    now, start = track.now, track.beam[0]
    now.sentence = sentences.order[work.counters.started]
    now.position, now.backpointers = sentences.starts[now.sentence], 0
    work.counters.started += 1
    if not work.limits.by_word:  # word by word, the caller has put a beam there
        now.taken, now.beam = 0, 1
        start.logprob, start.length, start.node = 0.0, 0, now.sentence
        start.parent = start.word = start.backpointer = NONE


@kernel
def _keep_beam(beams: Beams, track: Track) -> None:
    """Copy the beam out. The next word's backpointers will end at a place in this copy."""
    now, word = track.now, track.now.position - 1
    start = beams.backpointer_ends[word - 1] if word else 0
    beams.sizes[word], beams.backpointer_ends[word] = now.beam, now.backpointers
    for pointer in track.backpointers[start : now.backpointers]:
        if pointer.previous >= 0:
            pointer.previous -= start
    for place in range(now.beam):
        track.beam[place].backpointer -= start
        beams.items[word, place] = track.beam[place]
        track.beam[place].backpointer = ~place


@kernel
def _write_out(work: Workspace, track: Track) -> bool:
    """Write out the finished derivations, best first. Returns False if there is no room."""
    counters, output, end = work.counters, work.output, work.counters.decisions
    for place in range(track.now.beam):
        end += track.beam[place].length
    if end > len(output.decisions) or counters.finished + track.now.beam > len(output.finished):
        return False
    for place in range(track.now.beam):
        item, finished = track.beam[place], output.finished[counters.finished]
        finished.logprob, finished.sentence = item.logprob, track.now.sentence
        finished.start, finished.end = counters.decisions, counters.decisions + item.length
        finished.node, pointer = item.node, item.backpointer
        for step in range(finished.end - 1, finished.start - 1, -1):
            output.decisions[step] = track.backpointers[pointer].decision
            pointer = track.backpointers[pointer].previous
        counters.finished, counters.decisions = counters.finished + 1, finished.end
    return True
