"""How well a span's share of the k best trees predicts that the span is right.

    python benchmarks/span_shares.py DEV.trees [-m MODEL] [--k-best K]

It reads the command's own JSON. A span is right when `gardenpath eval` would match it, so the root
and spans of punctuation alone are left out.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from gardenpath import Tree, read_trees
from gardenpath.evaluation.matching import matched_pairs, scored_brackets
from gardenpath.evaluation.params import COLLINS

EDGES = (0, 0.5, 0.7, 0.9, 0.99, 1)


def judged_spans(gold: Tree, record: dict[str, Any]) -> Iterator[tuple[float, bool]]:
    kept = [tag not in COLLINS.deleted for _, tag in gold.pos()]
    gold_brackets = scored_brackets(gold.spans()[1:], kept, COLLINS)
    found: list[tuple[str, int, int]] = []
    matched = 0
    for span, share in zip(record["spans"][1:], record["span_shares"][1:], strict=True):
        if brackets := scored_brackets([span], kept, COLLINS):
            found += brackets
            before, matched = matched, len(matched_pairs(gold_brackets, found, COLLINS))
            yield share, matched > before


def area_under_roc(shares: np.ndarray, right: np.ndarray) -> float:
    """The chance that a right span has a larger share than a wrong one. A tie counts half."""
    wrong = np.sort(shares[~right])
    below = sum(np.searchsorted(wrong, shares[right], side) for side in ("left", "right"))
    return float(np.mean(below) / (2 * len(wrong)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dev", help="gold trees")
    parser.add_argument("-m", "--model", default="english")
    parser.add_argument("--k-best", default="16")
    arguments = parser.parse_args()
    command = [sys.executable, "-m", "gardenpath", "parse", arguments.dev, "--input", "trees"]
    command += ["-m", arguments.model, "--k-best", arguments.k_best, "--format", "json"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    pairs = zip(read_trees(arguments.dev), map(json.loads, lines), strict=True)
    judged = [span for gold, record in pairs for span in judged_spans(gold, record)]
    shares, right = (np.array(column) for column in zip(*judged, strict=True))
    print("| Share | Of the spans, % | Mean share | Right, % |\n| --- | ---: | ---: | ---: |")
    names = ("under 0.5", "0.5 to 0.7", "0.7 to 0.9", "0.9 to 0.99", "0.99 to 1", "1")
    rows = [(name, np.digitize(shares, EDGES) == place) for place, name in enumerate(names, 1)]
    for name, chosen in [*rows, ("all", np.ones(len(shares), bool))]:
        if chosen.any():
            print(
                f"| {name} | {100 * chosen.mean():.1f} | {shares[chosen].mean():.2f} "
                f"| {100 * right[chosen].mean():.1f} |"
            )
    print(f"\n{len(shares):,} spans; area under the ROC curve {area_under_roc(shares, right):.3f}")


if __name__ == "__main__":
    main()
