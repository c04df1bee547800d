"""The records that the search reads and writes, and the sentences that it is given."""

from typing import NamedTuple

import numpy as np


def _record(**fields: type) -> np.dtype:
    return np.dtype(list(fields.items()))


_Float, _Int = np.float64, np.int64

# A derivation: a state and one more decision. Its own state is made only if it is expanded.
ITEM = _record(
    logprob=_Float,
    before_word=_Float,  # its log-probability without that of the word just shifted
    parent=_Int,  # the state that took the decision
    decision=_Int,
    word=_Int,  # the place of the shifted word's vector
    state=_Int,
    before=_Int,  # the item that it extends
    backpointer=_Int,  # recorded only if it leads into a beam
    length=_Int,  # in decisions
    node=_Int,  # in the trie, when given derivations are scored
)
HEAP = _record(key=_Float, item=_Int)
OPTION = _record(logprob=_Float, decision=_Int)
BACKPOINTER = _record(decision=np.int32, previous=np.int32)
# A tag for the next word: its entry, the place of its vector, and how many slots wait to shift it.
CANDIDATE = _record(logprob=_Float, tag=_Int, entry=_Int, word=_Int, waiting=_Int)
# For one type of step at this word: the first one's score, and the most that any went on to add.
PRECEDENT = _record(first=_Float, gain=_Float)
# A finished derivation, with the range of its decisions.
FINISHED = _record(logprob=_Float, sentence=_Int, start=_Int, end=_Int, node=_Int)
# A node in a trie of derivations. The first nodes are the sentences' roots.
NODE = _record(decision=np.int32, child=np.int32, sibling=np.int32)
# The given spans over the same words, as in `derivation/spans.py`. Positions are rows of a batch.
GOAL = _record(
    end=_Int,
    last_cut=_Int,
    longer=_Int,  # the next goal with the same start, or NONE
    longest_end=_Int,  # of those with the same start
    table=_Int,  # its first row
    all_due=_Int,
)
# How far the node on top of a state has got with the given spans.
PROGRESS = _record(
    end=np.int32,  # of its words so far
    limit=np.int32,  # the furthest that its spine may end, for the sake of the nodes below
    goal=np.int32,  # its spine's shortest that ends here or later, or NONE
    due=np.int32,  # the labels that it, or a parent over the same words, has yet to provide
)

# The settings of a search, as in `decoding/settings.py`.
LIMITS = _record(
    margin=_Float,
    slack=_Float,
    max_tag_cost=_Float,
    lowest=_Float,  # every derivation must score above this
    beam=_Int,
    k_best=_Int,
    branching=_Int,
    batch_width=_Int,  # the most states that one track adds to a batch
    by_word=_Int,  # whether the beam after each word is kept for the caller
    by_precedent=_Int,
)

# What all the tracks count together.
COUNTERS = _record(
    started=_Int,  # sentences
    finished=_Int,  # derivations in the output
    decisions=_Int,  # in the output
    products=_Int,  # of a vector and a role's matrix
    evaluated=_Int,  # states
    blocked=_Int,  # the position that last ran out of states
)

# Where one track is now.
NOW = _record(
    # What pruning knows at this word.
    floor=_Float,  # a derivation at or below this score is dropped
    best=_Float,  # the best score that has shifted the word
    word_bound=_Float,  # no state can give the word a higher log-probability
    likeliest_word=_Float,  # the highest that a state has given it so far
    likeliest_shift=_Float,  # the same, with the log-probability of shifting its tag
    cutoff=_Float,  # what an option of the state in hand must beat
    width=_Int,  # of the beam that is being filled
    states_left=_Int,  # before the search turns greedy
    greedy=_Int,
    # The word.
    sentence=_Int,
    position=_Int,  # its row in `SentenceArrays`
    begun=_Int,
    given=_Int,  # its tag, or one of the codes below
    closing=_Int,  # whether this is the end of the sentence, and not a word
    context=_Int,  # the place of its vector from an encoder or a summary
    # How much is in use of the track's array with the same name.
    beam=_Int,
    items=_Int,
    frontier=_Int,
    arrived=_Int,
    candidates=_Int,
    backpointers=_Int,
    taken=_Int,  # how many of its places for states are in use
    taken_before=_Int,  # and how many were when the word began
    # Its part of the batch.
    first_slot=_Int,
    end_slot=_Int,
    options=_Int,  # how many the state in hand has above the cutoff
)

# In place of a given tag:
FREE_TAG = -1  # the search tries the word's usual tags
ANY_WORD = -2  # the search stops at `shift`, before the choice of a tag
EVERY_TAG = -3  # the search tries the unusual tags too


class Goals(NamedTuple):
    """The given spans of a batch."""

    records: np.ndarray  # of GOAL
    firsts: np.ndarray  # [row] -> the shortest that starts there, or NONE
    tables: np.ndarray


class SentenceArrays(NamedTuple):
    """`rows`, `given` and `contexts` have a row for each token, and for each sentence's end."""

    starts: np.ndarray
    order: np.ndarray  # in which to take the sentences
    rows: np.ndarray  # see model/features.py
    given: np.ndarray
    contexts: np.ndarray  # an encoder's vectors, or summaries of the words before, or empty
    trie: np.ndarray  # if not empty, the only derivations to follow
    goals: Goals


NO_CONTEXTS = np.zeros((0, 0), np.float32)
NO_TRIE = np.zeros(0, NODE)
NO_GOALS = Goals(np.zeros(0, GOAL), np.zeros(0, np.int64), np.zeros((0, 0), np.int16))
