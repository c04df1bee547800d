"""Searching within a time limit."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio
import anyio.to_process
from starlette.exceptions import HTTPException

from gardenpath.serve import limits

T = TypeVar("T")


class PatternRunner:
    """Runs searches in other processes, since a thread in a regular expression cannot be stopped.

    A process is kept for the next search, unless its time was up.
    """

    def __init__(self) -> None:
        self._capacity = limits.Capacity(limits.PATTERN_REQUESTS, "searches")
        self._turns = anyio.Semaphore(limits.PATTERN_PROCESSES)
        self._processes = anyio.CapacityLimiter(limits.PATTERN_PROCESSES)

    async def run(self, search: Callable[..., T], *arguments: Any, seconds: float = 0) -> T:
        """`search` is a function of a module. Its arguments, result and errors are pickled."""
        seconds = seconds or limits.PATTERN_SECONDS
        with self._capacity.taken():
            async with self._turns:  # waiting for a turn does not count as the pattern's time
                with anyio.move_on_after(seconds):
                    try:
                        return await anyio.to_process.run_sync(
                            search, *arguments, cancellable=True, limiter=self._processes
                        )
                    except anyio.BrokenWorkerProcess:
                        reason = "the search was ended, perhaps for lack of memory: try again"
                        raise HTTPException(503, reason) from None
        raise HTTPException(
            503,
            f"the search was stopped at its limit of {seconds:g} seconds: "
            "simplify the pattern, or search less text",
        )
