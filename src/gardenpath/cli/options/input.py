"""The flags that say what to read, which every command that reads text shares."""

import argparse
from collections.abc import Callable, Iterable
from typing import Any

from gardenpath.files.reading import StrPath
from gardenpath.io.formats import FORMATS
from gardenpath.io.options import QUOTINGS, ReadOptions
from gardenpath.io.sources import Sources, find_sources
from gardenpath.io.writers.tables import TEXT_TABLES
from gardenpath.io.writers.targets import STANDARD_OUTPUT, check_paths


def add_input_arguments(parser: argparse.ArgumentParser, usual: str = "text") -> None:
    """`usual` is the format of a file whose ending does not say."""
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    parser.set_defaults(usual_input=usual, gold_tags=False, spans=None, entities=None)
    add = parser.add_argument_group("input").add_argument
    formats = f"{', '.join(FORMATS)} (default: by each file's ending, or else {usual})"
    add("--input", type=str.lower, choices=FORMATS, metavar="FORMAT", help=formats)
    add("--encoding", default="utf-8", metavar="NAME", help="of the input (default: utf-8)")
    add("--field", metavar="NAME", help="in JSON Lines, where the text is (default: text)")
    many: dict[str, Any] = {"action": "append", "default": [], "metavar": "NAME"}
    add("--speaker", **many, help="in a CHAT transcript, read only this speaker; may repeat")
    add("--tier", metavar="NAME", help="in a TextGrid, the name or number of the tier of words")
    add("--column", **many, help="in a sheet, where the text is; may repeat")
    add_sheet_arguments(add)


def add_sheet_arguments(add: Callable[..., Any]) -> None:
    add("--sheet", metavar="NAME", help="in a workbook, if several sheets have that column")
    add("--delimiter", metavar="C", help="between cells, if the header does not show it")
    add(
        "--quoting", choices=QUOTINGS, help="what double quotes mean, if the sheet does not show it"
    )


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=TEXT_TABLES, help="default: by -o's ending, or tsv")
    add_output_argument(parser)


def add_output_argument(parser: argparse._ActionsContainer) -> None:
    help = "default: standard output; one named *.tsv, *.csv, *.xlsx or *.parquet gets a table"
    parser.add_argument("-o", "--output", default=STANDARD_OUTPUT, metavar="FILE", help=help)


def add_language_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--any-language",
        action="store_true",
        help="score text that seems to be in another language",
    )


def chosen_reading(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        arguments.input,
        arguments.encoding,
        arguments.gold_tags,
        arguments.field,
        tuple(arguments.column),
        arguments.delimiter,
        arguments.quoting,
        arguments.sheet,
        tuple(name.strip() for names in arguments.speaker for name in names.split(",")),
        arguments.usual_input,
        spans=arguments.spans,
        entities=arguments.entities,
        tier=arguments.tier,
    )


def chosen_sources(arguments: argparse.Namespace, others: Iterable[StrPath] = ()) -> Sources:
    """Call it first: it refuses bad flags and paths before any work is done.

    `others` are the files, such as models, that the command reads besides.
    """
    sources = find_sources(arguments.files, chosen_reading(arguments), arguments.output)
    check_paths([*(source.path for source in sources.readable), *others], [arguments.output])
    return sources
