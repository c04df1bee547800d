"""`gardenpath complexity`: write measures of syntactic complexity for each document."""

import argparse
import dataclasses

from gardenpath.cli.options import query as query_options
from gardenpath.cli.options.input import add_language_argument, add_table_arguments
from gardenpath.cli.options.parsing import tuned_interpreter
from gardenpath.errors import GardenpathError
from gardenpath.io.faults import Faults
from gardenpath.io.writers.tables import open_table, output_format
from gardenpath.queries import complexity
from gardenpath.queries.pattern_sets import (
    BUILT_IN,
    L2SCA,
    PatternSet,
    load_patterns,
    require_english,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--patterns",
        default=L2SCA,
        metavar="FILE",
        help=f"{' or '.join(BUILT_IN)}, or a file that adds or redefines counts (default: {L2SCA})",
    )
    add_table_arguments(parser)
    add_language_argument(parser)
    query_options.add_arguments(parser, "text")


def run(arguments: argparse.Namespace) -> None:
    format = output_format(arguments.format, arguments.output, "tsv")
    sources = query_options.chosen_sources(arguments)
    require_english(query_options.chosen_language(arguments, sources))
    patterns = query_options.with_analyser(_patterns(arguments), arguments)
    faults = Faults(sources, arguments.strict)
    batches = query_options.chosen_batches(arguments, sources, clean=True, faults=faults)
    batches = patterns.checked(batches, faults)
    columns, has_fields = complexity.columns(patterns), query_options.may_have_fields(sources)
    with tuned_interpreter(), open_table(arguments.output, format, columns, has_fields) as add:
        for row in complexity.rows(batches, patterns, faults, arguments.any_language):
            add([row])
        faults.check()
    faults.finish()


def _patterns(arguments: argparse.Namespace) -> PatternSet:
    usual = load_patterns(L2SCA, arguments.encoding, arguments.head_rules)
    given = load_patterns(arguments.patterns, arguments.encoding).patterns
    if taken := given.keys() & (set(complexity.columns(usual)) - usual.patterns.keys()):
        raise GardenpathError(
            f"{arguments.patterns}: {min(taken)} is a column that is computed; choose another name"
        )
    return dataclasses.replace(usual, patterns={**usual.patterns, **given})
