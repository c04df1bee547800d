"""One layer of a bidirectional LSTM over a batch of sentences.

On a CPU, PyTorch's own multiplies padding, and a few rows at a time. Here all that does not depend
on the order is one large product, and the backward pass is written by hand.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.model.wiring import DIRECTIONS


def lstm_orders(sizes: np.ndarray) -> dict[str, np.ndarray]:
    """Rows by time in each direction, with the longest sentence first at each time."""
    longest_first = np.argsort(-sizes, kind="stable")
    starts, sizes = (np.cumsum(sizes) - sizes)[longest_first], sizes[longest_first]
    time, sentence = np.nonzero(np.arange(sizes[0])[:, None] < sizes)
    order = starts[sentence] + np.stack([time, sizes[sentence] - 1 - time])
    return {"lstm_order": order, "lstm_places": np.argsort(order), "lstm_counts": np.bincount(time)}


def both_ways(lstms: Sequence[Any], vectors: Tensor, tensors: Mapping[str, Tensor]) -> Tensor:
    """The outputs of a forward and a backward `nn.LSTM`, side by side."""
    inputs = [vectors.index_select(0, order) for order in tensors["lstm_order"]]
    run = by_hand if vectors.device.type == "cpu" else by_pytorch
    outputs = run(lstms, inputs, tensors["lstm_counts"].cpu())
    places = tensors["lstm_places"]
    return torch.cat([outputs[i].index_select(0, places[i]) for i in range(len(DIRECTIONS))], 1)


def by_pytorch(lstms: Sequence[Any], inputs: list[Tensor], counts: Tensor) -> Sequence[Tensor]:
    pairs = zip(lstms, inputs, strict=True)
    return [lstm(nn.utils.rnn.PackedSequence(rows, counts))[0].data for lstm, rows in pairs]


def by_hand(lstms: Sequence[Any], inputs: list[Tensor], counts: Tensor) -> Sequence[Tensor]:
    totals = [
        nn.functional.linear(rows, lstm.weight_ih_l0, lstm.bias_ih_l0 + lstm.bias_hh_l0)
        for lstm, rows in zip(lstms, inputs, strict=True)
    ]
    recurrent = torch.stack([lstm.weight_hh_l0 for lstm in lstms])
    with torch.autocast("cpu", enabled=False):
        gates = torch.stack(totals).to(recurrent.dtype)
        return _Steps.apply(gates, recurrent, counts.tolist()).unbind()


class _Steps(torch.autograd.Function):
    """Outputs [direction, row, unit] from the gates' inputs [direction, row, 4 * unit]."""

    @staticmethod
    def forward(ctx: Any, totals: Tensor, recurrent: Tensor, counts: list[int]) -> Tensor:
        units = recurrent.shape[2]
        transposed = recurrent.transpose(1, 2).contiguous()
        output = cell = totals.new_zeros(2, counts[0], units)
        steps = []
        for total, count in zip(totals.split(counts, 1), counts, strict=True):
            last_output, last_cell = output[:, :count], cell[:, :count]
            gates = torch.baddbmm(total, last_output, transposed)
            write, keep, candidate, read = gates.split(units, 2)
            candidate.mul_(2)  # tanh x = 2 sigmoid 2x - 1
            gates.sigmoid_()
            candidate.mul_(2).sub_(1)
            cell = (keep * last_cell).addcmul_(write, candidate)
            squashed = cell.tanh()
            output = read * squashed
            steps.append((gates, last_output, last_cell, squashed, output))
        ctx.steps, ctx.counts = steps, counts
        ctx.save_for_backward(recurrent)
        return torch.cat([step[-1] for step in steps], 1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        [recurrent], counts = ctx.saved_tensors, ctx.counts
        units = recurrent.shape[2]
        to_totals: list[Tensor] = []
        later_output = later_cell = recurrent.new_zeros(2, 0, units)
        for step, own in zip(ctx.steps[::-1], gradients[0].split(counts, 1)[::-1], strict=True):
            gates, _, last_cell, squashed, output = step
            write, keep, candidate, read = gates.split(units, 2)
            to_output = own.contiguous().clone()
            to_output[:, : later_output.shape[1]] += later_output
            to_cell = torch.addcmul(read, output, squashed, value=-1).mul_(to_output)
            to_cell[:, : later_cell.shape[1]] += later_cell
            to_total = torch.addcmul(gates, gates, gates, value=-1)
            to_write, to_keep, to_candidate, to_read = to_total.split(units, 2)
            to_write.mul_(candidate).mul_(to_cell)
            to_keep.mul_(last_cell).mul_(to_cell)
            torch.addcmul(write, write * candidate, candidate, value=-1, out=to_candidate)
            to_candidate.mul_(to_cell)
            to_read.mul_(squashed).mul_(to_output)
            later_output, later_cell = torch.bmm(to_total, recurrent), to_cell.mul_(keep)
            to_totals.append(to_total)
        to_all = torch.cat(to_totals[::-1], 1)
        last_outputs = torch.cat([step[1] for step in ctx.steps], 1)
        return to_all, torch.bmm(to_all.transpose(1, 2), last_outputs), None
