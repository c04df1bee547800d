"""Counts the inputs that fail, so that the user still gets the results of the others."""

from gardenpath.errors import GardenpathError, warn
from gardenpath.io.sources import Sources

_ROWS_NAMED = 10


class Faults:
    """With only one input, or if `strict`, the first fault is the command's error."""

    def __init__(self, sources: Sources, strict: bool) -> None:
        self._strict, self._inputs = strict, len(sources.readable) + len(sources.faults)
        self._files = self._rows = 0
        self._fatal: str | None = None
        for fault in sources.faults:
            self.of_file(fault)
        self.check()

    @property
    def must_stop(self) -> bool:
        return self._fatal is not None

    def of_file(self, fault: str) -> None:
        self._files += 1
        if self._strict or self._inputs == 1:
            self._fatal = self._fatal or fault
        else:
            warn(f"{fault}; the other files go on")

    def of_row(self, fault: str) -> None:
        self._rows += 1
        if self._strict:
            self._fatal = self._fatal or fault
        elif self._rows <= _ROWS_NAMED:
            warn(f"{fault}; its figures are NA")

    def check(self) -> None:
        """Call it before the output is closed, so that one of no use is not kept."""
        if self._fatal:
            raise GardenpathError(self._fatal)
        if self._files >= self._inputs:
            self.finish()

    def finish(self) -> None:
        """Call it once the output is whole."""
        failed = [f"{self._files:,} of {self._inputs:,} files"] * bool(self._files)
        failed += [f"{self._rows:,} row{'s' * (self._rows > 1)}"] * bool(self._rows)
        if failed:
            raise GardenpathError(
                f"{' and '.join(failed)} got no result: mend or leave out what the warnings name"
            )
