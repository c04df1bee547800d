"""The finished derivations of a batch of sentences."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from gardenpath.kernels.memory.records import FINISHED


class Derivations(NamedTuple):
    finished: np.ndarray  # FINISHED records, sorted by sentence
    decisions: np.ndarray

    @classmethod
    def listed(cls, sentences: Sequence[int], decisions: Sequence[Sequence[int]]) -> Derivations:
        finished, lengths = np.zeros(len(sentences), FINISHED), list(map(len, decisions))
        finished["sentence"], finished["end"] = sentences, np.cumsum(lengths)
        finished["start"] = finished["end"] - lengths
        return cls(finished, np.fromiter(chain.from_iterable(decisions), np.int32))

    def take(self, chosen: np.ndarray) -> Derivations:
        return Derivations(self.finished[chosen], self.decisions)

    def merged(self, other: Derivations) -> Derivations:
        """With those of other sentences in the same batch."""
        theirs = other.finished.copy()
        theirs["start"] += len(self.decisions)
        theirs["end"] += len(self.decisions)
        finished = np.concatenate([self.finished, theirs])
        order = np.argsort(finished["sentence"], kind="stable")
        return Derivations(finished[order], np.concatenate([self.decisions, other.decisions]))

    def scored(self, logprobs: np.ndarray) -> Derivations:
        """Give the derivations these scores, sort them best first, and drop the impossible ones."""
        finished = self.finished.copy()
        finished["logprob"] = logprobs
        finished = finished[logprobs > -np.inf]
        order = np.lexsort((-finished["logprob"], finished["sentence"]))
        return Derivations(finished[order], self.decisions)

    def firsts(self) -> np.ndarray:
        """For each derivation, the number of its sentence's first."""
        return np.searchsorted(self.finished["sentence"], self.finished["sentence"])

    def best(self, count: int) -> Derivations:
        """The first `count` derivations of each sentence."""
        return self.take(np.arange(len(self.finished)) - self.firsts() < count)
