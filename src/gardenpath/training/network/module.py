"""The network in PyTorch: the loss of a batch of derivations, and the weights to store."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gardenpath.derivation.grammar import WRAPPER_SYMBOL, Grammar
from gardenpath.derivation.moves import JOINS
from gardenpath.model import wiring
from gardenpath.model.config import Config
from gardenpath.model.encoders import kind_of
from gardenpath.model.features import FEATURES, STEM
from gardenpath.model.lexicon import Lexicon
from gardenpath.training.network.batches import Batch
from gardenpath.training.network.dropout import dropout
from gardenpath.training.network.encoders import TrainedEncoder
from gardenpath.training.network.histories import histories
from gardenpath.training.network.spans import span_loss
from gardenpath.training.network.words import WordLoss

_NEVER = -1e30
_LARGE_TABLES = ("word", "suffix", "stem")
_LSTM_PARTS = {"input": "weight_ih_l0", "recurrent": "weight_hh_l0", "bias": "bias_ih_l0"}


def _initial(name: str, shape: tuple[int, ...]) -> Tensor:
    if name == "span_labels_bias":
        return torch.full(shape, -6.0)  # few spans are phrases
    if name.endswith("bias"):
        return torch.zeros(shape)
    if name.startswith(("embed_", "symbol_")):
        return 0.1 * torch.randn(shape)
    return 0.5 * torch.randn(shape) / shape[0] ** 0.5


def _cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(scores, targets, reduction="sum")


class TrainedNetwork(nn.Module):
    stem_vectors: Tensor | None

    def __init__(
        self,
        config: Config,
        grammar: Grammar,
        lexicon: Lexicon,
        encoder: TrainedEncoder,
        stem_vectors: np.ndarray | None = None,
    ) -> None:
        super().__init__()
        self.config, self.encoder, self.in_bfloat16 = config, encoder, False
        stored = kind_of(config.network)(config.network, encoder.described)
        shapes = wiring.weight_shapes(stored, grammar, lexicon)
        self.weights = nn.ParameterDict(
            (name, _initial(name, shape))
            for name, shape in shapes.items()
            if not name.startswith(("lstm", "head_"))
        )
        self.lstms = nn.ModuleDict(
            {
                name.removesuffix("_input"): nn.LSTM(shape[0], shape[1] // 4)
                for name, shape in shapes.items()
                if name.startswith("lstm") and name.endswith("_input")
            }
        )
        self.word_loss = WordLoss(lexicon)
        self.register_buffer("stem_vectors", None)
        if stem_vectors is not None:
            self.stem_vectors = functional.pad(torch.from_numpy(stem_vectors), (0, 0, 1, 0))
            self.stem_projection = nn.Linear(
                stem_vectors.shape[1], config.network.embedding, bias=False
            )
            self.stem_projection.weight.data *= 0.2
            self.weights["embed_stem"].data *= 0.1
        # Only training uses this: from a word's vector, its tag and the moves around its shift.
        self._auxiliary_sizes = [len(grammar.tags), *[JOINS + grammar.root + 1] * 2]
        if config.network.reads_ahead:
            self.auxiliary = nn.Linear(config.network.embedding, sum(self._auxiliary_sizes))

    def loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Minus the log-probability of the derivations and spans, and the auxiliary loss."""
        tensors, config = batch.tensors, self.config
        with torch.autocast(tensors["rows"].device.type, torch.bfloat16, enabled=self.in_bfloat16):
            embedded = self._embed(tensors["rows"]) if "embed_word" in self.weights else None
            words = self.encoder.words(self, batch, embedded)
        words = self.drop(words.to(self.weights["symbol_top"].dtype), batch)
        summaries = self.encoder.summaries(self, batch, embedded)
        history = self._history(batch, words, words if summaries is None else summaries)

        moves = self._predict("move", history).masked_fill(tensors["illegal"], _NEVER)
        labels = self._predict("label", history.index_select(0, tensors["projects"]))
        labels[:, WRAPPER_SYMBOL].masked_fill_(tensors["no_wrapper"], _NEVER)
        shifting = history.index_select(0, tensors["shifts"])
        tags = tensors["tags"][tensors["word_rows"]]
        loss = (
            _cross_entropy(moves, tensors["move"])
            + _cross_entropy(labels, tensors["labels"])
            + _cross_entropy(self._predict("tag", shifting), tags)
        )
        if config.network.predicts_words:
            loss = loss + self.word_loss(self.weights, self._embed, tensors, shifting, summaries)
            return loss, loss.new_zeros(())
        scores = self.auxiliary(words.index_select(0, tensors["word_rows"]))
        guesses = zip(
            scores.split(self._auxiliary_sizes, 1), (tags, *tensors["around"].T), strict=True
        )
        if config.network.span_hidden:
            loss = loss + span_loss(self.weights, words, tensors)
        return loss, torch.stack([_cross_entropy(*guess) for guess in guesses]).sum()

    def drop(self, vectors: Tensor, batch: Batch) -> Tensor:
        return dropout(vectors, self.config.training.input_dropout, batch.rng)

    def _predict(self, name: str, history: Tensor) -> Tensor:
        return history @ self.weights[f"predict_{name}"] + self.weights[f"predict_{name}_bias"]

    def _embed(self, rows: Tensor) -> Tensor:
        """The sum of the embeddings of as many features as `rows` has columns."""
        # A generative model has most rows of its tables in every batch.
        sparse = () if self.config.network.predicts_words else _LARGE_TABLES
        parts = [
            functional.embedding(column, self.weights[f"embed_{name}"], sparse=name in sparse)
            for name, column in zip(FEATURES, rows.T, strict=False)
        ]
        if self.stem_vectors is not None:
            parts.append(self.stem_projection(self.stem_vectors.index_select(0, rows[:, STEM])))
        return sum(parts[1:], parts[0])

    def _history(self, batch: Batch, words: Tensor, contexts: Tensor) -> Tensor:
        config, weights = self.config, self.weights
        tables = [weights["symbol_decision"], weights["symbol_top"]]
        tables += [weights[name] for _, name in wiring.label_wiring(config.network)]
        tables += [
            (contexts if role == wiring.NEXT_WORD else words) @ weights[name]
            for role, name in wiring.word_wiring(config.network)
        ]
        # All the tables in one, each after a row of zeros, which the index of a missing input hits.
        zeros = tables[0].new_zeros(1, tables[0].shape[1])
        table = torch.cat([part for table in tables for part in (zeros, table)])
        starts = np.cumsum([1, *(len(table) + 1 for table in tables[:-1])])
        offsets = torch.from_numpy(starts).to(table.device, non_blocking=True)
        rows, matrices = batch.tensors["inputs"] + offsets, []
        for kind in range(len(wiring.KINDS)):
            roles = (weights[name] for _, name in wiring.node_wiring(config.network, kind))
            matrices.append(torch.cat([zeros[:0], *roles]))
        ones = table.new_ones(len(rows), config.network.hidden)
        mask = dropout(ones, config.training.dropout, batch.rng)
        return histories(batch.schedule, table, rows, mask, matrices)

    def _stored(self) -> Iterator[tuple[str, Tensor]]:
        """Each weight that a model file holds, as a view of the parameter."""
        yield from self.weights.items()
        for name, lstm in self.lstms.items():
            for part, attribute in _LSTM_PARTS.items():
                yield f"{name}_{part}", getattr(lstm, attribute).t()
        yield from self.encoder.stored()

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        stored = dict(self._stored())
        if self.stem_vectors is not None:
            stored["embed_stem"] = stored["embed_stem"] + self.stem_projection(self.stem_vectors)
        for name, lstm in self.lstms.items():
            stored[f"{name}_bias"] = stored[f"{name}_bias"] + lstm.get_parameter("bias_hh_l0")
        return {
            name: tensor.detach().float().cpu().numpy().copy() for name, tensor in stored.items()
        }

    @torch.no_grad()
    def restore(self, weights: dict[str, np.ndarray]) -> None:
        """The inverse of `export`."""
        for lstm in self.lstms.values():
            lstm.get_parameter("bias_hh_l0").zero_()
        for name, tensor in self._stored():
            tensor.copy_(torch.from_numpy(weights[name]))
