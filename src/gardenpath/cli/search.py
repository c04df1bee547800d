"""`gardenpath search`: find a Tregex pattern in trees, or in text."""

import argparse
import dataclasses
from collections.abc import Iterable, Iterator
from itertools import islice

from gardenpath.cli import query_options
from gardenpath.cli.parsing_options import add_function_tags_argument, tuned_interpreter
from gardenpath.errors import GardenpathError
from gardenpath.output.concordance import KWIC_CONTEXT
from gardenpath.output.formats import FORMATS, SEARCH_FORMATS, TABLE_FORMATS
from gardenpath.output.targets import Write, open_output
from gardenpath.queries.batches import Batch
from gardenpath.queries.hits import Hit, Search
from gardenpath.queries.notation import read_pattern
from gardenpath.queries.pattern_sets import BUILT_IN, PatternSet, load_patterns
from gardenpath.trees.heads import rules_at

_TABLE_CONTEXT = 1000  # characters, which is the whole of any ordinary sentence
_HITS_AT_ONCE = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pattern", nargs="?", metavar="PATTERN", help="in Tregex's notation, such as 'NP < PP'")
    add("--patterns", metavar="FILE", help=f"named patterns instead; or {' or '.join(BUILT_IN)}")
    add("--only", action="append", metavar="NAME", help="use just this one of them; may repeat")
    add("--clean", action="store_true", help="first drop function tags and empty elements")
    add("--every", action="store_true", help="a match for each choice of named nodes")

    add = parser.add_argument_group("output").add_argument
    add("--format", choices=SEARCH_FORMATS, help="default: brackets, or tsv for --count")
    add("--count", action="store_true", help="write a table of counts by file")
    add("--node", metavar="NAME", help="show this named node in place of the whole match")
    add("--context", type=int, metavar="N", help=f"characters a side (kwic: {KWIC_CONTEXT})")
    query_options.add_arguments(parser)
    add_function_tags_argument(parser)
    parser.set_defaults(input="trees")


def run(arguments: argparse.Namespace) -> None:
    if arguments.patterns and arguments.pattern is not None:
        arguments.files = [arguments.pattern, *arguments.files]
    if arguments.column is not None and not arguments.input_is_named:
        arguments.input = "text"
    if arguments.function_tags and arguments.clean:
        raise GardenpathError("--clean drops what --function-tags adds; leave out one of them")
    if arguments.function_tags and arguments.input == "trees":
        raise GardenpathError(
            "trees are searched as they are written, so leave out --function-tags: give it to "
            "the parse that writes them, or search the text itself with --input text"
        )
    format = arguments.format or ("tsv" if arguments.count else "brackets")
    if arguments.count and format not in TABLE_FORMATS:
        raise GardenpathError(
            f"--count writes a table, as {' or '.join(TABLE_FORMATS)}: not {format}"
        )
    search = _search(arguments, format)
    paths = query_options.chosen_paths(arguments)
    batches = query_options.chosen_batches(arguments, paths, arguments.clean)
    with tuned_interpreter(), open_output(arguments.output, format) as write:
        if arguments.count:
            with TABLE_FORMATS[format](write, search.count_columns, False) as add:
                for row in search.count_rows(batches):
                    add([row])
        else:
            _write_hits(search, batches, format, query_options.has_rows(arguments), write)


def _write_hits(
    search: Search, batches: Iterable[Batch], format: str, has_fields: bool, write: Write
) -> None:
    def groups() -> Iterator[list[Hit]]:
        for batch in batches:
            hits = search.hits(batch, with_names=format != "brackets")
            while group := list(islice(hits, _HITS_AT_ONCE)):
                yield group

    if as_lines := FORMATS[format].hits:
        for group in groups():
            write(as_lines(group))
        return
    with TABLE_FORMATS[format](write, search.columns, has_fields) as add:
        for group in groups():
            add(map(search.row, group))


def _search(arguments: argparse.Namespace, format: str) -> Search:
    context = KWIC_CONTEXT if format == "kwic" else _TABLE_CONTEXT
    if arguments.context is not None:
        context = arguments.context
    if not 0 <= context <= 100 * _TABLE_CONTEXT:
        raise GardenpathError(f"--context takes 0 to {100 * _TABLE_CONTEXT:,}, not {context}")
    search = Search(_patterns(arguments), context, arguments.every, arguments.node)
    if arguments.node and arguments.count:
        raise GardenpathError("--count counts whole matches; leave out --node")
    if arguments.node and arguments.node not in search.names:
        raise GardenpathError(
            f"no node is named {arguments.node}; name one in the pattern, as in NP={arguments.node}"
        )
    return search


def _patterns(arguments: argparse.Namespace) -> PatternSet:
    language = query_options.chosen_language(arguments)
    if not arguments.patterns:
        if arguments.pattern is None:
            raise GardenpathError("give a pattern, such as 'NP < PP', or --patterns FILE")
        if arguments.only:
            raise GardenpathError("--only needs --patterns")
        return PatternSet(
            {"": read_pattern(arguments.pattern)}, rules_at(arguments.head_rules, language)
        )
    loaded = load_patterns(arguments.patterns, arguments.encoding, arguments.head_rules, language)
    names = arguments.only or loaded.patterns
    if unknown := [name for name in names if name not in loaded.patterns]:
        raise GardenpathError(
            f"{arguments.patterns} has no pattern {unknown[0]}; "
            f"choose among {', '.join(loaded.patterns)}"
        )
    return dataclasses.replace(loaded, patterns={name: loaded.patterns[name] for name in names})
