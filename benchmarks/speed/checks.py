"""Further measurements, which `--check` prints."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import gardenpath
from benchmarks.speed.bench import Bench, Figures
from benchmarks.speed.samples import Sentence, count_tokens, run_together, sample
from benchmarks.speed.settings import DEFAULTS, ENGLISH, LARGE, SURPRISAL

_GPT2 = "openai-community/gpt2"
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
    sentences = bench.sample(SURPRISAL)

    def forward_pass() -> Figures:
        lines = [sentence.text for sentence in sentences]
        found = bench.in_process("gpt2", lines[:3], lines, _GPT2)
        return {"speed": count_tokens(sentences) / found["seconds"]}

    rows = [SURPRISAL._replace(flags=flags) for flags in ("", "--measures all", f"--lm {_GPT2}")]
    jobs = {row.name: bench.job(bench.command(row), sentences) for row in rows}
    found = bench.in_turns(jobs | {"gpt2": forward_pass})
    for name, figures in found.items():
        yield f"{name}: {figures['speed']:,.0f} tokens a second"
    parser, _, both, bare = (1 / figures["speed"] for figures in found.values())
    yield f"--lm takes {both / (parser + bare):.2f} times as long as the parser and the bare pass"


def length(bench: Bench) -> Iterator[str]:
    """A long sentence is made of short ones run together, so both sides have the same words."""
    for row in DEFAULTS:
        command = bench.command(row, "tokens")
        short = _short_sentences(bench, row.tokens * bench.scale)
        long = run_together(short, _LONG_SENTENCE)
        found = bench.in_turns(
            {"short": bench.job(command, short), "long": bench.job(command, long)}
        )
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


def builds(bench: Bench) -> Iterator[str]:
    """The kernels are built for other x86-64 processors, and run on this one."""
    some = sample(bench.dev(ENGLISH), 10_000 * bench.scale)
    for row in DEFAULTS:
        native, sentences = bench.command(row), bench.sample(row)
        commands = {"this core": native}
        for name, variables in _OTHER_BUILDS.items():
            cache = {"NUMBA_CACHE_DIR": str(bench.folder / "builds")}
            commands[name] = replace(native, variables=variables | cache)
        found = bench.in_turns(
            {name: bench.job(each, sentences) for name, each in commands.items()}
        )
        trees = {name: bench.run(each, some).output.splitlines() for name, each in commands.items()}
        for name in commands:
            same = sum(a == b for a, b in zip(trees[name], trees["this core"], strict=True))
            yield (
                f"{row.name}, built for {name}: {found[name]['speed']:,.0f} tokens a second, "
                f"and {same} of {len(some)} trees as on this core"
            )


CHECKS = {check.__name__: check for check in (gpt2, length, memory, builds)}
