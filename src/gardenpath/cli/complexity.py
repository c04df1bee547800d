"""`gardenpath complexity`: write measures of syntactic complexity for each document."""

import argparse
import dataclasses
from collections.abc import Iterator

from gardenpath.cli import query_options
from gardenpath.cli.parsing_options import tuned_interpreter
from gardenpath.errors import GardenpathError
from gardenpath.languages import recognised
from gardenpath.output.formats import TABLE_FORMATS
from gardenpath.output.targets import open_output
from gardenpath.queries import complexity
from gardenpath.queries.batches import Batch
from gardenpath.queries.pattern_sets import (
    BUILT_IN,
    L2SCA,
    PatternSet,
    load_patterns,
    require_english,
)

_ENOUGH_WORDS = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=TABLE_FORMATS, default="tsv", help="default: %(default)s")
    add(
        "--patterns",
        default=L2SCA,
        metavar="FILE",
        help=f"{' or '.join(BUILT_IN)}, or a file that adds or redefines counts (default: {L2SCA})",
    )
    query_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    paths = query_options.chosen_paths(arguments)
    require_english(query_options.chosen_language(arguments))
    patterns, has_rows = _patterns(arguments), query_options.has_rows(arguments)
    batches = _in_english(query_options.chosen_batches(arguments, paths, clean=True))
    with (
        tuned_interpreter(),
        open_output(arguments.output, arguments.format) as write,
        TABLE_FORMATS[arguments.format](write, complexity.columns(patterns), has_rows) as add,
    ):
        # Trees may come as JSON, with the fields of their documents.
        for row in complexity.rows(batches, patterns, has_rows or arguments.input == "trees"):
            add([row])


def _in_english(batches: Iterator[Batch]) -> Iterator[Batch]:
    """The first trees show it. A few foreign words in an English text prove nothing."""
    for batch in batches:
        if len(words := batch.forest.words()) >= _ENOUGH_WORDS:
            require_english(recognised(words))
            yield batch
            break
        yield batch
    yield from batches


def _patterns(arguments: argparse.Namespace) -> PatternSet:
    usual = load_patterns(L2SCA, arguments.encoding, arguments.head_rules)
    given = load_patterns(arguments.patterns, arguments.encoding).patterns
    if taken := given.keys() & (set(complexity.columns(usual)) - usual.patterns.keys()):
        raise GardenpathError(
            f"{arguments.patterns}: {min(taken)} is a column that is computed; choose another name"
        )
    return dataclasses.replace(usual, patterns={**usual.patterns, **given})
