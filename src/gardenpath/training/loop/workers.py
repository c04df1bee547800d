"""The gradient of a batch, from threads that each take a part of it.

A step is many small products, which threads share badly. Whole sentences they share well.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import torch
from llvmlite.binding import get_host_cpu_features
from torch import Tensor

from gardenpath.training.network.batches import Batch
from gardenpath.training.network.module import TrainedNetwork

_SMALLEST_PART = 400  # words
# oneDNN keeps code for each shape of product in bfloat16. Ours seldom recur, and took a gigabyte.
_SMALL_CACHES = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "16", "LRU_CACHE_CAPACITY": "16"}

Gradients = Sequence[Tensor | None]


@cache
def has_bfloat16(device: str) -> bool:
    if device != "cpu":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = get_host_cpu_features()
    return any(features.get(name) for name in ("avx512bf16", "amx-bf16"))


def part_count(network: TrainedNetwork, device: str, batch_words: int) -> int:
    if device != "cpu" or not network.encoder.splits_batches:
        return 1
    return max(1, min(torch.get_num_threads(), batch_words // _SMALLEST_PART))


@contextmanager
def working(
    network: TrainedNetwork, parameters: Sequence[Tensor], parts: int, device: str
) -> Iterator[Callable[[list[Batch], int], tuple[float, Gradients]]]:
    """Gives a function from a batch's parts and its usual size to its loss and its gradients."""
    threads, precision = torch.get_num_threads(), torch.get_float32_matmul_precision()

    def set_up() -> None:
        torch.get_num_threads()  # this thread's first call resets the count, so make it now
        torch.set_num_threads(max(1, threads // parts))
        torch.set_flush_denormal(True)  # tiny gradients are otherwise very slow to multiply

    def of_part(part: Batch, batch_words: int) -> tuple[float, Gradients]:
        loss, auxiliary = network.loss(part)
        total = (loss + network.config.training.auxiliary * auxiliary) / batch_words
        gradients = torch.autograd.grad(total, parameters, allow_unused=True)
        # Two biases that are only added to each other would share one tensor as their gradient.
        return loss.item(), [g if g is None or g.ndim > 1 else g.clone() for g in gradients]

    def of_batch(batch: list[Batch], batch_words: int) -> tuple[float, Gradients]:
        others = [pool.submit(of_part, part, batch_words) for part in batch[1:]]
        loss, totals = of_part(batch[0], batch_words)
        for other in others:  # in their order, so that the sum is the same each time
            more, gradients = other.result()
            pairs = zip(totals, gradients, strict=True)
            loss, totals = loss + more, [a if a is None or b is None else a + b for a, b in pairs]
        return loss, totals

    for name, size in _SMALL_CACHES.items():
        os.environ.setdefault(name, size)
    network.in_bfloat16 = network.config.training.bfloat16 and has_bfloat16(device)
    torch.set_float32_matmul_precision("medium" if network.in_bfloat16 else precision)
    set_up()
    try:
        with ThreadPoolExecutor(parts, initializer=set_up) as pool:
            yield of_batch
    finally:
        network.in_bfloat16 = False
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
        torch.set_float32_matmul_precision(precision)
