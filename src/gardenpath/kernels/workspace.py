"""All the memory that one thread's search writes to.

Kernels allocate nothing. When an array is full they return its code, having changed nothing that
matters; Python makes room, and calls them again.
"""

from typing import Any, NamedTuple

import numpy as np

from gardenpath.kernels.matrices import Stage, new_stage
from gardenpath.kernels.packing import Net
from gardenpath.kernels.states import ROLE_COUNT, STATE
from gardenpath.kernels.vectors import LANES, aligned

DONE, PAUSED, FULL_STATES, FULL_ITEMS, FULL_TRAIL, FULL_OUTPUT = range(6)

FREE_TAG = -1  # the search tries the word's candidates
ANY_WORD = -2  # the search stops at `shift`, before the choice of a tag

MAX_BATCH = 64
USUAL_STATES = 30  # for each place in the beam; few words take more


def _record(floats: str, integers: str) -> np.dtype:
    fields = [(name, np.float64) for name in floats.split()]
    return np.dtype(fields + [(name, np.int64) for name in integers.split()])


# A derivation: `parent` state and one more decision. Its own `state` is made only when needed.
# `before` is the item that it extends; one that came from the last word's beam has its `trail`.
ITEM = _record("logprob before_word", "parent decision word state before trail length")
HEAP = _record("key", "item")
CANDIDATE = _record("logprob", "tag entry word waiting")
OPTION = _record("logprob", "decision")
RESULT = _record("logprob", "sentence words_end spans_end")
TRAIL = np.dtype([("decision", np.int32), ("previous", np.int32)])

NOW = _record(
    # The search at this word: see beam.py.
    "margin slack dearest_tag lowest floor best word_bound likeliest_word likeliest_shift",
    "beam_width k_best branching batch_width width given closing cornered next_word "
    # How much of each array is in use.
    "beam items frontier arrived candidates taken products trail results words spans "
    # Where to go on after a pause, and a count for benchmarks.
    "sentence position evaluated",
)


class Workspace(NamedTuple):
    now: Any  # one record of NOW
    stage: Stage

    states: np.ndarray  # words take places here too, but use only their vector and products
    vectors: np.ndarray  # [state] -> history vector
    cells: np.ndarray
    product_serial: np.ndarray  # [state, role matrix] -> when that product was computed
    free: np.ndarray  # places in `states`; the first `now.taken` are in use
    products: np.ndarray  # a ring: a product stays until newer ones push it out

    beam: np.ndarray
    items: np.ndarray
    frontier: np.ndarray  # a heap of the items to expand, best first
    arrived: np.ndarray  # a heap of the items that shifted the word, worst first
    candidates: np.ndarray
    options: np.ndarray
    trail: np.ndarray  # the decisions of the derivations that made it into a beam

    batch_items: np.ndarray  # these are all by slot in the batch
    batch_states: np.ndarray
    slots: np.ndarray  # 0, 1, 2...
    terms: np.ndarray  # [slot, role] -> row of `products`
    jobs: np.ndarray  # [role matrix, source or target, job]
    job_counts: np.ndarray
    total: np.ndarray
    scores: np.ndarray
    waiting: np.ndarray  # [candidate] -> the slots that shift it
    shifted: np.ndarray  # [candidate, slot] -> log-probability before the word
    word_logprobs: np.ndarray
    queried: np.ndarray
    queries: np.ndarray
    choices: np.ndarray

    results: np.ndarray
    tags: np.ndarray  # [word of a result]
    spans: np.ndarray  # [span, name / start / end], counting words through all results
    stack: np.ndarray  # [depth, symbol / start]


class Sentences(NamedTuple):
    """Each array but `starts` has a row for each token, and one for each sentence's end."""

    starts: np.ndarray
    rows: np.ndarray  # see model/features.py
    given: np.ndarray  # a tag, FREE_TAG or ANY_WORD
    contexts: np.ndarray  # an encoder's vectors, or summaries of the words before, or empty
    forced: np.ndarray  # if not empty, the only derivation to follow


def batch_width(beam: int) -> int:
    return min(2 * beam, MAX_BATCH)


def new_workspace(net: Net, width: int) -> Workspace:
    """For a beam, and a k-best list, of up to `width`."""
    batch, tags = batch_width(width), net.moves.tags
    states, items = 2048 + 2 * USUAL_STATES * width, 4096 + 100 * width
    embedding, gates = net.embeddings.rows.shape[1], net.symbols.shape[1]
    vector_width = max(net.hidden, embedding)
    columns = LANES * net.matrices.layout["panels"][net.scores :]
    now = np.zeros(1, NOW)[0]
    now["batch_width"] = batch

    def integers(*shape: int) -> np.ndarray:
        return np.zeros(shape, np.int64)

    return Workspace(
        now=now,
        stage=new_stage(3 * batch, vector_width),
        states=np.zeros(states, STATE),
        vectors=aligned((states, vector_width)),
        cells=aligned((states, net.hidden if net.gated else 0)),
        product_serial=integers(states, net.scores),
        free=np.arange(states),
        products=aligned((ROLE_COUNT * batch + 32 + 12 * min(width, 256), gates)),
        beam=np.zeros(width, ITEM),
        items=np.zeros(items, ITEM),
        frontier=np.zeros(items, HEAP),
        arrived=np.zeros(width + 1, HEAP),
        candidates=np.zeros(tags, CANDIDATE),
        options=np.zeros(len(net.chain_names) + LANES, OPTION),
        trail=np.zeros(1024 * width, TRAIL),
        batch_items=integers(batch),
        batch_states=integers(batch),
        slots=np.arange(batch),
        terms=integers(batch, ROLE_COUNT),
        jobs=integers(net.scores + 1, 2, batch),
        job_counts=integers(net.scores),
        total=aligned((gates,)),
        scores=aligned((batch, int(columns[0]))),
        waiting=integers(tags, batch),
        shifted=np.zeros((tags, batch)),
        word_logprobs=np.zeros(batch),
        queried=integers(batch),
        queries=aligned((batch, embedding)),
        choices=aligned((batch, int(columns.max()))),
        results=np.zeros(256, RESULT),
        tags=integers(8192),
        spans=integers(16384, 3),
        stack=integers(8192, 2),
    )


_GROWING = {
    FULL_STATES: ("states", "vectors", "cells", "product_serial"),
    FULL_ITEMS: ("items", "frontier"),
    FULL_TRAIL: ("trail",),
    FULL_OUTPUT: ("results", "tags", "spans", "stack"),
}


def grown(work: Workspace, full: int) -> Workspace:
    """The same workspace, with twice the room where it was full."""
    arrays: dict[str, Any] = {}
    for name in _GROWING[full]:
        old = getattr(work, name)
        shape = (2 * len(old), *old.shape[1:])
        arrays[name] = aligned(shape) if old.dtype == np.float32 else np.zeros(shape, old.dtype)
        arrays[name][: len(old)] = old
    if full == FULL_STATES:
        arrays["free"] = np.append(work.free, np.arange(len(work.states), 2 * len(work.states)))
    return work._replace(**arrays)
