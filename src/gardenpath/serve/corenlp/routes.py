"""The addresses that CoreNLP's clients call."""

import re
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from urllib.parse import unquote_to_bytes

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from gardenpath.errors import GardenpathError
from gardenpath.serve.corenlp.annotation import annotation
from gardenpath.serve.corenlp.cutting import Tokens
from gardenpath.serve.corenlp.matches import Placed, matches
from gardenpath.serve.corenlp.properties import Wishes, read_properties, wishes_of
from gardenpath.serve.corenlp.queues import ModelQueues
from gardenpath.serve.models import READY, Models, OfferedModel
from gardenpath.serve.part import Part
from gardenpath.trees.parse import Parse

_JSON = "application/json; charset=utf-8"
_FORM = "application/x-www-form-urlencoded"
_ENCODED = re.compile(rb"(?:[\w.~*!'()+-]|%[0-9a-fA-F]{2})*+")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([^\s;"']+)""")
_KNOWN_CHARSET = re.compile(r"utf-?(8|16|32)|iso|latin|windows|cp|(us-)?ascii")


async def _annotate(request: Request) -> Response:
    wishes = _wishes(request.scope["query_string"])
    queues = request.app.state.queues[_chosen_model(request.app.state.models, wishes).name]
    return Response(await queues.answer(await _text(request), wishes, annotation), media_type=_JSON)


async def _tregex(request: Request) -> Response:
    if not (pattern := request.query_params.get("pattern")):
        raise GardenpathError("give the parameter 'pattern', as in /tregex?pattern=NP")
    state, wishes = request.app.state, _wishes(request.scope["query_string"])
    model, text = _chosen_model(state.models, wishes), await _text(request)
    # No annotators stand for all, and so the trees bring their lemmas, as {be} needs.
    wishes = wishes._replace(annotators=frozenset(() if "{" in pattern else ("pos", "parse")))
    sentences = await state.queues[model.name].answer(text, wishes, _placed)
    found = await state.patterns.run(matches, pattern, text, sentences, wishes.codepoints)
    return Response(found, media_type=_JSON)


def _placed(
    text: str, wishes: Wishes, sentences: Sequence[Tokens], parses: Iterable[Parse]
) -> list[Placed]:
    return [(parse, each.offsets) for each, parse in zip(sentences, parses, strict=False)]


@lru_cache(maxsize=64)  # a client sends the same again and again
def _wishes(query: bytes) -> Wishes:
    return wishes_of(read_properties(query.decode(errors="replace")))


def _chosen_model(models: Models, wishes: Wishes) -> OfferedModel:
    if wishes.model is not None:
        return models[wishes.model]
    if wishes.language is None:
        return models.default
    for model in models:
        if model.language.name == wishes.language:
            return model
    offered = ", ".join(dict.fromkeys(model.language.name for model in models))
    raise GardenpathError(
        f"this server has no model for the language {wishes.language!r}: choose from {offered}"
    )


async def _text(request: Request) -> str:
    body, kind = await request.body(), request.headers.get("content-type", "").lower()
    # curl and wget call any body a form, though they encode nothing.
    if kind.startswith(_FORM) and _ENCODED.fullmatch(body):
        body = unquote_to_bytes(body.replace(b"+", b" "))
    charset = found[1] if (found := _CHARSET.search(kind)) else "utf-8"
    try:
        if not _KNOWN_CHARSET.match(charset):
            raise LookupError
        return body.decode(charset)
    except LookupError:
        raise GardenpathError(f"this server has no charset {charset!r}: send UTF-8") from None
    except UnicodeDecodeError as error:
        raise GardenpathError(
            f"the text is not {charset} at byte {error.start:,}: "
            "send UTF-8, or name its charset in Content-Type"
        ) from None


async def _ping(request: Request) -> Response:
    return PlainTextResponse("pong\n")


async def _live(request: Request) -> Response:
    return PlainTextResponse("live\n")


async def _ready(request: Request) -> Response:
    model = request.app.state.models.default
    if model.state == READY:
        return PlainTextResponse("ready\n")
    return PlainTextResponse(model.error or f"the model {model.name} is {model.state}", 503)


async def _lacking(request: Request) -> Response:
    return PlainTextResponse(f"this server has no {request.url.path}: search with /tregex", 404)


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    state = app.state
    state.queues = {model.name: ModelQueues(model, state.threads) for model in state.models}
    try:
        yield
    finally:
        for queues in state.queues.values():
            queues.close()


CORENLP = Part(
    [
        Route("/", _annotate, methods=["POST"]),
        Route("/tregex", _tregex, methods=["GET", "POST"]),
        Route("/ping", _ping),
        Route("/live", _live),
        Route("/ready", _ready),
        Route("/semgrex", _lacking, methods=["GET", "POST"]),
        Route("/tokensregex", _lacking, methods=["GET", "POST"]),
    ],
    _lifespan,
)
