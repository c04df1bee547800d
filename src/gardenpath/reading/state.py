"""`State`: the parser partway through a sentence."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, partial, reduce
from typing import Any, TypeVar

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.model.features import LISTED
from gardenpath.model.model import Model
from gardenpath.model.storage import INCREMENTAL_MODEL
from gardenpath.reading.predictions import likely_words, tag_probabilities
from gardenpath.reading.spelling import Speller, speller_of
from gardenpath.search.engine import Engine
from gardenpath.search.incremental import Beam, IncrementalSearch
from gardenpath.search.settings import Settings
from gardenpath.trees.parse import EMPTY, FALLBACK, OK, Parse
from gardenpath.trees.tree import Tree, flat_tree

T = TypeVar("T")

_CACHED_TOKENS = 1 << 14
_PREDICTING_DERIVATIONS = 100  # enough to draw up a short list of words


def bits(logprob: float) -> float:
    return 0.0 - logprob / math.log(2)


def require_generative(model: Model) -> None:
    if not model.config.generative:
        raise GardenpathError(
            "this model looks ahead, so it has no word-by-word figures: "
            f"use a generative one, such as {INCREMENTAL_MODEL}"
        )
    if model.config.vocabulary == "tags":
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


class State:
    """Made by `Parser.start`. It never changes, so a prefix can go on in many ways."""

    __slots__ = ("__weakref__", "_beam", "_reader", "_surprisal", "_unknown")

    def __init__(
        self, reader: WordReader, beam: Beam, surprisal: float = 0.0, unknown: bool = False
    ) -> None:
        self._reader, self._beam, self._surprisal, self._unknown = reader, beam, surprisal, unknown

    @property
    def surprisal(self) -> float:
        """Of the token just fed, in bits."""
        return self._surprisal

    @property
    def unknown(self) -> bool:
        """Whether the token just fed is outside the vocabulary, and so was spelled out."""
        return self._unknown

    @property
    def tokens(self) -> list[str]:
        """All that have been fed."""
        return self._beam.history.tokens() if self._beam.history else []

    @property
    def end_probability(self) -> float:
        """That the sentence ends here."""
        return self._reader.end_probability(self._beam)

    def feed(self, token: str) -> State:
        """The state after one more token."""
        if not isinstance(token, str) or token.split() != [token]:
            raise GardenpathError(
                f"{token!r} is not one token: feed strings without spaces, one at a time"
            )
        return self._after(token)

    def analyses(self, k: int = 5) -> list[tuple[Tree, float]]:
        """The `k` likeliest partial trees, each with its share of the prefix's probability."""
        return _top(((tree, share) for tree, share, _ in self._reader.analyses(self._beam)), k)

    def next_tags(self, k: int = 5) -> list[tuple[str, float]]:
        """The `k` likeliest tags of the next token, with their probabilities."""
        probabilities = self._reader.next_tag_probabilities(self._beam).tolist()
        return _top(zip(self._reader.model.grammar.tags, probabilities, strict=True), k)

    def next_words(self, k: int = 10) -> list[tuple[str, float]]:
        """The `k` likeliest next tokens, each with the probability that `feed` would give it."""
        logprobs, vectors = self._reader.about_to_shift(self._beam)
        if not _checked_count(k) or not len(logprobs):
            return []
        best = slice(_PREDICTING_DERIVATIONS)
        shares = np.exp(logprobs[best] - logprobs[0])
        words = likely_words(self._reader.model, shares, vectors[best], 2 * k + 10)
        return _top(((word, 2 ** -self._after(word).surprisal) for word in words), k)

    def finish(self) -> Parse:
        """The best tree of the tokens so far, taken as a whole sentence."""
        if self._beam.history is None:
            return Parse(flat_tree([]), EMPTY)
        done = self._reader.close(self._beam, 1)
        if not len(done.items):
            return Parse(flat_tree(self.tokens), FALLBACK)
        return Parse(self._reader.tree(done, 0), OK, done.logprob)

    def __repr__(self) -> str:
        return f"<State {' '.join(self.tokens)!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self._reader.model, self._reader.settings, self.tokens)

    def __deepcopy__(self, memo: object) -> State:
        return self

    def __copy__(self) -> State:
        return self

    def _after(self, token: str) -> State:
        beam = self._reader.advance(self._beam, token)
        spelling, unknown = self._reader.spelling(token)
        surprisal = bits(beam.logprob - self._beam.logprob + spelling)
        return State(self._reader, beam, surprisal, unknown)


def _replayed(model: Model, settings: Settings, tokens: list[str]) -> State:
    reader = WordReader(Engine(model, settings.precision), settings)
    return reduce(State.feed, tokens, State(reader, reader.start()))


def _checked_count(k: int) -> int:
    if not isinstance(k, int | np.integer) or k < 0:
        raise GardenpathError(f"k must be a whole number, 0 or more, not '{k}'")
    return k


def _top(pairs: Iterable[tuple[T, float]], k: int) -> list[tuple[T, float]]:
    return sorted(pairs, key=lambda pair: -pair[1])[: _checked_count(k)]
