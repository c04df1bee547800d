"""`gardenpath surprisal`: a table of word-by-word measures."""

import argparse
import csv
import hashlib
import io
from collections.abc import Iterable

from gardenpath import __version__
from gardenpath.cli.word_by_word import add_model_arguments, chosen_reader
from gardenpath.errors import GardenpathError
from gardenpath.files import STANDARD_INPUT
from gardenpath.model.storage import model_path
from gardenpath.output.targets import STANDARD_OUTPUT, check_paths, open_output
from gardenpath.reading.options import FINAL_MEASURES, MEASURES, UNITS

_INPUTS = ("lines", "text", "tokens", "trees")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="the input (default: standard input)")
    add_model_arguments(parser)
    add("--threads", type=int, default=1, metavar="N", help="default: 1")
    add("--input", choices=_INPUTS, help="default: lines, each one sentence; in a sheet, text")
    add(
        "--column",
        action="append",
        default=[],
        metavar="NAME",
        help="read CSV or TSV, with the text in this column; repeat it for a column a region",
    )
    add(
        "--group-by",
        action="append",
        default=[],
        metavar="NAME",
        help="each row holds a word or a region, and rows that agree in this column are one text",
    )
    add(
        "--order-by",
        action="append",
        default=[],
        metavar="NAME",
        help="the column with each word's position in its group (default: the order of the rows)",
    )
    add("--region-mark", metavar="MARK", help="what stands between regions, such as '|'")
    add("--delimiter", metavar="C", help="between a sheet's cells (default: a comma or a tab)")
    add("--encoding", default="utf-8", metavar="NAME", help="of the input (default: utf-8)")
    add("--unit", choices=UNITS, help="of a row (default: word, as it was typed)")
    add("--end", action="store_true", help="add a row for the end of each sentence")
    add(
        "--measures",
        default="",
        metavar="LIST",
        help=f"all, or some of: {', '.join(MEASURES)}; final, or some of: "
        f"{', '.join(FINAL_MEASURES)}",
    )
    add("--describe", action="store_true", help="print the version, model and search, and stop")
    add("-o", "--output", default=STANDARD_OUTPUT, metavar="FILE", help="default: standard output")


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.reading.inputs import Source
    from gardenpath.reading.rows import Table
    from gardenpath.reading.tables import grouped_table, passage_table

    _check_flags(arguments)
    if arguments.describe:
        _describe(arguments)
        return
    paths = arguments.files or [STANDARD_INPUT]
    check_paths([*paths, model_path(arguments.model)], [arguments.output])
    reader = chosen_reader(arguments)
    source = Source(
        paths,
        arguments.encoding,
        arguments.input or ("text" if arguments.column else "lines"),
        reader.model.conventions,
        arguments.column,
        arguments.delimiter,
        arguments.region_mark,
    )
    if arguments.group_by:
        table = Table(reader, "region", False, arguments.measures)
        header, batches = grouped_table(
            source, table, arguments.group_by, arguments.order_by, arguments.threads
        )
    else:
        unit = arguments.unit or "word"
        table = Table(reader, unit, arguments.end, arguments.measures, source.has_regions)
        header, batches = passage_table(source, table, arguments.threads)
    with open_output(arguments.output, "tsv") as write:
        unwritten = _tsv([header])  # held back, in case the input cannot be read
        for rows in batches:
            write(unwritten + _tsv(rows))
            unwritten = ""
        write(unwritten)


def _check_flags(arguments: argparse.Namespace) -> None:
    columns, mark, grouped = arguments.column, arguments.region_mark, bool(arguments.group_by)
    marked = mark is not None
    for wrong, message in (
        (
            arguments.delimiter is not None and not columns,
            "--delimiter needs --column, to name the column of sentences",
        ),
        (columns and arguments.input == "trees", "a sheet cannot hold trees: drop --input trees"),
        (grouped and len(columns) != 1, "--group-by needs one --column, to name that of the words"),
        (arguments.order_by and not grouped, "--order-by needs --group-by, to tell texts apart"),
        (
            grouped and (arguments.end or marked or arguments.unit == "token"),
            "--group-by gives exactly the sheet's rows: drop --end, --region-mark and --unit",
        ),
        (marked and not mark.strip(), "--region-mark takes what stands between regions, as in '|'"),
        (
            marked and not columns and arguments.input in ("text", "trees"),
            "--region-mark needs a sheet, or --input lines or tokens",
        ),
        (
            arguments.unit == "region" and not (marked or grouped or len(columns) > 1),
            "--unit region needs regions: give --region-mark '|', or a --column for each",
        ),
    ):
        if wrong:
            raise GardenpathError(message)


def _describe(arguments: argparse.Namespace) -> None:
    settings = chosen_reader(arguments).settings.as_typed()
    print(f"gardenpath: {__version__}\nmodel: {arguments.model}")
    print(f"sha256: {hashlib.sha256(model_path(arguments.model).read_bytes()).hexdigest()}")
    for name in ("beam", "branching", "slack", "precision"):
        print(f"{name}: {settings[name]}")


def _tsv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    return "NA" if value is None else f"{value:z.4f}" if isinstance(value, float) else value
