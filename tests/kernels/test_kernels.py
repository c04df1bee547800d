"""Each vector kernel against NumPy. Kernels have no Python face, so small entries call them."""

import numba
import numpy as np
import pytest
from random_models import TREES, random_model

from gardenpath.decoding.engine import Engine
from gardenpath.kernels.beam import heap
from gardenpath.kernels.jit.compiling import OVERRIDES_NUMBA, by_reference, entry, kernel
from gardenpath.kernels.memory.records import HEAP
from gardenpath.kernels.simd import shorts, vectors
from gardenpath.kernels.simd.dot_products import RUN_CELLS
from gardenpath.kernels.simd.matrices import Packer, _scale_for_runs, multiply, new_stage
from gardenpath.kernels.simd.vectors import LANES, NEVER, aligned, load, padded, store

SHORT_END, SHORT_STEP = 2**15 * abs(shorts.UNIT), 1.01 * abs(shorts.UNIT)


@entry
def call_multiply(matrices, number, stage, inputs, sources, outputs, targets):
    multiply(by_reference(matrices), number, by_reference(stage), inputs, sources, outputs, targets)


@entry
def call_functions(values, results):
    for column in range(0, len(values), LANES):
        store(results[0], column, vectors.exp(load(values, column)))
        store(results[1], column, vectors.sigmoid(load(values, column)))
        store(results[2], column, vectors.tanh(load(values, column)))


@entry
def call_log_normalizer(scores, start, count):
    return vectors.log_normalizer(scores, start, count)


@entry
def sum_of_shorts(left, right, results):
    store(results, 0, shorts.add_shorts(load(left, 0), load(right, 0)))


@entry
def sigmoids_of_shorts(values, results):
    for at in range(0, len(values), LANES):
        low, high = shorts.exp_of_minus(load(values, at))
        low, high = vectors.reciprocals(1.0 + low, 1.0 + high)
        store(results, 2 * at, low)
        store(results, 2 * at + LANES, high)


@entry
def heap_sort(memory, keys, order):
    for item in range(len(keys)):
        heap.push(memory, item, keys[item], item)
    for place in range(len(keys)):
        order[place] = heap.pop(memory, len(keys) - place)


def product(matrix, bias, inputs, quantized):
    """Through the second of two packed matrices, with the rows gathered and scattered."""
    packer, (rows, depth), width = Packer(quantized), inputs.shape, matrix.shape[1]
    packer.add(np.ones((3, 5), np.float32))
    number = packer.add(matrix, bias)
    staged, outputs = aligned((rows, padded(depth))), aligned((rows, padded(width)))
    staged[::-1, :depth] = inputs
    sources, targets = np.arange(rows)[::-1].copy(), np.roll(np.arange(rows), 1)
    stage = new_stage(rows, padded(depth))
    call_multiply(packer.finish(), number, stage, staged, sources, outputs, targets)
    assert not outputs[:, width:].any()
    return outputs[targets, :width]


def random_operands(rows, depth, width):
    rng = np.random.default_rng([rows, depth, width])
    return [rng.normal(size=s).astype(np.float32) for s in ((depth, width), width, (rows, depth))]


SIZES = [(1, 1, 1), (2, 16, 64), (3, 17, 65), (4, 100, 15), (5, 48, 150), (11, 300, 200)]
SIZES += [(16, 16, 16), (17, 112, 64), (50, 160, 90)]


@pytest.mark.parametrize("size", SIZES)
def test_a_float_product_equals_numpy_s(size):
    matrix, bias, inputs = random_operands(*size)
    found = product(matrix, bias, inputs, quantized=False)
    np.testing.assert_allclose(found, inputs @ matrix + bias, atol=1e-4)


@pytest.mark.parametrize("size", SIZES)
def test_an_integer_product_equals_numpy_s_on_the_rounded_operands(size):
    matrix, bias, inputs = random_operands(*size)
    columns, rows = _scale_for_runs(matrix.T), np.abs(inputs).max(1, keepdims=True) / 127
    rounded = (np.rint(inputs / rows) * rows) @ (np.rint(matrix / columns) * columns)
    found = product(matrix, bias, inputs, quantized=True)
    np.testing.assert_allclose(found, rounded + bias, atol=1e-4)


def test_an_integer_product_neither_saturates_nor_divides_by_zero():
    matrix = np.tile(np.float32([1, -1, 0]), (2048, 1))
    inputs = np.float32([[1], [-1], [0]]).repeat(2048, 1)
    found = product(matrix, np.zeros(3, np.float32), inputs, quantized=True)
    np.testing.assert_allclose(found, inputs @ matrix, rtol=1 / 30)  # each weight is 15


@pytest.mark.parametrize("signs", [(1, 1), (-1, -1), (-1, 1)])
def test_the_weights_of_a_run_cannot_overflow_16_bits(signs):
    rng, packer = np.random.default_rng(0), Packer(quantized=True)
    packer.add(rng.choice(signs, (64, 64)) * rng.random((64, 64)) ** np.arange(64))
    runs = packer.finish().cells.view(np.int8).reshape(4, 4, RUN_CELLS, LANES, 2, 2).astype(int)
    for one_sign in (runs.clip(min=0), -runs.clip(max=0)):
        assert 255 * one_sign.sum((2, 5)).max() < 2**15


