"""Time gardenpath and SuPar side by side, and write the table and the plot into the docs.

It needs Linux, two cores, GNU time and matplotlib.
"""

import argparse
import json
import platform
import re
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.bench import COMPILING, GARDENPATH, Bench, Figures
from benchmarks.speed.checks import CHECKS
from benchmarks.speed.page import report, write_page
from benchmarks.speed.peers import peer_versions
from benchmarks.speed.plot import draw
from benchmarks.speed.processes import CORES, run
from benchmarks.speed.settings import ROWS

_DOCS = Path(__file__).parents[2] / "docs"
_TRIAL_SCALE = 0.02


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("treebanks", type=Path, help="has {masc,ancora,icon,greynir}/dev.trees, masc/train.trees")
    add("--out", type=Path, default=Path("runs/speed"), help="gets results.json (%(default)s)")
    add("--peers", type=Path, default=Path("runs/peers"), help="their environment, made if absent")
    add("--processor", default=_processor(), help="its name in the docs (default: %(default)s)")
    add("--trial", action="store_true", help="tiny samples; the page and plot go to --out")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--redraw", action="store_true", help="measure nothing, and use the saved results")
    instead("--check", nargs="+", choices=CHECKS, help="print these measurements instead")
    return parser.parse_args()


def _processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return name[1] if name else platform.machine()


def _first_run(bench: Bench) -> float:
    arguments = [*GARDENPATH, "parse", str(bench.file_of("The owl hoots.\n"))]
    first = run(arguments, variables={"NUMBA_CACHE_DIR": str(bench.folder / "empty")})
    if COMPILING not in first.messages:
        sys.exit("the run with an empty cache did not say that it was compiling")
    return first.seconds


def _measure(bench: Bench) -> Figures:
    if len(CORES) < max(row.threads for row in ROWS):
        sys.exit("the row with two threads needs two cores")
    start = time.perf_counter()
    jobs = {row.name: bench.job(row) for row in ROWS}
    scores = {row.name: bench.f1(row) for row in ROWS if row.command == "parse"}
    print(f"F1 is done after {time.perf_counter() - start:.0f} s", file=sys.stderr)
    rows = bench.in_turns(jobs)
    for name, f1 in scores.items():
        rows[name]["f1"] = f1
    ours = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy"))
    versions = f"Python {platform.python_version()}, {ours}, {peer_versions(bench.peers)}"
    results = {"rows": rows, "first_run": _first_run(bench), "versions": versions}
    print(f"the speeds are done after {time.perf_counter() - start:.0f} s", file=sys.stderr)
    return results


def main() -> None:
    arguments = _arguments()
    out = arguments.out / ("trial" if arguments.trial else "")
    out.mkdir(parents=True, exist_ok=True)
    saved = out / "results.json"
    with tempfile.TemporaryDirectory() as folder:
        scale = _TRIAL_SCALE if arguments.trial else 1
        bench = Bench(arguments.treebanks, Path(folder), arguments.peers.absolute(), scale)
        if arguments.check:
            for name in arguments.check:
                print(*CHECKS[name](bench), sep="\n")
            return
        if not arguments.redraw:
            measured = _measure(bench) | {"processor": arguments.processor}
            saved.write_text(json.dumps(measured, indent=1))
    results = json.loads(saved.read_text())
    print(report(results))
    docs, images = (out, out) if arguments.trial else (_DOCS, _DOCS / "images")
    write_page(results, _DOCS / "performance.md", docs / "performance.md")
    draw(results, images / "speed.png")


if __name__ == "__main__":
    main()
