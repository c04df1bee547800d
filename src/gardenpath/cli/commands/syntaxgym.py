"""`gardenpath syntaxgym`: run SyntaxGym's test suites."""

import argparse
import json
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

from tqdm import tqdm

from gardenpath.cli.options.parsing import add_threads_argument
from gardenpath.cli.options.word_by_word import add_lm_arguments, add_model_arguments, chosen_models
from gardenpath.drawing.characters import visible
from gardenpath.incremental.syntaxgym.suites import read_suites


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a suite's JSON file, or a folder of them")
    add_model_arguments(parser)
    add_threads_argument(add)
    add("--encoding", default="utf-8", metavar="NAME", help="of the suites (default: utf-8)")
    add("--json", action="store_true", help="print the report as JSON")
    add_lm_arguments(parser, has_context=False)


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.incremental.syntaxgym.scoring import run_suites, scored_suites

    suites = read_suites(arguments.paths, arguments.encoding)
    reader, lm, conventions = chosen_models(arguments)
    with tqdm(suites, unit="suite", leave=False, disable=None) as progress:
        reports = run_suites(progress, reader, lm, conventions, arguments.threads)
    if arguments.json:
        print(json.dumps(reports.pop("parser", {}) | reports))
    else:
        print("\n".join(_lines(reports, scored_suites(suite.name for suite in suites))))


def _lines(reports: dict[str, dict[str, Any]], scored: list[str]) -> Iterator[str]:
    """A column of accuracies for each model. Only the parser has unknown words."""
    first, *_ = each = list(reports.values())
    items, unknown = first["items"], reports.get("parser", {}).get("unknown")
    names = ("  prediction 10", *first["suites"], *first["circuits"])
    width = max(len(visible(name)) for name in names)
    titles = "  ".join(f"{title:>8}" for title in (reports if "lm" in reports else ["accuracy"]))

    def line(name: str, accuracies: Iterable[float]) -> str:
        return "  ".join([f"{visible(name):{width}}", *(f"{one:8.3f}" for one in accuracies)])

    yield f"{'suite':{width}}  {titles}  items" + "  with unknown words" * bool(unknown)
    for name in first["suites"]:
        accuracies, *others = zip(*(report["predictions"][name] for report in each), strict=True)
        share = f"  {unknown[name]:18.0%}" if unknown else ""
        note = "" if name in scored else "  (not in the score)"
        yield f"{line(name, accuracies)}  {items[name]:5}{share}{note}"
        for number, later in enumerate(others, 2):
            yield f"{line(f'  prediction {number}', later)}  (not in the score)"
    if first["circuits"]:
        yield f"\n{'circuit':{width}}  {titles}"
    for circuit in first["circuits"]:
        yield line(circuit, (report["circuits"][circuit] for report in each))
    scores = ", ".join(
        f"{report['score']:.3f}" + f" ({model})" * ("lm" in reports)
        for model, report in reports.items()
    )
    summary = f"\nscore {scores} over {len(scored)} suite{'s' * (len(scored) > 1)}"
    if unknown:
        mean = fmean([unknown[name] for name in scored], [items[name] for name in scored])
        summary += f"; {mean:.0%} of items hold an unknown word"
    yield summary
