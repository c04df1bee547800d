"""Cutting a stream into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from gardenpath.errors import GardenpathError

T = TypeVar("T")


def in_batches(
    items: Iterable[T], limit: int, size: Callable[[T], int] = lambda _: 1
) -> Iterator[list[T]]:
    """A batch ends when the sizes of its items add up to the limit. No batch is empty."""
    batch, total = list[T](), 0
    try:
        for item in items:
            batch.append(item)
            if (total := total + size(item)) >= limit:
                yield batch
                batch, total = [], 0
    except GardenpathError:
        yield from filter(None, [batch])  # what came before the bad input is not lost
        raise
    yield from filter(None, [batch])
