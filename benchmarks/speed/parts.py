"""The parts of the benchmark. Both sides of a ratio are always measured in the same part."""

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, cycle, product
from queue import SimpleQueue
from statistics import median
from typing import Any

import gardenpath
from benchmarks.speed import settings
from benchmarks.speed.bench import COMPILING, GARDENPATH, Bench, Command, parse_command
from benchmarks.speed.peers import peer_command, peer_versions
from benchmarks.speed.processes import CORES, ONE_CORE, run
from benchmarks.speed.samples import ONE_SENTENCE, Sentence, count_tokens, run_together, sample
from benchmarks.speed.settings import (
    DATA_SETS,
    DEFAULTS,
    ENGLISH,
    LARGE,
    MAIN_SETTINGS,
    SETTINGS,
    Setting,
)

Figures = dict[str, Any]

PEERS = ("supar", "roberta-base", "gpt2")
_HASWELL = "64bit avx avx2 bmi bmi2 cmov cx16 f16c fma lzcnt popcnt sse4.2 xsave"
OTHER_BUILDS = {
    "AVX2": {
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": ",".join(f"+{feature}" for feature in _HASWELL.split()),
    },
    "a generic CPU": {"NUMBA_CPU_NAME": "generic"},
}


def f1(bench: Bench) -> Figures:
    """Nothing is timed, so this uses every core."""
    bench.accuracy(ENGLISH, "masc")  # alone, as it may compile
    idle: SimpleQueue[int] = SimpleQueue()
    for core in CORES:
        idle.put(core)

    def score(job: tuple[Setting, str]) -> None:
        core = idle.get()
        try:
            bench.accuracy(*job, (core,))
        finally:
            idle.put(core)

    with ThreadPoolExecutor(len(CORES)) as pool:
        list(pool.map(score, product(reversed(SETTINGS), DATA_SETS)))
    return {data: {s.name: bench.accuracy(s, data)["f1"] for s in SETTINGS} for data in DATA_SETS}


def one_core(bench: Bench) -> Figures:
    surprisal = Command(
        (*GARDENPATH, "surprisal", *settings.WIDE_BEAM.split()), line_for_line=False
    )
    readers = {
        "gpt2": peer_command(bench, "gpt2"),
        "surprisal": surprisal,
        "measures": replace(surprisal, flags=("--measures", "all")),
    }
    figures = _side_by_side(bench, SETTINGS, ONE_CORE, [p for p in PEERS if p not in readers])
    for data, rows in figures.items():
        jobs = {name: (command, _fixed(bench, name, data)) for name, command in readers.items()}
        for name, speed in _in_turns(bench, **jobs).items():
            rows[name] = {"speed": speed, "start_up": bench.start_up(readers[name]).seconds}
    return {**figures, "running_text": _running_text(bench), "peers": peer_versions(bench.peers)}


def all_cores(bench: Bench) -> Figures:
    return _side_by_side(bench, MAIN_SETTINGS, CORES, PEERS)


def _side_by_side(
    bench: Bench, chosen: list[Setting], cores: tuple[int, ...], peers: Sequence[str]
) -> Figures:
    figures: Figures = {data: {} for data in DATA_SETS}
    for data, rows in figures.items():
        for setting in chosen:
            command = parse_command(setting, threads=len(cores))
            rows[setting.name] = bench.speed(command, bench.sized(setting, data, len(cores)))
            rows[setting.name]["f1"] = bench.accuracy(setting, data)["f1"]
        for peer in peers:
            rows[peer] = bench.speed(peer_command(bench, peer).on(cores), _fixed(bench, peer, data))
    return figures


def _fixed(bench: Bench, name: str, data: str) -> list[Sentence]:
    return sample(bench.dev[data], settings.SAMPLE_TOKENS[name] * bench.scale)


def _running_text(bench: Bench) -> Figures:
    """MASC dev's own documents, whose sentences the command must find too."""
    paths = sorted(
        path for path in (bench.treebanks / "masc/text/dev").rglob("*") if path.is_file()
    )
    text = "".join(f"{path.read_text('utf-8')}\n\n" for path in paths)
    text = text[: round(len(text) * bench.scale)] + "\n"
    command = parse_command(ENGLISH, "text")
    trees = bench.run(command, [Sentence([], text)]).output.splitlines()
    tokens = [word for tree in trees for word in gardenpath.Tree.from_string(tree).leaves()]
    passes = round(count_tokens(bench.sized(ENGLISH, "masc")) / len(tokens))
    return bench.speed(command, [Sentence(tokens, text)] * max(1, passes))


def _in_turns(bench: Bench, **rivals: tuple[Command, list[Sentence]]) -> dict[str, float]:
    """Median speeds. The rivals take turns, so that a slow spell of the machine falls on both."""
    rounds = [
        {name: bench.speed(*job)["speed"] for name, job in rivals.items()}
        for _ in range(settings.ROUNDS)
    ]
    return {name: median(speeds[name] for speeds in rounds) for name in rivals}


