"""The addresses that CoreNLP's clients call."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from gardenpath.serve.models import READY
from gardenpath.serve.part import Part


async def _ping(request: Request) -> Response:
    return PlainTextResponse("pong\n")


async def _live(request: Request) -> Response:
    return PlainTextResponse("live\n")


async def _ready(request: Request) -> Response:
    model = request.app.state.models.default
    if model.state == READY:
        return PlainTextResponse("ready\n")
    return PlainTextResponse(model.error or f"the model {model.name} is {model.state}", 503)


CORENLP = Part([Route("/ping", _ping), Route("/live", _live), Route("/ready", _ready)])
