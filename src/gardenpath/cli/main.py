"""The `gardenpath` command. A command's module is imported only when it is asked for."""

import argparse
import gc
import importlib
import io
import logging
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from gardenpath.errors import GardenpathError, GardenpathWarning, RepeatedWarning
from gardenpath.files.pipes import is_closed_pipe
from gardenpath.files.reading import printable
from gardenpath.version import __version__

COMMANDS = {
    "parse": "give sentences their trees",
    "search": "find a Tregex pattern in trees, or in text",
    "complexity": "write measures of syntactic complexity for each document",
    "convert": "clean a treebank, and write it in another format",
    "surprisal": "write surprisal and other word-by-word measures as a table",
    "syntaxgym": "run SyntaxGym test suites",
    "pairs": "score minimal pairs, such as BLiMP's",
    "explore": "write a page that shows the parser reading word by word",
    "serve": "run a web page, and a server for CoreNLP's clients",
    "train": "train a model on a treebank",
    "distil": "adapt a model to plain text, with a stronger model as its teacher",
    "eval": "score trees against gold trees",
    "download": "get a model's encoder and compile for it, ahead of its first use",
    "info": "describe a model",
}

EXIT_BAD_INPUT = 1
EXIT_INTERRUPTED = 130


def _argument_parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gardenpath", description="A constituency parser that reads left to right."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            module = importlib.import_module(f"gardenpath.cli.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Files may follow flags that follow a pattern, which argparse alone does not allow."""
    parser = _argument_parser(argv[0] if argv else None)
    arguments, rest = parser.parse_known_args(argv)
    if rest:
        if "files" not in arguments or any(word[:1] == "-" and word != "-" for word in rest):
            parser.error(f"unrecognized arguments: {' '.join(rest)}")
        arguments.files = [*arguments.files, *rest]
    return arguments


def _harmless(message: object) -> str:
    """A message may quote a file's name, whose control characters a terminal would act on."""
    return "\n".join(map(printable, str(message).split("\n")))


def _show_warning(shown: set[str], message: Warning | str, *_: object, **__: object) -> None:
    """Python's own record of repeats is lost whenever a library changes the filters."""
    if isinstance(message, RepeatedWarning):
        if str(message) in shown:
            return
        shown.add(str(message))
    print(f"gardenpath: warning: {_harmless(message)}", file=sys.stderr)


@contextmanager
def _progress_on_stderr() -> Iterator[None]:
    log, handler = logging.getLogger("gardenpath"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("gardenpath: %(message)s"))
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def _fail(message: object) -> int:
    print(f"gardenpath: error: {_harmless(message)}", file=sys.stderr)
    return EXIT_BAD_INPUT


def _can_flush() -> bool:
    try:
        sys.stdout.flush()
    except OSError:
        return False
    return True


def main(argv: Sequence[str] | None = None) -> int:
    """Without `argv`, the process is taken to end when this returns."""
    if sys.stdout is None:
        return _fail("standard output is closed; point it at a file, or at /dev/null")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    status = _run(sys.argv[1:] if argv is None else argv)
    if not _can_flush():  # or Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if argv is None:
        gc.freeze()  # spares the exit a slow search for cycles among Numba's objects
    return status


def _run(argv: Sequence[str]) -> int:
    try:
        arguments = _arguments(argv)
        with warnings.catch_warnings():
            warnings.simplefilter("always", GardenpathWarning)
            warnings.showwarning = partial(_show_warning, set())
            with _progress_on_stderr():
                arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        pass  # the reader has all that it wants
    except GardenpathError as error:
        return _fail(error)
    except OSError as error:
        if is_closed_pipe(error) and not _can_flush():
            return 0
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error)
    except MemoryError:
        return _fail("out of memory; try a smaller beam, fewer threads or shorter lines")
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return 0
