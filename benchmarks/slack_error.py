"""How far the slack and precedents move surprisals, and how far 8-bit rounding does.

python benchmarks/slack_error.py TREES... [--tokens 10000]

Sentences are taken at even steps through each treebank, and read at `surprisal`'s defaults.
"""

import argparse

import numpy as np

import gardenpath

# Each is compared with the exact search in the model's own precision.
COMPARED = {
    "The slack and precedents: the defaults, against `--slack 0`": {},
    "8-bit rounding: `int8` against `float32`, both with `--slack 0`": {
        "slack": 0,
        "precision": "float32",
    },
}


def sample(path: str, tokens: int) -> list[gardenpath.Tree]:
    sentences = [tree for tree in gardenpath.read_trees(path) if tree.leaves()]
    total = sum(len(tree.leaves()) for tree in sentences)
    count = min(len(sentences), round(tokens * len(sentences) / total))
    return [sentences[place * len(sentences) // count] for place in range(count)]


def main() -> None:
    options = argparse.ArgumentParser(description="Measure the error of the search's short cuts.")
    options.add_argument("trees", nargs="+", help="treebanks whose tokens are read")
    options.add_argument("-m", "--model", default="english-incremental")
    options.add_argument("--tokens", type=int, default=10_000, help="about so many from each")
    arguments = options.parse_args()
    parser = gardenpath.load(arguments.model)
    sentences = [tree for path in arguments.trees for tree in sample(path, arguments.tokens)]

    def surprisals(**search: object) -> np.ndarray:
        rows = (parser.surprisal(tree, unit="token", **search) for tree in sentences)
        return np.array([row["surprisal"] for sentence in rows for row in sentence])

    exact = surprisals(slack=0)
    print(f"{len(exact):,} tokens; errors in bits\n")
    print("| What moves a surprisal | Mean | 99th percentile | Maximum | Tokens moved over 0.1 |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for what, search in COMPARED.items():
        errors = np.abs(surprisals(**search) - exact)
        figures = f"{errors.mean():.4f} | {np.percentile(errors, 99):.3f} | {errors.max():.2f}"
        print(f"| {what} | {figures} | {(errors > 0.1).sum():,} |", flush=True)


if __name__ == "__main__":
    main()
