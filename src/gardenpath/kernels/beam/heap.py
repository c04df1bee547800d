"""A binary heap of (key, item) records, largest key first. The caller keeps its size."""

import numpy as np

from gardenpath.kernels.jit.compiling import kernel


@kernel
def push(heap: np.ndarray, size: int, key: float, item: int) -> None:
    hole = size
    while hole and heap[(hole - 1) >> 1].key < key:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole].key, heap[hole].item = key, item


@kernel
def pop(heap: np.ndarray, size: int) -> int:
    item, last, key = heap[0].item, size - 1, heap[size - 1].key
    hole, child = 0, 1
    while child < last:
        left, right = heap[child].key, heap[child + 1].key
        child += (child + 1 < last) & (right > left)  # with no branch
        if heap[child].key <= key:
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    heap[hole] = heap[last]
    return item
