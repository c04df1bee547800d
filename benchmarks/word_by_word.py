"""Measure word-by-word reading, and print Markdown tables.

python benchmarks/word_by_word.py speed TREES
python benchmarks/word_by_word.py beams TREES SUITES
"""

import argparse
import math
import time
import tracemalloc
from collections.abc import Iterator
from itertools import chain, cycle, islice
from statistics import fmean, median

import gardenpath
from gardenpath import Parser, State
from gardenpath.incremental.syntaxgym.scoring import run_suites
from gardenpath.incremental.syntaxgym.suites import read_suites
from gardenpath.parser import model_of, open_reader

Sentences = list[list[str]]

LONG_PREFIX = 5000  # tokens


def feed_times(state: State, tokens: list[str]) -> Iterator[float]:
    for token in tokens:
        before = time.perf_counter()
        state = state.feed(token)
        yield 1000 * (time.perf_counter() - before)


def megabytes_held(parser: Parser, sentences: Sentences) -> float:
    """What Python and NumPy hold after reading the sentences from one start, keeping the last."""
    tracemalloc.start()
    state = start = parser.start()
    for tokens in sentences:
        state = start
        for token in tokens:
            state = state.feed(token)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held / 1e6


def speed(parser: Parser, sentences: Sentences) -> None:
    tokens = list(chain(*sentences))
    parser.surprisal("A warm-up, with a nonceword.")
    print("| What | Measured |\n| --- | --- |")
    for beam in (10, 100):
        start = parser.start(beam)
        times = [taken for sentence in sentences for taken in feed_times(start, sentence)]
        print(f"| `feed` at beam {beam}, median | {median(times):.2f} ms |")
    # Each fifth of the long prefix has the same tokens.
    fifth = list(islice(cycle(tokens), LONG_PREFIX // 5))
    times = list(feed_times(parser.start(10), fifth * 5))
    growth = median(times[-len(fifth) :]) / median(times[: len(fifth)])
    print(f"| `feed` in the last fifth of {LONG_PREFIX:,} tokens, over the first | {growth:.2f} |")
    for measures in ("", "all"):
        before = time.perf_counter()
        rows = sum(len(parser.surprisal(sentence, measures=measures)) for sentence in sentences)
        rate = rows / (time.perf_counter() - before)
        print(f"| `surprisal`, {measures or 'default'} columns | {rate:,.0f} tokens/s |")
    for what, read in (
        ("one sentence", sentences[:1]),
        (f"{len(sentences):,} sentences in turn", sentences),
        (f"one prefix of {LONG_PREFIX:,} tokens", [fifth * 5]),
    ):
        held = megabytes_held(Parser(model_of(parser)), read)
        print(f"| Memory, packed model included, after {what} | {held:.0f} MB |", flush=True)


def beams(parser: Parser, sentences: Sentences, paths: list[str], widths: list[int]) -> None:
    suites = read_suites(paths)
    print("| Beam | Perplexity | Over known tokens | SyntaxGym | Its garden paths |")
    print("| ---: " * 5 + "|")
    for beam in widths:
        rows = [row for each in sentences for row in parser.surprisal(each, end=True, beam=beam)]
        overall = 2 ** fmean(row["surprisal"] for row in rows)
        known = 2 ** fmean(row["surprisal"] for row in rows if not row["unknown"])
        reader = open_reader(parser, beam)
        report = run_suites(suites, reader, None, reader.model.conventions)["parser"]
        garden_paths = report["circuits"].get("garden-path effects", math.nan)
        scores = f"{report['score']:.3f} | {garden_paths:.3f}"
        print(f"| {beam:,} | {overall:.1f} | {known:.1f} | {scores} |", flush=True)
    print(f"\n{fmean(row['unknown'] for row in rows):.1%} of {len(rows):,} rows are unknown.")


def main() -> None:
    options = argparse.ArgumentParser(description="Measure word-by-word reading.")
    add = options.add_argument
    add("what", choices=("speed", "beams"))
    add("trees", help="a treebank whose tokens are read")
    add("suites", nargs="*", help="SyntaxGym suites, for beams")
    add("-m", "--model", default="english-incremental")
    add("--every", type=int, default=5, metavar="N", help="read every Nth sentence (default: 5)")
    add("--beams", type=int, nargs="+", default=[1, 10, 100, 400], metavar="N")
    arguments = options.parse_args()
    parser = gardenpath.load(arguments.model)
    trees = islice(gardenpath.read_trees(arguments.trees), 0, None, arguments.every)
    sentences = [tokens for tree in trees if (tokens := tree.leaves())]
    if arguments.what == "speed":
        speed(parser, sentences)
    elif arguments.suites:
        beams(parser, sentences, arguments.suites, arguments.beams)
    else:
        options.error("beams needs SyntaxGym suites")


if __name__ == "__main__":
    main()
