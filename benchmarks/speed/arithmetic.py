"""Inside one process: the core's peak, and the arithmetic of parsing the files in the arguments."""

import json
import sys
import time
import timeit
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numba
import numpy as np

import gardenpath
from benchmarks.speed.settings import DEFAULTS
from gardenpath.kernels.encoders import bilstm
from gardenpath.kernels.memory import workspace
from gardenpath.kernels.simd.tiles import TILE_PANELS, TILE_ROWS, byte_tile, float_tile
from gardenpath.kernels.simd.vectors import LANES, aligned
from gardenpath.parser import model_of, open_pipeline
from gardenpath.text.cutting import typed_sentence

_DEPTHS = (64, 96, 128, 160, 256)  # the best is the deepest tile that stays in the L1 cache
_BLAS_SIZE = 1024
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
    """Multiply-adds a second: of our tiles on data in the cache, and of NumPy's BLAS."""
    found, random, times = {"float32": 0.0, "int8": 0.0}, np.random.default_rng(1), 20_000
    for depth in _DEPTHS:
        weights, inputs = aligned((TILE_PANELS * depth * LANES,)), aligned((TILE_ROWS * depth,))
        weights[:], inputs[:] = random.normal(size=len(weights)), random.normal(size=len(inputs))
        sums = aligned((TILE_ROWS * TILE_PANELS * LANES,))
        for precision, in_a_cell in (("float32", 1), ("int8", 4)):
            tiles = partial(_repeat_tile, weights, inputs, sums, depth, times, precision == "int8")
            work = times * len(sums) * depth * in_a_cell
            found[precision] = max(found[precision], work / _fastest(tiles))
    matrix = random.normal(size=(_BLAS_SIZE, _BLAS_SIZE)).astype(np.float32)
    return {**found, "blas": _BLAS_SIZE**3 / _fastest(lambda: matrix @ matrix)}


class _Meter:
    """The time spent in one function, and the multiply-adds on the stages that a module makes."""

    def __init__(self, patches: ExitStack, owner: Any, function: str, module: Any) -> None:
        self.seconds = 0.0
        self._stages: list[Any] = []
        timed, new_stage = getattr(owner, function), module.new_stage

        def timing(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = timed(*arguments)
            self.seconds += time.perf_counter() - start
            return result

        def keeping(*arguments: Any) -> Any:
            self._stages.append(new_stage(*arguments))
            return self._stages[-1]

        patches.enter_context(mock.patch.object(owner, function, timing))
        patches.enter_context(mock.patch.object(module, "new_stage", keeping))

    def read(self) -> np.ndarray:
        return np.array([self.seconds, sum(int(stage.work_done[0]) for stage in self._stages)])


def profile(model: str, lines: list[str]) -> dict[str, Any]:
    """Totals of a second pass over the lines, when the caches of words are full."""
    parser = gardenpath.load(model)
    pipeline = open_pipeline(parser)
    conventions = model_of(parser).conventions

    def parse() -> None:
        for _ in pipeline.run(typed_sentence(line, "", conventions) for line in lines):
            pass

    with ExitStack() as patches:
        meters = {
            "search": _Meter(patches, pipeline.engine, "search", workspace),
            "encoder": _Meter(patches, bilstm, "encode", bilstm),
        }
        parse()
        before = {name: meter.read() for name, meter in meters.items()}
        parse()
        used = {name: (meter.read() - before[name]).tolist() for name, meter in meters.items()}
    return {**used, "precision": pipeline.settings.precision}


if __name__ == "__main__":
    jobs = zip(DEFAULTS, sys.argv[1:], strict=True)
    profiles = {
        s.name: profile(s.model, Path(path).read_text("utf-8").splitlines()) for s, path in jobs
    }
    print(json.dumps({"peaks": peaks(), "profiles": profiles}))
