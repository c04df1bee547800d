"""What a job says on standard error: warnings, a bar on a terminal, and the final count."""

import logging
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gardenpath.corpus.job import FormattedBatch
from gardenpath.decoding.pipeline import Pipeline
from gardenpath.files.reading import STANDARD_INPUT, StrPath
from gardenpath.languages.verdicts import LanguageWarnings

# The bar counts bytes, since only the sizes of the inputs are known beforehand.
_BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
_COUNTER = "{elapsed}{postfix}"
_COUNTER_DELAY = 1.0  # seconds, which spares a quick `echo ... | gardenpath parse`

_log = logging.getLogger("gardenpath")


class Progress:
    def __init__(self, pipeline: Pipeline, bar: Any = None, shares_screen: bool = False) -> None:
        self._pipeline, self._bar, self._shares_screen = pipeline, bar, shares_screen
        self._started = time.monotonic()
        self._unshown_bytes = 0
        self._languages = LanguageWarnings(pipeline.engine.model.conventions.language)
        self.sentences = self.tokens = self.flagged = 0

    def count_bytes(self, read: int) -> None:
        self._unshown_bytes += read

    def add(self, batch: FormattedBatch) -> None:
        """Call it just before the records are written."""
        self._pipeline.warn(batch.failures, batch.strange_tags)
        self._languages.see(batch.file, batch.sample)
        self.sentences += batch.sentences
        self.tokens += batch.tokens
        self.flagged += len(batch.failures)
        if self._bar is not None:
            rate = self.tokens / max(time.monotonic() - self._started, 1e-3)
            self._bar.set_postfix_str(f"{self.sentences:,} sentences, {rate:,.0f} tokens/s", False)
            self._bar.update(self._unshown_bytes)
            self._unshown_bytes = 0
            if self._shares_screen:
                self._bar.clear()

    def summary(self) -> str:
        sentences, tokens = counted(self.sentences, "sentence"), counted(self.tokens, "token")
        return f"{sentences}, {tokens}, {self.flagged:,} flagged"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def reporting(pipeline: Pipeline, paths: Sequence[StrPath], printing: bool) -> Iterator[Progress]:
    """`printing` says that the records go to standard output."""
    shares_screen = printing and sys.stdout.isatty()
    is_dialogue = STANDARD_INPUT in paths and (shares_screen or sys.stdin.isatty())
    if is_dialogue or not sys.stderr.isatty():
        yield (progress := Progress(pipeline))
        if progress.flagged:
            _log.info(progress.summary())
        return
    with _bar(paths) as bar, warnings.catch_warnings():
        show = warnings.showwarning

        def show_on_a_clean_line(*arguments: Any, **keywords: Any) -> None:
            bar.clear()
            show(*arguments, **keywords)

        warnings.showwarning = show_on_a_clean_line
        yield (progress := Progress(pipeline, bar, shares_screen))
    _log.info(progress.summary())


def _bar(paths: Sequence[StrPath]) -> Any:
    from tqdm import tqdm

    files = [Path("/dev/stdin" if path == STANDARD_INPUT else path) for path in paths]
    total = sum(f.stat().st_size for f in files) if all(f.is_file() for f in files) else None
    tqdm.monitor_interval = 0  # its thread would draw between records
    return tqdm(
        total=total,
        bar_format=_BAR if total else _COUNTER,
        delay=0 if total else _COUNTER_DELAY,
        leave=False,
        miniters=0,
        smoothing=0,
    )
