"""Parse a large corpus while its files change and its processes are killed, and check the outcome.

    python benchmarks/soak.py TEXT FOLDER [--tokens N] [--kills N] [-- FLAG OF PARSE...]

TEXT is any prose, which is repeated as needed. FOLDER, which must be new, takes the corpus and its
trees. The outputs must be those of an undisturbed run over the final files, and have the words of
each line. Every line with words starts with its own serial number, so a record that is lost,
repeated or out of place shows. The exit status is 1 if any check fails.
"""

import argparse
import filecmp
import gzip
import os
import random
import re
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle, islice, zip_longest
from pathlib import Path

import psutil  # which Dask brings

from gardenpath.corpus.outputs import STALE
from gardenpath.decoding.settings import MAX_TOKENS
from gardenpath.files.reading import read_blocks, read_lines
from gardenpath.io.journal import NAME
from gardenpath.nodes.node import escape
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text

DIFFERENT_SENTENCES = 50_000
GROWTH = 1.15  # the most that memory may grow after the first quarter of a run
AWKWARD_SHARE = 0.02
BLANK = ("", " \t ", "\ufeff", "\u200b\u2060")
AWKWARD = (
    *BLANK,
    "( ) ((( f(x) :-) -LRB- ] }",
    "<b> &amp; \\ \" ' % $ # =A1",
    "漢字 🐎 Ωμέγα שלום e\u0301",
    "tab\tand\u00a0no-break\u2028and\x0cfeed",
    "nul\0 \x1b[0m",
    ", " * 60,
    "x" * 2_000,
    "“ curly ” — … ’s",
)
LEAF = re.compile(r" ([^ ()]+)\)")


def write_file(path: Path, prose: Iterator[str], tokens: float, rng: random.Random) -> None:
    """It has a very long sentence, and one past the limit."""
    lines, size = [], 0
    while size < tokens:
        lines.append(rng.choice(AWKWARD) if rng.random() < AWKWARD_SHARE else next(prose))
        size += 0 if lines[-1] in BLANK else len(lines[-1].split())
    words = " ".join(line for line in lines[:1000] if line not in BLANK).split()
    for length in (min(len(words), 2000), MAX_TOKENS + 1):
        lines.insert(rng.randrange(len(lines)), " ".join(rng.choices(words, k=length)))
    lines = [x if x in BLANK else f"{path.name[:3]}.{n} {x}" for n, x in enumerate(lines)]
    data = rng.choice(("\n", "\r\n")).join(lines).encode(rng.choice(("utf-8", "utf-8-sig")))
    path.write_bytes(gzip.compress(data, 1) if path.suffix == ".gz" else data)


def edit(path: Path) -> None:
    line = f"\nThis line came at {time.time_ns()} .".encode()
    with path.open("ab") as file:
        file.write(gzip.compress(line) if path.suffix == ".gz" else line)


def output_of(source: Path) -> str:
    return f"{source.name.removesuffix('.gz')}.trees"


def finished(folder: Path) -> dict[str, int]:
    """When each visible output was written."""
    times = {}
    for path in folder.glob("[!.]*"):
        with suppress(FileNotFoundError):
            times[path.name] = path.stat().st_mtime_ns
    return times


