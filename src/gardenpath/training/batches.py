"""Batches of derivations, packed time-major with an index of each step's sources.

Steps are ordered by time and then by kind, so that each group is one matrix product. In an index of
steps, 0 is a missing one and step i is i + 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from gardenpath.derivation.moves import JOINS, PROJECT, ROOT, SHIFT
from gardenpath.kernels.replay import replay
from gardenpath.kernels.states import NONE, STATE
from gardenpath.model import wiring
from gardenpath.model.config import Config
from gardenpath.model.emissions import group_starts
from gardenpath.model.features import CASING, END_OF_SENTENCE, END_ROW, FORM, LISTED, WORD
from gardenpath.model.lexicon import Lexicon
from gardenpath.training.corpus import Corpus
from gardenpath.training.lstm import lstm_orders
from gardenpath.training.recurrence import Schedule
from gardenpath.training.spans import span_arrays
from gardenpath.training.vectors import StoredVectors


@dataclass
class Choices:
    """For each word, a softmax over a range of rows of its own, flattened."""

    rows: torch.Tensor
    owners: torch.Tensor
    chosen: torch.Tensor  # places in `rows`


@dataclass
class Batch:
    words: int
    schedule: Schedule
    tensors: dict[str, torch.Tensor]
    choices: list[Choices]  # of the class and of the entry
    sentences: list[list[str]]  # for a fine-tuned encoder


def _ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another."""
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)


