"""A server in a thread, on a free port of the loopback address."""

import json
import time
from contextlib import contextmanager
from threading import Thread
from typing import Any, NamedTuple

import requests

from gardenpath.serve.app import build_app
from gardenpath.serve.listening import http_server, listen, url_of
from gardenpath.serve.models import Models


class Running(NamedTuple):
    url: str  # with no slash at its end
    app: Any


@contextmanager
def running(models, **options):
    """`models` are names or paths, or the `Models` of another server, which are loaded already."""
    app = build_app(models if isinstance(models, Models) else Models(map(str, models)), **options)
    with listen("127.0.0.1", 0) as listener:
        server = http_server(app)
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield Running(url_of(listener), app)
        finally:
            server.should_exit = True
            thread.join()


def annotate(server, text, **properties):
    query = {"properties": json.dumps(properties)}
    return requests.post(server.url, text.encode(), params=query, timeout=120)
