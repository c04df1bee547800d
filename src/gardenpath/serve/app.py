"""The web application. Its `state` has the `models`, the runner of `patterns`, and `threads`."""

from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from gardenpath.errors import GardenpathError
from gardenpath.serve.corenlp.routes import CORENLP
from gardenpath.serve.guard import Guard, is_loopback
from gardenpath.serve.models import Models
from gardenpath.serve.page.routes import PAGE
from gardenpath.serve.patterns import PatternRunner

_PARTS = [PAGE, CORENLP]


def build_app(
    models: Models, host: str = "127.0.0.1", other_names: Collection[str] = (), threads: int = 1
) -> Starlette:
    """`host` is where it will listen, and `other_names` are further names that it answers to."""
    body_limits = {start: most for part in _PARTS for start, most in part.body_limits.items()}
    app = Starlette(
        routes=[route for part in _PARTS for route in part.routes],
        middleware=[Middleware(Guard, [host, *other_names], not is_loopback(host), body_limits)],
        exception_handlers={GardenpathError: _bad_request},
        lifespan=_lifespan,
    )
    app.state.models, app.state.threads = models, threads
    return app


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    app.state.patterns = PatternRunner()
    app.state.models.default.load()
    async with AsyncExitStack() as stack:
        for part in _PARTS:
            await stack.enter_async_context(part.lifespan(app))
        yield


async def _bad_request(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error).encode(errors="replace"), 400)
