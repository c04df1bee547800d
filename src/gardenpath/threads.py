"""Work that is shared among threads, and whose results come out in the order that it went in."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Generic, TypeVar

from gardenpath.errors import GardenpathError

MAX_THREADS = 256
_AHEAD = 8  # items that may wait for each of the readers

T = TypeVar("T")
Tool = TypeVar("Tool")
Item = TypeVar("Item")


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
        self._pool, self._ahead = None, 0
        if threads > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._pool, self._ahead = ThreadPoolExecutor(threads), ahead * threads

    def submit(self, work: Callable[[], T]) -> None:
        self._due.append(self._pool.submit(work).result if self._pool else work)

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
