"""The converter's network in PyTorch: the plain twin of the scores in `dependencies/kernel.py`."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gardenpath.dependencies.converter import LAYERS, REACH, ROLES, Converter, Widths
from gardenpath.model.encoders import DIRECTIONS
from gardenpath.model.features import FEATURES, STEM, WORD
from gardenpath.training.dependencies.examples import NO_TARGET, Examples
from gardenpath.training.loop.workers import has_bfloat16
from gardenpath.training.network.dropout import dropout
from gardenpath.training.network.lstm import lstm_orders, run_lstms

_DROPOUT, _ARC_DROPOUT, _WORD_DROPOUT, _STEM_DROPOUT = 0.2, 0.1, 0.2, 0.1
_STEM_SCALE = 0.3
_ROUND = 64  # words. PyTorch makes code for each shape of product, so a batch is padded.


class Batch(NamedTuple):
    """Some trees, with their words numbered from 0. Each child is paired with each sister."""

    rows: np.ndarray
    sizes: np.ndarray
    classes: np.ndarray
    children: np.ndarray
    as_dependent: np.ndarray
    as_head: np.ndarray
    dependents: np.ndarray  # [pair] -> child
    heads: np.ndarray
    targets: np.ndarray  # [child] -> pair


class Scores(NamedTuple):
    arcs: Tensor  # [pair]
    relations: Tensor  # [child, relation], for the arc to its target
    classes: Tensor  # [word, class]


def _ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


def batch_of(examples: Examples, trees: np.ndarray) -> Batch:
    (rows, starts, nodes), child_starts = examples.inputs, examples.child_starts
    sizes, counts = starts[trees + 1] - starts[trees], child_starts[trees + 1] - child_starts[trees]
    words = _ranges(starts[trees], sizes)
    children = examples.children[_ranges(child_starts[trees], counts)]
    for column in ("head_word", "first_word"):
        children[column] += np.repeat(np.cumsum(sizes) - sizes - starts[trees], counts)
    numbers, sisters = np.arange(len(children)), children["sisters"]
    padding = _ROUND - len(words) % _ROUND
    return Batch(
        np.pad(rows[words].astype(np.int64), ((0, padding), (0, 0))),
        np.append(sizes, padding),
        np.pad(examples.classes[words], (0, padding), constant_values=NO_TARGET),
        children,
        *(nodes.as_dependent[children["node"]], nodes.as_head[children["node"]]),
        np.repeat(numbers, sisters),
        _ranges(numbers - children["place"], sisters),
        np.cumsum(sisters) - sisters + children["head"],
    )


def _rows(table: Tensor, numbers: np.ndarray) -> Tensor:
    return table.index_select(0, torch.from_numpy(np.ascontiguousarray(numbers)))


def _sums(table: Tensor, numbers: np.ndarray) -> Tensor:
    return functional.embedding_bag(torch.from_numpy(numbers), table, mode="sum")


class Network(nn.Module):
    def __init__(self, converter: Converter, widths: Widths, stems: np.ndarray | None) -> None:
        super().__init__()
        self.weights, self.lstms = nn.ParameterDict(), nn.ModuleDict()
        for name, shape in converter.weight_shapes(widths).items():
            if not name.startswith("lstm"):
                scale = 0.05 if name.startswith("embed_") else shape[0] ** -0.5
                self.weights[name] = scale * ("bias" not in name) * torch.randn(shape)
            elif name.endswith("_input"):
                self.lstms[name.removesuffix("_input")] = nn.LSTM(shape[0], widths.lstm)
        if stems is not None:  # fixed, so that they serve unseen words as well as seen ones
            fixed = self.weights["embed_stem"].requires_grad_(False)
            fixed[1:] = _STEM_SCALE * torch.from_numpy(stems)

    def forward(self, batch: Batch, rng: np.random.Generator | None = None) -> Scores:
        """With an `rng`, it drops out some values."""
        weights, children = self.weights, batch.children
        with torch.autocast("cpu", enabled=rng is not None and has_bfloat16("cpu")):
            vectors = self._encode(batch, rng)
            matrices = (*weights["roles"].chunk(ROLES, 1), weights["class"])
            as_dependent, as_first, as_head, classes = ((vectors @ m).float() for m in matrices)
        dependents = _rows(as_dependent, children["head_word"])
        dependents = dependents + _rows(as_first, children["first_word"])
        dependents = dependents + _sums(weights["embed_dependent"], batch.as_dependent)
        heads = _rows(as_head, children["head_word"]) + _sums(weights["embed_head"], batch.as_head)
        offsets = REACH + np.clip(batch.heads - batch.dependents, -REACH, REACH)
        hidden = _rows(dependents, batch.dependents).add_(_rows(heads, batch.heads))
        hidden = hidden.add_(_rows(weights["embed_offset"], offsets)).relu_()
        chosen = dropout(_rows(hidden, batch.targets), _ARC_DROPOUT, rng)
        relations = chosen @ weights["relation"] + weights["relation_bias"]

        # A class follows the relation that the network gives, as it will when that one is wrong.
        hangs, given = children["head"] != children["place"], np.zeros(len(vectors), np.int64)
        given[children["head_word"][hangs]] = relations.detach().numpy().argmax(1)[hangs]
        classes = classes + _rows(weights["class_bias"], given)
        return Scores(hidden @ weights["arc"], relations, classes)

    def _encode(self, batch: Batch, rng: np.random.Generator | None) -> Tensor:
        weights, rows = self.weights, batch.rows.copy()
        if rng is not None:
            rows[rng.random(len(rows)) < _WORD_DROPOUT, WORD] = 0
            rows[rng.random(len(rows)) < _STEM_DROPOUT, STEM] = 0
        parts = [_rows(weights[f"embed_{name}"], rows[:, at]) for at, name in enumerate(FEATURES)]
        stems = parts.pop(STEM)
        vectors = torch.cat([torch.stack(parts).sum(0), stems], 1)
        vectors = vectors + _sums(weights["embed_place"], rows[:, len(FEATURES) :])
        orders = {name: torch.from_numpy(order) for name, order in lstm_orders(batch.sizes).items()}
        for layer in range(LAYERS):
            lstms = [self.lstms[f"lstm{layer}_{direction}"] for direction in DIRECTIONS]
            vectors = run_lstms(lstms, dropout(vectors, _DROPOUT, rng), orders)
        vectors = dropout(vectors, _DROPOUT, rng)
        return torch.addmm(weights["encoder_output_bias"], vectors, weights["encoder_output"])

    def loss(self, batch: Batch, rng: np.random.Generator | None) -> Tensor:
        """Each child chooses among its sisters and itself."""
        scores, children = self(batch, rng), batch.children
        owners, empty = torch.from_numpy(batch.dependents), torch.zeros(len(children))
        peaks = empty.scatter_reduce(0, owners, scores.arcs.detach(), "amax", include_self=False)
        arcs = scores.arcs - peaks[owners]
        losses = empty.index_add(0, owners, arcs.exp()).log() - _rows(arcs, batch.targets)
        total = losses[torch.from_numpy(children["is_reachable"].copy())].sum()
        choices = (scores.relations, children["relation"]), (scores.classes, batch.classes)
        for found, wanted in choices:
            total = total + functional.cross_entropy(
                found, torch.from_numpy(wanted.copy()), ignore_index=NO_TARGET, reduction="sum"
            )
        return total

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        weights = dict(self.weights.items())
        for name, lstm in self.lstms.items():
            own = dict(lstm.named_parameters())
            weights[f"{name}_input"] = own["weight_ih_l0"].T
            weights[f"{name}_recurrent"] = own["weight_hh_l0"].T
            weights[f"{name}_bias"] = own["bias_ih_l0"] + own["bias_hh_l0"]
        return {name: weight.numpy().copy() for name, weight in weights.items()}
