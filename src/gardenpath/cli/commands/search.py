"""`gardenpath search`: find a Tregex pattern in trees, or in text."""

import argparse
import dataclasses
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice

from gardenpath.cli.options import query as query_options
from gardenpath.cli.options.input import add_output_argument
from gardenpath.cli.options.parsing import add_function_tags_argument, tuned_interpreter
from gardenpath.errors import GardenpathError
from gardenpath.io.faults import Faults
from gardenpath.io.formats import TREE_FORMATS
from gardenpath.io.sources import Sources
from gardenpath.io.writers.tables import TEXT_TABLES, open_table, output_format
from gardenpath.io.writers.targets import open_output
from gardenpath.queries.batches import TreeBatch
from gardenpath.queries.hits import KWIC_CONTEXT, TABLE_CONTEXT, Hit, Search, kwic, subtrees
from gardenpath.queries.pattern_sets import BUILT_IN, PatternSet, load_patterns
from gardenpath.tregex.notation import read_pattern

_LINE_FORMATS = ("brackets", "kwic")  # the others are tables
_HITS_AT_ONCE = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pattern", nargs="?", metavar="PATTERN", help="in Tregex's notation, such as 'NP < PP'")
    add("--patterns", metavar="FILE", help=f"named patterns instead; or {' or '.join(BUILT_IN)}")
    add("--only", action="append", metavar="NAME", help="use just this one of them; may repeat")
    add("--clean", action="store_true", help="first drop function tags and empty elements")
    add("--every", action="store_true", help="a match for each choice of named nodes")

    output = parser.add_argument_group("output")
    add, formats = output.add_argument, [*_LINE_FORMATS, *TEXT_TABLES]
    add("--format", choices=formats, help="default: by -o's ending, or brackets; tsv for --count")
    add_output_argument(output)
    add("--count", action="store_true", help="write a table of counts by file")
    add("--node", metavar="NAME", help="show this named node in place of the whole match")
    add("--context", type=int, metavar="N", help=f"characters a side (kwic: {KWIC_CONTEXT})")
    query_options.add_arguments(parser, "trees")
    add_function_tags_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.patterns and arguments.pattern is not None:
        arguments.files = [arguments.pattern, *arguments.files]
    if arguments.function_tags and arguments.clean:
        raise GardenpathError("--clean drops what --function-tags adds; leave out one of them")
    default = "tsv" if arguments.count else "brackets"
    format = output_format(arguments.format, arguments.output, default)
    if arguments.count and format in _LINE_FORMATS:
        raise GardenpathError(f"--count writes a table, as {', '.join(TEXT_TABLES)}: not {format}")
    sources = query_options.chosen_sources(arguments)
    if arguments.function_tags and sources.any_in(TREE_FORMATS):
        raise GardenpathError(
            "trees are searched as they are written, so leave out --function-tags: give it to "
            "the parse that writes them, or search the text itself with --input text"
        )
    search, faults = _search(arguments, format, sources), Faults(sources, arguments.strict)
    clean = arguments.clean or search.patterns.has_measures
    batches = query_options.chosen_batches(arguments, sources, clean, faults)
    batches = search.patterns.checked(batches, faults)
    with tuned_interpreter(), ExitStack() as outputs:
        if arguments.count:
            add = outputs.enter_context(open_table(arguments.output, format, search.count_columns))
            for row in search.count_rows(batches):
                add([row])
        elif format in _LINE_FORMATS:
            write = outputs.enter_context(open_output(arguments.output))
            for hits in _groups(search, batches, with_names=format != "brackets"):
                write(kwic(hits, search.context) if format == "kwic" else subtrees(hits))
        else:
            has_fields = query_options.may_have_fields(sources)
            table = open_table(arguments.output, format, search.columns, has_fields)
            add = outputs.enter_context(table)
            for hits in _groups(search, batches, with_names=True):
                add(map(search.row, hits))
        faults.check()
    faults.finish()


def _groups(search: Search, batches: Iterable[TreeBatch], with_names: bool) -> Iterator[list[Hit]]:
    for batch in batches:
        hits = search.hits(batch, with_names)
        while group := list(islice(hits, _HITS_AT_ONCE)):
            yield group


def _search(arguments: argparse.Namespace, format: str, sources: Sources) -> Search:
    context = KWIC_CONTEXT if format == "kwic" else TABLE_CONTEXT
    if arguments.context is not None:
        context = arguments.context
    if not 0 <= context <= 100 * TABLE_CONTEXT:
        raise GardenpathError(f"--context takes 0 to {100 * TABLE_CONTEXT:,}, not {context}")
    if (patterns := _patterns(arguments, sources)).uses_lemmas:
        patterns = query_options.with_analyser(patterns, arguments)
    search = Search(patterns, context, arguments.every, arguments.node)
    if arguments.node and arguments.count:
        raise GardenpathError("--count counts whole matches; leave out --node")
    if arguments.node and arguments.node not in search.names:
        raise GardenpathError(
            f"no node is named {arguments.node}; name one in the pattern, as in NP={arguments.node}"
        )
    return search


def _patterns(arguments: argparse.Namespace, sources: Sources) -> PatternSet:
    language = query_options.chosen_language(arguments, sources)
    if not arguments.patterns:
        if arguments.pattern is None:
            raise GardenpathError("give a pattern, such as 'NP < PP', or --patterns FILE")
        if arguments.only:
            raise GardenpathError("--only needs --patterns")
        return PatternSet.of({"": read_pattern(arguments.pattern)}, arguments.head_rules, language)
    loaded = load_patterns(arguments.patterns, arguments.encoding, arguments.head_rules, language)
    names = arguments.only or loaded.patterns
    if unknown := [name for name in names if name not in loaded.patterns]:
        raise GardenpathError(
            f"{arguments.patterns} has no pattern {unknown[0]}; "
            f"choose among {', '.join(loaded.patterns)}"
        )
    return dataclasses.replace(loaded, patterns={name: loaded.patterns[name] for name in names})
