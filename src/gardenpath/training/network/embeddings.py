"""Sums of embeddings with dense gradients: compiled on a CPU, and elsewhere in PyTorch."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from gardenpath.kernels.training.embeddings import gather, scatter
from gardenpath.training.network.layouts import array, suits_kernels, widened


def summed_rows(tables: Sequence[Tensor], rows: Tensor) -> Tensor:
    """`rows` has a column for each table."""
    if not suits_kernels(tables[0]):
        return by_pytorch(tables, rows)
    width = tables[0].shape[1]
    sums = _Compiled.apply(rows, *(widened(table, width) for table in tables))
    return sums if sums.shape[1] == width else sums[:, :width]


def by_pytorch(tables: Sequence[Tensor], rows: Tensor) -> Tensor:
    first, *rest = map(functional.embedding, rows.T, tables)
    return sum(rest, first)


class _Compiled(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, *tables: Tensor) -> Tensor:
        ctx.rows, ctx.shapes = array(rows), [table.shape for table in tables]
        sums = tables[0].new_empty(len(rows), tables[0].shape[1])
        gather(tuple(map(array, tables)), ctx.rows, array(sums))
        return sums

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        to_tables = [gradients[0].new_zeros(shape) for shape in ctx.shapes]
        scatter(tuple(map(array, to_tables)), ctx.rows, array(gradients[0]))
        return None, *to_tables
