"""Which derivations the reference search gives up at one word.

These are the twins of `kernels/beam/pruning.py` and `kernels/beam/precedents.py`.
"""

import math
from collections.abc import Hashable
from typing import Any, Generic, TypeVar

from gardenpath.decoding.settings import Settings

T = TypeVar("T")


class Arrivals(Generic[T]):
    """The best derivations that have shifted the word, and the floor that they set for the rest."""

    def __init__(self, settings: Settings, width: int, word_bound: float) -> None:
        """No derivation gives the word a higher log-probability than `word_bound`."""
        self._settings, self._width, self._word_bound = settings, width, word_bound
        self._kept: list[tuple[float, T]] = []
        self._likeliest = -math.inf
        self.floor = -math.inf

    @property
    def has_seen_word(self) -> bool:
        return self._likeliest > -math.inf

    @property
    def entry_score(self) -> float:
        """What a derivation must beat, with its word."""
        if not self._kept:
            return -math.inf
        worst = self._kept[-1][0] if len(self._kept) == self._width else -math.inf
        return max(worst, self._kept[0][0] - self._settings.margin)

    def note_word(self, shift_logprob: float, word_logprob: float) -> None:
        cost_of_tag = min(-shift_logprob, self._settings.max_tag_cost)
        self._likeliest = max(self._likeliest, word_logprob - cost_of_tag)

    def add(self, logprob: float, derivation: T) -> None:
        self._kept = sorted([*self._kept, (logprob, derivation)], key=lambda pair: -pair[0])
        del self._kept[self._width :]
        # A slack assumes that no later derivation makes the word much likelier than these did.
        bet = self._likeliest + self._settings.slack if self.has_seen_word else math.inf
        self.floor = self.entry_score - min(self._word_bound, bet)

    def beam(self) -> list[T]:
        lowest = self._kept[0][0] - self._settings.margin if self._kept else 0
        return [derivation for logprob, derivation in self._kept if logprob >= lowest]


class Precedents:
    """How each type of step has done at this word. A slack assumes that the next does no better."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._first: dict[Hashable, float] = {}
        self._gains: dict[Hashable, float] = {}

    def note_step(self, step_type: Hashable, logprob: float) -> None:
        self._first.setdefault(step_type, logprob)

    def note_gain(self, step_type: Hashable, gain: float) -> None:
        """What a derivation added from such a step until it had the word."""
        self._gains[step_type] = max(self._gains.get(step_type, -math.inf), gain)

    def is_hopeless(self, step_type: Hashable, logprob: float, arrivals: Arrivals[Any]) -> bool:
        """Whether to drop the best derivation in the queue."""
        if not (self._settings.prunes_by_precedent and arrivals.has_seen_word):
            return False
        if step_type not in self._first:
            return False
        hoped = logprob + self._settings.slack
        lost = self._first[step_type] - logprob  # the least that the first's successors have lost
        gain = self._gains.get(step_type, -math.inf)
        return hoped + gain <= arrivals.entry_score and hoped - lost <= arrivals.floor
