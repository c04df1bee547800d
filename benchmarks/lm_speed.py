"""The time of `surprisal --lm` with GPT-2, against that of the parser and a bare pass together.

python -m benchmarks.lm_speed TREES

Each figure is the CPU time on one thread, less that for one short sentence.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch

import gardenpath
from benchmarks.speed.peer_script import GPT2, forward_pass
from benchmarks.speed.samples import Sentence, count_tokens, sample
from benchmarks.speed.settings import SURPRISAL
from gardenpath.cli.main import main as command

Job = Callable[[list[str]], None]


def surprisal(flags: list[str], lines: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (text := Path(folder, "text.lines")).write_text("\n".join(lines), "utf-8")
        output = ["--threads", "1", "-o", f"{folder}/table.tsv"]
        if status := command(["surprisal", str(text), "--input", "lines", *flags, *output]):
            raise SystemExit(status)


def seconds(job: Job, lines: list[str]) -> float:
    before = time.process_time()
    job(lines)
    return time.process_time() - before


def main() -> None:
    options = argparse.ArgumentParser(description="Time surprisal with a language model.")
    options.add_argument("trees", help="a treebank whose sentences are read")
    options.add_argument("--rounds", type=int, default=3, metavar="N")
    arguments = options.parse_args()
    torch.set_num_threads(1)
    trees = gardenpath.read_trees(arguments.trees)
    sentences = sample(list(map(Sentence.of, trees)), SURPRISAL.tokens)
    lines, one = [sentence.text for sentence in sentences], ["Anna."]
    jobs = partial(surprisal, []), forward_pass, partial(surprisal, ["--lm", GPT2])
    jobs[-1](one)  # for the imports and the kernels
    rounds = [
        [seconds(job, lines) - seconds(job, one) for job in jobs] for _ in range(arguments.rounds)
    ]
    parser, bare, both = map(median, zip(*rounds, strict=True))
    print(
        f"{count_tokens(sentences):,} tokens: the parser {parser:.1f} s, a bare pass {bare:.1f} s"
    )
    print(f"--lm {both:.1f} s, which is {both / (parser + bare):.2f} times their sum")


if __name__ == "__main__":
    main()
