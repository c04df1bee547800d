"""The flags of every command that parses, and the pipeline and the sentences that they ask for."""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from gardenpath.errors import GardenpathError
from gardenpath.files import STANDARD_INPUT, StrPath, check_encoding, display_name, read_blocks
from gardenpath.model.config import PRECISIONS
from gardenpath.model.storage import DEFAULT_MODEL, model_path
from gardenpath.output.targets import check_paths
from gardenpath.text.inputs import INPUT_FORMATS, Reader, Sentence
from gardenpath.trees.treebank import treebank_files

if TYPE_CHECKING:
    from gardenpath.parser import Parser
    from gardenpath.search.pipeline import Pipeline

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_SWITCH_SECONDS = 0.0005


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """The files, and how to read them. `parser.set_defaults(input=...)` changes the default."""
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    add = parser.add_argument_group("input").add_argument
    add("--input", choices=INPUT_FORMATS, default="text", help="default: %(default)s")
    add("--gold-tags", action="store_true", help="with --input trees, keep their tags")
    add("--field", metavar="NAME", help="with --input jsonl, where the text is (default: text)")
    add("--encoding", default="utf-8", metavar="NAME", help="of the input (default: utf-8)")


def add_parsing_arguments(parser: argparse.ArgumentParser) -> None:
    """The model, its search and the threads."""
    add = parser.add_argument
    add("-m", "--model", default=DEFAULT_MODEL, help="a name or a file (default: %(default)s)")
    add("--threads", type=int, metavar="N", help="default: 1")
    add("--strict", action="store_true", help="stop at a sentence that would get a flat tree")

    add = parser.add_argument_group("search (the model holds the defaults)").add_argument
    add("--beam", type=int, metavar="N", help="derivations to keep after each word")
    add("--branching", type=int, metavar="N", help="decisions to try at each step; 0 is all")
    add("--margin", type=float, metavar="NATS", help="drop what is this far below the best")
    add("--slack", type=float, metavar="NATS", help="smaller is faster; 0 is the exact search")
    add("--precision", choices=PRECISIONS, help="of the arithmetic")
    add("--rerank", metavar="MODEL", help="rescore the best trees with this generative model")


def check_input_arguments(arguments: argparse.Namespace) -> None:
    if arguments.gold_tags and arguments.input not in ("trees", "tagged"):
        raise GardenpathError("--gold-tags needs --input trees")
    if arguments.field is not None and arguments.input != "jsonl":
        raise GardenpathError("--field needs --input jsonl")
    check_encoding(arguments.encoding)


def chosen_paths(arguments: argparse.Namespace, output: StrPath) -> list[StrPath]:
    """The files to read. Call it first: it refuses bad flags and paths before any work is done."""
    check_input_arguments(arguments)
    paths = list(treebank_files(arguments.files or [STANDARD_INPUT]))
    models = [model_path(name) for name in (arguments.model, arguments.rerank) if name]
    check_paths([*paths, *models], [output])
    return paths


def chosen_parser(arguments: argparse.Namespace) -> tuple[Parser, dict[str, Any]]:
    """The parser, and the options for `open_pipeline`."""
    from gardenpath.parser import load

    parser = load(arguments.model)
    named = ("beam", "branching", "margin", "slack", "precision", "strict")
    options = {name: getattr(arguments, name) for name in named}
    options["rerank"] = None if arguments.rerank is None else load(arguments.rerank)
    options["threads"] = 1 if arguments.threads is None else arguments.threads
    return parser, options


def chosen_pipeline(arguments: argparse.Namespace) -> Pipeline:
    from gardenpath.parser import open_pipeline

    parser, options = chosen_parser(arguments)
    return open_pipeline(parser, **options)


def chosen_reader(arguments: argparse.Namespace, pipeline: Pipeline) -> Reader:
    field = "text" if arguments.field is None else arguments.field
    return Reader(arguments.input, pipeline.engine.model.conventions, arguments.gold_tags, field)


def chosen_sentences(
    arguments: argparse.Namespace, paths: Iterable[StrPath], pipeline: Pipeline
) -> Iterator[Sentence]:
    """The sentences of the files, for `pipeline.run`."""
    reader = chosen_reader(arguments, pipeline)
    for path in paths:
        yield from reader.sentences(read_blocks(path, arguments.encoding), display_name(path))


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """Parsing makes many small objects and no cycles, and its threads need the GIL only briefly."""
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
