"""The history vectors of a batch: compiled on a CPU, and elsewhere by its twin in PyTorch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gardenpath.kernels.training import steps as kernels
from gardenpath.kernels.training.products import new_sums
from gardenpath.training.network.layouts import (
    array,
    panels,
    suits_kernels,
    widened,
    widened_matrix,
)
from gardenpath.training.network.recurrence import Recurrence, Schedule


def histories(
    schedule: Schedule, table: Tensor, rows: Tensor, mask: Tensor, matrices: Sequence[Tensor]
) -> Tensor:
    """Run `Recurrence`. A step's other inputs are the sum of its `rows` of the `table`."""
    if not suits_kernels(table):
        inputs = functional.embedding_bag(rows, table, mode="sum")
        return Recurrence.apply(schedule, inputs, mask, *matrices)
    hidden = mask.shape[1]
    matrices = [widened_matrix(matrix, hidden) for matrix in matrices]
    table, mask = widened(table, hidden), widened(mask, hidden)
    return _Compiled.apply(schedule, table, rows, mask, *matrices)[:, :hidden]


class _Compiled(torch.autograd.Function):
    """The kernel as an autograd function. Its backward pass can be run only once."""

    @staticmethod
    def forward(
        ctx: Any, schedule: Schedule, table: Tensor, rows: Tensor, mask: Tensor, *matrices: Tensor
    ) -> Tensor:
        history, cells = (mask.new_empty(len(mask) + 1, mask.shape[1]) for _ in range(2))
        history[0] = cells[0] = 0
        arrays = map(array, (rows, schedule.cell_sources, mask, history, cells))
        ctx.steps = kernels.Steps._make([schedule.counts, *arrays, new_sums()])
        sizes = list(zip(map(len, schedule.sources), matrices, strict=True))
        ctx.kinds = kernels.Kinds(
            tuple(map(array, schedule.sources)),
            tuple(array(mask.new_empty(count, len(matrix))) for count, matrix in sizes),
            tuple(array(mask.new_empty(count, table.shape[1])) for count, _ in sizes),
            np.zeros(len(matrices), np.int64),
        )
        ctx.table_shape = table.shape
        ctx.save_for_backward(*matrices)
        kernels.forward(ctx.steps, ctx.kinds, tuple(map(panels, matrices)), array(table))
        return history[1:].clone()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        steps, kinds, matrices = ctx.steps, ctx.kinds, ctx.saved_tensors
        to_history = functional.pad(gradients[0], (0, 0, 1, 0))
        to_table = to_history.new_zeros(ctx.table_shape)
        to_inputs = to_history.new_empty(steps.counts.max(), max(map(len, matrices)))
        to = map(array, (to_history, torch.zeros_like(to_history), to_table, to_inputs))
        transposed = tuple(panels(matrix.t()) for matrix in matrices)
        kernels.backward(steps, kinds, transposed, kernels.Gradients._make(to))
        to_matrices = [
            torch.from_numpy(inputs).t() @ torch.from_numpy(to_gates)
            for inputs, to_gates in zip(kinds.inputs, kinds.gates, strict=True)
        ]
        return None, to_table, None, None, *to_matrices
