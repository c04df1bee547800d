"""The paper's best-first search in plain Python: the twin that the compiled search is held to."""

from __future__ import annotations

import heapq
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from gardenpath.decoding.reference.pruning import Arrivals, Precedents
from gardenpath.decoding.reference.spans import SpanCheck, Stack
from gardenpath.decoding.settings import Settings
from gardenpath.derivation import moves
from gardenpath.derivation.moves import ATTACH, JOINS
from gardenpath.model.model import Model
from gardenpath.model.network import Network, Step
from gardenpath.model.words.plain import Candidate, word_model_of
from gardenpath.text.spans import GivenSpan
from gardenpath.trees.tree import Tree


@dataclass(eq=False, repr=False)
class Derivation:
    """A step and one more decision, whose own step is computed only if the search gets to it."""

    logprob: float
    step: Step | None = None
    decision: int = -1
    word: np.ndarray | None = None
    before: Derivation | None = None  # the one that it extends, since the last word
    stack: Stack | None = None  # after its decision, if there are given spans

    @property
    def step_type(self) -> tuple[int, int | None]:
        """Its last decision and, if that is a join, the label that it leaves on top."""
        if self.step and self.decision < JOINS:
            return self.decision, self.step.below.symbol
        return self.decision, None

    def since_last_word(self) -> list[Derivation]:
        """Itself, and those that it extends."""
        chain = [self]
        while before := chain[-1].before:
            chain.append(before)
        return chain

    def decisions(self) -> list[int]:
        decisions, step = [self.decision], self.step
        while step and step.previous:
            decisions.append(step.decision)
            step = step.previous
        return decisions[::-1]


@dataclass
class Position:
    """What the search knows of the next word. At the end of the sentence it has no tags."""

    row: np.ndarray
    candidates: list[Candidate]
    context: np.ndarray | None  # an encoder's vector for it, or the summary of the words before


