"""Reading on several threads, each with a reader of its own."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Generic, TypeVar

from gardenpath.errors import GardenpathError
from gardenpath.threads import InOrder, check_threads

Tool = TypeVar("Tool")
Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 8  # items that may wait for each thread


class Readers(Generic[Tool]):
    def __init__(self, first: Tool, another: Callable[[], Tool], threads: int = 1) -> None:
        check_threads(threads)
        self._idle, self._another, self._threads = [first], another, threads

    def map(self, work: Callable[[Tool, Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        with closing(InOrder[Result](self._threads, _AHEAD)) as queue:
            try:
                for item in items:
                    queue.submit(partial(self._with_a_reader, work, item))
                    yield from queue.results()
            except GardenpathError:
                yield from queue.results(wait_for_all=True)  # what came before is not lost
                raise
            yield from queue.results(wait_for_all=True)

    def _with_a_reader(self, work: Callable[[Tool, Item], Result], item: Item) -> Result:
        try:
            tool = self._idle.pop()
        except IndexError:
            tool = self._another()
        result = work(tool, item)
        self._idle.append(tool)
        return result
