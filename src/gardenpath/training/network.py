"""The network in PyTorch: the loss of a batch of derivations, and the weights to store."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gardenpath.derivation.grammar import WRAPPER_SYMBOL, Grammar
from gardenpath.derivation.moves import JOINS
from gardenpath.model import wiring
from gardenpath.model.config import Config
from gardenpath.model.features import CASING, CASINGS, FEATURES, STEM
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.model import PRETRAINED_PREFIX
from gardenpath.training.batches import Batch, Choices
from gardenpath.training.dropout import dropout
from gardenpath.training.head import Projection
from gardenpath.training.histories import histories
from gardenpath.training.lstm import both_ways
from gardenpath.training.spans import span_loss

if TYPE_CHECKING:
    from gardenpath.pretrained.tuned import PretrainedEncoder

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
    entry_features: Tensor
    stem_vectors: Tensor | None

    def __init__(
        self,
        config: Config,
        grammar: Grammar,
        lexicon: Lexicon,
        pretrained: PretrainedEncoder | None = None,
        stem_vectors: np.ndarray | None = None,
        projection: Projection | None = None,
    ) -> None:
        super().__init__()
        self.config, self.pretrained, self.projection = config, pretrained, projection
        self.in_bfloat16 = False
        for module in pretrained.modules() if pretrained is not None else ():
            if isinstance(module, nn.Dropout):
                module.p = config.training.encoder_dropout
        shapes = wiring.weight_shapes(config.network, grammar, lexicon)
        self.weights = nn.ParameterDict(
            (name, _initial(name, shape))
            for name, shape in shapes.items()
            if not name.startswith(("lstm", "head_"))
        )
        self.lstms = nn.ModuleDict(
            {
                name.removesuffix("_input"): nn.LSTM(shape[0], config.network.encoder_hidden)
                for name, shape in shapes.items()
                if name.startswith("lstm") and name.endswith("_input")
            }
        )
        self.register_buffer(
            "entry_features", torch.tensor(lexicon.emissions.entry_features).long()
        )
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
        """Minus the log-probability of the derivations and spans, and the auxiliary loss.

        The part of a word's probability that counts decide is constant, and is left out.
        """
        tensors, config = batch.tensors, self.config
        with torch.autocast(tensors["rows"].device.type, torch.bfloat16, enabled=self.in_bfloat16):
            words = self._word_vectors(batch)
        words = self._drop(words.to(self.weights["symbol_top"].dtype), batch)
        history = self._history(batch, words)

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
            return loss + self._word_loss(batch, shifting), loss.new_zeros(())
        scores = self.auxiliary(words.index_select(0, tensors["word_rows"]))
        guesses = zip(
            scores.split(self._auxiliary_sizes, 1), (tags, *tensors["around"].T), strict=True
        )
        if config.network.span_hidden:
            loss = loss + span_loss(self.weights, words, tensors)
        return loss, torch.stack([_cross_entropy(*guess) for guess in guesses]).sum()

    def _drop(self, vectors: Tensor, batch: Batch) -> Tensor:
        return dropout(vectors, self.config.training.input_dropout, batch.rng)

    def _predict(self, name: str, history: Tensor) -> Tensor:
        return history @ self.weights[f"predict_{name}"] + self.weights[f"predict_{name}_bias"]

    def _embed(self, rows: Tensor) -> Tensor:
        """The sum of the embeddings of as many features as `rows` has columns."""
        # Tables that also predict words have most of their rows in every batch.
        sparse = () if self.config.network.predicts_words else _LARGE_TABLES
        first, *rest = (
            functional.embedding(column, self.weights[f"embed_{name}"], sparse=name in sparse)
            for name, column in zip(FEATURES, rows.T, strict=False)
        )
        if self.stem_vectors is not None:
            rest.append(self.stem_projection(self.stem_vectors.index_select(0, rows[:, STEM])))
        return sum(rest, first)

    def _word_vectors(self, batch: Batch) -> Tensor:
        tensors, weights = batch.tensors, self.weights
        if self.pretrained is not None:
            return self.pretrained(batch.sentences)
        if self.projection is not None:
            vectors = self.projection(tensors["frozen"], tensors["rows"][:, CASING], batch.rng)
        elif self.config.network.vocabulary == "words":
            vectors = self._embed(tensors["rows"])
        else:
            vectors = weights["embed_pair"].index_select(0, tensors["entries"])
        if not self.config.network.reads_ahead:
            return vectors + weights["embed_tag"].index_select(0, tensors["tags"])
        for layer in range(self.config.network.encoder_layers):
            lstms = [self.lstms[f"lstm{layer}_{direction}"] for direction in wiring.DIRECTIONS]
            both = both_ways(lstms, self._drop(vectors, batch), tensors)
            vectors = both if self.projection is None else vectors + both
        return vectors @ weights["encoder_output"] + weights["encoder_output_bias"]

    def _history(self, batch: Batch, words: Tensor) -> Tensor:
        config, weights = self.config, self.weights
        tables = [weights["symbol_decision"], weights["symbol_top"]]
        tables += [weights[name] for _, name in wiring.label_wiring(config.network)]
        tables += [words @ weights[name] for _, name in wiring.word_wiring(config.network)]
        # All the tables in one, each after a row of zeros, which the index of a missing input hits.
        zeros = tables[0].new_zeros(1, tables[0].shape[1])
        table = torch.cat([part for table in tables for part in (zeros, table)])
        starts = np.cumsum([1, *(len(table) + 1 for table in tables[:-1])])
        rows = batch.tensors["inputs"] + torch.from_numpy(starts).to(
            table.device, non_blocking=True
        )
        matrices = [
            torch.cat(
                [
                    zeros[:0],
                    *(weights[name] for _, name in wiring.node_wiring(config.network, kind)),
                ]
            )
            for kind in range(len(wiring.KINDS))
        ]
        ones = table.new_ones(len(rows), config.network.hidden)
        mask = dropout(ones, config.training.dropout, batch.rng)
        return histories(batch.schedule, table, rows, mask, matrices)

    def _word_loss(self, batch: Batch, history: Tensor) -> Tensor:
        weights, tensors = self.weights, batch.tensors
        queries = self._predict("query", history)
        tied = self.config.network.vocabulary == "words"
        entries = self._embed(self.entry_features) if tied else weights["embed_entry"]
        classes, members = batch.choices
        loss = _choice_loss(queries, weights["embed_class"], weights["class_bias"], classes)
        loss = loss + _choice_loss(queries, entries, weights["entry_bias"], members)
        if tied:
            bias = weights["entry_casing_bias"].index_select(
                0, tensors["entries"][tensors["word_rows"]]
            )
            casings = tensors["rows"][tensors["word_rows"], CASING].clamp(max=CASINGS)
            scores = self._predict("casing", history) + bias
            loss = loss + functional.cross_entropy(
                scores, casings, ignore_index=CASINGS, reduction="sum"
            )
        return loss

    def _stored(self) -> Iterator[tuple[str, Tensor]]:
        """Each weight that a model file holds, as a view of the parameter."""
        yield from self.weights.items()
        for name, lstm in self.lstms.items():
            for part, attribute in _LSTM_PARTS.items():
                yield f"{name}_{part}", getattr(lstm, attribute).t()
        if self.projection is not None:
            yield from self.projection.stored()
        if self.pretrained is not None:
            for name, tensor in self.pretrained.state_dict().items():
                yield PRETRAINED_PREFIX + name, tensor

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


def _choice_loss(queries: Tensor, vectors: Tensor, bias: Tensor, choices: Choices) -> Tensor:
    rows, owners = choices.rows, choices.owners
    scores = (vectors.index_select(0, rows) * queries.index_select(0, owners)).sum(1)
    scores = scores + bias.index_select(0, rows)
    peaks = scores.new_full((len(queries),), _NEVER).scatter_reduce(
        0, owners, scores.detach(), "amax"
    )
    totals = torch.zeros_like(peaks).index_add(0, owners, (scores - peaks[owners]).exp())
    return (totals.log() + peaks - scores.index_select(0, choices.chosen)).sum()
