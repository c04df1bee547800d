"""What the page and the protocol each add to the application."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from starlette.applications import Starlette
from starlette.routing import BaseRoute


@dataclass(frozen=True)
class Part:
    routes: Sequence[BaseRoute]
    lifespan: Callable[[Starlette], AbstractAsyncContextManager[Any]] = nullcontext
    body_limits: Mapping[str, int] = field(default_factory=dict)  # larger ones, by path prefix
