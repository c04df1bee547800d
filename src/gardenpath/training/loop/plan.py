"""Which sentences each step of a run takes.

An epoch takes its blocks in random order, a round at a time. A round is read into memory and cut
into batches. Each draw is seeded by its place, so a resumed run is the same run.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gardenpath.errors import warn
from gardenpath.model.config import TrainingConfig
from gardenpath.training.data.corpus import Corpus
from gardenpath.training.data.shards import Examples
from gardenpath.training.loop.checkpoint import Position

_FEWEST_BATCHES = 50  # in an epoch, so that a small treebank still gets enough updates
_ROUND_WORDS = 250_000


class Step(NamedTuple):
    rounds: int  # that come before it
    batches: int  # of its round, itself included
    sentences: Examples
    rng: np.random.Generator


class Plan:
    """Each epoch has the gold trees, and a mixed epoch has the next of the extra ones too."""

    def __init__(self, config: TrainingConfig, corpus: Corpus) -> None:
        self._config, self._corpus = config, corpus
        self.mixed_epochs = max(1, config.epochs - config.gold_epochs) if len(corpus.extra) else 0
        self._extra = [corpus.extra[:0]] * config.epochs
        if self.mixed_epochs:
            self._extra[: self.mixed_epochs] = self._shares_of_extra()
        self.words = [_words(corpus.gold) + _words(extra) for extra in self._extra]
        self.batch_words = min(config.batch_words, max(50, self.words[-1] // _FEWEST_BATCHES))

    def _shares_of_extra(self) -> list[np.ndarray]:
        config, gold, extra = self._config, self._corpus.gold, self._corpus.extra
        whole_ratio = _words(extra) / _words(gold)
        passes = min(1.0, config.extra_ratio / whole_ratio) * self.mixed_epochs
        shuffled = np.random.default_rng(config.seed).permutation(extra)
        taken = np.resize(shuffled, int(np.ceil(passes * len(extra))))
        if len(taken) < len(extra):
            unused = 1 - taken["sentences"].sum() / extra["sentences"].sum()
            trees = self._corpus.read["extra"]["trees"]
            warn(
                f"about {round(unused * trees):,} of the {trees:,} extra trees are left out, as "
                f"each of the {self.mixed_epochs} epochs with extra trees takes only "
                f"extra_ratio={config.extra_ratio:g} times the gold ones; to use them all, give "
                f"more --epochs, or --set extra_ratio={np.ceil(whole_ratio / self.mixed_epochs):g}"
            )
        return np.array_split(taken, self.mixed_epochs)

    def steps(self, start: Position) -> Iterator[Step]:
        """The steps from `start` to the end of its epoch."""
        epoch, seed = start.epochs, self._config.seed
        blocks = np.append(self._corpus.gold, self._extra[epoch])
        blocks = np.random.default_rng([seed, epoch]).permutation(blocks)
        rounds = np.array_split(blocks, min(len(blocks), -(-self.words[epoch] // _ROUND_WORDS)))
        for number in range(start.rounds, len(rounds)):
            sentences = self._corpus.derivations(rounds[number])
            rng = np.random.default_rng([seed, epoch, number + 1])
            groups = _of_like_length(sentences.lengths, self.batch_words, rng)
            for place in range(start.batches if number == start.rounds else 0, len(groups)):
                rng = np.random.default_rng([seed, epoch, number + 1, place + 1])
                yield Step(number, place + 1, sentences.take(groups[place]), rng)


def _words(blocks: np.ndarray) -> int:
    return int(blocks["words"].sum())


def _of_like_length(lengths: np.ndarray, words: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Batches of about so many words, in random order."""
    order = np.argsort(lengths * rng.uniform(0.85, 1.15, len(lengths)), kind="stable")
    numbers = (np.cumsum(lengths[order]) - 1) // words
    groups = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
    return [groups[index] for index in rng.permutation(len(groups))]
