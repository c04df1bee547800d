"""`gardenpath surprisal`: a table of word-by-word measures."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gardenpath.cli.options.input import (
    add_input_arguments,
    add_language_argument,
    add_table_arguments,
    chosen_reading,
    chosen_sources,
)
from gardenpath.cli.options.parsing import add_threads_argument
from gardenpath.cli.options.word_by_word import (
    add_lm_arguments,
    add_model_arguments,
    chosen_models,
    model_files,
)
from gardenpath.errors import GardenpathError
from gardenpath.incremental.options import FINAL_MEASURES, MEASURES, NO_MARK, UNITS, chosen_measures
from gardenpath.io.formats import FIELD_FORMATS
from gardenpath.io.journal import digest
from gardenpath.io.writers.tables import open_table, output_format
from gardenpath.languages import PLAIN, bundled
from gardenpath.model.storage import bundled_names, model_path
from gardenpath.version import __version__

if TYPE_CHECKING:
    from gardenpath.incremental.surprisal.tree_counts import TreeSource
    from gardenpath.trees.tree import Tree


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_input_arguments(parser, "lines")
    add_language_argument(parser)
    add_model_arguments(parser)
    add_threads_argument(add)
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
    add("--region-mark", metavar="MARK", help=f"what stands between regions, as '|'; or {NO_MARK}")
    add("--unit", choices=UNITS, help="of a row (default: word, as it was typed)")
    add("--end", action="store_true", help="add a row for the end of each sentence")
    add(
        "--measures",
        default="",
        metavar="LIST",
        help=f"all, or some of: {', '.join(MEASURES)}; final, or some of: "
        f"{', '.join(FINAL_MEASURES)}",
    )
    trees = "count nodes in these gold trees, or in those of a model such as english-large"
    add("--trees", metavar="FILE_OR_MODEL", help=trees)
    add("--describe", action="store_true", help="print the version, models and search, and stop")
    add_table_arguments(parser)
    add_lm_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.incremental.surprisal.rows import SurprisalTable
    from gardenpath.incremental.surprisal.stimuli import Stimuli
    from gardenpath.incremental.surprisal.tables import Scoring

    _check_flags(arguments)
    if arguments.describe:
        _describe(arguments)
        return
    format = output_format(arguments.format, arguments.output, "tsv")
    sources = chosen_sources(arguments, [*model_files(arguments), *_tree_files(arguments)])
    if sources.faults:
        raise GardenpathError(sources.faults[0])
    (reader, lm, conventions), is_grouped = chosen_models(arguments), bool(arguments.group_by)
    options = replace(chosen_reading(arguments), word_a_row=is_grouped)
    stimuli = Stimuli(options, conventions, arguments.region_mark)
    unit = "region" if is_grouped else arguments.unit or "word"
    measures = chosen_measures(arguments.measures, has_trees=arguments.trees is not None)
    has_times = sources.any_in(["textgrid"])
    table = SurprisalTable(
        reader, unit, arguments.end, measures, stimuli.has_regions, lm, has_times
    )
    language = bundled(PLAIN) if arguments.any_language or not reader else conventions.language
    scoring = Scoring(stimuli, table, language, arguments.threads, _tree_source(arguments))
    if is_grouped:
        output = scoring.by_group(sources.readable, arguments.group_by, arguments.order_by)
    else:
        has_folder = any(Path(file).is_dir() for file in arguments.files)
        has_recordings = has_times and len(sources.readable) > 1  # each has its own clock
        output = scoring.by_passage(sources.readable, names_files=has_folder or has_recordings)
    has_fields = not is_grouped and sources.any_in(FIELD_FORMATS)
    with open_table(arguments.output, format, output.columns, has_fields, output.given) as add:
        for rows in output.batches:
            add(rows)


def _tree_files(arguments: argparse.Namespace) -> list[Path]:
    if arguments.trees is None:
        return []
    return [model_path(arguments.trees) if _is_model(arguments.trees) else Path(arguments.trees)]


def _is_model(name: str) -> bool:
    return name in bundled_names() or name.lower().endswith(".gp")


def _tree_source(arguments: argparse.Namespace) -> TreeSource | None:
    from gardenpath.parser import load
    from gardenpath.trees.treebank import read_trees

    if arguments.trees is None:
        return None
    if not _is_model(arguments.trees):
        return lambda _: read_trees(arguments.trees, encoding=arguments.encoding)
    parser = load(arguments.trees)

    def parsed(sentences: Sequence[Sequence[str]]) -> Iterator[Tree]:
        parses = parser.parse_many(filter(None, sentences), threads=arguments.threads)
        return (parse for parse in parses if parse.status == "ok")

    return parsed


def _check_flags(arguments: argparse.Namespace) -> None:
    columns, mark, grouped = arguments.column, arguments.region_mark, bool(arguments.group_by)
    marked = mark not in (None, NO_MARK)
    for wrong, message in (
        (grouped and len(columns) != 1, "--group-by needs one --column, to name that of the words"),
        (arguments.order_by and not grouped, "--order-by needs --group-by, to tell texts apart"),
        (
            grouped and (arguments.end or marked or arguments.unit == "token"),
            "--group-by gives exactly the sheet's rows: drop --end, --region-mark and --unit",
        ),
        (marked and not mark.strip(), "--region-mark takes what stands between regions, as in '|'"),
        (
            arguments.unit == "region" and not (marked or grouped or len(columns) > 1),
            "--unit region needs regions: give --region-mark '|', or a --column for each",
        ),
    ):
        if wrong:
            raise GardenpathError(message)


def _describe(arguments: argparse.Namespace) -> None:
    reader, lm, _ = chosen_models(arguments)
    print(f"gardenpath: {__version__}\nmodel: {arguments.model}")
    for path in model_files(arguments):
        print(f"sha256: {digest(path)}")
    if arguments.trees is not None:
        print(f"trees: {arguments.trees}")
    if reader:
        settings = reader.settings.as_typed()
        for name in ("beam", "branching", "slack", "precision"):
            print(f"{name}: {settings[name]}")
    for name, value in lm.described().items() if lm else ():
        print(f"{name}: {value}")
