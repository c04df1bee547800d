"""The socket, and the HTTP server that answers on it."""

import errno
import socket

import uvicorn
from starlette.applications import Starlette

from gardenpath.errors import GardenpathError

_SECONDS_TO_FINISH = 2  # for the requests that are under way at Ctrl-C
_LARGEST_PORT = 65535


def listen(host: str, port: int) -> socket.socket:
    """Port 0 stands for any free one."""
    if not 0 <= port <= _LARGEST_PORT:
        raise GardenpathError(f"--port must be from 0 to {_LARGEST_PORT}, not {port}")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        flag = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
        reason = str(error.strerror).partition(" (")[0].lower()
        raise GardenpathError(
            f"cannot listen on port {port} of {host} ({reason}): choose another with {flag}"
        ) from None
    # Or each answer's body would wait 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def http_server(app: Starlette) -> uvicorn.Server:
    """Its `run([listener])` serves until Ctrl-C, or until `should_exit` is set."""
    config = uvicorn.Config(
        app,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)
