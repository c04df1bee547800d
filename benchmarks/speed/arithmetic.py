"""Inside one process: the core's peak, and how near each kernel comes to it.

The arguments are a file of sentences for each model in ARITHMETIC.
"""

import json
import sys
import time
import timeit
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numba
import numpy as np

import gardenpath
from benchmarks.speed.in_process import entries
from benchmarks.speed.settings import ARITHMETIC, ENGLISH
from gardenpath.kernels.jit.compiling import SameTypes
from gardenpath.kernels.simd.matrices import Matrices, Stage
from gardenpath.kernels.simd.tiles import TILE_PANELS, TILE_ROWS, byte_tile, float_tile
from gardenpath.kernels.simd.vectors import LANES, aligned

_DEPTHS = (64, 96, 128, 160, 256)  # the best is the deepest tile that stays in the L1 cache
_ONES, _PLACES = (
    np.ones(TILE_PANELS * LANES, np.float32),
    np.arange(TILE_ROWS) * TILE_PANELS * LANES,
)


@numba.njit(_nrt=False)
def _repeat_tile(
    weights: np.ndarray, inputs: np.ndarray, sums: np.ndarray, depth: int, times: int, bytes: bool
) -> None:
    ending = _ONES, _ONES, _ONES, _ONES, _PLACES, sums
    for _ in range(times):
        if bytes:
            byte_tile(weights, inputs, depth, TILE_ROWS, TILE_PANELS, ending, False)
        else:
            float_tile(weights, inputs, depth, TILE_ROWS, TILE_PANELS, sums)


def _fastest(function: Callable[[], object]) -> float:
    return min(timeit.repeat(function, number=1, repeat=8))


def peaks() -> dict[str, float]:
    """Multiply-adds a second, of our inner loop on data in the first-level cache."""
    found, random, times = {"float32": 0.0, "int8": 0.0}, np.random.default_rng(1), 20_000
    for depth in _DEPTHS:
        weights, inputs = aligned((TILE_PANELS * depth * LANES,)), aligned((TILE_ROWS * depth,))
        weights[:], inputs[:] = random.normal(size=len(weights)), random.normal(size=len(inputs))
        sums = aligned((TILE_ROWS * TILE_PANELS * LANES,))
        for precision, in_a_cell in (("float32", 1), ("int8", 4)):
            tiles = partial(_repeat_tile, weights, inputs, sums, depth, times, precision == "int8")
            work = times * len(sums) * depth * in_a_cell
            found[precision] = max(found[precision], work / _fastest(tiles))
    return found


def _within(group: Any, kind: type) -> Iterator[Any]:
    if isinstance(group, kind):
        yield group
    elif isinstance(group, tuple):
        for part in group:
            yield from _within(part, kind)


def _title(compiled: Any) -> str:
    """The name of its module, or of its pass over trees."""
    _, package, *_, module = compiled.__module__.split(".")
    return module if package == "kernels" else package


def profile(
    model: str, lines: list[str], peak: dict[str, float], **options: Any
) -> Iterator[tuple[str, float]]:
    """For each kernel with matrix products: its figures, for a token."""
    parser, totals = gardenpath.load(model), defaultdict[str, Any](float)

    def metered(compiled: Any, *arguments: Any) -> Any:
        counters = [stage.work_done for stage in _within(arguments, Stage)]
        before, start = sum(counters), time.perf_counter()
        result = compiled(*arguments)
        seconds = time.perf_counter() - start
        if work := int(np.sum(sum(counters) - before)):
            limit = peak["int8" if next(_within(arguments, Matrices)).quantized else "float32"]
            totals[_title(compiled)] += np.array([seconds, work, work / limit])
        return result

    def of_same_types(kernel: SameTypes, *arguments: Any) -> Any:
        return metered(kernel._entry, *arguments)

    parses = partial(parser.parse_many, **options)
    list(parses(lines[:20]))
    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(SameTypes, "__call__", of_same_types))
        for module, name, compiled in entries():
            patches.enter_context(mock.patch.object(module, name, partial(metered, compiled)))
        tokens = sum(len(parse.leaves()) for parse in parses(lines))
    for kernel, (seconds, work, at_peak) in totals.items():
        figures = {"seconds": seconds / tokens, "work": work / tokens, "share": at_peak / seconds}
        yield from ((f"{model} {kernel} {key}", value) for key, value in figures.items())


if __name__ == "__main__":
    found = peaks()
    for row, path in zip(ARITHMETIC, sys.argv[1:], strict=True):
        lines = Path(path).read_text("utf-8").splitlines()
        found |= profile(row.model, lines, found)
        if row.model == ENGLISH.model:  # apart, since dependencies run the encoder's kernel again
            with_passes = profile(row.model, lines, found, function_tags=True, dependencies=True)
            found |= {key: value for key, value in with_passes if key not in found}
    print(json.dumps(found))
