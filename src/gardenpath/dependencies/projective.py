"""The best dependency tree without crossing arcs, by the algorithm of Eisner (1996)."""

from typing import NamedTuple

import numpy as np

from gardenpath.kernels.jit.compiling import kernel

WIDEST = 32  # the most nodes that go into one chart, whose time grows with their cube
_LOWEST = np.float32(-np.inf)


class Chart(NamedTuple):
    """A part spans from a head to an end on either side, and its tables are by [head, end].

    An `arc` part ends at a dependent of its head. A `whole` part has all that hangs on that side.
    """

    scores: np.ndarray  # [dependent, head]. The diagonal has each node's score as the root.
    heads: np.ndarray  # the result. The root heads itself.
    arc: np.ndarray
    whole: np.ndarray
    arc_split: np.ndarray  # where the part of its left node ends
    whole_split: np.ndarray  # the head's outermost dependent
    stack: np.ndarray


def new_chart() -> Chart:
    scores, arc, whole = np.zeros((3, WIDEST, WIDEST), np.float32)
    arc_split, whole_split = np.zeros((2, WIDEST, WIDEST), np.int64)
    heads, stack = np.zeros(WIDEST, np.int64), np.zeros((2 * WIDEST + 2, 2), np.int64)
    return Chart(scores, heads, arc, whole, arc_split, whole_split, stack)


@kernel
def best_tree(chart: Chart, count: int) -> int:
    """Fill `heads` for this many nodes, and return the root."""
    for width in range(1, count):
        for left in range(count - width):
            _fill_arcs(chart, left, left + width)
            _fill_whole(chart, left, left + width)
            _fill_whole(chart, left + width, left)
    root, best = 0, _LOWEST
    for node in range(count):
        total = chart.whole[node, 0] + chart.whole[node, count - 1] + chart.scores[node, node]
        if total > best:
            root, best = node, total
    _read_heads(chart, root, count)
    return root


@kernel
def _fill_arcs(chart: Chart, left: int, right: int) -> None:
    split, best = left, _LOWEST
    for middle in range(left, right):
        total = chart.whole[left, middle] + chart.whole[right, middle + 1]
        if total > best:
            split, best = middle, total
    chart.arc_split[left, right] = split
    chart.arc[left, right] = best + chart.scores[right, left]
    chart.arc[right, left] = best + chart.scores[left, right]


@kernel
def _fill_whole(chart: Chart, head: int, end: int) -> None:
    split, best = end, _LOWEST
    for middle in range(min(head + 1, end), max(head - 1, end) + 1):
        total = chart.arc[head, middle] + chart.whole[middle, end]
        if total > best:
            split, best = middle, total
    chart.whole[head, end], chart.whole_split[head, end] = best, split


@kernel
def _read_heads(chart: Chart, root: int, count: int) -> None:
    """The stack holds whole parts that are still to be taken apart."""
    stack, size = chart.stack, 2
    chart.heads[root] = stack[0, 0] = stack[1, 0] = root
    stack[0, 1], stack[1, 1] = 0, count - 1
    while size:
        size -= 1
        head, end = stack[size, 0], stack[size, 1]
        if head != end:
            dependent = chart.whole_split[head, end]
            chart.heads[dependent] = head
            left, right = min(head, dependent), max(head, dependent)
            split = chart.arc_split[left, right]
            stack[size, 0] = dependent
            stack[size + 1, 0], stack[size + 1, 1] = left, split
            stack[size + 2, 0], stack[size + 2, 1] = right, split + 1
            size += 3
