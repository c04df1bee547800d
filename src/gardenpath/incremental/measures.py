"""The measures of one row of a table. docs/measures.md defines them."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from gardenpath.decoding.incremental import Beam
from gardenpath.incremental.reader import Expectation, WordReader, bits

Run = tuple[str | None, ...]

_REMEMBERED = 64  # increments, since the conditions of a stimulus mostly begin alike
_NEGLIGIBLE = 9.0  # nats: an entropy leaves out the derivations that are this much less likely


class Work(NamedTuple):
    """What each derivation did within an increment."""

    origins: np.ndarray  # its place in the beam before the increment
    opened: np.ndarray
    closed: np.ndarray
    depths: np.ndarray


def _entropy(shares: np.ndarray) -> float:
    shares = shares[shares > 0]
    return max(0.0, bits(float(shares @ np.log(shares))))


def reanalysis(before: np.ndarray, after: np.ndarray, origins: np.ndarray) -> float:
    """Takes two beams' log-probabilities, and for each derivation after, its origin before."""
    now = np.bincount(origins, np.exp(after - np.logaddexp.reduce(after)))
    kept = np.flatnonzero(now)
    then = before[kept] - np.logaddexp.reduce(before)
    return max(0.0, bits(float(now[kept] @ (then - np.log(now[kept])))))


class Increment:
    """The tokens of one row. A token of None is the sentence's end.

    Each name in `options.MEASURES` but `length` and `log_frequency` is an attribute.
    """

    def __init__(
        self,
        reader: WordReader,
        beams: Sequence[Beam],
        depths: np.ndarray,
        tokens: Sequence[str | None],
    ) -> None:
        """`beams` are the one before the tokens, and the one after each."""
        self._reader, self._depths, self._ends = reader, depths, tokens[-1] is None
        self._beams, spelling, self.unknown = beams, 0.0, False
        self._tokens = [token for token in tokens if token is not None]
        for logprob, unknown in map(reader.spelling, self._tokens):
            spelling, self.unknown = spelling + logprob, self.unknown or unknown
        self.spelling_surprisal = bits(spelling)
        self.before, self.after = beams[0], beams[-1]
        self.surprisal = bits(self.after.logprob - self.before.logprob + spelling)

    @property
    def token_surprisals(self) -> list[float]:
        return [
            bits(after.logprob - before.logprob + self._reader.spelling(token)[0])
            for token, (before, after) in zip(self._tokens, pairwise(self._beams), strict=False)
        ]

    @cached_property
    def work(self) -> Work:
        origins = np.arange(len(self._depths))
        opened = closed = np.zeros_like(origins)
        depths = self._depths
        for beam in self._beams[1:]:
            assert beam.history
            places, projections, joins = beam.history.moves()
            origins, opened = origins[places], opened[places] + projections
            # Each of these moves completes the node on top, and the first of those is a tag.
            closed = closed[places] + np.maximum(projections + joins - 1, 0)
            depths = depths[places] - joins + (beam.history.token is not None)
        return Work(origins, opened, closed, depths)

    @cached_property
    def syntactic_surprisal(self) -> float:
        return sum(
            bits(float(np.logaddexp.reduce(after.items["before_word"])) - before.logprob)
            for before, after in pairwise(self._beams)
        )

    @property
    def lexical_surprisal(self) -> float:
        return max(0.0, self.surprisal - self.syntactic_surprisal)

    @property
    def entropy(self) -> float:
        return _entropy(self.after.shares)

    @property
    def entropy_reduction(self) -> float:
        return max(0.0, _entropy(self.before.shares) - self.entropy)

    @cached_property
    def _expectation(self) -> Expectation:
        return self._reader.expectation(self.after, _NEGLIGIBLE)

    @cached_property
    def next_tag_entropy(self) -> float:
        if self._ends:
            return 0.0
        tags, _, end = self._expectation
        outcomes = np.append(tags.sum(0), end)
        return _entropy(outcomes / outcomes.sum())

    @cached_property
    def next_word_entropy(self) -> float:
        if self._ends:
            return 0.0
        tags, histories, end = self._expectation
        words = self._reader.word_probabilities(self.after, tags, histories)
        outcomes = np.append(words, [tags.sum() - words.sum(), end])  # the unknown words are one
        return _entropy(outcomes / outcomes.sum())

    @property
    def opened(self) -> float:
        return float(self.after.shares @ self.work.opened)

    @property
    def closed(self) -> float:
        return float(self.after.shares @ self.work.closed)

    @property
    def depth(self) -> float:
        return float(self.after.shares @ self.work.depths)

    @property
    def opened_best(self) -> int:
        return int(self.work.opened[0])

    @property
    def closed_best(self) -> int:
        return int(self.work.closed[0])

    @property
    def depth_best(self) -> int:
        return int(self.work.depths[0])

    @property
    def reanalysis(self) -> float:
        before, after = self.before.items["logprob"], self.after.items["logprob"]
        return reanalysis(before, after, self.work.origins)

    @property
    def steps(self) -> int:
        return sum(len(beam.history.backpointers) for beam in self._beams[1:] if beam.history)


class Increments:
    """Reads a sentence's increments, and reuses those of a recent one that began alike."""

    def __init__(self, reader: WordReader, counts_depth: bool) -> None:
        self._reader, self._counts_depth = reader, counts_depth
        self._recent = OrderedDict[tuple[Increment | None, Run], Increment]()

    def of(self, runs: Sequence[Run]) -> Iterator[Increment]:
        """One for each run of tokens. The last run may be `(None,)`, the end of the sentence."""
        previous = None
        for place, run in enumerate(runs):
            if (key := (previous, run)) not in self._recent:
                yield from self._read(previous, runs[place:])
                return
            self._recent.move_to_end(key)
            yield (previous := self._recent[key])

    def after(self, previous: Increment | None, run: Run) -> Increment:
        return self._recent.get((previous, run)) or next(self._read(previous, [run]))

    def _read(self, previous: Increment | None, runs: Sequence[Run]) -> Iterator[Increment]:
        reader = self._reader
        beam = previous.after if previous else reader.start()
        coming = reader.read(beam, [token for run in runs for token in run if token is not None])
        for run in runs:
            beams = [reader.ended(beam)] if run == (None,) else list(islice(coming, len(run)))
            depths = np.zeros(1, np.int64)
            if previous and self._counts_depth:
                depths = previous.work.depths
            self._recent[previous, run] = increment = Increment(reader, [beam, *beams], depths, run)
            if len(self._recent) > _REMEMBERED:
                self._recent.popitem(last=False)
            yield increment
            previous, beam = increment, increment.after
