"""The uploaded files. A corpus is known only by a secret key, which its browser keeps."""

import logging
import secrets
import shutil
import tempfile
import time
from collections.abc import AsyncIterable
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from gardenpath.errors import GardenpathError
from gardenpath.serve.models import OfferedModel
from gardenpath.serve.page import limits
from gardenpath.serve.page.asked import Asked
from gardenpath.serve.page.run import PARSING, READY, Run

_SECONDS_TO_STOP = 1

_log = logging.getLogger("gardenpath")


class Corpus:
    def __init__(self, folder: Path) -> None:
        self._folder, self._uploads = folder, folder / "uploads"
        self._names: list[str] = []
        self._bytes = 0
        self.run: Run | None = None
        self.used = time.monotonic()
        self._uploads.mkdir()

    async def add(self, name: str, chunks: AsyncIterable[bytes]) -> None:
        """`name` has a slash after each of the file's folders."""
        path = self._uploads.joinpath(*name.split("/"))
        if self.run:
            raise GardenpathError("this corpus has been parsed, and takes no more files")
        if not name or "\0" in name or ".." in path.parts or not path.is_relative_to(self._uploads):
            raise GardenpathError(f"{name!r} cannot be the name of a file: rename it")
        self._names.append(name)
        self._check_size()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                async for chunk in chunks:
                    self._bytes += len(chunk)
                    self._check_size()
                    file.write(chunk)
        except FileExistsError:
            raise GardenpathError(f"two files are called {name}: rename one") from None
        except OSError as error:
            raise GardenpathError(f"cannot keep {name}: {error.strerror}") from None

    def _check_size(self) -> None:
        files, megabytes = limits.CORPUS_FILES, limits.CORPUS_MEGABYTES
        if len(self._names) > files or self._bytes > megabytes * 10**6:
            reason = f"a corpus may have {files:,} files and {megabytes} MB: add a part of it"
            raise HTTPException(413, reason)

    def parse(self, model: OfferedModel, asked: Asked, threads: int) -> None:
        run = Run(self._uploads, self._folder / secrets.token_hex(8), model, asked, threads)
        if self.run:
            self.run.discard()
        self.run = run

    def ready(self) -> Run:
        if not self.run or self.run.stage != READY:
            raise GardenpathError("this corpus is not parsed yet")
        return self.run

    def progress(self) -> dict[str, Any]:
        first, *others = sorted({name.split("/")[0] for name in self._names}) or [""]
        name = f"{first} and {len(others):,} more" if others else first
        of_run = self.run.progress() if self.run else {}
        return {"stage": "new", "name": name, "files": len(self._names)} | of_run

    def discard(self) -> None:
        if self.run:
            self.run.cancel()
        shutil.rmtree(self._folder, ignore_errors=True)


class Corpora:
    """Only the event loop may use it."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="gardenpath-"))  # only its owner can enter it
        self._by_key: dict[str, Corpus] = {}
        _log.addFilter(self._names_no_upload)

    def _names_no_upload(self, record: logging.LogRecord) -> bool:
        """A note on a user's files belongs on that user's page, and not in the server's log."""
        return record.levelno > logging.INFO or self.folder.name not in record.getMessage()

    def new(self) -> str:
        if len(self._by_key) >= limits.CORPORA:
            oldest = min(self._by_key, key=lambda key: self._by_key[key].used)
            if time.monotonic() - self._by_key[oldest].used < limits.IDLE_SECONDS:
                reason = f"the server holds {limits.CORPORA} corpora, which is its limit"
                raise HTTPException(503, f"{reason}: remove one, or try again later")
            self.remove(oldest)
        key = secrets.token_urlsafe()
        self._by_key[key] = Corpus(Path(tempfile.mkdtemp(dir=self.folder)))
        return key

    def __getitem__(self, key: str) -> Corpus:
        if key not in self._by_key:
            reason = "the server no longer has your files, as after it stops: add them again"
            raise HTTPException(410, reason)
        self._by_key[key].used = time.monotonic()
        return self._by_key[key]

    def remove(self, key: str) -> None:
        self[key].discard()
        del self._by_key[key]

    def _runs(self) -> list[Run]:
        runs = (corpus.run for corpus in self._by_key.values())
        return [run for run in runs if run and run.stage == PARSING]

    def require_room_to_parse(self) -> None:
        if len(self._runs()) >= limits.CORPORA_BEING_PARSED:
            reason = f"the server is parsing {limits.CORPORA_BEING_PARSED} other corpora"
            raise HTTPException(503, f"{reason}: try again in a moment")

    def close(self) -> None:
        for run in (runs := self._runs()):
            run.cancel()
        shutil.rmtree(self.folder, ignore_errors=True)
        for run in runs:
            run.thread.join(_SECONDS_TO_STOP)
        _log.removeFilter(self._names_no_upload)
