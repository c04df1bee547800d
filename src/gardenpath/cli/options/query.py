"""What `search` and `complexity` share: they read trees as they are, and parse any other input."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gardenpath.cli.options import input as input_options
from gardenpath.cli.options import parsing as parsing_options
from gardenpath.files.reading import STANDARD_INPUT
from gardenpath.io.faults import Faults
from gardenpath.io.formats import FIELD_FORMATS, TREE_FORMATS
from gardenpath.io.sources import Sources
from gardenpath.io.writers.targets import check_paths
from gardenpath.languages import Language, language_names
from gardenpath.model.storage import stored_language
from gardenpath.queries.batches import TreeBatch, read_batches
from gardenpath.queries.pattern_sets import BUILT_IN, PatternSet


def add_arguments(parser: argparse.ArgumentParser, usual: str) -> None:
    input_options.add_input_arguments(parser, usual)
    parser.add_argument(
        "--head-rules",
        metavar="FILE",
        help="or a language; for <# (default: the model's, or Penn's)",
    )
    parsing_options.add_parsing_arguments(parser)


def chosen_sources(arguments: argparse.Namespace) -> Sources:
    own = [arguments.head_rules, arguments.patterns]
    check_paths(
        [p for p in own if p and p.lower() not in (*BUILT_IN, *language_names())],
        [arguments.output],
    )
    return input_options.chosen_sources(arguments, parsing_options.model_paths(arguments))


def chosen_language(arguments: argparse.Namespace, sources: Sources) -> Language | None:
    """The model's language, if it was named or there is text to parse."""
    has_text = any(source.format not in TREE_FORMATS for source in sources.readable)
    if not (has_text or arguments.model_is_named):
        return None
    return stored_language(arguments.model)


def with_analyser(patterns: PatternSet, arguments: argparse.Namespace) -> PatternSet:
    """The trees then get dependencies: by the model that is named, or else as English ones."""
    from gardenpath.dependencies.analyser import analyser_for, english_analyser
    from gardenpath.loading import load_model

    named = arguments.model_is_named
    analyser = analyser_for(load_model(arguments.model)) if named else english_analyser()
    return replace(patterns, analyser=analyser)


def may_have_fields(sources: Sources) -> bool:
    """Whether a later file may bring columns to a table. Trees in a pipe may be JSON."""
    paths = [source.path for source in sources.readable]
    return sources.any_in(FIELD_FORMATS) or STANDARD_INPUT in paths[1:]


def chosen_batches(
    arguments: argparse.Namespace, sources: Sources, clean: bool, faults: Faults
) -> Iterator[TreeBatch]:
    options = input_options.chosen_reading(arguments)
    open_pipeline = partial(parsing_options.chosen_pipeline, arguments)
    return read_batches(sources.readable, options, open_pipeline, clean, faults)
