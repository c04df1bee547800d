"""Work that is shared among threads, and whose results come out in the order that it went in."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from gardenpath.errors import GardenpathError

MAX_THREADS = 256

T = TypeVar("T")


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
