"""`gardenpath parse`: give sentences their trees."""

from __future__ import annotations

import argparse
import codecs
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gardenpath.cli.parsing_options import (
    add_function_tags_argument,
    add_input_arguments,
    add_parsing_arguments,
    check_input_arguments,
    chosen_listing,
    chosen_parser,
    chosen_paths,
    chosen_reader,
    core_count,
    tuned_interpreter,
)
from gardenpath.model.storage import ENGLISH_LABELLER, model_path
from gardenpath.output.formats import OUTPUT_FORMATS, Writer
from gardenpath.output.targets import STANDARD_OUTPUT
from gardenpath.trees.node import ROOT_LABEL

if TYPE_CHECKING:
    from gardenpath.corpus.job import Job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_parsing_arguments(parser)
    add_function_tags_argument(parser)
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help="run on Dask: a scheduler's address, or local for a worker a core (or --threads)",
    )
    output = parser.add_argument_group("output")
    add = output.add_argument
    add(
        "--format", choices=OUTPUT_FORMATS, help="default: brackets, or json for jsonl and --column"
    )
    add("--root", default=ROOT_LABEL, metavar="NAME", help="the root's label (default: TOP)")
    add("--k-best", type=int, metavar="K", help="give the K best trees")
    add = output.add_mutually_exclusive_group().add_argument
    add("-o", "--output", default=STANDARD_OUTPUT, metavar="FILE", help="default: standard output")
    add("--out-dir", type=Path, metavar="DIR", help="a file for each input; skips what is done")


def run(arguments: argparse.Namespace) -> None:
    has_fields = arguments.input == "jsonl" or arguments.column is not None
    format = arguments.format or ("json" if has_fields else "brackets")
    writer = Writer(format, arguments.k_best is not None, arguments.root)
    with tuned_interpreter():
        if arguments.out_dir:
            _to_folder(arguments, writer)
        else:
            _to_stream(arguments, writer)


def _to_stream(arguments: argparse.Namespace, writer: Writer) -> None:
    paths = chosen_paths(arguments, arguments.output)
    from gardenpath.corpus.stream import fill_stream

    fill_stream(_job(arguments, writer), paths, arguments.output, arguments.cluster)


def _to_folder(arguments: argparse.Namespace, writer: Writer) -> None:
    check_input_arguments(arguments)
    from gardenpath.corpus.folder import FolderRun
    from gardenpath.corpus.naming import name_outputs, open_folder

    out, ending = open_folder(arguments.files, arguments.out_dir), OUTPUT_FORMATS[writer.format]
    inputs = name_outputs(arguments.files, out, ending, partial(chosen_listing, arguments))
    job = _job(arguments, writer)
    FolderRun(job, inputs, out, _settings(arguments, job)).run(arguments.cluster)


def _job(arguments: argparse.Namespace, writer: Writer) -> Job:
    from gardenpath.corpus.job import Job
    from gardenpath.parser import open_pipeline

    parser, options = chosen_parser(arguments)
    options["k_best"] = 1 if arguments.k_best is None else arguments.k_best
    if arguments.cluster and arguments.threads is None:
        options["threads"] = core_count()
    reader = chosen_reader(arguments, open_pipeline(parser, **options))
    return Job(parser, options, arguments.encoding, reader, writer)


def _settings(arguments: argparse.Namespace, job: Job) -> dict[str, Any]:
    """All that decides an output, named after the flags. This is stored: see docs/corpus.md."""
    from gardenpath.corpus.journal import digest

    pipeline = job.pipeline()
    # These are stored only when they count, so that journals from before them still hold.
    newer = {}
    if pipeline.tagger:
        is_own = pipeline.tagger.labeller is pipeline.engine.model.labeller
        newer["function_tags"] = "own" if is_own else digest(ENGLISH_LABELLER)
    if arguments.device != "cpu":
        newer["device"] = arguments.device.partition(":")[0]  # which card does not count
    sheet = {"column": arguments.column, "delimiter": arguments.delimiter}
    return {
        **(sheet if arguments.column is not None else {}),
        "model": digest(model_path(arguments.model)),
        "rerank": arguments.rerank and digest(model_path(arguments.rerank)),
        **pipeline.settings.as_typed(),
        **newer,
        "k_best": arguments.k_best,
        "input": job.reader.format,
        "gold_tags": job.reader.gold_tags,
        "field": job.reader.field,
        "encoding": codecs.lookup(job.encoding).name,
        "format": job.writer.format,
        "root": job.writer.root,
    }
