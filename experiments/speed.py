"""The trade between accuracy and speed: the timing, and its plot."""

import math
import platform
import re
import shutil
import time
import warnings
from functools import cache, partial
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from experiments.study import BASELINE, Study, Trial, kept_json, write_text
from experiments.tables import BEAMS, BRANCHINGS, by_search
from gardenpath import GardenpathWarning, Parser
from gardenpath.files.atomic import atomic_write

_SAMPLE = 100  # sentences, evenly spaced through dev
_REPEATS = 3
_TRIALS = [Trial(beam=beam, branching=branching) for branching in BRANCHINGS for beam in BEAMS]
_STYLES = {2: ("#d55e00", "v"), 5: ("#e69f00", "s"), 10: ("#0072b2", "o"), 0: ("#000000", "x")}


def forget_timings(study: Study) -> None:
    if (study.folder / "timings").exists():
        shutil.rmtree(study.folder / "timings")


def report_speed(study: Study, plot: Path) -> None:
    """Time each search that has no timing yet, and write the table and the plot."""
    f1 = {trial: study.scores(trial).f1 for trial in _TRIALS}
    parser = cache(partial(study.parser, Trial()))
    timings = {
        trial: kept_json(
            study.folder / "timings" / f"{trial.name}.json",
            lambda trial=trial: _time(study, parser(), trial),  # type: ignore[misc]
        )
        for trial in _TRIALS
    }
    speeds = {trial: timing["tokens"] / timing["seconds"] for trial, timing in timings.items()}
    machines = " and ".join(sorted({timing["processor"] for timing in timings.values()}))
    title = f"Tokens a second on one thread of {machines}"
    table = by_search(lambda trial: f"{speeds[trial]:,.0f}")
    write_text(study.folder / "speed.md", f"## {title}\n\n{table}")
    plot.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(plot) as file:
        _figure(f1, speeds, title).savefig(file, format="png", dpi=130)


def _time(study: Study, parser: Parser, trial: Trial) -> dict[str, Any]:
    """The fastest of a few runs, from tokens to trees."""
    dev = study.gold("dev")
    sample = [tree.leaves() for tree in dev[:: math.ceil(len(dev) / _SAMPLE)]]

    def seconds(sentences: list[list[str]]) -> float:
        started = time.perf_counter()
        search = {"beam": trial.beam, "branching": trial.branching}
        list(parser.parse_many(sentences, precision=study.precision, **search))
        return time.perf_counter() - started

    with warnings.catch_warnings(action="ignore", category=GardenpathWarning):
        seconds(sample[:1])  # compiles and packs
        fastest = min(seconds(sample) for _ in range(_REPEATS))
    return {"tokens": sum(map(len, sample)), "seconds": fastest, "processor": _processor()}


def _processor() -> str:
    described = Path("/proc/cpuinfo")
    named = described.exists() and re.search(r"model name\s*: (.+)", described.read_text())
    return named[1] if named else platform.processor() or platform.machine()


def _figure(f1: dict[Trial, float], speeds: dict[Trial, float], speed_label: str) -> Figure:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    figure.suptitle(f"Accuracy against speed: {BASELINE} on dev. The numbers are beams.")
    whole, top = figure.subplots(1, 2)
    best = max(f1.values())
    for axes, floor, title in ((whole, 0.0, "Every search"), (top, best - 3, "The top 3 points")):
        for branching, name in BRANCHINGS.items():
            shown = [t for t in _TRIALS if t.branching == branching and f1[t] >= floor]
            if not shown:
                continue
            colour, marker = _STYLES[branching]
            points = [(speeds[trial], f1[trial]) for trial in shown]
            axes.plot(*zip(*points, strict=True), color=colour, marker=marker, lw=1, label=name)
            for trial, point in zip(shown, points, strict=True):
                if branching in (2, 10):  # the other lines run too close to that of 10
                    offset = (5, 5) if branching == 10 else (-13, -13)
                    axes.annotate(
                        str(trial.beam), point, offset, textcoords="offset points", color=colour
                    )
        axes.set(xscale="log", ylabel="F1", title=title)
        axes.margins(0.08)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.tick_params(labelsize=8)
        axes.grid(alpha=0.3)
    whole.legend(title="Branching", loc="lower left")
    figure.supxlabel(speed_label, fontsize=10)
    return figure
