"""The history vectors of known derivations, forward and back, for training.

`training/network/recurrence.py` is their twin. `batches.py` there says how steps are numbered.
"""

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.jit.compiling import by_reference, entry, kernel
from gardenpath.kernels.simd.vectors import LANES, add_row, copy_row, load, sigmoid, store, tanh
from gardenpath.kernels.training.products import product

ByKind = tuple[np.ndarray, ...]  # an array for each kind of step


class Steps(NamedTuple):
    counts: np.ndarray  # [time, kind] -> how many steps
    rows: np.ndarray  # [step] -> the rows of the table that it adds up
    cell_sources: np.ndarray  # [step] -> index of the previous step, and of the structural one
    mask: np.ndarray  # [step]: dropout
    history: np.ndarray  # [index]
    cells: np.ndarray
    sums: np.ndarray


class Kinds(NamedTuple):
    """Each array has a row for each step of its kind."""

    sources: ByKind  # [role] -> index
    inputs: ByKind  # the sources' history vectors, side by side
    gates: ByKind  # their values, and then their gradients
    passed: np.ndarray  # [kind] -> the rows before the present time


@entry
def forward(whole: Steps, kinds: Kinds, weights: ByKind, table: np.ndarray) -> None:
    steps, step = by_reference(whole), 0
    hidden = steps.mask.shape[1]
    for counts in steps.counts:
        for kind in range(len(counts)):
            first, end = kinds.passed[kind], kinds.passed[kind] + counts[kind]
            sources, inputs = kinds.sources[kind][first:end], kinds.inputs[kind][first:end]
            gates = kinds.gates[kind][first:end]
            for i in range(len(sources)):
                for role in range(sources.shape[1]):
                    copy_row(inputs[i][role * hidden :], steps.history[sources[i, role]])
            product(inputs, weights[kind], gates, steps.sums)
            for i in range(len(gates)):
                for row in steps.rows[step]:
                    add_row(gates[i], table[row])
                _cell(steps, step, gates[i])
                step += 1
            kinds.passed[kind] = end


@kernel
def _cell(steps: Steps, step: int, gates: np.ndarray) -> None:
    mask, history, cell = steps.mask[step], steps.history[step + 1], steps.cells[step + 1]
    hidden = len(mask)
    if len(gates) == hidden:
        for at in range(0, hidden, LANES):
            store(gates, at, tanh(load(gates, at)))
            store(history, at, load(gates, at) * load(mask, at))
        return
    recent = steps.cells[steps.cell_sources[step, 0]]
    structural = steps.cells[steps.cell_sources[step, 1]]
    for at in range(0, len(gates), LANES):
        store(gates, at, sigmoid(load(gates, at)))
    for at in range(0, hidden, LANES):
        kept = load(structural, at)
        kept = kept + load(gates, 2 * hidden + at) * (load(recent, at) - kept)
        value = kept + load(gates, hidden + at) * (2.0 * load(gates, at) - 1.0 - kept)
        store(cell, at, value)
        store(history, at, 2.0 * load(gates, 3 * hidden + at) * value * load(mask, at))


class Gradients(NamedTuple):
    history: np.ndarray  # [index]
    cells: np.ndarray
    table: np.ndarray
    inputs: np.ndarray  # of the steps of one time and kind


@entry
def backward(whole: Steps, kinds: Kinds, transposed: ByKind, gradients: Gradients) -> None:
    steps, to = by_reference(whole), by_reference(gradients)
    after, hidden = steps.mask.shape
    for time in range(len(steps.counts) - 1, -1, -1):
        for kind in range(steps.counts.shape[1] - 1, -1, -1):
            first, end = kinds.passed[kind] - steps.counts[time, kind], kinds.passed[kind]
            sources, gates = kinds.sources[kind][first:end], kinds.gates[kind][first:end]
            after -= len(gates)
            for i in range(len(gates)):
                _back_through_cell(steps, to, after + i, gates[i])
                for row in steps.rows[after + i]:
                    add_row(to.table[row], gates[i])
            product(gates, transposed[kind], to.inputs, steps.sums)
            for i in range(len(gates)):
                for role in range(sources.shape[1]):
                    share = to.inputs[i][role * hidden : (role + 1) * hidden]
                    add_row(to.history[sources[i, role]], share)
            kinds.passed[kind] = first


@kernel
def _back_through_cell(steps: Steps, to: Gradients, step: int, gates: np.ndarray) -> None:
    mask, to_history = steps.mask[step], to.history[step + 1]
    hidden = len(mask)
    if len(gates) == hidden:
        for at in range(0, hidden, LANES):
            value = load(gates, at)
            store(gates, at, load(to_history, at) * load(mask, at) * (1.0 - value * value))
        return
    previous, other = steps.cell_sources[step, 0], steps.cell_sources[step, 1]
    for at in range(0, hidden, LANES):
        candidate, update = load(gates, at), load(gates, hidden + at)
        recency, output = load(gates, 2 * hidden + at), load(gates, 3 * hidden + at)
        structural = load(steps.cells[other], at)
        apart = load(steps.cells[previous], at) - structural
        change = 2.0 * candidate - 1.0 - (structural + recency * apart)
        through = 2.0 * load(to_history, at) * load(mask, at) * output
        to_cell = load(to.cells[step + 1], at) + through
        to_kept = to_cell * (1.0 - update)
        store(gates, at, 2.0 * to_cell * update * candidate * (1.0 - candidate))
        store(gates, hidden + at, to_kept * change * update)
        store(gates, 2 * hidden + at, to_kept * apart * recency * (1.0 - recency))
        store(gates, 3 * hidden + at, through * load(steps.cells[step + 1], at) * (1.0 - output))
        store(to.cells[previous], at, load(to.cells[previous], at) + to_kept * recency)
        store(to.cells[other], at, load(to.cells[other], at) + to_kept * (1.0 - recency))
