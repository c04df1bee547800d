"""`WordReader`: the word-by-word search as a language model."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from gardenpath.decoding.engine import Engine
from gardenpath.decoding.incremental import Beam, IncrementalSearch
from gardenpath.decoding.settings import Settings
from gardenpath.errors import GardenpathError
from gardenpath.incremental.next_word import NextWords
from gardenpath.languages import ENGLISH
from gardenpath.model.arithmetic import predict, softmax
from gardenpath.model.features import WORD
from gardenpath.model.model import Model
from gardenpath.model.storage import INCREMENTAL_MODEL
from gardenpath.model.words.plain import Summary, word_model_of
from gardenpath.text.cutting import typed_sentence
from gardenpath.trees.tree import Tree

_TYPED_WORD = re.compile(r"""["“(]?[^\W\d]+(?:['’][a-z]{1,2}|[.,;:!?"”)])+""")
_CACHED_TOKENS = 1 << 14
_NEVER_DRAWN = 14.0  # nats: an end of the sentence this unlikely is drawn once in a million times


def bits(logprob: float) -> float:
    return 0.0 - logprob / math.log(2)


def is_generative(model: Model) -> bool:
    return model.config.network.predicts_words and model.config.network.vocabulary != "tags"


def require_generative(model: Model) -> None:
    network, language = model.config.network, model.conventions.language.name
    if is_generative(model):
        return
    fault = "reads only tags" if network.predicts_words else "looks ahead"
    remedy = f"use a generative one that reads words, such as {INCREMENTAL_MODEL}"
    if language != ENGLISH:
        remedy = (
            "train one for its language, with gardenpath train --preset incremental, "
            "or give surprisal a language model with --lm"
        )
    raise GardenpathError(f"this model {fault}, so it has no word-by-word figures: {remedy}")


def uncut(model: Model, token: str) -> list[str]:
    """The tokens of a word that was given as one with its mark or clitic, if the model lacks it."""
    if not _TYPED_WORD.fullmatch(token) or model.lexicon.features.row(token)[WORD]:
        return []
    # A word follows, as an abbreviation keeps its full stop only inside a sentence.
    tokens = list(typed_sentence(f"{token} and", "", model.conventions).tokens[:-1])
    return tokens if len(tokens) > 1 else []


class Expectation(NamedTuple):
    """What may follow a prefix."""

    tags: np.ndarray  # [derivation that is about to shift, tag] -> their joint probability
    histories: np.ndarray  # those derivations' history vectors
    end: float  # the probability that the sentence ends instead


class WordReader(IncrementalSearch):
    """The search, and what a language model adds to it."""

    def __init__(self, engine: Engine, settings: Settings) -> None:
        super().__init__(engine, settings)
        self.model, self.words = engine.model, word_model_of(engine.model)
        self.spelling = lru_cache(_CACHED_TOKENS)(self.words.spelling)

    def another(self) -> WordReader:
        """A reader for another thread, which would otherwise wait for this one's workspace."""
        return WordReader(self.engine, self.settings)

    def ended(self, beam: Beam, within: float = math.inf) -> Beam:
        """The ways to end here that cost less than `within` nats. Others are slow to find."""
        return self.close(beam, self.settings.beam, beam.logprob - within)

    def end_probability(self, beam: Beam, within: float = math.inf) -> float:
        return math.exp(self.ended(beam, within).logprob - beam.logprob)

    def next_tag_probabilities(self, beam: Beam) -> np.ndarray:
        logprobs, histories = self.about_to_shift(beam)
        return np.exp(logprobs - beam.logprob) @ self._tag_probabilities(histories)

    def expectation(self, beam: Beam, within: float) -> Expectation:
        logprobs, histories = self.about_to_shift(beam, beam.logprob - within)
        tags = np.exp(logprobs - beam.logprob)[:, None] * self._tag_probabilities(histories)
        return Expectation(tags, histories, self.end_probability(beam, within))

    def word_probabilities(self, beam: Beam, tags: np.ndarray, histories: np.ndarray) -> np.ndarray:
        """A quick estimate for each known word, in any letter case, from an `expectation`."""
        return self._next_words.probabilities(tags, histories, self._summary(beam))

    def known_probabilities(
        self, beam: Beam, shares: np.ndarray, histories: np.ndarray
    ) -> np.ndarray:
        """The probability of each known token, from derivations that are about to shift."""
        tags = shares[:, None] * self._tag_probabilities(histories)
        return self.words.known_probabilities(tags, histories, self._summary(beam))

    def drawn_token(self, beam: Beam, random: np.random.Generator) -> str | None:
        """A known token, or None for the end of the sentence.

        A derivation is drawn first, so that only its words need scoring. If it gives an unknown
        word, both are drawn again.
        """
        logprobs, vectors = self.about_to_shift(beam)
        if not len(logprobs):
            return None
        ending = math.exp(self.ended(beam, _NEVER_DRAWN).logprob - beam.logprob)
        shares = np.append(np.exp(logprobs - beam.logprob), ending)
        tokens = self.words.known.tokens
        while (place := random.choice(len(shares), p=shares / shares.sum())) < len(logprobs):
            found = self.known_probabilities(beam, np.ones(1), vectors[place : place + 1])
            if (index := np.searchsorted(np.cumsum(found), random.random())) < len(tokens):
                return tokens[index]
        return None

    @cached_property
    def _next_words(self) -> NextWords:
        return NextWords(self.model)

    def _summary(self, beam: Beam) -> Summary:
        return beam.summary and beam.summary.vector[0, : self.model.config.network.embedding]

    def _tag_probabilities(self, histories: np.ndarray) -> np.ndarray:
        return softmax(predict(self.model.weights, "tag", histories).astype(np.float64))

    def analyses(self, beam: Beam) -> list[tuple[Tree, float, list[int]]]:
        """Distinct trees, best first, each with its share and the places of its derivations."""
        found = defaultdict(list)
        for place in range(len(beam.items)):
            found[self.tree(beam, place)].append(place)
        shared = [
            (tree, float(beam.shares[places].sum()), places) for tree, places in found.items()
        ]
        return sorted(shared, key=lambda analysis: -analysis[1])
