"""All the memory that one thread's search writes to.

A sentence alone gives each matrix product only a row or two. So several are searched together, each
on its own track, and their states are evaluated in one batch.

Kernels allocate nothing. When an array is full they return its code, having changed nothing that
matters; Python makes room, and calls them again.
"""

from typing import Any, NamedTuple

import numpy as np

from gardenpath.derivation.moves import JOINS
from gardenpath.kernels.jit.compiling import inlined
from gardenpath.kernels.memory import records
from gardenpath.kernels.network.packing import TAG_SCORES, Net
from gardenpath.kernels.network.states import ROLE_COUNT, STATE
from gardenpath.kernels.simd.matrices import Stage, new_stage
from gardenpath.kernels.simd.vectors import LANES, NEVER, aligned, padded

DONE, PAUSED, FULL_STATES, FULL_ITEMS, FULL_BACKPOINTERS, FULL_OUTPUT = range(6)

USUAL_STATES = 30  # at one word, for each derivation in the beam; few words need more
# Returning to Python after each word costs a fifth of the time, as each evicts the other's cache.
WORDS_AT_ONCE = 16
_LARGEST_BATCH = 64
_LARGEST_RING = 4096
# A wider beam fills a product by itself, and more tracks would only crowd the cache.
_TRACKS, _WIDEST_ON_TRACKS = 8, 6


class States(NamedTuple):
    """A state's *place* is its row in these. A word has one too, for its vector and products."""

    records: np.ndarray
    vectors: np.ndarray  # history vectors
    rounded: np.ndarray  # the same vectors in 8 bits
    scales: np.ndarray  # what 1 is worth in `rounded`, or 0 while it is not yet rounded
    cells: np.ndarray
    serials: np.ndarray  # [place, role matrix] -> that product's serial number, for the ring
    progress: np.ndarray  # written only if there are given spans


class Terms(NamedTuple):
    """The rows that are summed to give a state's gates."""

    rows: np.ndarray  # the symbols' embeddings, and then a ring buffer of products
    of_slot: np.ndarray  # [slot] -> how many rows it sums, and then their numbers
    jobs: np.ndarray  # [matrix of a role or of scores, source or target, job]: products to compute
    job_counts: np.ndarray


class StateBatch(NamedTuple):
    """The states that are evaluated together. A state's *slot* is its row in these arrays."""

    stage: Stage
    slots: np.ndarray  # 0, 1, 2...
    items: np.ndarray
    states: np.ndarray
    scores: np.ndarray  # [moves, labels or tags, slot]
    moves: np.ndarray  # [slot] -> the scores of its moves, with -inf for the illegal ones
    bases: np.ndarray  # [slot] -> what turns one of those into the derivation's log-probability
    gates: np.ndarray  # these two serve one slot at a time
    options: np.ndarray


class WordScores(NamedTuple):
    """Scratch space to score one track's word, for the slots that shift it."""

    waiting: np.ndarray  # [candidate] -> the slots that shift it
    shifted: np.ndarray  # [candidate, slot] -> log-probability before the word
    queried: np.ndarray  # [slot] -> whether it needs a query
    jobs: np.ndarray  # [source or target, job]: those queries
    queries: np.ndarray
    choices: np.ndarray
    logprobs: np.ndarray


class Track(NamedTuple):
    """The search of one sentence. In the workspace, each of these has a row for each track."""

    now: Any  # of NOW
    beam: np.ndarray  # the items that shifted the last word, best first
    items: np.ndarray  # all the items made at this word
    frontier: np.ndarray  # a heap of the items to expand, best first
    arrived: np.ndarray  # a heap of the items that shifted this word, worst first
    candidates: np.ndarray
    precedents: np.ndarray  # [symbol on top, the join that left it there or else JOINS]
    backpointers: np.ndarray  # the decisions of the derivations that made it into a beam
    free: np.ndarray  # its places for states; the first `now.taken` are in use


class Output(NamedTuple):
    finished: np.ndarray
    decisions: np.ndarray


class Beams(NamedTuple):
    """The beam after each word, which a word-by-word search keeps for its caller."""

    items: np.ndarray
    sizes: np.ndarray
    backpointer_ends: np.ndarray  # a word's links count from the end of the word before


class Workspace(NamedTuple):
    limits: Any
    counters: Any
    states: States
    terms: Terms
    batch: StateBatch
    words: WordScores
    tracks: Track
    output: Output
    beams: Beams


@inlined
def track_of(tracks: Track, n: int) -> Track:
    return Track(
        tracks.now[n],
        tracks.beam[n],
        tracks.items[n],
        tracks.frontier[n],
        tracks.arrived[n],
        tracks.candidates[n],
        tracks.precedents[n],
        tracks.backpointers[n],
        tracks.free[n],
    )


