"""Work that is shared among threads, and whose results come out in the order that it went in."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from gardenpath.errors import GardenpathError

MAX_THREADS = 256
MOST_BY_DEFAULT = 8  # threads of a command
_CGROUP = Path("/sys/fs/cgroup")
# A container's quota of processor time and its period, in each version of Linux's control groups.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])
_AHEAD = 8  # items that may wait for each of the readers

T = TypeVar("T")
Tool = TypeVar("Tool")
Item = TypeVar("Item")


def core_count() -> int:
    """The cores that this process may use. A container sees all its host's, but has a quota."""
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cores = min(seen or 1, MAX_THREADS)
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no quota is written as max, or as -1
            quota, period = (int(x) for name in names for x in (_CGROUP / name).read_text().split())
            if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


def default_threads() -> int:
    return min(core_count(), MOST_BY_DEFAULT)


def check_threads(threads: int) -> None:
    if not isinstance(threads, int) or not 1 <= threads <= MAX_THREADS:
        raise GardenpathError(
            f"threads must be a whole number from 1 to {MAX_THREADS}, not '{threads}'"
        )


class InOrder(Generic[T]):
    """With one thread, work is done by the caller when its result is due."""

    def __init__(self, threads: int, ahead: int) -> None:
        """`ahead` results may be pending for each thread, so that none waits for a slow one."""
        self._due: deque[Callable[[], T]] = deque()
        self._pool, self._ahead, self._is_first = None, 0, True
        if threads > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._pool, self._ahead = ThreadPoolExecutor(threads), ahead * threads

    def submit(self, work: Callable[[], T]) -> None:
        if self._pool is None:
            self._due.append(work)
        elif self._is_first:  # it may have to compile, which Ctrl-C can stop only in this thread
            self._is_first = False
            self.put(work())
        else:
            self._due.append(self._pool.submit(work).result)

    def put(self, result: T) -> None:
        self._due.append(lambda: result)

    def results(self, wait_for_all: bool = False) -> Iterator[T]:
        while len(self._due) > (0 if wait_for_all else self._ahead):
            try:
                result = self._due.popleft()()
            except GardenpathError:
                self.abandon()
                raise
            yield result

    def abandon(self) -> None:
        """Nothing may follow a gap in the results."""
        self._due.clear()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


class Readers(Generic[Tool]):
    """Reading on several threads, each with a reader of its own."""

    def __init__(self, first: Tool, another: Callable[[], Tool], threads: int = 1) -> None:
        check_threads(threads)
        self._idle, self._another, self._threads = [first], another, threads

    def map(self, work: Callable[[Tool, Item], T], items: Iterable[Item]) -> Iterator[T]:
        with closing(InOrder[T](self._threads, _AHEAD)) as queue:
            try:
                for item in items:
                    queue.submit(partial(self._with_a_reader, work, item))
                    yield from queue.results()
            except GardenpathError:
                yield from queue.results(wait_for_all=True)  # what came before is not lost
                raise
            yield from queue.results(wait_for_all=True)

    def _with_a_reader(self, work: Callable[[Tool, Item], T], item: Item) -> T:
        try:
            tool = self._idle.pop()
        except IndexError:
            tool = self._another()
        result = work(tool, item)
        self._idle.append(tool)
        return result