class ReferenceSearch:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.network, self.words = Network(model), word_model_of(model)

    def k_best(
        self,
        tokens: Sequence[str],
        settings: Settings,
        tags: Sequence[str] | None = None,
        spans: Sequence[GivenSpan] = (),
    ) -> list[tuple[Tree, float]]:
        stack = SpanCheck(self.model.grammar, spans, len(tokens)).start() if spans else None
        derivations = [Derivation(0.0, stack=stack)]
        for position in self.positions(tokens, tags):
            derivations = self.advance(derivations, position, settings)
        return [
            (self.model.grammar.build(done.decisions(), tokens), done.logprob)
            for done in derivations
        ]

    def score(self, tree: Tree) -> float:
        tokens, tags = zip(*tree.pos(), strict=True)
        positions = iter(self.positions(tokens, tags))
        position, derivation = next(positions), Derivation(0.0)
        for decision in self.model.grammar.derive(tree):
            step = self.step(derivation, position)
            logprob = derivation.logprob + self.network.decision_logprobs(step)[decision]
            derivation = Derivation(logprob, step, decision)
            if self.model.grammar.move(decision) == moves.SHIFT:
                self._shift_word(derivation, position, position.candidates[0])
                position = next(positions)
        return derivation.logprob

    def positions(self, tokens: Sequence[str], tags: Sequence[str] | None) -> list[Position]:
        model = self.model
        rows = model.lexicon.encode([tokens])
        given = [model.grammar.tag_ids[tag] for tag in tags] if tags else [-1] * len(tokens)
        config, every_tag = model.config.network, range(len(model.grammar.tags))
        if config.predicts_words:
            found = [self.words.candidates(*pair) for pair in zip(rows[:-1], given, strict=True)]
        else:
            found = [[Candidate(t) for t in every_tag if tag in (t, -1)] for tag in given]
        contexts = model.encoder.encode(model.weights, rows)
        return [Position(*triple) for triple in zip(rows, [*found, []], contexts, strict=True)]

    def advance(
        self, derivations: list[Derivation], position: Position, settings: Settings
    ) -> list[Derivation]:
        """The best derivations that go on to shift this word, or to end the sentence."""
        order, grammar = count(), self.model.grammar
        frontier = [(-derivation.logprob, next(order), derivation) for derivation in derivations]
        shifts = {grammar.shift(candidate.tag): candidate for candidate in position.candidates}
        bound = max((candidate.logprob for candidate in shifts.values()), default=0.0)
        arrivals = Arrivals[Derivation](
            settings, settings.beam if shifts else settings.k_best, bound
        )
        precedents = Precedents(settings)
        while frontier and -frontier[0][0] > arrivals.floor:  # scores only fall
            derivation = heapq.heappop(frontier)[2]
            stack, step_type = derivation.stack, derivation.step_type
            # Given spans treat like steps differently, by what lies deep in their stacks.
            if not stack and precedents.is_hopeless(step_type, derivation.logprob, arrivals):
                continue
            precedents.note_step(step_type, derivation.logprob)
            step, shifting = self.step(derivation, position), {}
            for logprob, decision in self._options(derivation, step, shifts, settings):
                longer = Derivation(logprob, step, decision)
                if logprob <= arrivals.floor:
                    break
                longer.stack = stack and stack.after(decision)
                if decision in shifts:
                    if logprob + shifts[decision].logprob > arrivals.entry_score:
                        shifting[decision] = longer
                elif decision == ATTACH and step.below.phase == moves.ROOT:
                    arrivals.add(logprob, longer)
                else:
                    longer.before = derivation
                    heapq.heappush(frontier, (-logprob, next(order), longer))
            if shifting and not arrivals.has_seen_word:  # the first to shift tries every tag
                shifting = {d: shifting.get(d) or Derivation(-math.inf, step, d) for d in shifts}
            for decision, longer in sorted(shifting.items()):
                shift_logprob = longer.logprob - derivation.logprob
                word_logprob = self._shift_word(longer, position, shifts[decision])
                if self.model.config.network.predicts_words:
                    arrivals.note_word(shift_logprob, word_logprob)
                    for earlier in derivation.since_last_word():
                        precedents.note_gain(earlier.step_type, longer.logprob - earlier.logprob)
                if longer.logprob > arrivals.entry_score:
                    arrivals.add(longer.logprob, longer)
        return arrivals.beam()

    def _options(
        self, derivation: Derivation, step: Step, shifts: Collection[int], settings: Settings
    ) -> list[tuple[float, int]]:
        """The decisions to try, best first. A shift is ranked without its word's probability."""
        logprobs = derivation.logprob + self.network.decision_logprobs(step)
        decisions = [*self._other_moves(step, not shifts), *shifts]
        if stack := derivation.stack:
            decisions = [d for d in decisions if logprobs[d] > -math.inf and stack.allows(d)]
        ranked = sorted(((logprobs[d], d) for d in decisions), key=lambda option: -option[0])
        return [o for o in ranked[: settings.branching] if o[0] >= ranked[0][0] - settings.margin]

    def step(self, derivation: Derivation, position: Position) -> Step:
        if derivation.step is None:
            return self.network.start(position.context)
        return self.network.follow(
            derivation.step, derivation.decision, derivation.word, position.context
        )

    def _other_moves(self, step: Step, at_end: bool) -> list[int]:
        """The joins and projections from which this word, or the end, can still be reached."""
        tables = self.model.grammar.tables
        if not at_end:
            first = JOINS if step.below.phase == moves.ROOT else 0
            return list(range(first, JOINS + tables.labels))
        phases = [*tables.after_join[step.below.phase], *tables.after_project[:, step.symbol]]
        return [decision for decision, phase in enumerate(phases) if tables.can_close[phase]]

    def _shift_word(
        self, derivation: Derivation, position: Position, candidate: Candidate
    ) -> float:
        """Add the word's log-probability to the derivation's, and return it."""
        assert derivation.step
        if not self.model.config.network.predicts_words:
            derivation.word = position.context
            return 0.0
        history, row = derivation.step.history, position.row
        logprob = self.words.logprob(history, position.context, row, candidate)
        derivation.logprob += logprob
        derivation.word = self.words.vector(row, candidate)
        return logprob
