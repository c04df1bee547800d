"""The records that the search reads and writes, and the sentences that it is given."""

from typing import NamedTuple

import numpy as np


def _record(floats: str, integers: str) -> np.dtype:
    fields = [(name, np.float64) for name in floats.split()]
    return np.dtype(fields + [(name, np.int64) for name in integers.split()])


# A derivation: its `parent` state and one more decision. Its own `state` is made only when needed.
# `before` is the item that it extends; one that led into a beam has its place on the `trail`.
ITEM = _record("logprob before_word", "parent decision word state before trail length node")
HEAP = _record("key", "item")
# A tag for the next word: its entry and the place of its vector, and how many slots shift it.
CANDIDATE = _record("logprob", "tag entry word waiting")
# Of one sort of step at this word: the first one's score, and the most that any went on to add.
PRECEDENT = _record("first gain", "")
OPTION = _record("logprob", "decision")
TRAIL = np.dtype([("decision", np.int32), ("previous", np.int32)])
# A finished derivation, with the range of its decisions.
FINISHED = _record("logprob", "sentence start end node")
# Of a trie of derivations. The first nodes are the sentences' roots.
NODE = np.dtype([(name, np.int32) for name in ("decision", "child", "sibling")])

# The settings of a search, which `pruning.py` applies. No derivation may fall to `lowest`.
LIMITS = _record(
    "margin slack dearest_tag lowest",
    "beam k_best branching batch_width by_word by_precedent",
)

# What all tracks count together. `blocked` is the position that last ran out of states.
TALLY = _record("", "started finished decisions products evaluated blocked")

# How far one track has come.
NOW = _record(
    # What `pruning.py` knows at this word.
    "floor best word_bound likeliest_word likeliest_shift cutoff",
    "width states_left greedy "
    # The word: its sentence, its row, what is given of its tag, and the place of its context.
    "sentence position begun given closing context "
    # How much of each of the track's arrays is in use, and the places taken before this word.
    "beam items frontier arrived candidates taken trail taken_before "
    # Its slots in the batch, and how many options above `cutoff` the state in hand has.
    "first_slot end_slot options",
)

# In place of a given tag:
FREE_TAG = -1  # the search tries the word's usual tags
ANY_WORD = -2  # the search stops at `shift`, before the choice of a tag
EVERY_TAG = -3


class Sentences(NamedTuple):
    """`rows`, `given` and `contexts` have a row for each token, and for each sentence's end."""

    starts: np.ndarray
    order: np.ndarray  # in which to take the sentences
    rows: np.ndarray  # see model/features.py
    given: np.ndarray
    contexts: np.ndarray  # an encoder's vectors, or summaries of the words before, or empty
    trie: np.ndarray  # if not empty, the only derivations to follow


NO_CONTEXTS = np.zeros((0, 0), np.float32)
NO_TRIE = np.zeros(0, NODE)
