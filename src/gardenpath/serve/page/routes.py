"""The addresses of the page's files, and those that its script calls. None is a public API."""

import json
from base64 import b64encode
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from hashlib import sha256
from importlib import resources
from typing import Any, TypeVar

import anyio.to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gardenpath.errors import GardenpathError
from gardenpath.io.formats import FORMATS
from gardenpath.serve.limits import Capacity
from gardenpath.serve.models import OfferedModel
from gardenpath.serve.page import limits, searching, sentences
from gardenpath.serve.page.asked import Asked
from gardenpath.serve.page.corpora import Corpora, Corpus
from gardenpath.serve.page.listing import described, generative, watching_the_compiler
from gardenpath.serve.page.run import Run
from gardenpath.serve.page.tables import Table
from gardenpath.serve.part import Part

T = TypeVar("T")

_FILES = {file.name: file for file in (resources.files(__package__) / "static").iterdir()}
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
# The explorer's frame inherits this policy, and has its script and its styles inline.
_EXPLORER = (resources.files("gardenpath.incremental.explorer") / "page.js").read_text("utf-8")
_POLICY = (
    "default-src 'self'; img-src 'self' blob:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    f"script-src 'self' 'sha256-{b64encode(sha256(_EXPLORER.encode()).digest()).decode()}'"
)
_HEADERS = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"}
_UPLOAD = "/page/corpus/file"


def _answer(content: Any) -> Response:
    if isinstance(content, bytes):
        return Response(content, 200, _HEADERS, "application/octet-stream")
    return Response(json.dumps(content), 200, _HEADERS, "application/json")


async def _in_a_thread(request: Request, work: Callable[..., T], *arguments: Any) -> T:
    with request.app.state.page_requests.taken():
        return await anyio.to_thread.run_sync(work, *arguments, abandon_on_cancel=True)


async def _file(request: Request) -> Response:
    if (name := request.path_params.get("name", "index.html")) not in _FILES:
        raise HTTPException(404)
    return Response(_FILES[name].read_bytes(), 200, _HEADERS, _TYPES[name.rpartition(".")[2]])


async def _about(request: Request) -> Response:
    state = request.app.state
    models = described(state.models, state.compiler)
    formats = {name: format.title for name, format in FORMATS.items()}
    most = {"files": limits.CORPUS_FILES, "megabytes": limits.CORPUS_MEGABYTES}
    return _answer({"models": models, "formats": formats, "limits": most})


async def _generative(request: Request) -> Response:
    return _answer(await _in_a_thread(request, generative, request.app.state.models))


def _model(request: Request, asked: Asked) -> OfferedModel:
    models = request.app.state.models
    return models[asked.get("model", models.default.name)]


async def _parse(request: Request) -> Response:
    parser = await _model(request, asked := await Asked.of(request)).parser()
    return _answer(await _in_a_thread(request, sentences.parsed, parser, asked))


async def _explore(request: Request) -> Response:
    parser = await _model(request, asked := await Asked.of(request)).parser()
    return _answer(await _in_a_thread(request, sentences.explored, parser, asked))


def _key(request: Request) -> str:
    """It is no cookie, since a browser would send that to any other server on this machine."""
    return request.headers.get("X-Corpus", "")


def _corpus(request: Request) -> Corpus:
    return request.app.state.corpora[_key(request)]


async def _new_corpus(request: Request) -> Response:
    return _answer({"key": request.app.state.corpora.new()})


async def _progress(request: Request) -> Response:
    return _answer(_corpus(request).progress())


async def _remove(request: Request) -> Response:
    request.app.state.corpora.remove(_key(request))
    return _answer({})


async def _upload(request: Request) -> Response:
    await _corpus(request).add(request.query_params.get("name", ""), request.stream())
    return _answer({})


async def _parse_corpus(request: Request) -> Response:
    asked, state = await Asked.of(request), request.app.state
    state.corpora.require_room_to_parse()
    _corpus(request).parse(_model(request, asked), asked, state.threads)
    return await _progress(request)


async def _cancel(request: Request) -> Response:
    if run := _corpus(request).run:
        run.cancel()
    return await _progress(request)


async def _searched(request: Request, asked: Asked, search: Callable[..., T], *more: Any) -> T:
    """Our own patterns need no limit on their time, and so no other process."""
    query = searching.Query.of(run := _corpus(request).ready(), asked)
    seconds = limits.pattern_seconds(run.tokens, run.files)
    try:
        if query.measure:
            return await _in_a_thread(request, search, query, *more)
        return await request.app.state.patterns.run(search, query, *more, seconds=seconds)
    except FileNotFoundError:
        raise HTTPException(409, "the corpus was removed or parsed again meanwhile") from None


async def _search(request: Request) -> Response:
    asked = await Asked.of(request)
    return _answer(await _searched(request, asked, searching.found, asked.get("skip", 0)))


async def _tree(request: Request) -> Response:
    asked = await Asked.of(request)
    store = searching.Query.of(_corpus(request).ready(), asked).store
    place = asked.get("batch", 0), asked.get("node", 0)
    return _answer(await _in_a_thread(request, searching.tree_around, store, *place))


def _complexity_of(run: Run) -> Table:
    if isinstance(run.complexity, str):
        raise GardenpathError(run.complexity)
    return run.complexity


async def _complexity(request: Request) -> Response:
    table = _complexity_of(run := _corpus(request).ready())
    shown = await _in_a_thread(request, table.shown, run.folder)
    return _answer(shown | {"measures": table.columns[2:]})  # after the file and the row


async def _table(request: Request) -> Response:
    asked, run = await Asked.of(request), _corpus(request).ready()
    name, format = asked.get("table", ""), asked.get("format", "xlsx")
    if name == "complexity":
        return _answer(await _in_a_thread(request, _complexity_of(run).written, format, run.folder))
    return _answer(await _searched(request, asked, searching.saved, name, format))


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    app.state.page_requests = Capacity(limits.REQUESTS, "requests from the page")
    with closing(Corpora()) as app.state.corpora, watching_the_compiler() as app.state.compiler:
        yield


PAGE = Part(
    [
        Route("/", _file),
        Route("/page/static/{name}", _file),
        Route("/page/about", _about),
        Route("/page/generative", _generative),
        Route("/page/parse", _parse, methods=["POST"]),
        Route("/page/explore", _explore, methods=["POST"]),
        Route("/page/corpus", _progress),
        Route("/page/corpus", _new_corpus, methods=["POST"]),
        Route("/page/corpus", _remove, methods=["DELETE"]),
        Route(_UPLOAD, _upload, methods=["PUT"]),
        Route("/page/corpus/parse", _parse_corpus, methods=["POST"]),
        Route("/page/corpus/cancel", _cancel, methods=["POST"]),
        Route("/page/corpus/search", _search, methods=["POST"]),
        Route("/page/corpus/tree", _tree, methods=["POST"]),
        Route("/page/corpus/complexity", _complexity),
        Route("/page/corpus/table", _table, methods=["POST"]),
    ],
    _lifespan,
    {_UPLOAD: limits.CORPUS_MEGABYTES * 10**6},
)
