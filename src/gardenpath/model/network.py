"""The network in plain NumPy, one step at a time: the twin of the compiled and the trained one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gardenpath.derivation import moves
from gardenpath.derivation.grammar import WRAPPER_SYMBOL
from gardenpath.derivation.moves import HEAD_ATTACH, JOINS, PROJECT, SHIFT
from gardenpath.model import wiring
from gardenpath.model.arithmetic import log_softmax, predict, sigmoid
from gardenpath.model.model import Model


@dataclass(eq=False, repr=False)
class Step:
    """A point in a derivation, with the node then on top of the stack.

    A role holds the latest step of the node in that role, or the vector of a word.
    """

    decision: int  # the one that led here
    symbol: int
    phase: int
    roles: dict[str, Step | None]
    words: dict[str, np.ndarray | None]
    previous: Step | None = None
    projections: int = 0
    history: np.ndarray = None  # type: ignore[assignment]
    cell: np.ndarray = None  # type: ignore[assignment]

    @property
    def below(self) -> Step:
        return self.roles.get("ancestor") or self


class Network:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.weights = model.weights
        self.tables = model.grammar.tables
        self._wiring = [wiring.node_wiring(model.config.network, kind) for kind in range(3)]

    def start(self, next_word: np.ndarray | None) -> Step:
        root = self.model.grammar.root
        return self.evaluate(Step(JOINS + root, root, moves.ROOT, {}, {"next_word": next_word}))

    def follow(
        self, step: Step, decision: int, word: np.ndarray | None, next_word: np.ndarray | None
    ) -> Step:
        """The step after `decision`. A shift brings its `word`."""
        move, symbol, below = self.model.grammar.move(decision), decision - JOINS, step.below
        if move == SHIFT:
            words = dict.fromkeys(("last_word", "first_word", "head_word"), word)
            after = Step(decision, symbol, moves.TAG, {"ancestor": step}, dict(words))
        elif move == PROJECT:
            roles = dict.fromkeys(("corner", "child", "head"), step) | {"ancestor": below}
            phase = self.tables.after_project[symbol, step.symbol]
            after = Step(decision, symbol, phase, dict(roles), dict(step.words))
            after.projections = step.projections + 1
        else:
            phase = self.tables.after_join[below.phase, move]
            after = Step(decision, below.symbol, phase, dict(below.roles), dict(below.words))
            after.roles |= {"self": below, "child": step}
            after.words["last_word"] = step.words["last_word"]
            if move == HEAD_ATTACH:
                after.roles["head"], after.words["head_word"] = step, step.words["head_word"]
        after.previous, after.words["next_word"] = step, next_word
        return self.evaluate(after)

    def evaluate(self, step: Step) -> Step:
        """Compute the step's history vector."""
        config, weights = self.model.config, self.weights
        move = self.model.grammar.move(step.decision)
        kind = {SHIFT: wiring.AFTER_SHIFT, PROJECT: wiring.AFTER_PROJECT}.get(
            move, wiring.AFTER_JOIN
        )
        total = weights["symbol_decision"][step.decision] + weights["symbol_top"][step.symbol]
        for role, name in self._wiring[kind]:
            if source := step.roles.get(wiring.ROLES[role]):
                total += source.history @ weights[name]
        for role_name in config.network.label_roles:
            if source := step.roles.get(role_name):
                total += weights[f"symbol_{role_name}"][source.symbol]
        for role, name in wiring.word_wiring(config.network):
            if (word := step.words.get(wiring.ROLES[role])) is not None:
                total += word @ weights[name]
        if config.network.cell == "tanh":
            step.history = np.tanh(total)
            return step
        candidate, update, recency, output = sigmoid(total).reshape(4, -1)
        structural = step.roles.get("self") or step.roles.get("ancestor")
        kept = np.zeros_like(candidate)
        if step.previous and structural:
            kept = recency * step.previous.cell + (1 - recency) * structural.cell
        step.cell = update * (2 * candidate - 1) + (1 - update) * kept
        step.history = 2 * output * step.cell
        return step

    def decision_logprobs(self, step: Step) -> np.ndarray:
        """[decision] -> its log-probability, without a shifted word's; -inf if it is illegal."""
        capped = int(step.projections >= self.tables.max_projections)
        legal = self.tables.legal[step.phase, step.below.phase, capped]
        move = log_softmax(np.where(legal, predict(self.weights, "move", step.history), -np.inf))
        labels = predict(self.weights, "label", step.history)
        if step.below.phase != moves.ROOT:
            labels[WRAPPER_SYMBOL] = -1e30  # finite, as there may be no other label
        labels = move[PROJECT] + log_softmax(labels)
        if step.below.phase != moves.ROOT:
            labels[WRAPPER_SYMBOL] = -np.inf
        tags = move[SHIFT] + log_softmax(predict(self.weights, "tag", step.history))
        return np.concatenate([move[:JOINS], labels, tags]).astype(np.float64)
