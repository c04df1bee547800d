"""Time `gardenpath search`, in CPU seconds of whole commands.

    python benchmarks/search_speed.py trees TREES [--pytregex PYTHON] [--tgrep]
    python benchmarks/search_speed.py text TEXT...

On trees, one a line, it is set beside pytregex, which PYTHON must have, and NLTK's tgrep. Each
prints its matches. On text it is set beside `gardenpath parse`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

GARDENPATH = [sys.executable, "-m", "gardenpath"]
PATTERNS = ["NP < PP", "S << (NP $++ (VP << VBN)) !>> SBAR"]
PASSIVE = "VP < (/^VB/ < is|are|was|were|be|been|being) < (VP <# VBN=verb)"
COPIES = 8
TGREP = """
import sys, nltk.tgrep
trees = map(nltk.ParentedTree.fromstring, open(sys.argv[2], encoding="utf-8"))
for nodes in nltk.tgrep.tgrep_nodes(sys.argv[1], trees):
    sys.stdout.writelines(node.pformat(sys.maxsize) + "\\n" for node in nodes)
"""


def cost(command: list[str]) -> tuple[float, float]:
    """Seconds, and the peak of memory in MB."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"this failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def show(name: str, measured: tuple[float, float], base: float) -> None:
    seconds, megabytes = measured
    print(f"{name:44} {seconds:7.2f} s {seconds / base:7.2f} x {megabytes:6.0f} MB", flush=True)


def on_trees(arguments: argparse.Namespace) -> None:
    [path] = arguments.files
    cost([*GARDENPATH, "search", "NP", os.devnull])  # so that the first is no slower
    for pattern in PATTERNS:
        print(pattern)
        ours = cost([*GARDENPATH, "search", pattern, path])
        show("  search", ours, ours[0])
        if arguments.pytregex:
            theirs = cost([arguments.pytregex, "-m", "pytregex", "pattern", pattern, path])
            show("  pytregex", theirs, ours[0])
        if arguments.tgrep:
            spelled = pattern.replace("$++", "$..")
            show("  tgrep", cost([sys.executable, "-c", TGREP, spelled, path]), ours[0])
    with tempfile.NamedTemporaryFile() as copies:
        for _ in range(COPIES):
            copies.write(Path(path).read_bytes())
        copies.flush()
        many = cost([*GARDENPATH, "search", pattern, copies.name])
        show(f"  search, in {COPIES} copies of the file", many, ours[0])


def on_text(arguments: argparse.Namespace) -> None:
    cost([*GARDENPATH, "parse", os.devnull])
    parse = cost([*GARDENPATH, "parse", *arguments.files])
    show("parse", parse, parse[0])
    for name, command in {
        "search NP < PP": ["search", PATTERNS[0], "--input", "text"],
        "search, passives as a concordance": ["search", PASSIVE, "--input=text", "--format=kwic"],
        "complexity": ["complexity"],
    }.items():
        show(name, cost([*GARDENPATH, *command, *arguments.files]), parse[0])


def main() -> None:
    parser = argparse.ArgumentParser(description="Time gardenpath search.")
    parser.add_argument("kind", choices=["trees", "text"])
    parser.add_argument("files", nargs="+")
    parser.add_argument("--pytregex", metavar="PYTHON")
    parser.add_argument("--tgrep", action="store_true")
    arguments = parser.parse_args()
    (on_trees if arguments.kind == "trees" else on_text)(arguments)


if __name__ == "__main__":
    main()
