"""Time gardenpath beside spaCy, BLLIP and a release, and write the figures and plot into the docs.

It needs Linux, two cores, GNU time, matplotlib and bllipparser. See docs/performance.md.
"""

import argparse
import json
import platform
import re
import sys
import tempfile
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.bench import GARDENPATH, Bench, Figures, Job
from benchmarks.speed.checks import CHECKS
from benchmarks.speed.comparisons import Comparisons
from benchmarks.speed.page import headline, report, write_between_markers
from benchmarks.speed.plot import draw
from benchmarks.speed.processes import CORES, run
from benchmarks.speed.settings import ARITHMETIC, ROWS, TREEBANKS, Row

_ROOT = Path(__file__).parents[2]
_TRIAL_SCALE = 0.02
_COMPARED = {
    "text": "a file of English paragraphs, with blank lines between them; it may end in .gz",
    "release": "the folder src of the first release",
    "spacy": "the folder of spaCy's model en_core_web_sm",
    "bllip": "the folder of BLLIP's model bllip_wsj_no_aux",
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("treebanks", type=Path, help=f"has dev.trees in {', '.join(TREEBANKS)}")
    for name, meaning in _COMPARED.items():
        add(f"--{name}", type=Path, help=meaning)
    add("--out", type=Path, default=Path("runs/speed"), help="gets results.json (%(default)s)")
    add("--processor", default=_processor(), help="its name in the docs (default: %(default)s)")
    add("--trial", action="store_true", help="tiny samples; the pages and plot go to --out")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--redraw", action="store_true", help="measure nothing, and use the saved results")
    instead("--check", nargs="+", choices=CHECKS, help="print these measurements instead")
    arguments = parser.parse_args()
    for name, meaning in ({} if arguments.redraw or arguments.check else _COMPARED).items():
        if not ((path := getattr(arguments, name)) and path.exists()):
            parser.error(f"--{name} must be {meaning}")
    return arguments


def _processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return name[1] if name else platform.machine()


def _arithmetic(bench: Bench) -> Job:
    texts = ["".join(f"{s.text}\n" for s in bench.sample(row)) for row in ARITHMETIC]
    command = [sys.executable, "-m", "benchmarks.speed.arithmetic", *map(bench.file_of, texts)]
    return lambda: json.loads(run(command).output)


def _measure(bench: Bench, comparisons: Comparisons) -> Figures:
    if len(CORES) < 2:
        sys.exit("the rows with two threads need two cores")
    start = time.perf_counter()
    names = "numba", "numpy", "spacy", "bllipparser"
    versions = [f"Python {platform.python_version()}", *(f"{n} {version(n)}" for n in names)]

    def say(what: str) -> None:
        print(f"{what} after {time.perf_counter() - start:.0f} s", file=sys.stderr)

    @cache
    def f1(row: Row) -> float:
        return bench.f1(row, bench.dev(row))

    run([*GARDENPATH, "download", *dict.fromkeys(row.model for row in ROWS)], CORES)
    say("the models are ready")
    scores = {r.name: f1(r._replace(tokens=0, threads=1)) for r in ROWS if r.command == "parse"}
    say("F1 is done")
    results = comparisons.cold_starts()
    say("the cold starts are done")
    jobs = comparisons.jobs() | {"arithmetic": _arithmetic(bench)}
    jobs |= {row.name: bench.job(bench.command(row), bench.sample(row)) for row in ROWS}
    rows = bench.in_turns(jobs)
    say("the speeds are done")
    for name, score in scores.items():
        rows[name]["f1"] = score
    return results | comparisons.scores() | {"rows": rows, "versions": ", ".join(versions)}


def main() -> None:
    arguments = _arguments()
    out = arguments.out / ("trial" if arguments.trial else "")
    out.mkdir(parents=True, exist_ok=True)
    saved = out / "results.json"
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.treebanks, Path(folder), _TRIAL_SCALE if arguments.trial else 1)
        if arguments.check:
            for name in arguments.check:
                print(*CHECKS[name](bench), sep="\n")
            return
        if not arguments.redraw:
            comparisons = Comparisons(bench, *(getattr(arguments, name) for name in _COMPARED))
            measured = _measure(bench, comparisons) | {"processor": arguments.processor}
            saved.write_text(json.dumps(measured, indent=1))
    results = json.loads(saved.read_text())
    for name, text in (("README.md", headline(results)), ("docs/performance.md", report(results))):
        target = out / Path(name).name if arguments.trial else _ROOT / name
        write_between_markers(text, _ROOT / name, target)
    draw(results, (out if arguments.trial else _ROOT / "docs" / "images") / "speed.png")
    print(report(results))


if __name__ == "__main__":
    main()
