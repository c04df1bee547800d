"""How much the server takes on. docs/server.md states each of these."""

from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException

BODY_BYTES = 1_000_000
SHORT_CHARACTERS = 5_000  # a longer text has a queue and threads of its own
SHORT_REQUESTS = 256
LONG_REQUESTS, LONG_THREADS = 16, 4
PATTERN_SECONDS = 10.0
PATTERN_REQUESTS, PATTERN_PROCESSES = 64, 4


class Capacity:
    """Counts the requests of one kind that wait or run. Only the event loop may use it."""

    def __init__(self, most: int, kind: str) -> None:
        self._most, self._kind, self._taken = most, kind, 0

    @contextmanager
    def taken(self) -> Iterator[None]:
        if self._taken >= self._most:
            reason = f"the server is busy with {self._most} {self._kind}: try again in a moment"
            raise HTTPException(503, reason, {"Retry-After": "1"})
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1
