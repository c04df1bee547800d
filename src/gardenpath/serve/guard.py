"""What every request must pass: it is meant for this server, no other site sent it, and it fits."""

import asyncio
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gardenpath.serve import limits

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_SAFETY_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"SAMEORIGIN"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Guard:
    """Another site can point a name of its own at this machine, so `names` lists the real ones.

    With `is_public`, any address serves too. `body_limits` has the larger limits, by path prefix.
    """

    def __init__(
        self, app: ASGIApp, names: Collection[str], is_public: bool, body_limits: Mapping[str, int]
    ) -> None:
        self._app, self._is_public, self._body_limits = app, is_public, body_limits
        self._names = {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, limit = Headers(scope=scope), self._limit(scope["path"])
        received, has_answered = 0, False

        async def receive_within_limit() -> Message:  # a body in chunks states no length
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def send_safely(message: Message) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                has_answered = True
                message["headers"] = [*message.get("headers", ()), *_SAFETY_HEADERS]
            await send(message)

        if reason := self._wrong_host(headers) or _other_site(scope, headers):
            await PlainTextResponse(reason, 403)(scope, receive, send_safely)
        elif int(headers.get("content-length", 0)) > limit:
            await PlainTextResponse(_too_large(limit), 413)(scope, receive, send_safely)
        else:
            try:
                await self._app(scope, receive_within_limit, send_safely)
            except ClientDisconnect:
                pass
            except (asyncio.CancelledError, KeyboardInterrupt):  # Ctrl-C ends searches too
                if not has_answered:
                    await PlainTextResponse("the server is stopping", 503)(scope, receive, send)

    def _limit(self, path: str) -> int:
        larger = (most for start, most in self._body_limits.items() if path.startswith(start))
        return next(larger, limits.BODY_BYTES)

    def _wrong_host(self, headers: Headers) -> str | None:
        if not (match := _HOST.fullmatch(headers.get("host", "").lower())):
            return "the request has no valid Host header"
        host = match[1] or match[2]
        if host in self._names or is_loopback(host) or (self._is_public and _is_address(host)):
            return None
        return f"this server does not answer to the Host {host}: start it with --allow-host {host}"


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _other_site(scope: Scope, headers: Headers) -> str | None:
    """A browser sends no Origin for a picture or a script, but it does send Sec-Fetch-Site."""
    host, origin = headers["host"].lower(), headers.get("origin")
    is_ours = origin is None or origin.lower() in (f"http://{host}", f"https://{host}")
    if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        asked = scope["method"], scope["path"], headers.get("sec-fetch-dest")
        is_ours = is_ours and asked == ("GET", "/", "document")  # a link to the page
    return None if is_ours else "this server takes no requests from a page of another Origin"


def _too_large(limit: int) -> str:
    return f"the request is larger than the limit of {limit:,} bytes: send it in parts"
