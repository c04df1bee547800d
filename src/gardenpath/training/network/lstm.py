"""One layer of an LSTM, in one direction or both, over a batch of sentences.

On a CPU, PyTorch's own multiplies padding, and a few rows at a time. Here all that does not depend
on the order is one large product, and the rest is compiled.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.kernels.simd.vectors import aligned
from gardenpath.kernels.training import lstm as kernels
from gardenpath.kernels.training.products import new_sums
from gardenpath.training.network.layouts import (
    array,
    panels,
    suits_kernels,
    widened,
    widened_matrix,
)

Tensors = Mapping[str, Tensor]


def lstm_orders(sizes: np.ndarray) -> dict[str, np.ndarray]:
    """Rows by time in each direction, with the longest sentence first at each time."""
    longest_first = np.argsort(-sizes, kind="stable")
    starts, sizes = (np.cumsum(sizes) - sizes)[longest_first], sizes[longest_first]
    time, sentence = np.nonzero(np.arange(sizes[0])[:, None] < sizes)
    order = starts[sentence] + np.stack([time, sizes[sentence] - 1 - time])
    return {"lstm_order": order, "lstm_places": np.argsort(order), "lstm_counts": np.bincount(time)}


def run_lstms(lstms: Sequence[Any], vectors: Tensor, tensors: Tensors) -> Tensor:
    """The outputs of a forward `nn.LSTM`, and beside them those of any backward one."""
    run = compiled if suits_kernels(lstms[0].weight_hh_l0) else by_pytorch
    return run(lstms, vectors, tensors)


def by_pytorch(lstms: Sequence[Any], vectors: Tensor, tensors: Tensors) -> Tensor:
    counts, outputs = tensors["lstm_counts"].cpu(), []
    for direction, lstm in enumerate(lstms):
        rows = vectors.index_select(0, tensors["lstm_order"][direction])
        output = lstm(nn.utils.rnn.PackedSequence(rows, counts))[0].data
        outputs.append(output.index_select(0, tensors["lstm_places"][direction]))
    return torch.cat(outputs, 1)


def compiled(lstms: Sequence[Any], vectors: Tensor, tensors: Tensors) -> Tensor:
    units = lstms[0].hidden_size
    weight = torch.cat([lstm.weight_ih_l0 for lstm in lstms])
    bias = torch.cat([lstm.bias_ih_l0 + lstm.bias_hh_l0 for lstm in lstms])
    totals = widened(nn.functional.linear(vectors, weight, bias).float(), units)
    with torch.autocast("cpu", enabled=False):
        recurrent = widened_matrix(torch.stack([lstm.weight_hh_l0 for lstm in lstms]), units)
        order = tensors["lstm_order"][: len(lstms)]
        outputs = _Steps.apply(totals, recurrent, order, tensors["lstm_counts"])
    return outputs[..., :units].flatten(1)


class _Steps(torch.autograd.Function):
    """Gives [token, direction, unit]. It overwrites `totals`, so `backward` can run only once."""

    @staticmethod
    def forward(
        ctx: Any, totals: Tensor, recurrent: Tensor, order: Tensor, counts: Tensor
    ) -> Tensor:
        tokens, (directions, gates, units) = len(totals), recurrent.shape
        ctx.layer = layer = kernels.Layer(
            array(order),
            array(counts),
            array(totals).reshape(tokens, directions, gates),
            *array(totals.new_empty(2, directions, tokens, units)),
        )
        ctx.save_for_backward(recurrent)
        outputs = totals.new_empty(tokens, directions, units)
        kernels.forward(layer, _running(layer), panels(recurrent.mT), array(outputs))
        return outputs

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        [recurrent], layer = ctx.saved_tensors, ctx.layer
        kernels.backward(layer, _running(layer), panels(recurrent), array(gradients[0]))
        to_totals = torch.from_numpy(layer.gates)
        pairs = zip(to_totals.unbind(1), torch.from_numpy(layer.last_outputs), strict=True)
        to_recurrent = torch.stack([to_gates.t() @ last for to_gates, last in pairs])
        return to_totals.flatten(1), to_recurrent, None, None


def _running(layer: kernels.Layer) -> kernels.Running:
    directions, _, units = layer.last_cells.shape
    outputs, cells, gates = (aligned((directions, layer.counts[0], n * units)) for n in (1, 1, 4))
    return kernels.Running(outputs, cells, gates, new_sums())
