"""The loss of choices among ranges of vectors: compiled on a CPU, and elsewhere in PyTorch."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from gardenpath.kernels.simd.vectors import LANES
from gardenpath.kernels.training.choices import choose
from gardenpath.training.network.layouts import array, suits_kernels, widened


def choices_of(starts: np.ndarray, groups: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Rows of a query, the first and the end of its group, and its choice; by group."""
    rows = np.stack([np.arange(len(groups)), starts[groups], starts[groups + 1], chosen], 1)
    return rows[np.argsort(groups, kind="stable")]


def choice_loss(queries: Tensor, vectors: Tensor, bias: Tensor, choices: Tensor) -> Tensor:
    if not suits_kernels(bias):
        return by_pytorch(queries, vectors, bias, choices)
    width = queries.shape[1]
    return _Compiled.apply(widened(queries, width), widened(vectors, width), bias, choices)


def by_pytorch(queries: Tensor, vectors: Tensor, bias: Tensor, choices: Tensor) -> Tensor:
    asking, first, end, chosen = choices.T
    owners = torch.repeat_interleave(end - first)
    offsets = (end - first).cumsum(0) - end  # from a vector's number to its score's place
    rows = torch.arange(len(owners), device=owners.device) - offsets[owners]
    scores = (vectors.index_select(0, rows) * queries.index_select(0, asking[owners])).sum(1)
    scores = scores + bias.index_select(0, rows)
    peaks = scores.new_zeros(len(choices))
    peaks = peaks.scatter_reduce(0, owners, scores.detach(), "amax", include_self=False)
    totals = torch.zeros_like(peaks).index_add(0, owners, (scores - peaks[owners]).exp())
    return (totals.log() + peaks - scores.index_select(0, chosen + offsets)).sum()


class _Compiled(torch.autograd.Function):
    """The kernel as an autograd function. Its backward pass can be run only once."""

    @staticmethod
    def forward(
        ctx: Any, queries: Tensor, vectors: Tensor, bias: Tensor, choices: Tensor
    ) -> Tensor:
        given = (queries, vectors, bias)
        ctx.gradients = [tensor.new_zeros(tensor.shape) for tensor in given]
        scores = np.empty(len(vectors) + LANES, np.float32)
        values, gradients = (tuple(map(array, tensors)) for tensors in (given, ctx.gradients))
        return bias.new_tensor(choose(values, gradients, array(choices), scores))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient.mul_(gradients[0]) for gradient in ctx.gradients), None
