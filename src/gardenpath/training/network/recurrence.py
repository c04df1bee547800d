"""The recurrence over a batch of derivations, with its backward pass written by hand.

Autograd would keep a copy of the whole history for every time step. Here each pass is a short loop
of in-place operations, and whatever does not depend on the order is done once for all steps.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor


@dataclass
class Schedule:
    counts: np.ndarray  # [time, kind] -> how many steps
    steps: list[Tensor]  # [kind] -> its steps
    sources: list[Tensor]  # [kind] -> [its step, role] -> index of the source
    cell_sources: Tensor  # [step] -> index of the previous step, and of the structural one

    def by_time(self, *tensors: Tensor) -> Iterator[tuple[Tensor, ...]]:
        sizes = self.counts.sum(1).tolist()
        return zip(*(tensor.split(sizes) for tensor in tensors), strict=True)

    def products(self, totals: Tensor) -> list[list[tuple[int, Tensor, Tensor]]]:
        """For each time, its groups: the kind, their rows of `totals`, and their sources."""
        times, kinds = np.nonzero(self.counts)
        parts = totals.split(self.counts[times, kinds].tolist())
        sources = [
            iter(index.flatten().split((counts[counts > 0] * index.shape[1]).tolist()))
            for index, counts in zip(self.sources, self.counts.T, strict=True)
        ]
        groups: list[list[tuple[int, Tensor, Tensor]]] = [[] for _ in self.counts]
        for time, kind, part in zip(times.tolist(), kinds.tolist(), parts, strict=True):
            if self.sources[kind].shape[1]:
                groups[time].append((kind, part, next(sources[kind])))
        return groups


def _add_products(groups: list[Any], history: Tensor, weights: Sequence[Tensor]) -> None:
    for kind, totals, sources in groups:
        totals.addmm_(history.index_select(0, sources).view(totals.shape[0], -1), weights[kind])


def _pass_back(groups: list[Any], gradient: Tensor, transposed: Sequence[Tensor]) -> None:
    for kind, totals, sources in groups:
        gradient.index_add_(0, sources, totals.mm(transposed[kind]).view(-1, gradient.shape[1]))


class Recurrence(torch.autograd.Function):
    """History vectors [step, hidden] from the steps' other inputs [step, gates * hidden].

    `mask` is dropout on the history vectors. There is a weight [roles * hidden, gates * hidden] for
    each kind of step. A cell is gated if it has four gates, and tanh if it has one.
    """

    @staticmethod
    def forward(
        ctx: Any, schedule: Schedule, inputs: Tensor, mask: Tensor, *weights: Tensor
    ) -> Tensor:
        steps, hidden = mask.shape
        totals = inputs.clone()  # and then, in place, the activations
        history, cells = inputs.new_zeros(2, steps + 1, hidden)
        groups = schedule.products(totals)
        if totals.shape[1] == hidden:
            for group, (total, kept, out) in zip(
                groups, schedule.by_time(totals, mask, history[1:]), strict=True
            ):
                _add_products(group, history, weights)
                torch.mul(total.tanh_(), kept, out=out)
        else:
            pairs = inputs.new_empty(steps, 2, hidden)
            parts = schedule.by_time(
                totals, *totals.split(hidden, 1), schedule.cell_sources, pairs, *pairs.unbind(1)
            )
            ends = schedule.by_time(2 * mask, cells[1:], history[1:])
            minus_one = inputs.new_full((), -1)
            for group, part, (kept, cell, out) in zip(groups, parts, ends, strict=True):
                total, candidate, update, recency, output, sources, pair, recent, structural = part
                _add_products(group, history, weights)
                total.sigmoid_()
                torch.index_select(cells, 0, sources.view(-1), out=pair.view(-1, hidden))
                mixed = torch.lerp(structural, recent, recency)
                torch.lerp(mixed, torch.add(minus_one, candidate, alpha=2), update, out=cell)
                torch.mul(cell, output, out=out).mul_(kept)
        ctx.schedule = schedule
        ctx.save_for_backward(totals, mask, history, cells, *weights)
        return history[1:].clone()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        schedule: Schedule = ctx.schedule
        activations, mask, history, cells, *weights = ctx.saved_tensors
        to_history = torch.nn.functional.pad(gradients[0], (0, 0, 1, 0))
        transposed = [weight.t().contiguous() for weight in weights]
        if activations.shape[1] == mask.shape[1]:
            to_totals = (1 - activations * activations) * mask
            times = zip(
                schedule.products(to_totals),
                schedule.by_time(to_totals, to_history[1:]),
                strict=True,
            )
            for group, (to_total, to_step) in reversed(list(times)):
                to_total.mul_(to_step)
                _pass_back(group, to_history, transposed)
        else:
            to_totals = _gated_backward(schedule, activations, mask, cells, to_history, transposed)
        to_weights = [
            history.index_select(0, sources.flatten()).view(len(steps), len(weight)).t()
            @ to_totals.index_select(0, steps)
            for steps, sources, weight in zip(
                schedule.steps, schedule.sources, weights, strict=True
            )
        ]
        return None, to_totals, None, *to_weights


def _gated_backward(
    schedule: Schedule,
    gates: Tensor,
    mask: Tensor,
    cells: Tensor,
    to_history: Tensor,
    transposed: list[Tensor],
) -> Tensor:
    """The gradient of the gates' inputs. Each starts as its factor, and the loop scales it."""
    steps, hidden = mask.shape
    candidate, update, recency, output = gates.split(hidden, 1)
    recent, structural = cells[schedule.cell_sources].unbind(1)
    stay = 1 - update
    to_totals = gates * (1 - gates)
    by_gate = to_totals.view(steps, 4, hidden)
    by_gate[:, 0] *= 2 * update
    by_gate[:, 1] *= 2 * candidate - 1 - torch.lerp(structural, recent, recency)
    by_gate[:, 2] *= stay * (recent - structural)
    by_gate[:, 3] *= 2 * mask * cells[1:]
    through_output = 2 * mask * output
    to_sources = torch.stack([stay * recency, stay * (1 - recency)], 1)
    to_cells = torch.zeros_like(cells)

    parts = schedule.by_time(
        *(to_history[1:, None], to_cells[1:, None], through_output[:, None]),
        *(by_gate[:, :3], by_gate[:, 3:], to_sources, schedule.cell_sources),
    )
    for group, part in reversed(list(zip(schedule.products(to_totals), parts, strict=True))):
        to_step, to_cell, through, to_cell_gates, to_output_gate, to_pair, sources = part
        to_cell.addcmul_(to_step, through)
        to_cell_gates.mul_(to_cell)
        to_output_gate.mul_(to_step)
        to_cells.index_add_(0, sources.view(-1), to_pair.mul_(to_cell).view(-1, hidden))
        _pass_back(group, to_history, transposed)
    return to_totals