def batch_width(width: int) -> int:
    """The most states that one track adds to a batch."""
    return min(2 * width, _LARGEST_BATCH)


def track_count(width: int) -> int:
    return _TRACKS if width <= _WIDEST_ON_TRACKS else 1


def new_workspace(net: Net, width: int, tracks: int) -> Workspace:
    """A workspace for a beam, and a k-best list, of up to `width` derivations."""
    slots = min(tracks * batch_width(width), _LARGEST_BATCH)
    places, items, tags = 1024 + 2 * USUAL_STATES * width, 1024 + 100 * width, net.moves.tags
    embedding, term = net.embeddings.rows.shape[1], net.symbols.shape[1]
    columns = LANES * net.matrices.layout["panels"][net.scores :]
    # A wide beam keeps many stacks alive, whose products should outlast several words.
    ring = net.most_roles * slots + 100 + min(width * max(12, width // 2), _LARGEST_RING)
    rows = aligned((len(net.symbols) + ring, term))
    rows[: len(net.symbols)] = net.symbols
    return Workspace(
        np.zeros(1, records.LIMITS)[0],
        np.zeros(1, records.COUNTERS)[0],
        States(
            records=np.zeros(tracks * places, STATE),
            vectors=aligned((tracks * places, max(net.hidden, embedding))),
            rounded=aligned((tracks * places, padded(max(net.hidden, embedding) // 4))),
            scales=aligned((tracks * places,)),
            cells=aligned((tracks * places, net.hidden if net.gated else 0)),
            serials=_integers(tracks * places, net.scores),
            progress=np.zeros(tracks * places, records.PROGRESS),
        ),
        Terms(
            rows,
            of_slot=_integers(slots, 3 + 2 * ROLE_COUNT),
            jobs=_integers(net.scores + TAG_SCORES + 1, 2, slots),
            job_counts=_integers(net.scores + TAG_SCORES + 1),
        ),
        StateBatch(
            new_stage(3 * slots, max(net.hidden, embedding)),
            slots=np.arange(slots),
            items=_integers(slots),
            states=_integers(slots),
            scores=aligned((TAG_SCORES + 1, slots, int(columns[: TAG_SCORES + 1].max()))),
            moves=np.full((slots, LANES), NEVER, np.float32),
            bases=np.zeros(slots),
            gates=aligned((4 * net.hidden,)),
            options=np.zeros(len(net.chain_names) + LANES, records.OPTION),
        ),
        WordScores(
            waiting=_integers(tags, slots),
            shifted=np.zeros((tags, slots)),
            queried=_integers(slots),
            jobs=_integers(2, slots),
            queries=aligned((slots, embedding)),
            choices=aligned((slots, int(columns.max()))),
            logprobs=np.zeros(slots),
        ),
        Track(
            now=np.zeros(tracks, records.NOW),
            beam=np.zeros((tracks, width), records.ITEM),
            items=np.zeros((tracks, items), records.ITEM),
            frontier=np.zeros((tracks, items), records.HEAP),
            arrived=np.zeros((tracks, width + 1), records.HEAP),
            candidates=np.zeros((tracks, tags), records.CANDIDATE),
            precedents=np.zeros(
                (tracks, net.moves.labels + tags + 1, JOINS + 1), records.PRECEDENT
            ),
            backpointers=np.zeros((tracks, 1024 * width), records.BACKPOINTER),
            free=np.arange(tracks * places).reshape(tracks, places),
        ),
        Output(np.zeros(256, records.FINISHED), np.zeros(16384, np.int32)),
        Beams(np.zeros((WORDS_AT_ONCE, width), records.ITEM), *_integers(2, WORDS_AT_ONCE)),
    )


def _integers(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.int64)


# For each code of a full array: the group, and those of its arrays that grow.
GROWING = {
    FULL_STATES: ("states", States._fields),
    FULL_ITEMS: ("tracks", ("items", "frontier")),
    FULL_BACKPOINTERS: ("tracks", ("backpointers",)),
    FULL_OUTPUT: ("output", Output._fields),
}


def grown(work: Workspace, full: int) -> Workspace:
    """The same workspace, with twice the room where it was full."""
    name, fields = GROWING[full]
    group, axis, arrays = getattr(work, name), int(name == "tracks"), {}
    for field in fields:
        old = getattr(group, field)
        shape = tuple(2 * size if at == axis else size for at, size in enumerate(old.shape))
        arrays[field] = aligned(shape) if old.dtype == np.float32 else np.zeros(shape, old.dtype)
        arrays[field][tuple(map(slice, old.shape))] = old
    return work._replace(**{name: group._replace(**arrays)})
