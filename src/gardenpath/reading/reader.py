"""`WordReader`: the word-by-word search as a language model."""

from __future__ import annotations

import math
from collections import defaultdict
from functools import lru_cache, partial

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.model.features import LISTED
from gardenpath.model.model import Model
from gardenpath.model.storage import INCREMENTAL_MODEL
from gardenpath.reading.predictions import tag_probabilities
from gardenpath.reading.spelling import Speller, speller_of
from gardenpath.search.engine import Engine
from gardenpath.search.incremental import Beam, IncrementalSearch
from gardenpath.search.settings import Settings
from gardenpath.trees.tree import Tree

_CACHED_TOKENS = 1 << 14


def bits(logprob: float) -> float:
    return 0.0 - logprob / math.log(2)


def require_generative(model: Model) -> None:
    if not model.config.network.predicts_words:
        raise GardenpathError(
            "this model looks ahead, so it has no word-by-word figures: "
            f"use a generative one, such as {INCREMENTAL_MODEL}"
        )
    if model.config.network.vocabulary == "tags":
        raise GardenpathError(
            "this model reads only tags, so it has no word-by-word figures: "
            f"use one that reads words, such as {INCREMENTAL_MODEL}"
        )


def _spelling(model: Model, speller: Speller, token: str) -> tuple[float, bool]:
    row = model.lexicon.features.row(token)
    return speller.logprob(token, row), row[LISTED] < 0


class WordReader(IncrementalSearch):
    """The search, and what a language model adds to it."""

    def __init__(self, engine: Engine, settings: Settings) -> None:
        super().__init__(engine, settings)
        self.model = model = engine.model
        # token -> the log-probability that the search leaves out, and whether it is unknown
        self.spelling = lru_cache(_CACHED_TOKENS)(partial(_spelling, model, speller_of(model)))

    def ended(self, beam: Beam, within: float = math.inf) -> Beam:
        """The endings that cost less than `within` nats. The dear ones are slow to find."""
        return self.close(beam, self.settings.beam, beam.logprob - within)

    def end_probability(self, beam: Beam, within: float = math.inf) -> float:
        return math.exp(self.ended(beam, within).logprob - beam.logprob)

    def next_tag_probabilities(self, beam: Beam) -> np.ndarray:
        logprobs, vectors = self.about_to_shift(beam)
        return np.exp(logprobs - beam.logprob) @ tag_probabilities(self.model, vectors)

    def analyses(self, beam: Beam) -> list[tuple[Tree, float, list[int]]]:
        """Distinct trees, best first, each with its share and the places of its derivations."""
        found = defaultdict(list)
        for place in range(len(beam.items)):
            found[self.tree(beam, place)].append(place)
        shared = [
            (tree, float(beam.shares[places].sum()), places) for tree, places in found.items()
        ]
        return sorted(shared, key=lambda analysis: -analysis[1])