class Batcher:
    def __init__(self, config: Config, lexicon: Lexicon, corpus: Corpus, device: str) -> None:
        self.config, self.lexicon, self.grammar, self.device = (
            config,
            lexicon,
            corpus.grammar,
            device,
        )
        self.vectors: StoredVectors | None = None
        self.types = np.array(list(corpus.types), object)
        self.type_rows = np.array([END_ROW, *map(lexicon.features.row, self.types[1:])])
        self.tokens, self.tags = np.asarray(corpus.tokens), np.asarray(corpus.tags)
        self.decisions = np.asarray(corpus.decisions)
        self.token_starts = np.asarray(corpus.token_starts)
        self.decision_starts = np.asarray(corpus.decision_starts)
        self.lengths = np.diff(self.token_starts) - 1
        self.word_counts = np.bincount(self.type_rows[:, WORD], np.bincount(self.tokens))

        emissions, tags = lexicon.emissions, len(self.grammar.tags)
        sizes = np.diff(emissions.pair_start)
        self.pair_entry = np.full((len(sizes) + 1, tags), NONE, np.int32)  # and a row for NONE
        owners = np.repeat(np.arange(len(sizes)), sizes)
        self.pair_entry[owners, emissions.pair_tag] = emissions.pair_entry
        self.class_start = group_starts(emissions.class_tag, tags)
        self.entry_start = group_starts(emissions.entry_class, len(emissions.class_tag))

    def group(
        self, sentences: np.ndarray, words: int, rng: np.random.Generator
    ) -> list[np.ndarray]:
        """Batches of about so many words, each of sentences of like length, in random order."""
        lengths = self.lengths[sentences]
        order = np.argsort(lengths * rng.uniform(0.85, 1.15, len(sentences)), kind="stable")
        numbers = (np.cumsum(lengths[order]) - 1) // words
        groups = np.split(sentences[order], np.flatnonzero(np.diff(numbers)) + 1)
        return [groups[index] for index in rng.permutation(len(groups))]

    def sentences(self, numbers: np.ndarray) -> Iterator[list[str]]:
        for start, length in zip(self.token_starts[numbers], self.lengths[numbers], strict=True):
            yield self.types[self.tokens[start : start + length]].tolist()

    def pack(self, sentences: np.ndarray, rng: np.random.Generator | None = None) -> Batch:
        """With an `rng`, some rare words are made unknown."""
        sizes = self.lengths[sentences] + 1
        places = _ranges(self.token_starts[sentences], sizes)
        rows, tags = self.type_rows[self.tokens[places]], self.tags[places].astype(np.int64)
        if rng is not None and (rate := self.config.word_dropout):
            dropped = rng.random(len(rows)) < rate / (rate + self.word_counts[rows[:, WORD]])
            rows[dropped, WORD], rows[dropped, LISTED] = 0, NONE
        is_word = rows[:, CASING] != END_OF_SENTENCE
        arrays, schedule = self._steps(sentences)
        arrays |= {"rows": rows, "tags": tags, "word_rows": np.flatnonzero(is_word)}
        choices = []
        if self.config.generative:
            emissions = self.lexicon.emissions
            entries = self.pair_entry[rows[:, LISTED], tags]
            tails = emissions.tail_entry[rows[:, FORM], tags]
            arrays["entries"] = entries = np.where(entries == NONE, tails, entries)
            classes = emissions.entry_class[entries[is_word]]
            choices = [
                self._choices(self.class_start, tags[is_word], classes),
                self._choices(self.entry_start, classes, entries[is_word]),
            ]
        elif self.config.has_lstm:
            arrays |= lstm_orders(sizes)
        if self.config.span_hidden:
            bounds = self.decision_starts
            derivations = [self.decisions[bounds[n] : bounds[n + 1]] for n in sentences]
            arrays |= span_arrays(self.grammar, derivations, sizes - 1)
        texts = list(self.sentences(sentences)) if self.config.has_pretrained else []
        if self.vectors:
            arrays["frozen"] = self.vectors.encode(texts)
        tensors = {name: self._tensor(array) for name, array in arrays.items()}
        return Batch(int(is_word.sum()), schedule, tensors, choices, texts)

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        kind = array.dtype if array.dtype.kind in "bf" else np.int64
        tensor = torch.from_numpy(np.ascontiguousarray(array, kind))
        # Only a copy from pinned memory lets the GPU work on while the next batch is packed.
        tensor = tensor.pin_memory() if self.device.startswith("cuda") else tensor
        return tensor.to(self.device, non_blocking=True)

    def _choices(self, starts: np.ndarray, groups: np.ndarray, chosen: np.ndarray) -> Choices:
        first, sizes = starts[groups], starts[groups + 1] - starts[groups]
        owners = np.repeat(np.arange(len(groups)), sizes)
        places = np.cumsum(sizes) - sizes + chosen - first
        return Choices(*map(self._tensor, (_ranges(first, sizes), owners, places)))

    def _steps(self, sentences: np.ndarray) -> tuple[dict[str, np.ndarray], Schedule]:
        tables = self.grammar.tables
        sizes = self.decision_starts[sentences + 1] - self.decision_starts[sentences]
        decisions = self.decisions[_ranges(self.decision_starts[sentences], sizes)].astype(np.int64)
        states: Any = np.zeros(len(decisions), STATE)
        replay(tables, decisions, np.append(0, np.cumsum(sizes)), states)

        group = _ranges(np.zeros_like(sizes), sizes) * len(wiring.KINDS) + states["kind"]
        order = np.argsort(group, kind="stable")
        index = np.zeros(len(order) + 1, np.int64)  # of each step; the last answers to NONE
        index[order] = np.arange(1, len(order) + 1)
        source_symbols = np.append(states["symbol"], NONE)
        is_shift = decisions >= JOINS + tables.labels
        shifts = index[:-1][is_shift] - 1  # in the order of the words
        # What a word closes and opens: the decisions on either side of its shift.
        around = np.stack(
            [states["decision"][is_shift], decisions[np.flatnonzero(is_shift) + 1]], 1
        )

        states, decisions, is_shift = states[order], decisions[order], is_shift[order]
        sources, move = states["sources"], np.where(is_shift, SHIFT, np.minimum(decisions, PROJECT))
        projects = np.flatnonzero(move == PROJECT)
        capped = (states["projections"] >= tables.max_projections).astype(int)
        inputs = [states["decision"], states["symbol"]]
        inputs += [source_symbols[sources[:, role]] for role, _ in wiring.label_wiring(self.config)]
        inputs += [sources[:, role] for role, _ in wiring.word_wiring(self.config)]
        arrays = {
            "inputs": np.stack(inputs, 1),
            "move": move,
            "illegal": ~tables.legal[states["shape"], states["below_shape"], capped],
            "projects": projects,
            "labels": decisions[projects] - JOINS,
            "no_wrapper": states["below_shape"][projects] != ROOT,
            "shifts": shifts,
            "around": around,
        }
        return arrays, self._schedule(states, index, np.bincount(group, minlength=3 * sizes.max()))

    def _schedule(self, states: np.ndarray, index: np.ndarray, counts: np.ndarray) -> Schedule:
        sources = states["sources"]
        steps, kind_sources = [], []
        for kind in range(len(wiring.KINDS)):
            steps.append(np.flatnonzero(states["kind"] == kind))
            roles = [role for role, _ in wiring.node_wiring(self.config, kind)]
            kind_sources.append(index[sources[steps[-1]][:, roles]])
        own, ancestor = sources[:, wiring.SELF], sources[:, wiring.ANCESTOR]
        cells = index[np.stack([states["previous"], np.where(own == NONE, ancestor, own)], 1)]
        return Schedule(
            counts.reshape(-1, len(wiring.KINDS)),
            [self._tensor(array) for array in steps],
            [self._tensor(array) for array in kind_sources],
            self._tensor(cells),
        )