@pytest.mark.parametrize("quantized", [False, True])
@pytest.mark.parametrize(("rows", "depth"), [(7, 50), (17, 160), (35, 270)])
def test_a_row_s_product_is_the_same_to_the_bit_in_any_batch(quantized, rows, depth):
    """One row never goes to AMX, and these batches do where there is any."""
    matrix, bias, inputs = random_operands(rows, depth, 90)
    alone = [product(matrix, bias, inputs[i : i + 1], quantized)[0] for i in range(rows)]
    np.testing.assert_array_equal(product(matrix, bias, inputs, quantized), alone)


@pytest.mark.parametrize(("rows", "width"), [(1, 64), (3, 32), (6, 160), (19, 96)])
def test_a_product_in_shorts_is_the_one_in_floats_within_its_range(rows, width):
    matrix, _, inputs = random_operands(rows, 48, width)
    inputs, places = 8 * inputs, np.arange(rows)
    packer, outputs = Packer(quantized=True), aligned((rows, width // 2))
    number = packer.add_for_shorts(matrix)
    call_multiply(packer.finish(), number, new_stage(rows, 48), inputs, places, outputs, places)
    expected = product(matrix, np.zeros(width, np.float32), inputs, quantized=True)
    assert abs(expected).max() > SHORT_END
    found = outputs.view(np.int16) * shorts.UNIT
    np.testing.assert_allclose(found, expected.clip(-SHORT_END, SHORT_END), atol=SHORT_STEP)


def test_a_sum_of_shorts_stops_at_the_ends_of_their_range():
    left, right = np.linspace(-40, 40, 2 * LANES), np.linspace(-30, 20, 2 * LANES)
    results = aligned((LANES,))
    sum_of_shorts(shorts.as_shorts(left), shorts.as_shorts(right), results)
    expected = (left + right).clip(-SHORT_END, SHORT_END)
    np.testing.assert_allclose(results.view(np.int16) * shorts.UNIT, expected, atol=SHORT_STEP)


def test_the_sigmoid_of_every_short_is_good_to_half_a_percent():
    values, results = np.arange(-(2**15), 2**15).astype(np.int16), aligned((2**16,))
    sigmoids_of_shorts(values.view(np.float32), results)
    np.testing.assert_allclose(results, 1 / (1 + np.exp(-shorts.UNIT * values)), rtol=0.005)


def test_vector_functions_are_accurate_and_saturate():
    values = np.float32([*np.linspace(-30, 30, 1020), -1e30, 1e30, -200, 200])
    results = aligned((3, len(values)))
    call_functions(values, results)
    exact = values.astype(np.float64)
    np.testing.assert_allclose(results[0, :-4], np.exp(exact[:-4]), rtol=5e-6)
    np.testing.assert_allclose(results[1], 0.5 + 0.5 * np.tanh(exact / 2), atol=5e-7)
    np.testing.assert_allclose(results[2], np.tanh(exact), atol=1e-6)


@pytest.mark.parametrize("count", [1, 15, 16, 17, 100])
def test_the_log_normalizer_ignores_its_padding_and_its_neighbours(count):
    values = 30 * np.random.default_rng(count).normal(size=count).astype(np.float32)
    beside, padding = np.full(LANES, 500), np.full(padded(count) - count, NEVER)
    scores = np.concatenate([beside, values, padding, beside]).astype(np.float32)
    expected = np.logaddexp.reduce(values.astype(np.float64))
    assert call_log_normalizer(scores, LANES, count) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("count", [1, 2, 3, 200])
def test_the_heap_sorts(count):
    keys = np.random.default_rng(count).integers(50, size=count).astype(float)
    order = np.zeros(count, np.int64)
    heap_sort(np.zeros(count, HEAP), keys, order)
    assert sorted(order) == list(range(count))
    assert keys[order].tolist() == sorted(keys, reverse=True)


@pytest.mark.parametrize("layers", [1, 2, 3])
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("int8", 0.15)])
def test_the_lstm_equals_its_twin(layers, precision, tolerance):
    model = random_model("lookahead", encoder_layers=layers)
    sentences = [tree.leaves() for tree in TREES[:40]]  # more than run together, of many lengths
    expected = np.vstack(
        [model.encoder.encode(model.weights, model.lexicon.encode([s])) for s in sentences]
    )
    found = Engine(model, precision).prepare(sentences).contexts
    np.testing.assert_allclose(found[:, : expected.shape[1]], expected, atol=tolerance)
    assert not found[:, expected.shape[1] :].any()


@pytest.mark.skipif(not OVERRIDES_NUMBA, reason="plain Numba counts any index from the end")
def test_only_a_written_index_counts_from_the_end():
    @kernel
    def move(table, row, column):
        table[row, column] = table[-1][column]

    @numba.njit
    def call(table, row, column):
        move(table, row, column)

    move.targetoptions["boundscheck"] = True
    table = np.arange(4).reshape(2, 2)
    call(table, 0, 1)
    assert table.tolist() == [[0, 3], [2, 3]]
    for place in (-1, 0), (0, -1):
        with pytest.raises(IndexError):
            call(table, *place)
