"""english-large beside roberta-base's bare forward pass: python -m benchmarks.speed.large TREEBANKS

It stands apart because it needs the extra `transformer`, and none of the other peers.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.speed.bench import Bench, Command, parse_command
from benchmarks.speed.samples import sample
from benchmarks.speed.settings import SAMPLE_TOKENS, Setting

ROUNDS = 3
STREAM_TOKENS = 60_000


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("treebanks", type=Path)
    options.add_argument("--model", default="english-large")
    arguments = options.parse_args()
    ours = parse_command(Setting(arguments.model))
    script = str(Path(__file__).with_name("peer_script.py"))
    bare = Command((sys.executable, "-P", script, "roberta-base"), line_for_line=False)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.treebanks, Path(folder), Path(), 1)
        sentences = sample(bench.dev["masc"], 2 * SAMPLE_TOKENS["roberta-base"])
        ratios = []
        for _ in range(ROUNDS):
            speed, bound = (bench.speed(command, sentences)["speed"] for command in (ours, bare))
            ratios.append(speed / bound)
            print(f"{speed:.0f} tokens a second against {bound:.0f}: {ratios[-1]:.2f}×", flush=True)
        print(f"median {median(ratios):.2f}×; start-up {bench.start_up(ours).seconds:.2f} s")
        for tokens in (STREAM_TOKENS // 10, STREAM_TOKENS):
            peak = bench.run(ours, sample(bench.dev["craft"], tokens)).megabytes
            print(f"{peak:.0f} MB on {tokens:,} tokens", flush=True)


if __name__ == "__main__":
    main()