class Run:
    """One `gardenpath parse`, watched until it ends."""

    def __init__(self, command: list[str], out: Path) -> None:
        self.out, self.before = out, finished(out)
        with (out.parent / "log").open("ab") as log:
            self.process = psutil.Popen([*command, out], stderr=log, start_new_session=True)
        self.peaks: Counter[int] = Counter()  # [outputs written] -> bytes, in the command itself
        self.worker_peak = self.workers_killed = 0

    def workers(self) -> list[psutil.Process]:
        found = []
        with suppress(psutil.Error):
            found = [p for p in self.process.children() if "spawn_main" in " ".join(p.cmdline())]
        return found

    def watch(self, plan: dict[int, Callable[["Run"], None]], status: int) -> None:
        """Each act of the plan comes once the run has written that many outputs."""
        try:
            while self.process.poll() is None:
                written = len(finished(self.out).items() - self.before.items())
                with suppress(psutil.Error):
                    self.peaks[written] = max(self.peaks[written], self.process.memory_info().rss)
                    sizes = (worker.memory_info().rss for worker in self.workers())
                    self.worker_peak = max([self.worker_peak, *sizes])
                if plan and min(plan) <= written:
                    plan.pop(min(plan))(self)
                time.sleep(0.2)
        finally:
            self.kill()
        require(not plan, "a run ended before it was disturbed: see the log, or give more tokens")
        require(self.process.returncode == status, f"exit status {self.process.returncode}")

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def kill_a_worker(self) -> None:
        for worker in self.workers()[:1]:
            worker.kill()
            self.workers_killed += 1

    def report(self, title: str, must_be_flat: bool) -> None:
        quarter = max(1, max(self.peaks) // 4)
        early = max(size for written, size in self.peaks.items() if written <= quarter)
        peak = max(self.peaks.values())
        print(
            f"{title}: {len(finished(self.out))} outputs, {self.workers_killed} workers killed; "
            f"peak {early >> 20} MB in its first quarter, {peak >> 20} MB in all, "
            f"{self.worker_peak >> 20} MB in a worker",
            flush=True,
        )
        require(not must_be_flat or peak <= GROWTH * early, "memory grew")


def disturb(command: list[str], corpus: Path, out: Path, kills: int, rng: random.Random) -> None:
    """The killed runs do about half of the files, and the last one does the rest."""
    share = max(2, len(list(corpus.iterdir())) // (2 * max(kills, 1)))
    changed: set[str] = set()

    def sources(done: bool) -> list[Path]:
        outputs = finished(out)
        return [p for p in sorted(corpus.iterdir()) if (output_of(p) in outputs) == done]

    def meddle(run: Run) -> None:
        edit(sources(done=False)[0])  # which is being parsed
        run.kill_a_worker()

    for number in range(kills + 1):
        run, is_last = Run(command, out), number == kills
        if is_last:
            run.watch(dict.fromkeys(range(1, len(sources(done=False)) - 1, share), meddle), 0)
        else:
            run.watch({1: meddle, share: Run.kill}, -signal.SIGKILL)
        run.report("resumed" if is_last else "killed", must_be_flat=is_last)
        require(run.workers_killed > 0, "no worker was killed")
        redone = {name for name, _ in run.before.items() - finished(out).items()} - changed
        # Killed between an output and its entry in the journal, a run does that one again.
        require(len(redone) <= 1, f"{len(redone)} finished outputs were written again")
        if not is_last:
            edited, moved = rng.sample(sources(done=True), 2)
            edit(edited)
            moved.unlink() if number % 3 == 1 else moved.rename(corpus / f"z{moved.name}")
            changed |= {output_of(edited), output_of(moved)}


def check(source: Path, output: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for number, (line, tree) in enumerate(zip_longest(read_lines(source), read_lines(output)), 1):
        where = f"{output}, line {number}"
        require(line is not None and tree is not None, f"{where}: records and lines differ")
        tokens = [] if line.rstrip("\r\n") in BLANK else escape(line).split()
        require(LEAF.findall(tree) == tokens, f"{where}: other words")
        is_flat = len(tokens) > 1 and tree.count("(XX ") == tree.count("(") - 1 == len(tokens)
        require(is_flat == (len(tokens) > MAX_TOKENS), f"{where}: flat is {is_flat}")
        counts.update({"records": 1, "flat trees": is_flat, "tokens": len(tokens)})
    return counts


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {fault}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tokens", type=int, default=50_000_000)
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--kills", type=int, default=5)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("flags", nargs="*", help="passed on to gardenpath parse")
    arguments = parser.parse_intermixed_args()
    rng = random.Random(1)
    corpus, out, plain = (arguments.folder / name for name in ("in", "out", "plain"))
    corpus.mkdir(parents=True)
    found = running_text(read_blocks(arguments.text), arguments.text, Conventions())
    prose = cycle(" ".join(sentence.tokens) for sentence in islice(found, DIFFERENT_SENTENCES))
    for number in range(arguments.files):
        path = corpus / f"{number:03}.txt{'.gz' if number % 3 == 0 else ''}"
        write_file(path, prose, arguments.tokens / arguments.files, rng)

    parse = [sys.executable, "-m", "gardenpath", "parse", str(corpus), "--input", "tokens"]
    parse += arguments.flags
    cluster = ["--cluster", "local", "--threads", str(arguments.workers)]
    disturb([*parse, *cluster, "--out-dir"], corpus, out, arguments.kills, rng)
    (run := Run([*parse, "--out-dir"], plain)).watch({}, 0)
    run.report("undisturbed", must_be_flat=True)

    names = {output_of(path): path for path in corpus.iterdir()}
    require({p.name for p in out.iterdir()} - {NAME, STALE} == set(names), "missing or stray files")
    for name in names:
        require(filecmp.cmp(out / name, plain / name, shallow=False), f"{name} differs")
    counts = sum((check(path, out / name) for name, path in names.items()), Counter[str]())
    print("passed:", ", ".join(f"{count:,} {name}" for name, count in counts.most_common()))


if __name__ == "__main__":
    main()
