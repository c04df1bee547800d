"""Reading on several threads, each with a reader of its own."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from gardenpath.errors import GardenpathError
from gardenpath.search.settings import check_threads

Tool = TypeVar("Tool")
Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 8  # items for each thread, so that none waits while another has a long one


class Readers(Generic[Tool]):
    def __init__(self, first: Tool, another: Callable[[], Tool], threads: int = 1) -> None:
        check_threads(threads)
        self.first, self._another, self._threads = first, another, threads
        self._idle = [first]

    def map(self, work: Callable[[Tool, Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order. What came before a bad item is not lost."""
        if self._threads == 1:
            yield from (work(self.first, item) for item in items)
            return
        pool, due = ThreadPoolExecutor(self._threads), deque[Future[Result]]()
        try:
            for item in _until_error(items, errors := list[GardenpathError]()):
                due.append(pool.submit(self._with_a_reader, work, item))
                if len(due) > _AHEAD * self._threads:
                    yield due.popleft().result()
            yield from (future.result() for future in due)
            if errors:
                raise errors[0]
        finally:
            pool.shutdown(cancel_futures=True)

    def _with_a_reader(self, work: Callable[[Tool, Item], Result], item: Item) -> Result:
        try:
            tool = self._idle.pop()
        except IndexError:
            tool = self._another()
        result = work(tool, item)
        self._idle.append(tool)
        return result


def _until_error(items: Iterable[Item], errors: list[GardenpathError]) -> Iterator[Item]:
    try:
        yield from items
    except GardenpathError as error:
        errors.append(error)
