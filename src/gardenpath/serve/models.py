"""The models that a server offers. Each is loaded when it is first asked for."""

import asyncio
import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from threading import Lock, Thread

from starlette.exceptions import HTTPException

import gardenpath
from gardenpath.errors import GardenpathError, first_line
from gardenpath.languages import Language
from gardenpath.model.storage import model_path, stored_language
from gardenpath.parser import Parser, model_of
from gardenpath.pretrained.encoders import open_frozen
from gardenpath.warming import warm_up

UNUSED, LOADING, DOWNLOADING, COMPILING = "unused", "loading", "downloading", "compiling"
READY, FAILED = "ready", "failed"

_log = logging.getLogger("gardenpath")


class OfferedModel:
    def __init__(self, path: Path, abbreviations: Sequence[str] = ()) -> None:
        self.path, self.name, self._abbreviations = path, path.stem, abbreviations
        self.state = UNUSED
        self.error: str | None = None  # why it failed
        self.has_dependencies = False  # known once it is ready
        self._loading: Future[Parser] = Future()
        self._lock = Lock()

    @cached_property
    def language(self) -> Language:
        return stored_language(self.path)

    def load(self) -> Future[Parser]:
        """Start loading, unless that has been done. A model that failed is tried again."""
        with self._lock:
            if self.state in (UNUSED, FAILED):
                self.state, self.error, self._loading = LOADING, None, Future()
                self._loading.set_running_or_notify_cancel()  # so that no request can cancel it
                # A daemon, so that Ctrl-C need not wait for a download.
                Thread(target=self._load, args=[self._loading], daemon=True).start()
            return self._loading

    async def parser(self) -> Parser:
        """Waits until the model is ready."""
        loading = self.load()
        return loading.result() if loading.done() else await asyncio.wrap_future(loading)

    def _load(self, loading: Future[Parser]) -> None:
        try:
            parser = gardenpath.load(self.path, abbreviations=self._abbreviations)
            if (model := model_of(parser)).encoder.source():
                self.state = DOWNLOADING
                open_frozen(model.pretrained)
            self.state = COMPILING
            self.has_dependencies = warm_up(parser)  # so that no request waits for a kernel
        except Exception as error:
            self.error = f"the model {self.name} cannot be used: {first_line(error)}"
            self.state = FAILED
            _log.error(self.error)
            loading.set_exception(HTTPException(503, self.error))
        else:
            self.state = READY
            loading.set_result(parser)


class Models:
    """A file is offered under its name without the ending. The first model is the default."""

    def __init__(self, names: Iterable[str], abbreviations: Sequence[str] = ()) -> None:
        self._by_name: dict[str, OfferedModel] = {}
        for path in map(model_path, names):
            model = self._by_name.setdefault(path.stem, OfferedModel(path, abbreviations))
            if not model.path.samefile(path):
                raise GardenpathError(f"two models would be named {path.stem}: rename {model.path}")
        self.default = next(iter(self))

    def __iter__(self) -> Iterator[OfferedModel]:
        return iter(self._by_name.values())

    def __getitem__(self, name: str) -> OfferedModel:
        if name not in self._by_name:
            raise GardenpathError(
                f"this server offers no model {name!r}: choose from {', '.join(self._by_name)}"
            )
        return self._by_name[name]
