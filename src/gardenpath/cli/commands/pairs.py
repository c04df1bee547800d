"""`gardenpath pairs`: score minimal pairs."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from gardenpath.cli.options.input import add_language_argument, add_sheet_arguments
from gardenpath.cli.options.parsing import add_threads_argument
from gardenpath.cli.options.word_by_word import (
    add_lm_arguments,
    add_model_arguments,
    chosen_models,
    model_files,
)
from gardenpath.drawing.characters import visible
from gardenpath.errors import GardenpathError
from gardenpath.incremental.pairs.files import PAIR_FORMATS, Columns, Pair, read_pairs
from gardenpath.io.options import ReadOptions
from gardenpath.io.sources import find_sources
from gardenpath.io.writers.tables import Row, open_table, output_format
from gardenpath.io.writers.targets import STANDARD_OUTPUT, check_paths
from gardenpath.languages import PLAIN, bundled

if TYPE_CHECKING:
    from gardenpath.incremental.pairs.scoring import Scored


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="sheets, BLiMP's JSON Lines, or folders of them")
    add_model_arguments(parser)
    add_language_argument(parser)
    add_threads_argument(add)
    add("--json", action="store_true", help="print the report as JSON")
    add("-o", "--output", metavar="FILE", help="also write a table with a row for each pair")
    add_lm_arguments(parser)
    add = parser.add_argument_group("input").add_argument
    add("--good", metavar="NAME", help="the column of good sentences (default: good, or BLiMP's)")
    add("--bad", metavar="NAME", help="the column of bad sentences (default: bad, or BLiMP's)")
    add("--paradigm", metavar="NAME", help="to report by (default: paradigm, UID or the file)")
    add("--input", type=str.lower, choices=PAIR_FORMATS, help="default: by each file's ending")
    add("--encoding", default="utf-8", metavar="NAME", help="of the input (default: utf-8)")
    add_sheet_arguments(add)


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.incremental.pairs.scoring import models_of, report, score_pairs
    from gardenpath.incremental.surprisal.rows import SurprisalTable

    pairs = _read(arguments)
    reader, lm, conventions = chosen_models(arguments)
    table = SurprisalTable(reader, "word", False, (), lm=lm)
    language = bundled(PLAIN) if arguments.any_language or not reader else conventions.language
    scoring = score_pairs(pairs, table, conventions, language, arguments.threads)
    found = list(tqdm(scoring, total=len(pairs), unit="pair", leave=False, disable=None))
    if arguments.output:
        _write(arguments.output, found, models_of(table))
    reports = report(found)
    if arguments.json:
        print(json.dumps(reports.pop("parser", {}) | reports))
    elif arguments.output != STANDARD_OUTPUT:
        print("\n".join(_lines(reports)))


def _read(arguments: argparse.Namespace) -> list[Pair]:
    if arguments.json and arguments.output == STANDARD_OUTPUT:
        raise GardenpathError("--json prints the report: give -o a file for the table of pairs")
    options, output = (
        ReadOptions(arguments.input, arguments.encoding, usual="tsv"),
        arguments.output,
    )
    sources = find_sources(arguments.files, options, output or "")
    if sources.faults:
        raise GardenpathError(sources.faults[0])
    inputs = [*(source.path for source in sources.readable), *model_files(arguments)]
    check_paths(inputs, [output or STANDARD_OUTPUT])
    options = replace(
        options, delimiter=arguments.delimiter, quoting=arguments.quoting, sheet=arguments.sheet
    )
    columns = Columns(arguments.good, arguments.bad, arguments.paradigm)
    return [pair for source in sources.readable for pair in read_pairs(source, options, columns)]


def _write(path: str, found: Sequence[Scored], models: dict[str, str]) -> None:
    columns = ["paradigm", "good", "bad"]
    for column in models.values():
        columns += [f"good_{column}", f"bad_{column}", column.replace("surprisal", "right")]

    def row(pair: Pair, by_model: dict[str, Any]) -> Row:
        cells: list[Any] = [pair.paradigm, pair.good, pair.bad]
        for totals in by_model.values():
            cells += [*totals, None if totals.is_right is None else int(totals.is_right)]
        return Row(cells, pair.fields)

    with open_table(path, output_format(None, path, "tsv"), columns, has_fields=True) as add:
        add(row(*each) for each in found)


def _lines(reports: dict[str, dict[str, Any]]) -> Iterator[str]:
    paradigms = next(iter(reports.values()))["paradigms"]
    width = max(len(visible(name)) for name in ("paradigm", *paradigms))

    def line(name: str, results: list[dict[str, Any]]) -> str:
        count = results[0]["pairs"] + results[0]["unscored"]
        return "  ".join([f"{visible(name):{width}}  {count:6}", *map(_cell, results)]).rstrip()

    yield "  ".join([f"{'paradigm':{width}}   pairs", *(f"{m:20}" for m in reports)]).rstrip()
    for name in paradigms:
        yield line(name, [report["paradigms"][name] for report in reports.values()])
    yield "\n" + line("overall", list(reports.values()))
    yield "\nEach cell has the share of pairs that are right, and its 95% interval."
    for model, report in reports.items():
        if report["unscored"]:
            yield f"Left out of '{model}', for lack of a figure: {report['unscored']:,}."


def _cell(result: dict[str, Any]) -> str:
    if result["accuracy"] is None:
        return f"{'NA':20}"
    low, high = result["interval"]
    return f"{result['accuracy']:.3f} [{low:.3f}, {high:.3f}]"