def threads(bench: Bench) -> Figures:
    if len(CORES) < 2:
        sys.exit("the part 'threads' needs two cores; name the others with --only")
    figures = {}
    for setting in DEFAULTS:
        half = 2 * bench.sized(setting, "masc")
        copies = replace(parse_command(setting), core_sets=(CORES[-2:-1], CORES[-1:]))
        figures[setting.name] = _in_turns(
            bench, threads=(parse_command(setting, threads=2), 2 * half), processes=(copies, half)
        )
    return figures


def _short_sentences(bench: Bench) -> list[Sentence]:
    sentences = chain.from_iterable(bench.dev.values())
    return [sentence for sentence in sentences if len(sentence.tokens) in settings.SHORT_SENTENCES]


def length(bench: Bench) -> Figures:
    figures = {}
    for setting in DEFAULTS:
        command = parse_command(setting, "tokens")
        tokens = max(count_tokens(bench.sized(setting, "masc")), 1.2 * settings.LONG_SENTENCE)
        short = sample(_short_sentences(bench), tokens)
        long = run_together(short, settings.LONG_SENTENCE)
        figures[setting.name] = _in_turns(bench, short=(command, short), long=(command, long))
    return figures


def arithmetic(bench: Bench) -> Figures:
    figures = {}
    for data, dev in bench.dev.items():
        # No sentence is repeated, so that the first pass meets each word for the first time.
        sizes = [
            min(count_tokens(dev), count_tokens(bench.sized(s, data)) / 2) for s in MAIN_SETTINGS
        ]
        samples = [sample(dev, size) for size in sizes]
        paths = [bench.file_of("".join(f"{s.text}\n" for s in chosen)) for chosen in samples]
        output = run([sys.executable, "-m", "benchmarks.speed.arithmetic", *paths]).output
        figures[data] = json.loads(output)
        for profile, chosen in zip(figures[data]["profiles"].values(), samples, strict=True):
            profile["tokens"] = count_tokens(chosen)
    return figures


def memory(bench: Bench) -> Figures:
    """Nothing is timed. The stream is of training sentences, so that new words keep coming."""
    paths = [
        bench.treebanks / data / f"{split}.trees"
        for split in ("train", "dev")
        for data in DATA_SETS
    ]
    stream, tokens = [], 0
    for sentence in cycle(map(Sentence.of, gardenpath.read_trees(paths))):
        stream.append(sentence)
        if (tokens := tokens + len(sentence.tokens)) >= settings.STREAM_TOKENS * bench.scale:
            break
    size = settings.LONG_SENTENCE
    long = run_together(sample(_short_sentences(bench), 1.2 * size), size)[:1]
    jobs = {
        "stream": (parse_command(ENGLISH).on(CORES), stream),
        "tenth": (parse_command(ENGLISH).on(CORES), stream[::10]),
        "large": (parse_command(LARGE).on(CORES), stream[::20]),
    }
    for model, _ in DEFAULTS:
        jobs[model] = (parse_command(Setting(model, settings.WIDE_BEAM), "tokens").on(CORES), long)
    with ThreadPoolExecutor(len(CORES)) as pool:
        peaks = pool.map(lambda job: bench.run(*job).megabytes, jobs.values())
        return dict(zip(jobs, peaks, strict=True))


def start_up(bench: Bench) -> Figures:
    figures: Figures = {s.name: bench.start_up(parse_command(s)).seconds for s in DEFAULTS}
    tree = bench.file_of("(TOP (NP (NN tea)))\n")
    for name, arguments in {"--help": ["--help"], "eval": ["eval", tree, tree]}.items():
        figures[name] = min(run([*GARDENPATH, *arguments]).seconds for _ in range(2))
    with tempfile.TemporaryDirectory() as empty:
        arguments = ["parse", bench.file_of(ONE_SENTENCE[0].text)]
        first = run([*GARDENPATH, *arguments], variables={"NUMBA_CACHE_DIR": empty})
    if COMPILING not in first.messages:
        sys.exit("the run with an empty cache did not say that it was compiling")
    return {**figures, "cold": first.seconds}


def builds(bench: Bench) -> Figures:
    figures: Figures = {}
    some = sample(bench.dev["masc"], 10_000 * bench.scale)
    for setting in DEFAULTS:
        native, sentences = parse_command(setting), bench.sized(setting, "masc")
        expected = bench.run(native, some).output.splitlines()
        rows = figures[setting.name] = {"this core": bench.speed(native, sentences)}
        for name, variables in OTHER_BUILDS.items():
            cache = {"NUMBA_CACHE_DIR": str(bench.folder / "builds")}
            build = replace(native, variables=tuple((variables | cache).items()))
            found = bench.run(build, some).output.splitlines()
            same = sum(one == other for one, other in zip(expected, found, strict=True))
            rows[name] = {**bench.speed(build, sentences), "same": same, "trees": len(some)}
    return figures


PARTS: dict[str, Callable[[Bench], Figures]] = {
    part.__name__.replace("_", "-"): part
    for part in (f1, one_core, all_cores, arithmetic, threads, length, start_up, builds, memory)
}
