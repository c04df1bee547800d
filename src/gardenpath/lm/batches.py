"""Laying windows of subwords out for one pass of the network."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import torch

Inputs = tuple[int, ...]  # a window: the start token, and the subwords after it

_SUBWORDS = 512  # in a pass. More would hardly speed the products up, and would slow attention.


class Batch(NamedTuple):
    arguments: dict[str, torch.Tensor]  # of the network
    places: dict[Inputs, Sequence[int]]  # of each window's subwords, with the rows end to end


def padded(windows: Sequence[Inputs]) -> Iterator[Batch]:
    """A row for each window. A left-to-right network never sees the padding after it."""
    ordered, first = sorted(windows, key=len, reverse=True), 0
    while first < len(ordered):
        width = len(ordered[first])
        rows = ordered[first : (first := first + max(1, _SUBWORDS // width))]
        ids = torch.tensor([row + row[-1:] * (width - len(row)) for row in rows])
        places = (range(n * width, n * width + len(row)) for n, row in enumerate(rows))
        yield Batch({"input_ids": ids}, dict(zip(rows, places, strict=True)))


def tries(windows: Sequence[Inputs], longest: int) -> Iterator[Batch]:
    """One row holds a trie of windows, so a prefix that they share is read once.

    No row is longer than `longest`, unless it is one window.
    """
    trie = _Trie()
    for window in sorted(windows):
        shared = trie.shared_with(window)
        # A long context is worth a long row.
        limit = longest if shared > _SUBWORDS // 8 else min(_SUBWORDS, longest)
        if trie.ids and len(trie.ids) + len(window) - shared > limit:
            yield trie.batch()
            trie = _Trie()
        trie.add(window)
    if trie.ids:
        yield trie.batch()


class _Trie:
    """Windows come in sorted order, so each shares most with the one before it."""

    def __init__(self) -> None:
        self.ids: list[int] = []
        self._positions: list[int] = []
        self._places: dict[Inputs, Sequence[int]] = {}
        self._last: Inputs = ()

    def shared_with(self, window: Inputs) -> int:
        return sum(takewhile(bool, (a == b for a, b in zip(window, self._last, strict=False))))

    def add(self, window: Inputs) -> None:
        shared, first = self.shared_with(window), len(self.ids)
        self.ids += window[shared:]
        self._positions += range(shared, len(window))
        prefix = self._places.get(self._last, ())[:shared]
        self._places[window], self._last = [*prefix, *range(first, len(self.ids))], window

    def batch(self) -> Batch:
        """Each subword attends only to its own prefix."""
        arguments, count = {"input_ids": torch.tensor([self.ids])}, len(self.ids)
        if count > len(self._last):
            together = torch.zeros(count, count, dtype=torch.bool)
            for places in map(torch.tensor, self._places.values()):
                together[places[:, None], places] = True
            mask = torch.where(together.tril(), 0.0, torch.finfo(torch.float32).min)
            arguments["attention_mask"] = mask[None, None]
            arguments["position_ids"] = torch.tensor([self._positions])
        return Batch(arguments, self._places)
