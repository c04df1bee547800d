"""The models as the page lists them, each with what a request for it is waiting for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import event

from gardenpath.incremental.reader import is_generative
from gardenpath.loading import load_model
from gardenpath.serve.models import COMPILING, DOWNLOADING, LOADING, Models

_DOING = {
    LOADING: "loading the model",
    DOWNLOADING: "getting its encoder, which is downloaded only once and may take minutes",
    COMPILING: "getting ready",
}
_COMPILING = "compiling for this processor, which is done only once and may take a minute"


class Compiler(event.Listener):
    """A model that is ready may still have to compile, as for dependencies or given spans."""

    depth = 0

    def on_start(self, _: event.Event) -> None:
        self.depth += 1

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1


@contextmanager
def watching_the_compiler() -> Iterator[Compiler]:
    with event.install_listener("numba:compile", compiler := Compiler()):
        yield compiler


@cache
def _is_generative(path: Path) -> bool:
    return is_generative(load_model(path))


def generative(models: Models) -> list[str]:
    """The names of those that can read word by word."""
    return [model.name for model in models if _is_generative(model.path)]


def described(models: Models, compiler: Compiler) -> list[dict[str, Any]]:
    def doing(state: str) -> str | None:
        return _COMPILING if compiler.depth > 0 and state != DOWNLOADING else _DOING.get(state)

    return [{"name": model.name, "doing": doing(model.state)} for model in models]
