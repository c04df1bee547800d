"""How wide and how exact a search is."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Unpack

from gardenpath.errors import GardenpathError
from gardenpath.model.config import Config
from gardenpath.model.search_options import MAX_BEAM, SearchOptions

MAX_TOKENS = 10_000  # in a sentence
_NARROWEST_BY_PRECEDENT = 50

_OFF: dict[str, Any] = {"branching": None, "margin": math.inf, "slack": math.inf}  # typed as 0


@dataclass(frozen=True)
class Settings:
    beam: int
    branching: int | None = None
    margin: float = math.inf
    slack: float = math.inf
    precision: str = "float32"
    k_best: int = 1

    @classmethod
    def choose(cls, config: Config, k_best: int = 1, **options: Unpack[SearchOptions]) -> Settings:
        """The model fills in what is not named. Its margin suits only its beam, and one tree."""
        if not isinstance(k_best, int) or not 1 <= k_best <= MAX_BEAM:
            raise GardenpathError(
                f"k must be a whole number from 1 to {MAX_BEAM:,}, not '{k_best}'"
            )
        named: dict[str, Any] = {
            name: 0 if value == math.inf == _OFF.get(name) else value
            for name, value in options.items()
            if value is not None
        }
        named.setdefault("beam", max(config.search.beam, k_best))
        chosen = vars(config.updated(named).search)
        if "margin" not in named and (chosen["beam"] != config.search.beam or k_best > 1):
            chosen = chosen | {"margin": 0}
        return cls(**{name: value or _OFF[name] for name, value in chosen.items()}, k_best=k_best)

    @property
    def max_tag_cost(self) -> float:
        """The most nats that a slack expects later derivations to pay for the word's tag.

        A wider beam has seen more derivations by the time that it is full, so its cap is higher.
        """
        return math.log10(self.beam)

    @property
    def prunes_by_precedent(self) -> bool:
        """A narrow beam has seen too few stacks to judge a step by, and would lose garden paths."""
        return self.slack < math.inf and self.beam >= _NARROWEST_BY_PRECEDENT

    def as_typed(self) -> dict[str, Any]:
        values = dataclasses.asdict(self)
        return values | {name: 0 for name, off in _OFF.items() if values[name] == off}
