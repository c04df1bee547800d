"""`State`: the parser partway through a sentence."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from gardenpath.decoding.engine import Engine
from gardenpath.decoding.incremental import Beam
from gardenpath.decoding.settings import Settings
from gardenpath.errors import GardenpathError
from gardenpath.incremental.reader import WordReader, bits, uncut
from gardenpath.incremental.rereading import best_ending
from gardenpath.model.model import Model
from gardenpath.text.cutting import typed_sentence
from gardenpath.trees.parse import EMPTY, FALLBACK, OK, Parse
from gardenpath.trees.tree import Tree, flat_tree

if TYPE_CHECKING:
    from gardenpath.tregex.pattern import Pattern

T = TypeVar("T")

_SEARCHED_WORDS = 210  # of the likeliest next words, each of which gets a search of its own
_OPEN = "-OPEN"


class State:
    """Made by `Parser.start`. It never changes, so a prefix can go on in many ways."""

    __slots__ = ("__weakref__", "_beam", "_reader", "_surprisal", "_unknown")

    def __init__(
        self, reader: WordReader, beam: Beam, surprisal: float = 0.0, unknown: bool = False
    ) -> None:
        self._reader, self._beam, self._surprisal, self._unknown = reader, beam, surprisal, unknown

    @property
    def surprisal(self) -> float:
        """The surprisal of the token just fed, in bits."""
        return self._surprisal

    @property
    def unknown(self) -> bool:
        """Whether the token just fed is outside the vocabulary, and so was spelled out."""
        return self._unknown

    @property
    def tokens(self) -> list[str]:
        """All the tokens that have been fed."""
        return self._beam.history.tokens() if self._beam.history else []

    @property
    def end_probability(self) -> float:
        """The probability that the sentence ends here."""
        return self._reader.end_probability(self._beam)

    def feed(self, token: str) -> State:
        """The state after one more token."""
        if not isinstance(token, str) or token.split() != [token]:
            raise GardenpathError(
                f"{token!r} is not one token: feed strings without spaces, one at a time"
            )
        if tokens := uncut(self._reader.model, token):
            calls = "".join(f".feed({each!r})" for each in tokens[:4]) + "..." * (len(tokens) > 4)
            raise GardenpathError(f"{token!r} is not one token to the parser: call state{calls}")
        return self._after(token)

    def probability(self, continuation: str | Sequence[str]) -> float:
        """The probability that these tokens come next. A string is cut into tokens."""
        step = State.feed
        if isinstance(continuation, str):
            conventions = self._reader.model.conventions
            continuation = typed_sentence(continuation, "", conventions).tokens
            step = State._after
        elif not isinstance(continuation, Iterable):
            raise GardenpathError(f"give a string or a list of tokens, not {continuation!r}")
        state, total = self, 0.0
        for token in continuation:
            state = step(state, token)
            total += state.surprisal
        return 2**-total if math.isfinite(total) else 0.0

    def sample(self, max_tokens: int = 50, *, seed: int | None = None) -> list[str]:
        """Known tokens drawn one by one, until the end of the sentence is drawn."""
        random = np.random.default_rng(None if seed is None else _checked_count(seed, "seed"))
        state, tokens = self, list[str]()
        while len(tokens) < _checked_count(max_tokens, "max_tokens"):
            if (token := self._reader.drawn_token(state._beam, random)) is None:
                break
            state = state._after(token)
            tokens.append(token)
        return tokens

    def analyses(self, k: int = 5, *, mark_open: bool = False) -> list[tuple[Tree, float]]:
        """The `k` likeliest partial trees, each with its share of the prefix's probability."""
        best = _top(((tree, share) for tree, share, _ in self._reader.analyses(self._beam)), k)
        return [(_marked(tree), share) for tree, share in best] if mark_open else best

    def share(self, pattern: str | Pattern) -> float:
        """The share of the prefix's probability in the partial trees that match a pattern."""
        from gardenpath.tregex.pattern import as_pattern

        search = as_pattern(pattern).search
        analyses = self._reader.analyses(self._beam)
        return math.fsum(share for tree, share, _ in analyses if search(tree))

    def next_tags(self, k: int = 5) -> list[tuple[str, float]]:
        """The `k` likeliest tags of the next token, with their probabilities."""
        probabilities = self._reader.next_tag_probabilities(self._beam).tolist()
        return _top(zip(self._reader.model.grammar.tags, probabilities, strict=True), k)

    def next_words(self, k: int | None = 10) -> list[tuple[str, float]]:
        """The `k` likeliest next tokens with their probabilities, or for None every known one.

        One pass scores them all. The likeliest then get the figure that `feed` would give.
        """
        tokens = self._reader.words.known.tokens
        k = len(tokens) if k is None else _checked_count(k)
        logprobs, vectors = self._reader.about_to_shift(self._beam)
        if not k or not len(logprobs):
            return []
        shares = np.exp(logprobs - self._beam.logprob)
        found = self._reader.known_probabilities(self._beam, shares, vectors)
        likeliest = np.argsort(-found, kind="stable")[: 2 * k + 10]
        for index in likeliest[:_SEARCHED_WORDS].tolist():
            found[index] = 2 ** -self._after(tokens[index]).surprisal
        return _top(
            zip(map(tokens.__getitem__, likeliest), found[likeliest].tolist(), strict=True), k
        )

    def finish(self, *, reread: bool = False) -> Parse:
        """The best tree of the tokens so far, taken as a whole sentence.

        With `reread`, a sentence whose analyses turned bad is read again with a wider beam.
        """
        if self._beam.history is None:
            return Parse(flat_tree([]), EMPTY)
        if reread:
            done = best_ending(self._reader, self._beam)
        else:
            done = self._reader.close(self._beam, 1)
        if not len(done.items):
            return Parse(flat_tree(self.tokens), FALLBACK)
        language = self._reader.model.conventions.language
        return Parse(self._reader.tree(done, 0), OK, done.logprob, _language=language)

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
    return reduce(State._after, tokens, State(reader, reader.start()))


def _marked(tree: Tree) -> Tree:
    """The phrases above the last word are the open ones."""
    spine = [tree]
    while spine[-1].children and not spine[-1].is_tag:
        spine.append(spine[-1].children[-1])
    marked = spine.pop()
    for node in reversed(spine):
        marked = Tree(node.label + _OPEN * (node is not tree), (*node.children[:-1], marked))
    return marked


def _checked_count(k: int, name: str = "k") -> int:
    if not isinstance(k, int | np.integer) or k < 0:
        raise GardenpathError(f"{name} must be a whole number, 0 or more, not '{k}'")
    return k


def _top(pairs: Iterable[tuple[T, float]], k: int) -> list[tuple[T, float]]:
    return sorted(pairs, key=lambda pair: -pair[1])[: _checked_count(k)]
