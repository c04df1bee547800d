"""What `search` and `complexity` share: they read trees as they are, and parse any other input."""

import argparse
from collections.abc import Iterator, Sequence

from gardenpath.cli import parsing_options
from gardenpath.files import StrPath
from gardenpath.languages import Language, language_names
from gardenpath.output.targets import STANDARD_OUTPUT, check_paths
from gardenpath.queries.batches import Batch, parsed_batches, tree_batches
from gardenpath.queries.pattern_sets import BUILT_IN


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parsing_options.add_input_arguments(parser)
    add = parser.add_argument
    add(
        "--head-rules",
        metavar="FILE",
        help="or a language; for <# (default: the model's, or Penn's)",
    )
    add("-o", "--output", default=STANDARD_OUTPUT, metavar="FILE", help="default: standard output")
    parsing_options.add_parsing_arguments(parser)


def chosen_paths(arguments: argparse.Namespace) -> list[StrPath]:
    own = [arguments.head_rules, arguments.patterns]
    check_paths(
        [p for p in own if p and p.lower() not in (*BUILT_IN, *language_names())],
        [arguments.output],
    )
    return parsing_options.chosen_paths(arguments, arguments.output)


def chosen_language(arguments: argparse.Namespace) -> Language | None:
    """That of the model, if there is text to parse."""
    if arguments.input == "trees":
        return None
    from gardenpath.model.storage import stored_language

    return stored_language(arguments.model)


def has_rows(arguments: argparse.Namespace) -> bool:
    """Whether a file may hold many documents, each with its fields."""
    return arguments.input == "jsonl" or arguments.column is not None


def chosen_batches(
    arguments: argparse.Namespace, paths: Sequence[StrPath], clean: bool
) -> Iterator[Batch]:
    if arguments.input == "trees":
        return tree_batches(paths, arguments.encoding, clean)
    pipeline = parsing_options.chosen_pipeline(arguments)
    reader = parsing_options.chosen_reader(arguments, pipeline)
    return parsed_batches(paths, arguments.encoding, reader, pipeline)
