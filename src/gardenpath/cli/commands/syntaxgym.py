"""`gardenpath syntaxgym`: run SyntaxGym's test suites."""

import argparse
import json
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from tqdm import tqdm

from gardenpath.cli.options.word_by_word import add_model_arguments, chosen_reader
from gardenpath.drawing.characters import visible
from gardenpath.incremental.syntaxgym.suites import read_suites


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a suite's JSON file, or a folder of them")
    add_model_arguments(parser)
    add("--threads", type=int, default=1, metavar="N", help="default: 1")
    add("--encoding", default="utf-8", metavar="NAME", help="of the suites (default: utf-8)")
    add("--json", action="store_true", help="print the report as JSON")


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.incremental.syntaxgym.scoring import run_suites, scored_suites

    suites = read_suites(arguments.paths, arguments.encoding)
    reader = chosen_reader(arguments)
    with tqdm(suites, unit="suite", leave=False, disable=None) as progress:
        report = run_suites(reader, progress, arguments.threads)
    if arguments.json:
        print(json.dumps(report))
    else:
        print("\n".join(_lines(report, scored_suites(report["suites"]))))


def _lines(report: dict[str, Any], scored: list[str]) -> Iterator[str]:
    suites, items, unknown = report["suites"], report["items"], report["unknown"]
    names = ("  prediction 10", *suites, *report["circuits"])
    width = max(len(visible(name)) for name in names)
    yield f"{'suite':{width}}  accuracy  items  with unknown words"
    for name, accuracy in suites.items():
        note = "" if name in scored else "  (not in the score)"
        figures = f"{accuracy:8.3f}  {items[name]:5}  {unknown[name]:18.0%}"
        yield f"{visible(name):{width}}  {figures}{note}"
        for number, later in enumerate(report["predictions"][name][1:], 2):
            yield f"{f'  prediction {number}':{width}}  {later:8.3f}  (not in the score)"
    if report["circuits"]:
        yield f"\n{'circuit':{width}}  accuracy"
    for circuit, accuracy in report["circuits"].items():
        yield f"{circuit:{width}}  {accuracy:8.3f}"
    share = fmean([unknown[name] for name in scored], [items[name] for name in scored])
    count = f"{len(scored)} suite{'s' * (len(scored) > 1)}"
    yield f"\nscore {report['score']:.3f} over {count}; {share:.0%} of items hold an unknown word"
