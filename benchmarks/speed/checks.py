"""Further measurements, which `--check` prints. The docs do not state their figures."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import gardenpath
from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import run
from benchmarks.speed.samples import Sentence, count_tokens, run_together, sample
from benchmarks.speed.settings import DEFAULTS, ENGLISH, LARGE, SURPRISAL, Row

_STREAM_TOKENS = 1_000_000
_LONG_SENTENCE = 5_000
_SHORT_SENTENCES = range(18, 23)
_HASWELL = "64bit avx avx2 bmi bmi2 cmov cx16 f16c fma lzcnt popcnt sse4.2 xsave"
_OTHER_BUILDS = {
    "AVX2": {
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": ",".join(f"+{feature}" for feature in _HASWELL.split()),
    },
    "a generic CPU": {"NUMBA_CPU_NAME": "generic"},
}


def _short_sentences(bench: Bench, tokens: float) -> list[Sentence]:
    short = [each for each in bench.dev(ENGLISH) if len(each.tokens) in _SHORT_SENTENCES]
    return sample(short, max(tokens, 1.2 * _LONG_SENTENCE))


def gpt2(bench: Bench) -> Iterator[str]:
    """Any tool for surprisal that is built on GPT-2 does at least its bare forward pass."""
    rows = SURPRISAL, SURPRISAL._replace(flags="--measures all"), Row("gpt2", command="peer")
    sentences = bench.job(SURPRISAL)[1]
    found = bench.in_turns({row.name: (bench.command(row), sentences) for row in rows})
    for name, figures in found.items():
        yield f"{name}: {figures['speed']:,.0f} tokens a second"


def length(bench: Bench) -> Iterator[str]:
    """A long sentence is made of short ones run together, so both sides have the same words."""
    for row in DEFAULTS:
        command = bench.command(row, "tokens")
        short = _short_sentences(bench, row.tokens * bench.scale)
        long = run_together(short, _LONG_SENTENCE)
        found = bench.in_turns({"short": (command, short), "long": (command, long)})
        yield (
            f"{row.name}: a token takes {found['short']['speed'] / found['long']['speed']:.2f} "
            f"times as long in a sentence of {_LONG_SENTENCE:,} tokens as in one of 20"
        )


def memory(bench: Bench) -> Iterator[str]:
    """The stream is of training sentences, so that new words keep coming."""
    paths = [bench.treebanks / name / "train.trees" for name in ("masc", "craft")]
    stream, tokens = [], 0
    for sentence in cycle(map(Sentence.of, gardenpath.read_trees(paths))):
        stream.append(sentence)
        if (tokens := tokens + len(sentence.tokens)) >= _STREAM_TOKENS * bench.scale:
            break
    long = run_together(_short_sentences(bench, 0), _LONG_SENTENCE)[:1]
    jobs = [(ENGLISH, stream[::10]), (ENGLISH, stream), (LARGE, stream[::20])]
    jobs += [(row._replace(flags="--beam 100"), long) for row in DEFAULTS]
    for row, sentences in jobs:
        peak = bench.run(bench.command(row), sentences).megabytes
        size = f"{count_tokens(sentences):,} tokens in {len(sentences):,} sentences"
        yield f"{row.name}: {peak:.0f} MB at most, for {size}"


def arithmetic(bench: Bench) -> Iterator[str]:
    """How near the matrix products come to the peak of our inner loop, which never uses AMX."""
    samples = [bench.job(row)[1] for row in DEFAULTS]
    paths = [bench.file_of("".join(f"{s.text}\n" for s in chosen)) for chosen in samples]
    found = json.loads(run([sys.executable, "-m", "benchmarks.speed.arithmetic", *paths]).output)
    for kind, peak in found["peaks"].items():
        yield f"peak, {kind}: {peak / 1e9:.0f} G multiply-adds a second"
    for (name, profile), chosen in zip(found["profiles"].items(), samples, strict=True):
        for stage in ("search", "encoder"):
            seconds, work = profile[stage]
            if work:
                yield (
                    f"{name}, {stage}: {work / count_tokens(chosen) / 1e6:.2f} M a token, at "
                    f"{work / seconds / found['peaks'][profile['precision']]:.0%} of the peak"
                )


def builds(bench: Bench) -> Iterator[str]:
    """The kernels are built for other x86-64 processors, and run on this one."""
    some = sample(bench.dev(ENGLISH), 10_000 * bench.scale)
    for row in DEFAULTS:
        native, sentences = bench.job(row)
        commands = {"this core": native}
        for name, variables in _OTHER_BUILDS.items():
            cache = {"NUMBA_CACHE_DIR": str(bench.folder / "builds")}
            commands[name] = replace(native, variables=tuple((variables | cache).items()))
        found = bench.in_turns({name: (each, sentences) for name, each in commands.items()})
        trees = {name: bench.run(each, some).output.splitlines() for name, each in commands.items()}
        for name in commands:
            same = sum(a == b for a, b in zip(trees[name], trees["this core"], strict=True))
            yield (
                f"{row.name}, built for {name}: {found[name]['speed']:,.0f} tokens a second, "
                f"and {same} of {len(some)} trees as on this core"
            )


CHECKS = {check.__name__: check for check in (gpt2, length, memory, arithmetic, builds)}
