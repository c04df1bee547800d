"""For training: a softmax over a range of vectors that each query has for itself."""

import numpy as np

from gardenpath.kernels.jit.compiling import as_int, entry, kernel
from gardenpath.kernels.simd.vectors import (
    LANES,
    NEVER,
    exp,
    load,
    log_normalizer,
    store,
    sum_of_lanes,
)


@entry
def choose(
    given: tuple[np.ndarray, ...],
    gradients: tuple[np.ndarray, ...],
    choices: np.ndarray,
    scores: np.ndarray,
) -> float:
    """The loss, and its gradients for the queries, the vectors and their biases.

    A row of `choices` has a query, the first and the end of its vectors, and the right one.
    """
    (queries, vectors, bias), (to_queries, to_vectors, to_bias) = given, gradients
    loss = 0.0
    for choice in choices:
        query, first, count = choice[0], choice[1], choice[2] - choice[1]
        for place in range(count):
            scores[place] = _dot(queries[query], vectors[first + place]) + bias[first + place]
        for place in range(count, count + LANES):
            scores[place] = NEVER
        normalizer = log_normalizer(scores, as_int(0), count)
        loss += normalizer - scores[choice[3] - first]
        for place in range(0, count, LANES):
            store(scores, place, exp(load(scores, place) - normalizer))
        scores[choice[3] - first] -= 1
        for place in range(count):
            _add_times(to_queries[query], vectors[first + place], scores[place])
            _add_times(to_vectors[first + place], queries[query], scores[place])
            to_bias[first + place] += scores[place]
    return loss


@kernel
def _dot(left: np.ndarray, right: np.ndarray) -> float:
    total = load(left, 0) * load(right, 0)
    for column in range(LANES, len(left), LANES):
        total = total + load(left, column) * load(right, column)
    return sum_of_lanes(total)


@kernel
def _add_times(target: np.ndarray, source: np.ndarray, factor: float) -> None:
    for column in range(0, len(source), LANES):
        store(target, column, load(target, column) + load(source, column) * factor)
