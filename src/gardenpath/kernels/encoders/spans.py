"""The span scorer, compiled. `model/spans.py` says what it is."""

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.jit.compiling import as_int, by_reference, entry
from gardenpath.kernels.network.packing import pad_gates
from gardenpath.kernels.simd.matrices import Matrices, Packer, Stage, multiply, new_stage
from gardenpath.kernels.simd.vectors import LANES, aligned, exp, load, maximum, padded, store
from gardenpath.model.model import Model
from gardenpath.model.spans import WIDTH_CLASSES, all_spans

_EDGES, _LABELS = range(2)
_TOGETHER = 32  # rows in a product
_SUREST = 40.0  # the cap on log-odds, which keeps them within the range of `exp`


class SpanScorer(NamedTuple):
    matrices: Matrices
    widths: np.ndarray  # [width - 1]
    labels: int


class _Scratch(NamedTuple):
    stage: Stage
    slots: np.ndarray
    beside: np.ndarray  # [gap] -> the vectors on its two sides
    gaps: np.ndarray  # [gap] -> what it adds to a span that it opens, and to one that it closes
    hidden: np.ndarray  # [slot]


def pack_span_scorer(model: Model) -> SpanScorer:
    weights, packer = model.weights, Packer(quantized=False)
    packer.add(pad_gates(pad_gates(weights["span_edges"], 2).T, 2).T)
    bias = weights["span_labels_bias"]
    packer.add_choices(weights["span_labels"].T, bias, np.array([0, len(bias)]))
    return SpanScorer(
        packer.finish(), pad_gates(weights["span_widths"][WIDTH_CLASSES], 1), len(bias)
    )


def log_odds(scorer: SpanScorer, vectors: np.ndarray) -> tuple[np.ndarray, float]:
    """The log-odds by [span, label], and the log-probability that no span has any label.

    `vectors` are the encoder's for one sentence, and the last is that of its end.
    """
    hidden, (starts, ends) = scorer.widths.shape[1], all_spans(len(vectors) - 1)
    beside = np.hstack([vectors[np.arange(-1, len(vectors) - 1)], vectors])
    scratch = _Scratch(
        new_stage(_TOGETHER, max(hidden, beside.shape[1])),
        np.arange(_TOGETHER),
        beside,
        np.empty((len(vectors), 2 * hidden), np.float32),
        aligned((_TOGETHER, hidden)),
    )
    odds = np.empty((len(starts), padded(scorer.labels)), np.float32)
    return odds, _log_odds(scorer, scratch, starts.copy(), ends, odds)


@entry
def _log_odds(
    whole: SpanScorer, memory: _Scratch, starts: np.ndarray, ends: np.ndarray, odds: np.ndarray
) -> float:
    scorer, scratch = by_reference(whole), by_reference(memory)
    matrices, stage, gaps = scorer.matrices, scratch.stage, scratch.gaps
    size, no_label = scorer.widths.shape[1], 0.0
    for first in range(0, len(gaps), _TOGETHER):
        slots = scratch.slots[: len(gaps) - first]
        multiply(
            matrices, as_int(_EDGES), stage, scratch.beside[first:], slots, gaps[first:], slots
        )
    for first in range(0, len(starts), _TOGETHER):
        slots = scratch.slots[: len(starts) - first]
        for slot in slots:
            start, end = starts[first + slot], ends[first + slot]
            opening, closing, width = gaps[start], gaps[end], scorer.widths[end - start - 1]
            for column in range(0, size, LANES):
                total = load(opening, column) + load(closing, size + column) + load(width, column)
                store(scratch.hidden[slot], column, maximum(total, 0.0))
        multiply(matrices, as_int(_LABELS), stage, scratch.hidden, slots, odds[first:], slots)
        for slot in slots:
            row, powers = odds[first + slot], stage.sums
            for column in range(0, len(row), LANES):
                store(row, column, 0.0 - maximum(0.0 - load(row, column), -_SUREST))
                store(powers, 0, exp(load(row, column)))
                product = 1.0  # eight terms of at most 2^60 share one logarithm
                for lane in range(LANES):
                    product *= 1.0 + powers[lane]
                    if lane % 8 == 7:
                        no_label, product = no_label - np.log(product), 1.0
    return no_label
