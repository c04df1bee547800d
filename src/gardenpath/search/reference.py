"""The paper's best-first search in plain Python: the twin that the compiled search is held to."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from gardenpath.derivation import moves
from gardenpath.derivation.moves import ATTACH, JOINS
from gardenpath.model.model import Model
from gardenpath.model.network import Network, Step
from gardenpath.model.words.plain import Candidate, word_model_of
from gardenpath.trees.tree import Tree


@dataclass(eq=False, repr=False)
class Derivation:
    """A step and one more decision, whose own step is computed only if the search gets to it."""

    logprob: float
    step: Step | None = None
    decision: int = -1
    word: np.ndarray | None = None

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
        k: int = 1,
        *,
        beam: int,
        branching: int = 10,
        tags: Sequence[str] | None = None,
    ) -> list[tuple[Tree, float]]:
        *words, end = self.positions(tokens, tags)
        derivations = [Derivation(0.0)]
        for position in words:
            derivations = self.advance(derivations, position, beam, branching)
        return [
            (self.model.grammar.build(done.decisions(), tokens), done.logprob)
            for done in self.advance(derivations, end, k, branching)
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
        contexts: Iterable[np.ndarray | None] = [None] * len(rows)
        if config.reads_ahead:
            contexts = self.network.encode(rows)
        elif config.summary_hidden:
            contexts = self.network.summarize(rows)
        return [Position(*triple) for triple in zip(rows, [*found, []], contexts, strict=True)]

    def advance(
        self, derivations: list[Derivation], position: Position, width: int, branching: int
    ) -> list[Derivation]:
        """The best `width` derivations that go on to shift this word, or to end the sentence."""
        order = count()
        frontier = [(-derivation.logprob, next(order), derivation) for derivation in derivations]
        arrived: list[tuple[float, int, Derivation]] = []
        shifts = {self.model.grammar.shift(option.tag): option for option in position.candidates}
        while frontier:
            derivation = heapq.heappop(frontier)[2]
            if len(arrived) == width and derivation.logprob <= arrived[0][0]:
                break  # scores only fall
            step = self.step(derivation, position)
            logprobs = self.network.decision_logprobs(step)
            options = [
                d
                for d in [*self._other_moves(step, not shifts), *shifts]
                if logprobs[d] > -math.inf
            ]
            for decision in sorted(options, key=lambda d: -logprobs[d])[: branching or None]:
                longer = Derivation(derivation.logprob + logprobs[decision], step, decision)
                if decision in shifts:
                    self._shift_word(longer, position, shifts[decision])
                elif decision != ATTACH or step.below.shape != moves.ROOT:
                    heapq.heappush(frontier, (-longer.logprob, next(order), longer))
                    continue
                heapq.heappush(arrived, (longer.logprob, next(order), longer))
                if len(arrived) > width:
                    heapq.heappop(arrived)
        return [derivation for _, _, derivation in sorted(arrived, reverse=True)]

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
            first = JOINS if step.below.shape == moves.ROOT else 0
            return list(range(first, JOINS + tables.labels))
        shapes = [*tables.after_join[step.below.shape], *tables.after_project[:, step.symbol]]
        return [decision for decision, shape in enumerate(shapes) if tables.can_close[shape]]

    def _shift_word(self, derivation: Derivation, position: Position, candidate: Candidate) -> None:
        assert derivation.step
        if self.model.config.network.predicts_words:
            history, row = derivation.step.history, position.row
            derivation.logprob += self.words.logprob(history, position.context, row, candidate)
            derivation.word = self.words.vector(row, candidate)
        else:
            derivation.word = position.context
