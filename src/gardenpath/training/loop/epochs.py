"""One epoch of training."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

import numpy as np
import torch
from tqdm import tqdm

from gardenpath.errors import GardenpathError
from gardenpath.training.loop.checkpoint import Checkpoint, Position
from gardenpath.training.loop.optimizer import Optimizer
from gardenpath.training.loop.plan import Plan, Step
from gardenpath.training.loop.setup import Setup
from gardenpath.training.loop.workers import part_count, working
from gardenpath.training.network.batches import Batch, Batcher

SECONDS_BETWEEN_CHECKPOINTS = 120.0

T = TypeVar("T")

_log = logging.getLogger("gardenpath")


def train_epoch(
    setup: Setup, plan: Plan, optimizer: Optimizer, checkpoint: Checkpoint, now: Position
) -> None:
    """Go on from `now`, and move it to the last step of its epoch."""
    network, device, words = setup.network, setup.batcher.device, plan.words
    parts = part_count(network, device, plan.batch_words)
    memory = max(1.0, network.config.training.averaging * words[-1] / plan.batch_words)
    before, whole = sum(words[: now.epochs]), sum(words)
    saved_at, saved_words = time.monotonic(), now.words
    packed = ((step, _packed(setup.batcher, step, parts)) for step in plan.steps(replace(now)))
    with (
        working(network.train(), optimizer.parameters, parts, device) as gradients_of,
        closing(_read_ahead(packed)) as steps,
        tqdm(
            desc=f"epoch {now.epochs + 1}",
            initial=now.words,
            total=words[now.epochs],
            unit="word",
            unit_scale=True,
            leave=False,
            disable=None,
        ) as bar,
    ):
        for step, batch in steps:
            torch.manual_seed(int(step.rng.integers(2**62)))  # for PyTorch's own dropout
            loss, gradients = gradients_of(batch, plan.batch_words)
            if not math.isfinite(loss):
                raise GardenpathError(
                    f"training diverged in epoch {now.epochs + 1}: "
                    "lower the rate with --set learning_rate=..."
                )
            now.rounds, now.batches, now.loss = step.rounds, step.batches, now.loss + loss
            now.words += (size := int(step.sentences.lengths.sum()))
            optimizer.step(gradients, (before + now.words) / whole, memory)
            bar.update(size)
            if (seconds := time.monotonic() - saved_at) >= SECONDS_BETWEEN_CHECKPOINTS:
                checkpoint.save(now)
                if bar.disable:
                    _report(before + now.words, whole, (now.words - saved_words) / seconds)
                saved_at, saved_words = time.monotonic(), now.words


def _report(done: int, whole: int, rate: float) -> None:
    left = math.ceil((whole - done) / rate / 60)
    _log.info(f"{done / whole:.0%} of the run, {rate:,.0f} tokens/s, about {left} min left")


def _packed(batcher: Batcher, step: Step, parts: int) -> list[Batch]:
    numbers = np.arange(len(step.sentences.lengths))
    generators = step.rng.spawn(min(parts, len(numbers)))
    return [
        batcher.pack(step.sentences.take(numbers[first::parts]), rng)
        for first, rng in enumerate(generators)
    ]


def _read_ahead(items: Iterator[T]) -> Generator[T, None, None]:
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(lambda: next(items, None))
        while (item := coming.result()) is not None:
            coming = reader.submit(lambda: next(items, None))
            yield item
