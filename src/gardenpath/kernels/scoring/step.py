"""One step of the network for a batch of states: their history vectors, then their moves."""

import numpy as np

from gardenpath.kernels.jit.compiling import as_int, kernel
from gardenpath.kernels.memory.workspace import States, Workspace
from gardenpath.kernels.network.packing import MOVE_SCORES, Net
from gardenpath.kernels.network.states import NONE, ROLE_COUNT
from gardenpath.kernels.simd.matrices import multiply, multiply_staged, quantize
from gardenpath.kernels.simd.shorts import add_shorts, exp_of_minus
from gardenpath.kernels.simd.vectors import LANES, exp, load, reciprocals, store, tanh
from gardenpath.model.wiring import AFTER_SHIFT, ANCESTOR, SELF


@kernel
def evaluate(net: Net, work: Workspace, count: int) -> None:
    batch, terms, vectors = work.batch, work.terms, work.states.vectors
    _list_terms(net, work, count)
    for matrix in range(net.scores):
        if terms.job_counts[matrix]:
            sources = terms.jobs[matrix, 0][: terms.job_counts[matrix]]
            multiply_states(net, work, matrix, sources, terms.rows, terms.jobs[matrix, 1])
            terms.job_counts[matrix] = 0
    for slot in range(count):
        listed = terms.of_slot[slot][1 : terms.of_slot[slot, 0]]
        if not net.gated:
            _tanh_cell(terms.rows, listed, vectors[batch.states[slot]])
            continue
        width = net.hidden * (4 - (work.states.records[batch.states[slot]].kind == AFTER_SHIFT))
        if net.matrices.quantized:
            _sum_short_gates(terms.rows, listed, batch.gates, width)
        else:
            _sum_gates(terms.rows, listed, batch.gates, width)
        _gated_cell(work.states, batch.states[slot], batch.gates)
    moves = batch.scores[MOVE_SCORES]
    multiply_states(net, work, net.scores, batch.states[:count], moves, batch.slots)
    work.counters.evaluated += count


@kernel
def multiply_states(
    net: Net,
    work: Workspace,
    number: int,
    places: np.ndarray,
    outputs: np.ndarray,
    targets: np.ndarray,
) -> None:
    """Like `multiply`, but it keeps each vector's 8-bit form for the next matrix that needs it."""
    matrix, states, stage = net.matrices.layout[number], work.states, work.batch.stage
    if not net.matrices.quantized:
        multiply(net.matrices, number, stage, states.vectors, places, outputs, targets)
        return
    depth = matrix.inputs // 4
    for i in range(len(places)):
        place, rounded = places[i], states.rounded[places[i]]
        if not states.scales[place]:
            vector = states.vectors[place]
            states.scales[place] = quantize(vector, matrix.inputs, rounded, as_int(0))
        for cell in range(0, depth, LANES):
            store(stage.cells, i * depth + cell, load(rounded, cell))
        stage.scale[i], stage.places[i] = states.scales[place], targets[i] * outputs.shape[1]
    multiply_staged(net.matrices, matrix, stage, len(places), outputs[0], as_int(0))


@kernel
def _list_terms(net: Net, work: Workspace, count: int) -> None:
    """List the rows that each state sums, and the products that no earlier state has computed."""
    terms, counters = work.terms, work.counters
    records, serials = work.states.records, work.states.serials
    first, ring = len(net.symbols), len(terms.rows) - len(net.symbols)
    oldest = counters.products + count * net.most_roles - ring  # safe from this batch
    lap = counters.products - counters.products % ring
    for slot in range(count):
        state, listed, end = records[work.batch.states[slot]], terms.of_slot[slot], 3
        listed[1], listed[2] = state.decision, net.top_symbols + state.symbol
        for role in range(len(net.role_symbols)):
            if net.role_symbols[role] != NONE and state.sources[role] != NONE:
                listed[end] = net.role_symbols[role] + records[state.sources[role]].symbol
                end += 1
        for role in range(ROLE_COUNT):
            source, matrix = state.sources[role], net.role_matrix[state.kind, role]
            if source == NONE or matrix == NONE:
                continue
            is_new = serials[source, matrix] < oldest
            if is_new:
                serials[source, matrix] = counters.products
                counters.products += 1
            place = serials[source, matrix] - lap  # within a lap of the ring, either way
            listed[end] = first + place + ring * ((place < 0) - (place >= ring))
            if is_new:
                job = terms.job_counts[matrix]
                terms.jobs[matrix, 0, job], terms.jobs[matrix, 1, job] = source, listed[end]
                terms.job_counts[matrix] += 1
            end += 1
        listed[0] = end


@kernel
def _tanh_cell(rows: np.ndarray, listed: np.ndarray, history: np.ndarray) -> None:
    for column in range(0, rows.shape[1], LANES):
        total = load(rows[listed[0]], column)
        for term in listed[1:]:
            total = total + load(rows[term], column)
        store(history, column, tanh(total))


@kernel
def _sum_gates(rows: np.ndarray, listed: np.ndarray, gates: np.ndarray, width: int) -> None:
    """Write 1 / sigmoid of each gate's sum. Four vectors at a time stay in registers."""
    for at in range(0, width, 4 * LANES):
        a = b = c = d = load(gates, 0) * 0.0
        for term in listed:
            row = rows[term]
            a, b = a - load(row, at), b - load(row, at + LANES)
            c, d = c - load(row, at + 2 * LANES), d - load(row, at + 3 * LANES)
        store(gates, at, 1.0 + exp(a))
        store(gates, at + LANES, 1.0 + exp(b))
        store(gates, at + 2 * LANES, 1.0 + exp(c))
        store(gates, at + 3 * LANES, 1.0 + exp(d))


@kernel
def _sum_short_gates(rows: np.ndarray, listed: np.ndarray, gates: np.ndarray, width: int) -> None:
    for at in range(0, width // 2, 2 * LANES):
        first, second = load(rows[listed[0]], at), load(rows[listed[0]], at + LANES)
        for term in listed[1:]:
            first = add_shorts(first, load(rows[term], at))
            second = add_shorts(second, load(rows[term], at + LANES))
        (a, b), (c, d) = exp_of_minus(first), exp_of_minus(second)
        store(gates, 2 * at, 1.0 + a)
        store(gates, 2 * at + LANES, 1.0 + b)
        store(gates, 2 * at + 2 * LANES, 1.0 + c)
        store(gates, 2 * at + 3 * LANES, 1.0 + d)


@kernel
def _gated_cell(states: States, place: int, gates: np.ndarray) -> None:
    state, cell, history = states.records[place], states.cells[place], states.vectors[place]
    recent, structural, hidden = cell, cell, len(cell)
    if state.previous == NONE:
        for column in range(hidden):
            cell[column] = np.float32(0)
    else:
        role = ANCESTOR if state.sources[SELF] == NONE else SELF
        recent, structural = states.cells[state.previous], states.cells[state.sources[role]]
    for at in range(0, hidden, LANES):
        candidate, update = reciprocals(load(gates, at), load(gates, hidden + at))
        kept, output = load(structural, at), load(gates, 2 * hidden + at)
        if state.kind == AFTER_SHIFT:  # the recent cell is also the structural one
            output = 1.0 / output
        else:
            recency, output = reciprocals(load(gates, 3 * hidden + at), output)
            kept = kept + recency * (load(recent, at) - kept)
        value = kept + update * (2.0 * candidate - 1.0 - kept)
        store(cell, at, value)
        store(history, at, 2.0 * output * value)
