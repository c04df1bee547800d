"""The flags of every command that parses, and the pipeline and the sentences that they ask for."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gardenpath.cli.search_options import add_search_arguments, chosen_search
from gardenpath.corpus.sheets import SheetReader
from gardenpath.errors import GardenpathError, warn
from gardenpath.files import (
    STANDARD_INPUT,
    StrPath,
    check_encoding,
    display_name,
    read_blocks,
    read_lines,
)
from gardenpath.folders import Listing, Reason, list_folder, paperwork
from gardenpath.model.storage import DEFAULT_MODEL, model_path
from gardenpath.output.targets import check_paths
from gardenpath.reading.sheets import read_sheet
from gardenpath.search.settings import MAX_THREADS
from gardenpath.text.appearance import KINDS, apparent_format
from gardenpath.text.cutting import Sentence
from gardenpath.text.inputs import INPUT_FORMATS, PLAIN_FORMATS, Reader
from gardenpath.trees.treebank import holds_trees

if TYPE_CHECKING:
    from gardenpath.parser import Parser
    from gardenpath.search.pipeline import Pipeline

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_SWITCH_SECONDS = 0.0005


class _Named(argparse.Action):
    def __call__(self, parser: Any, arguments: Any, value: Any, flag: Any = None) -> None:
        arguments.input, arguments.input_is_named = value, True


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """The files, and how to read them. `parser.set_defaults(input=...)` changes the default."""
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    add = parser.add_argument_group("input").add_argument
    add(
        "--input", choices=INPUT_FORMATS, default="text", action=_Named, help="default: %(default)s"
    )
    parser.set_defaults(input_is_named=False)
    add("--gold-tags", action="store_true", help="with --input trees or conllu, keep their tags")
    add("--field", metavar="NAME", help="with --input jsonl, where the text is (default: text)")
    add("--column", metavar="NAME", help="read CSV or TSV, with the text in this column")
    add("--delimiter", metavar="C", help="between its cells (default: a comma or a tab)")
    add("--encoding", default="utf-8", metavar="NAME", help="of the input (default: utf-8)")


def add_parsing_arguments(parser: argparse.ArgumentParser) -> None:
    """The model, its search and the threads."""
    add = parser.add_argument
    add("-m", "--model", default=DEFAULT_MODEL, help="a name or a file (default: %(default)s)")
    add("--threads", type=int, metavar="N", help="default: 1")
    add("--device", default="cpu", help="for a pretrained encoder: cpu (the default) or cuda")
    add("--strict", action="store_true", help="stop at a sentence that would get a flat tree")

    add = parser.add_argument_group("search (the model holds the defaults)").add_argument
    add_search_arguments(add)
    add("--rerank", metavar="MODEL", help="rescore the best trees with this generative model")


def add_function_tags_argument(parser: argparse.ArgumentParser) -> None:
    """Apart from the rest, for a command that counts plain labels must not have it."""
    parser.add_argument(
        "--function-tags", action="store_true", help="give labels such as NP-SBJ and PP-TMP"
    )


def check_input_arguments(arguments: argparse.Namespace) -> None:
    if arguments.gold_tags and arguments.input not in ("trees", "conllu", "tagged"):
        raise GardenpathError("--gold-tags needs --input trees or --input conllu")
    if arguments.field is not None and arguments.input != "jsonl":
        raise GardenpathError("--field needs --input jsonl")
    if arguments.delimiter is not None and arguments.column is None:
        raise GardenpathError("--delimiter needs --column, to name the column of text")
    if arguments.column is not None and arguments.input not in PLAIN_FORMATS:
        raise GardenpathError(
            f"with --column, --input says what a cell holds: {', '.join(PLAIN_FORMATS)}"
        )
    check_encoding(arguments.encoding)


def chosen_paths(arguments: argparse.Namespace, output: StrPath) -> list[StrPath]:
    """The files to read. Call it first: it refuses bad flags and paths before any work is done."""
    check_input_arguments(arguments)
    paths: list[StrPath] = []
    for given in arguments.files or [STANDARD_INPUT]:
        if given == STANDARD_INPUT or not Path(given).is_dir():
            paths.append(given)
            continue
        listing = chosen_listing(arguments, Path(given))
        for message in listing.unreadable.values():
            if arguments.strict:
                raise GardenpathError(message)
            warn(f"{message}; it is left out")
        if not listing.files:
            raise GardenpathError(f"{display_name(given)} holds no file to read")
        paths += listing.files
    models = [model_path(name) for name in (arguments.model, arguments.rerank) if name]
    check_paths([*paths, *models], [output])
    return paths


def chosen_listing(arguments: argparse.Namespace, folder: Path, *reasons: Reason) -> Listing:
    """To a reader of prose, a README is a document like any other."""
    if arguments.column is not None or arguments.input not in PLAIN_FORMATS:
        data = "such column" if arguments.column is not None else KINDS[arguments.input]
        reasons += (paperwork(folder, partial(_holds_input, arguments), data.removeprefix("a ")),)
    return list_folder(folder, *reasons)


def _holds_input(arguments: argparse.Namespace, path: Path) -> bool:
    if arguments.input == "trees":
        return holds_trees(arguments.encoding, path)
    try:
        if arguments.column is None:
            start = next(read_blocks(path, arguments.encoding), "")
            return apparent_format(start) == arguments.input
        lines = read_lines(path, arguments.encoding)
        return bool(read_sheet(lines, path.name, arguments.column, arguments.delimiter))
    except GardenpathError:
        return False


def chosen_parser(arguments: argparse.Namespace) -> tuple[Parser, dict[str, Any]]:
    """The parser, and the options for `open_pipeline`."""
    from gardenpath.parser import load

    parser = load(arguments.model)
    options = chosen_search(arguments) | {"device": arguments.device, "strict": arguments.strict}
    options["function_tags"] = getattr(arguments, "function_tags", False)
    options["rerank"] = None if arguments.rerank is None else load(arguments.rerank)
    options["threads"] = 1 if arguments.threads is None else arguments.threads
    return parser, options


def chosen_pipeline(arguments: argparse.Namespace) -> Pipeline:
    from gardenpath.parser import open_pipeline

    parser, options = chosen_parser(arguments)
    return open_pipeline(parser, **options)


def chosen_reader(arguments: argparse.Namespace, pipeline: Pipeline) -> Reader:
    field = "text" if arguments.field is None else arguments.field
    common = (arguments.input, pipeline.engine.model.conventions, arguments.gold_tags, field)
    if arguments.column is not None:
        return SheetReader(*common, column=arguments.column, delimiter=arguments.delimiter)
    return Reader(*common, insists=arguments.input_is_named)


def chosen_sentences(
    arguments: argparse.Namespace, paths: Iterable[StrPath], pipeline: Pipeline
) -> Iterator[Sentence]:
    """The sentences of the files, for `pipeline.run`."""
    reader = chosen_reader(arguments, pipeline)
    for path in paths:
        yield from reader.sentences(reader.blocks(path, arguments.encoding), display_name(path))


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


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
