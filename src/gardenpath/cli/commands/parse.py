"""`gardenpath parse`: give sentences their trees."""

from __future__ import annotations

import argparse
import codecs
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gardenpath.cli.options.input import (
    add_input_arguments,
    add_output_argument,
    chosen_reading,
    chosen_sources,
)
from gardenpath.cli.options.parsing import (
    add_function_tags_argument,
    add_parsing_arguments,
    chosen_parser,
    model_paths,
    tuned_interpreter,
)
from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import ending_of
from gardenpath.io.formats import ROW_FORMATS, SHEET_FORMATS
from gardenpath.io.writers.formats import CONLLU, OUTPUT_FORMATS, WITH_DEPENDENCIES, Writer
from gardenpath.io.writers.records import Style
from gardenpath.io.writers.tables import output_format
from gardenpath.model.storage import model_path
from gardenpath.nodes.node import ROOT_LABEL

if TYPE_CHECKING:
    from gardenpath.corpus.job import Job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_parsing_arguments(parser)
    add_function_tags_argument(parser)
    parser.add_argument(
        "--dependencies",
        action="store_true",
        help="add Universal Dependencies, lemmas, universal tags and features",
    )
    add = parser.add_argument_group("given spans").add_mutually_exclusive_group().add_argument
    add("--spans", metavar="FIELD", help="in JSON Lines, the phrases that the trees must have")
    add("--entities", metavar="FIELD", help="the same for names to keep whole; labels are not read")
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help="run on Dask: a scheduler's address, or local for a worker a core (or --threads)",
    )
    output = parser.add_argument_group("output")
    add = output.add_argument
    add(
        "--format", choices=OUTPUT_FORMATS, help="default: brackets; json for sheets and JSON Lines"
    )
    add("--root", default=ROOT_LABEL, metavar="NAME", help="the root's label (default: TOP)")
    add("--k-best", type=int, metavar="K", help="give the K best trees")
    target = output.add_mutually_exclusive_group()
    add_output_argument(target)
    add = target.add_argument
    add("--out-dir", type=Path, metavar="DIR", help="a file for each input; skips what is done")


def run(arguments: argparse.Namespace) -> None:
    with tuned_interpreter():
        if arguments.out_dir:
            _to_folder(arguments)
        else:
            _to_stream(arguments)


def _to_stream(arguments: argparse.Namespace) -> None:
    sources = chosen_sources(arguments, model_paths(arguments))
    for fault in sources.faults:
        if arguments.strict:
            raise GardenpathError(fault)
        warn(f"{fault}; it is left out")
    default = _default_format(arguments, sources.any_in(ROW_FORMATS))
    format = output_format(arguments.format, arguments.output, default)
    writer = _writer(arguments, format, names_files=len(sources.readable) > 1)
    from gardenpath.corpus.stream import fill_stream

    fill_stream(_job(arguments, writer), sources.readable, arguments.output, arguments.cluster)


def _to_folder(arguments: argparse.Namespace) -> None:
    (reading := chosen_reading(arguments)).check()
    from gardenpath.corpus.folder import FolderRun
    from gardenpath.corpus.naming import find_inputs, name_outputs, open_folder

    out = open_folder(arguments.files, arguments.out_dir)
    found = find_inputs(arguments.files, out, reading)
    has_rows = not set(found.formats.values()).isdisjoint(ROW_FORMATS)
    writer = _writer(arguments, arguments.format or _default_format(arguments, has_rows))
    inputs = name_outputs(found, out, OUTPUT_FORMATS[writer.format])
    job = _job(arguments, writer)
    FolderRun(job, inputs, out, partial(_settings, arguments, job)).run(arguments.cluster)


def _default_format(arguments: argparse.Namespace, has_rows: bool) -> str:
    if ending_of(arguments.output) == OUTPUT_FORMATS[CONLLU]:
        return CONLLU
    return "json" if has_rows else CONLLU if arguments.dependencies else "brackets"


def _writer(arguments: argparse.Namespace, format: str, names_files: bool = False) -> Writer:
    if arguments.dependencies and format not in WITH_DEPENDENCIES:
        raise GardenpathError(
            f"the format {format} has no place for --dependencies: "
            f"choose one of {', '.join(WITH_DEPENDENCIES)} with --format"
        )
    return Writer(format, Style(arguments.root, arguments.k_best is not None, names_files))


def _job(arguments: argparse.Namespace, writer: Writer) -> Job:
    from gardenpath.corpus.job import Job

    parser, options = chosen_parser(arguments)
    options["k_best"] = 1 if arguments.k_best is None else arguments.k_best
    options["dependencies"] = arguments.dependencies or writer.format == CONLLU
    return Job(parser, options, chosen_reading(arguments), writer)


def _settings(arguments: argparse.Namespace, job: Job, format: str) -> dict[str, Any]:
    """The settings that decide an output, as the journal stores them. See docs/corpus.md."""
    from gardenpath.io.journal import digest

    pipeline, reading = job.pipeline(), job.reading
    # These are stored only when they count, so that journals from before them still hold.
    newer: dict[str, Any] = {}
    for tree_pass in pipeline.passes:
        newer |= tree_pass.journal_settings()
    if added := pipeline.engine.model.conventions.abbreviations:
        newer["abbreviations"] = sorted(added)
    if arguments.device != "cpu":
        newer["device"] = arguments.device.partition(":")[0]  # which card does not count
    if format == "chat" and reading.speakers:
        newer["speaker"] = list(reading.speakers)
    if format == "textgrid":
        newer["tier"] = reading.tier
    if format == "jsonl":
        named = {"spans": reading.spans, "entities": reading.entities}
        newer |= {flag: field for flag, field in named.items() if field is not None}
    if format in SHEET_FORMATS:
        columns = list(reading.columns)
        newer |= {"column": columns[0] if len(columns) == 1 else columns}
        newer |= {"delimiter": reading.delimiter}
        newer |= {key: value for key in ("quoting", "sheet") if (value := getattr(reading, key))}
    return {
        "model": digest(model_path(arguments.model)),
        "rerank": arguments.rerank and digest(model_path(arguments.rerank)),
        **pipeline.settings.as_typed(),
        **newer,
        "k_best": arguments.k_best,
        "input": reading.cell_layout if format in SHEET_FORMATS else format,
        "gold_tags": reading.gold_tags,
        "field": "text" if reading.field is None else reading.field,
        "encoding": codecs.lookup(reading.encoding).name,
        "format": job.writer.format,
        "root": job.writer.style.root,
    }
