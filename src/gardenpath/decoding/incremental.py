"""The compiled search, word by word, from any beam that the caller has kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import NamedTuple
from weakref import WeakSet

import numpy as np

from gardenpath.decoding.engine import Engine
from gardenpath.decoding.settings import Settings
from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.moves import ATTACH, JOINS, PROJECT, SHIFT
from gardenpath.kernels.beam.backpointers import count_moves
from gardenpath.kernels.encoders.summary import Summary
from gardenpath.kernels.memory.records import (
    ANY_WORD,
    FREE_TAG,
    ITEM,
    NO_CONTEXTS,
    NO_GOALS,
    NO_TRIE,
    SentenceArrays,
)
from gardenpath.kernels.memory.workspace import WORDS_AT_ONCE
from gardenpath.kernels.network.states import NONE
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.trees.tree import Tree

_ONLY_SENTENCE = np.zeros(1, np.int64)


class Moves(NamedTuple):
    """What each derivation of a beam did since the word before."""

    origins: np.ndarray  # the place, in the beam before, of the derivation that it extends
    projections: np.ndarray
    joins: np.ndarray


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class History:
    """One word's decisions. A link below 0 leads to the place `~link` in the `previous` beam."""

    previous: History | None
    token: str | None  # None is the end of the sentence
    backpointers: np.ndarray  # has each distinct move since the word before
    last_links: np.ndarray  # [place in the beam]
    logprobs: np.ndarray  # [place in the beam]
    before_word: float  # the beam's log-probability, without that of the word given its tag

    def backwards(self) -> Iterator[History]:
        history: History | None = self
        while history:
            yield history
            history = history.previous

    def tokens(self) -> list[str]:
        return [word.token for word in self.backwards() if word.token is not None][::-1]

    def by_word(self, place: int) -> Iterator[list[int]]:
        """A derivation's decisions up to each shift, the last word's first."""
        for word in self.backwards():
            decisions, link = [], word.last_links.item(place)
            while link >= 0:
                decision, link = word.backpointers.item(link)
                decisions.append(decision)
            place = ~link
            yield decisions[::-1]

    def decisions(self, place: int) -> list[int]:
        return [decision for word in list(self.by_word(place))[::-1] for decision in word]

    def moves(self) -> Moves:
        links = self.last_links.copy()
        steps, joins = np.zeros((2, len(links)), np.int64)
        count_moves(self.backpointers, links, steps, joins)
        return Moves(~links, steps - joins - (self.token is not None), joins)


class Beam:
    """The derivations of a prefix, best first. It never changes."""

    def __init__(self, items: np.ndarray, history: History | None, summary: Summary | None) -> None:
        self.items, self.history, self.summary = items, history, summary
        self.logprob = float(np.logaddexp.reduce(items["logprob"]))  # -inf if it is empty

    @cached_property
    def shares(self) -> np.ndarray:
        return np.exp(self.items["logprob"] - self.logprob)


