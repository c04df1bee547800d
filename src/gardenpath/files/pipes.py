"""What Windows and other systems do differently with pipes."""

import errno
import select
import sys
import time
from typing import Any, BinaryIO

_POLL_SECONDS = 0.005


def has_input(pipe: BinaryIO, seconds: float | None) -> bool | None:
    """Whether a pipe or a terminal has something to read within this time. None if unknown."""
    try:
        return bool(select.select([pipe], [], [], seconds)[0])
    except (OSError, ValueError):  # on Windows, `select` takes only sockets
        if pipe.isatty():
            return False  # it gives a line at a time, and then waits for the typist
    deadline = time.monotonic() + (seconds or 0)
    while (waiting := _bytes_waiting(pipe)) == 0 and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return None if waiting is None else waiting > 0


def _bytes_waiting(pipe: Any) -> int | None:
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        try:
            return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]
        except OSError:  # the writer has closed it, so a read will not wait
            return None
    return None


def is_closed_pipe(error: OSError) -> bool:
    """For an error in writing to standard output. Windows calls it an invalid argument."""
    return isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL
