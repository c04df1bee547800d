"""`gardenpath serve`: a web page, and the protocol of CoreNLP's server."""

import argparse
import logging
import signal
import socket
import warnings
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from threading import Thread

from gardenpath.cli.options.abbreviations import add_abbreviations_argument, chosen_abbreviations
from gardenpath.cli.options.parsing import add_threads_argument, tuned_interpreter
from gardenpath.errors import GardenpathWarning, missing_extra, warn
from gardenpath.model.storage import DEFAULT_MODEL, bundled_names, stored_language
from gardenpath.threads import check_threads

_LIBRARIES = ("starlette", "uvicorn", "orjson")

_log = logging.getLogger("gardenpath")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--open", action="store_true", help="open the page in a browser")
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=9000, help="default: %(default)s; 0 takes any free one")
    help = "a name or a file to offer; may be repeated, and the first is the default"
    add("-m", "--model", action="append", default=[], help=help)
    add("--only", action="store_true", help="offer no other bundled models")
    help = "another name that clients know this machine by; may be repeated"
    add("--allow-host", action="append", default=[], metavar="NAME", help=help)
    add_abbreviations_argument(parser)
    add_threads_argument(add)


def run(arguments: argparse.Namespace) -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise missing_extra("the server", "serve")
    from gardenpath.serve.app import build_app
    from gardenpath.serve.guard import is_loopback
    from gardenpath.serve.listening import http_server, listen, url_of
    from gardenpath.serve.models import Models

    check_threads(arguments.threads)
    others = [] if arguments.only else bundled_names()
    models = Models(
        [*(arguments.model or [DEFAULT_MODEL]), *others], chosen_abbreviations(arguments)
    )
    for name in arguments.model:
        stored_language(name)  # refuses a file that is no model
    with listen(arguments.host, arguments.port) as listener, suppress(KeyboardInterrupt):
        address, names = listener.getsockname()[0], [arguments.host, *arguments.allow_host]
        if not is_loopback(address):
            names.append(socket.gethostname())
            warn(f"the server has no log-in, so anyone who can reach {address} can use it")
        server = http_server(build_app(models, address, names, arguments.threads))
        _log.info(f"serving on {url_of(listener)}; press Ctrl-C to stop")
        if arguments.open:  # a browser in the terminal would not return
            Thread(target=webbrowser.open, args=[url_of(listener)], daemon=True).start()
        warnings.simplefilter("ignore", GardenpathWarning)  # they would quote clients' text
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
            signal.signal(signal.SIGHUP, server.handle_exit)  # a closed terminal leaves no uploads
        with tuned_interpreter():
            server.run([listener])
