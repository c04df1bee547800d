"""The compiled search, one word at a time, from any beam that the caller has kept."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import NamedTuple
from weakref import WeakSet

import numpy as np

from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.moves import ATTACH, JOINS, PROJECT, SHIFT
from gardenpath.kernels.states import NONE
from gardenpath.kernels.summary import Summary
from gardenpath.kernels.workspace import ANY_WORD, FREE_TAG, ITEM, Sentences, Workspace
from gardenpath.search.engine import Engine
from gardenpath.search.settings import Settings
from gardenpath.trees.node import ROOT_LABEL
from gardenpath.trees.tree import Tree

_ONE_ROW, _NOT_FORCED = np.array([0, 1]), np.zeros(0, np.int64)
_NO_CONTEXTS = np.zeros((0, 0), np.float32)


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
    trail: np.ndarray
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
                decision, link = word.trail.item(link)
                decisions.append(decision)
            place = ~link
            yield decisions[::-1]

    def decisions(self, place: int) -> list[int]:
        return [decision for word in list(self.by_word(place))[::-1] for decision in word]

    def moves(self) -> Moves:
        links = self.last_links.copy()
        steps, joins = np.zeros((2, len(links)), np.int64)
        while len(unfinished := np.flatnonzero(links >= 0)):
            marks = self.trail[links[unfinished]]
            steps[unfinished] += 1
            joins[unfinished] += marks["decision"] < JOINS
            links[unfinished] = marks["previous"]
        return Moves(~links, steps - joins - (self.token is not None), joins)

    def distinct_moves(self) -> int:
        """Since the word before. Derivations that begin alike share those moves."""
        trail, seen = self.trail.tolist(), set[tuple[int, ...]]()
        for link in self.last_links.tolist():
            backwards = []
            while link >= 0:
                decision, link = trail[link]
                backwards.append(decision)
            seen.update((link, *backwards[last:]) for last in range(len(backwards)))
        return len(seen)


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
        self._work = engine.workspace(settings)
        self._first_size = len(self._work.states)
        self._live: WeakSet[Beam] = WeakSet()
        self._lock = Lock()
        self._branching = int(self._work.now["branching"])
        self._links = ~np.arange(settings.beam)

    def __del__(self) -> None:
        if hasattr(self, "_first_size") and len(self._work.states) == self._first_size:
            self.engine.keep_spare(self._work)

    def start(self) -> Beam:
        items = np.zeros(1, ITEM)
        for link in ("parent", "word", "before"):
            items[link] = NONE
        summarizer = self.engine.summarizer
        return Beam(items, None, summarizer.start() if summarizer else None)

    def advance(self, beam: Beam, token: str) -> Beam:
        batch, summary = self._next_word(beam, token), beam.summary
        if summary and self.engine.summarizer:
            summary = self.engine.summarizer.after(summary, batch.rows[0])
        with self._lock:
            after = self._extended(beam, token, self._run(beam, batch), summary)
            self._live.add(after)
        return after

    def close(self, beam: Beam, k_best: int, lowest: float = -np.inf) -> Beam:
        """The best derivations that end the sentence here, of those that score above `lowest`."""
        batch = self._next_word(beam, None)
        with self._lock:
            return self._extended(beam, None, self._run(beam, batch, k_best, lowest))

    def about_to_shift(self, beam: Beam) -> tuple[np.ndarray, np.ndarray]:
        """The best derivations that go on to any word: log-probabilities and history vectors."""
        batch = self._next_word(beam, "any", ANY_WORD)
        with self._lock:
            items = self._run(beam, batch)
            vectors = self._work.vectors[items["parent"], : self.engine.model.config.network.hidden]
        return items["logprob"], vectors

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
            ended = self._extended(alone, None, self._run(alone, batch, branching=1))
        assert ended.history
        moves = ended.history.decisions(0) if len(ended.items) else []
        joins = (move for move in moves if move < JOINS)
        return [ATTACH if must else join for join, must in zip(joins, must_attach, strict=False)]

    def _next_word(self, beam: Beam, token: str | None, tag: int = FREE_TAG) -> Sentences:
        """None is the end of the sentence."""
        rows = self.engine.model.lexicon.encode([[] if token is None else [token]])
        contexts = beam.summary.vector if beam.summary else _NO_CONTEXTS
        return Sentences(_ONE_ROW, rows, np.array([tag]), contexts, _NOT_FORCED)

    def _run(
        self,
        beam: Beam,
        batch: Sentences,
        k_best: int = 1,
        lowest: float = -np.inf,
        branching: int = 0,
    ) -> np.ndarray:
        work, size = self._work, len(beam.items)
        now = work.now
        _as_bytes(work.beam[:size])[:] = _as_bytes(beam.items)
        work.beam["trail"] = self._links
        now["beam"], now["trail"], now["k_best"], now["lowest"] = size, 0, k_best, lowest
        now["branching"] = branching or self._branching
        try:
            self._work = work = self.engine.run(work, batch, True, self._live_items)
        except BaseException:
            now["taken"] = len(work.free)  # Ctrl-C may have lost a newer list of free places
            raise
        return _as_bytes(work.beam[: now["beam"]]).copy().view(ITEM)

    def _extended(
        self, beam: Beam, token: str | None, items: np.ndarray, summary: Summary | None = None
    ) -> Beam:
        trail = self._work.trail
        marks = _as_bytes(trail[: self._work.now["trail"]]).copy().view(trail.dtype)
        links, logprobs = items["trail"].astype(np.int32), items["logprob"].copy()
        before_word = float(np.logaddexp.reduce(items["before_word"]))
        history = History(beam.history, token, marks, links, logprobs, before_word)
        return Beam(items, history, summary)

    def _live_items(self, work: Workspace) -> np.ndarray:
        kept = [_as_bytes(beam.items) for beam in self._live]
        return np.concatenate([_as_bytes(work.beam[: work.now["beam"]]), *kept]).view(ITEM)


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
