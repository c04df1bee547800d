"""Batches of derivations, packed time-major with an index of each step's sources.

Steps are ordered by time and then by kind, so that each group is one matrix product. In an index of
steps, 0 is a missing one and step i is i + 1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch

from gardenpath.derivation.moves import JOINS, PROJECT, ROOT, SHIFT
from gardenpath.kernels.network.states import NONE, STATE
from gardenpath.kernels.training.replay import replay
from gardenpath.model import wiring
from gardenpath.model.config import Config
from gardenpath.model.features import CASING, COLUMNS, END_OF_SENTENCE, END_ROW, LISTED, WORD
from gardenpath.model.lexicon import Lexicon
from gardenpath.training.data.corpus import Corpus
from gardenpath.training.data.shards import Examples, ranges
from gardenpath.training.network.recurrence import Schedule
from gardenpath.training.network.spans import span_arrays
from gardenpath.training.network.words import WordTargets

Arrays = Callable[[list[list[str]], np.ndarray], dict[str, np.ndarray]]  # `TrainedEncoder.arrays`


@dataclass
class Batch:
    schedule: Schedule
    tensors: dict[str, torch.Tensor]
    sentences: list[list[str]]  # for a fine-tuned encoder
    rng: np.random.Generator | None  # for dropout; without it there is none


class Batcher:
    def __init__(
        self, config: Config, lexicon: Lexicon, corpus: Corpus, device: str, for_encoder: Arrays
    ) -> None:
        self.config, self.lexicon, self.device = config, lexicon, device
        self.corpus, self.grammar = corpus, corpus.grammar
        self._for_encoder = for_encoder
        rows = chain([END_ROW], map(lexicon.features.row, corpus.types[1:]))
        self.type_rows = np.fromiter(rows, (np.int64, COLUMNS))
        self.word_counts = np.bincount(self.type_rows[:, WORD], corpus.token_counts)
        self._word_targets = WordTargets(lexicon, len(self.grammar.tags))

    def pack(self, sentences: Examples, rng: np.random.Generator | None = None) -> Batch:
        """With an `rng`, some rare words are made unknown."""
        sizes, rows, tags = sentences.lengths + 1, self.type_rows[sentences.tokens], sentences.tags
        if rng is not None and (rate := self.config.training.word_dropout):
            dropped = rng.random(len(rows)) < rate / (rate + self.word_counts[rows[:, WORD]])
            rows[dropped, WORD], rows[dropped, LISTED] = 0, NONE
        is_word = rows[:, CASING] != END_OF_SENTENCE
        arrays, schedule = self._steps(sentences)
        arrays |= {"rows": rows, "tags": tags, "word_rows": np.flatnonzero(is_word)}
        if self.config.network.predicts_words:
            arrays |= self._word_targets.arrays(rows, tags)
        if self.config.network.span_hidden:
            derivations = np.split(sentences.decisions, np.cumsum(sentences.steps)[:-1])
            arrays |= span_arrays(self.grammar, derivations, sizes - 1)
        texts = self.corpus.sentences(sentences)
        arrays |= self._for_encoder(texts, sizes)
        tensors = {name: self._tensor(array) for name, array in arrays.items()}
        return Batch(schedule, tensors, texts, rng)

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        kind = array.dtype if array.dtype.kind in "bf" else np.int64
        tensor = torch.from_numpy(np.ascontiguousarray(array, kind))
        # Only a copy from pinned memory lets the GPU work on while the next batch is packed.
        tensor = tensor.pin_memory() if self.device.startswith("cuda") else tensor
        return tensor.to(self.device, non_blocking=True)

    def _steps(self, sentences: Examples) -> tuple[dict[str, np.ndarray], Schedule]:
        tables, sizes, decisions = self.grammar.tables, sentences.steps, sentences.decisions
        states: Any = np.zeros(len(decisions), STATE)
        replay(tables, decisions, np.append(0, np.cumsum(sizes)), states)

        group = ranges(np.zeros_like(sizes), sizes) * len(wiring.KINDS) + states["kind"]
        order = np.argsort(group, kind="stable")
        index = np.zeros(len(order) + 1, np.int64)  # by step; the last entry serves NONE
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
        inputs += [
            source_symbols[sources[:, role]] for role, _ in wiring.label_wiring(self.config.network)
        ]
        inputs += [sources[:, role] for role, _ in wiring.word_wiring(self.config.network)]
        arrays = {
            "inputs": np.stack(inputs, 1),
            "move": move,
            "illegal": ~tables.legal[states["phase"], states["below_phase"], capped],
            "projects": projects,
            "labels": decisions[projects] - JOINS,
            "no_wrapper": states["below_phase"][projects] != ROOT,
            "shifts": shifts,
            "around": around,
        }
        return arrays, self._schedule(states, index, np.bincount(group, minlength=3 * sizes.max()))

    def _schedule(self, states: np.ndarray, index: np.ndarray, counts: np.ndarray) -> Schedule:
        sources = states["sources"]
        steps, kind_sources = [], []
        for kind in range(len(wiring.KINDS)):
            steps.append(np.flatnonzero(states["kind"] == kind))
            roles = [role for role, _ in wiring.node_wiring(self.config.network, kind)]
            kind_sources.append(index[sources[steps[-1]][:, roles]])
        own, ancestor = sources[:, wiring.SELF], sources[:, wiring.ANCESTOR]
        cells = index[np.stack([states["previous"], np.where(own == NONE, ancestor, own)], 1)]
        return Schedule(
            counts.reshape(-1, len(wiring.KINDS)),
            [self._tensor(array) for array in steps],
            [self._tensor(array) for array in kind_sources],
            self._tensor(cells),
        )