class IncrementalSearch:
    """One workspace for all the beams that grow from a start. Threads take turns in it.

    A network state stays as long as some live beam reaches it. Decisions are copied out after each
    word, so the workspace does not grow with the prefix.
    """

    def __init__(self, engine: Engine, settings: Settings) -> None:
        self.engine, self.settings = engine, settings
        self._work = engine.workspace(settings, by_word=True)
        self._first_size = len(self._work.states.records)
        self._live: WeakSet[Beam] = WeakSet()
        self._lock = Lock()
        self._branching = int(self._work.limits["branching"])
        self._links = ~np.arange(settings.beam)

    def __del__(self) -> None:
        if hasattr(self, "_first_size") and len(self._work.states.records) == self._first_size:
            self.engine.keep_spare(self._work)

    def start(self) -> Beam:
        items = np.zeros(1, ITEM)
        items["parent"] = items["word"] = NONE
        summarizer = self.engine.encoder.summarizer
        return Beam(items, None, summarizer.start() if summarizer else None)

    def advance(self, beam: Beam, token: str) -> Beam:
        return self._advanced(beam, [token])[0]

    def read(self, beam: Beam, tokens: Sequence[str]) -> Iterator[Beam]:
        """The beam after each token. It is quicker than `advance`, and gives the same."""
        for first in range(0, len(tokens), WORDS_AT_ONCE):
            beams = self._advanced(beam, tokens[first : first + WORDS_AT_ONCE])
            yield from beams
            beam = beams[-1]

    def close(self, beam: Beam, k_best: int, lowest: float = -np.inf) -> Beam:
        """The best derivations that end the sentence here, of those that score above `lowest`."""
        batch = self._next_word(beam, None)
        with self._lock:
            self._run(beam, batch, k_best, lowest)
            return self._extended(beam, None)

    def about_to_shift(self, beam: Beam, lowest: float = -np.inf) -> tuple[np.ndarray, np.ndarray]:
        """The best derivations that go on to any word: log-probabilities and history vectors."""
        batch = self._next_word(beam, "any", ANY_WORD)
        with self._lock:
            self._run(beam, batch, lowest=lowest)
            items = _copied(self._items_after(0))
            vectors = self._work.states.vectors[items["parent"]]
        return items["logprob"], vectors[:, : self.engine.model.config.network.hidden]

    def expected(self, beam: Beam, lowest: float = -np.inf) -> Beam:
        """The same derivations, with their moves. Each ends in a shift that stands for any."""
        batch = self._next_word(beam, "any", ANY_WORD)
        with self._lock:
            self._run(beam, batch, lowest=lowest)
            return self._extended(beam, "any")

    def tree(self, beam: Beam, place: int) -> Tree:
        history = beam.history
        decisions, tokens = (history.decisions(place), history.tokens()) if history else ([], [])
        grammar = self.engine.model.grammar
        if history and history.token is not None:
            decisions += self._likely_joins(beam, place, _must_attach(grammar, decisions))
        return grammar.build(decisions, tokens)

    def _likely_joins(self, beam: Beam, place: int, must_attach: list[bool]) -> list[int]:
        """How each node on the stack will join the one below it, from the top down.

        A derivation says whether a node is a child or a modifier only when the node is complete.
        So the model is asked: it ends the sentence here, by its likeliest move at each step.
        """
        alone, batch = Beam(beam.items[place : place + 1], None, None), self._next_word(beam, None)
        with self._lock:
            self._run(alone, batch, branching=1)
            ended = self._extended(alone, None)
        assert ended.history
        moves = ended.history.decisions(0) if len(ended.items) else []
        joins = (move for move in moves if move < JOINS)
        return [ATTACH if must else join for join, must in zip(joins, must_attach, strict=False)]

    def _advanced(self, beam: Beam, tokens: Sequence[str]) -> list[Beam]:
        rows, summaries = self.engine.model.lexicon.encode([tokens])[:-1], [beam.summary]
        for row in rows:
            summary, summarizer = summaries[-1], self.engine.encoder.summarizer
            summaries.append(summarizer.after(summary, row) if summary and summarizer else None)
        beams = [beam]
        with self._lock:
            self._run(beam, _batch(rows, summaries[:-1], FREE_TAG))
            for word, token in enumerate(tokens):
                beams.append(self._extended(beams[-1], token, word, summaries[word + 1]))
            self._live.update(beams[1:])
        return beams[1:]

    def _next_word(self, beam: Beam, token: str | None, tag: int = FREE_TAG) -> SentenceArrays:
        """A batch of one token, where None is the end of the sentence."""
        rows = self.engine.model.lexicon.encode([[] if token is None else [token]])
        return _batch(rows[:1], [beam.summary], tag)

    def _run(
        self,
        beam: Beam,
        batch: SentenceArrays,
        k_best: int = 1,
        lowest: float = -np.inf,
        branching: int = 0,
    ) -> None:
        work, size = self._work, len(beam.items)
        limits, now, items = work.limits, work.tracks.now[0], work.tracks.beam[0]
        _as_bytes(items[:size])[:] = _as_bytes(beam.items)
        items["backpointer"], now["beam"] = self._links, size
        limits["k_best"], limits["lowest"] = k_best, lowest
        limits["branching"] = branching or self._branching
        try:
            self._work = self.engine.run(work, batch, self._needed_items)
        except BaseException:
            now["taken"] = work.tracks.free.size  # Ctrl-C may have lost a newer list of free places
            raise

    def _needed_items(self) -> list[np.ndarray]:
        """The items of the live beams, and of the beams that the present run has made so far."""
        made = map(self._items_after, range(self._work.tracks.now[0]["position"]))
        return [*(beam.items for beam in self._live), *made]

    def _items_after(self, word: int) -> np.ndarray:
        return self._work.beams.items[word, : self._work.beams.sizes[word]]

    def _extended(
        self, beam: Beam, token: str | None, word: int = 0, summary: Summary | None = None
    ) -> Beam:
        """The beam after the word with this number in the last run."""
        items, ends = _copied(self._items_after(word)), self._work.beams.backpointer_ends
        pointers = _copied(
            self._work.tracks.backpointers[0, ends[word - 1] if word else 0 : ends[word]]
        )
        links, logprobs = items["backpointer"].astype(np.int32), items["logprob"].copy()
        before_word = float(np.logaddexp.reduce(items["before_word"]))
        history = History(beam.history, token, pointers, links, logprobs, before_word)
        return Beam(items, history, summary)


def _batch(rows: np.ndarray, summaries: Sequence[Summary | None], tag: int) -> SentenceArrays:
    """Rows as the kernel reads them. Each of the `summaries` covers the words before its row."""
    vectors = [summary.vector for summary in summaries if summary]
    contexts = np.concatenate(vectors) if vectors else NO_CONTEXTS
    starts, given = np.array([0, len(rows)]), np.array([tag] * len(rows))
    return SentenceArrays(starts, _ONLY_SENTENCE, rows, given, contexts, NO_TRIE, NO_GOALS)


def _must_attach(grammar: Grammar, decisions: list[int]) -> list[bool]:
    """For each node under the top one, downwards: whether its only child has its own label.

    It waits for more, as in `[NP [NP tea] and ...`, and ending early would force a modifier on it.
    """
    stack = [("", False)]
    for decision in decisions:
        if (move := grammar.move(decision)) == SHIFT:
            stack.append(("", False))
        elif move == PROJECT:
            chain = grammar.labels[decision - JOINS] or (ROOT_LABEL,)
            stack[-1] = chain[0], chain[-1] == stack[-1][0]
        else:
            stack[-2:] = [(stack[-2][0], False)]
    return [waits for _, waits in stack[-2::-1]]


def _as_bytes(records: np.ndarray) -> np.ndarray:
    """NumPy copies records field by field, which is several times slower."""
    return records.view(np.uint8)


def _copied(records: np.ndarray) -> np.ndarray:
    return _as_bytes(records).copy().view(records.dtype)
