"""A sentence's increments, of which the first few may have been read already."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from gardenpath.incremental.measures import Increment
from gardenpath.incremental.reader import WordReader

Run = tuple[str | None, ...]

_REMEMBERED = 64  # increments, since the conditions of a stimulus mostly begin alike


class Increments:
    def __init__(self, reader: WordReader, counts_depth: bool) -> None:
        self._reader, self._counts_depth = reader, counts_depth
        self._recent = OrderedDict[tuple[Increment | None, Run], Increment]()

    def of(self, runs: Sequence[Run]) -> Iterator[Increment]:
        """One for each run of tokens. The last run may be `(None,)`, the end of the sentence."""
        previous = None
        for place, run in enumerate(runs):
            if (key := (previous, run)) not in self._recent:
                yield from self._read(previous, runs[place:])
                return
            self._recent.move_to_end(key)
            yield (previous := self._recent[key])

    def _read(self, previous: Increment | None, runs: Sequence[Run]) -> Iterator[Increment]:
        reader = self._reader
        beam = previous.after if previous else reader.start()
        coming = reader.read(beam, [token for run in runs for token in run if token is not None])
        for run in runs:
            beams = [reader.ended(beam)] if run == (None,) else list(islice(coming, len(run)))
            depths = np.zeros(1, np.int64)
            if previous and self._counts_depth:
                depths = previous.work.depths
            self._recent[previous, run] = increment = Increment(reader, [beam, *beams], depths, run)
            if len(self._recent) > _REMEMBERED:
                self._recent.popitem(last=False)
            yield increment
            previous, beam = increment, increment.after
