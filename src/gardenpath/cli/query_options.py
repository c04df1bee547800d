"""What `search` and `complexity` share: they read trees as they are, and parse any other input."""

import argparse
import re
from collections.abc import Iterable, Iterator, Sequence

from gardenpath.cli import parsing_options
from gardenpath.errors import warn
from gardenpath.files import StrPath
from gardenpath.output.targets import STANDARD_OUTPUT, check_paths
from gardenpath.queries.batches import Batch, parsed_batches, tree_batches
from gardenpath.queries.pattern_sets import BUILT_IN

_LOOKS_LIKE = {
    "trees": re.compile(r"\(\s*[A-Z]*\s*\([A-Z][^\s()]*\s+[^\s)]"),
    "jsonl": re.compile(r'\{\s*"[^"]*"\s*:'),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parsing_options.add_input_arguments(parser)
    add = parser.add_argument
    add("--head-rules", metavar="FILE", help="for <# and the like (default: those for Penn labels)")
    add("-o", "--output", default=STANDARD_OUTPUT, metavar="FILE", help="default: standard output")
    parsing_options.add_parsing_arguments(parser)


def chosen_paths(arguments: argparse.Namespace) -> list[StrPath]:
    own = [arguments.head_rules, arguments.patterns]
    check_paths([p for p in own if p and p.lower() not in BUILT_IN], [arguments.output])
    return parsing_options.chosen_paths(arguments, arguments.output)


def has_rows(arguments: argparse.Namespace) -> bool:
    """Whether a file may hold many documents, each with its fields."""
    return arguments.input == "jsonl"


def chosen_batches(
    arguments: argparse.Namespace, paths: Sequence[StrPath], clean: bool
) -> Iterator[Batch]:
    if arguments.input == "trees":
        return tree_batches(paths, arguments.encoding, clean)
    pipeline = parsing_options.chosen_pipeline(arguments)
    reader = parsing_options.chosen_reader(arguments, pipeline)
    return _warning_of_markup(parsed_batches(paths, arguments.encoding, reader, pipeline))


def _warning_of_markup(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Figures for brackets that were parsed as English would look like any others."""
    warned = False
    for batch in batches:
        if batch.sentences and not batch.before and not warned:
            for format, start in _LOOKS_LIKE.items():
                if start.match(batch.sentences[0].text or ""):
                    warn(f"{batch.file} is parsed as text; if that is wrong, give --input {format}")
                    warned = True
        yield batch
