"""How far the slack and precedents move surprisals, and how far 8-bit rounding does.

python benchmarks/slack_error.py TREES... [--tokens 10000]

Sentences are taken at even steps through each treebank, and read at `surprisal`'s defaults.
"""

import argparse
import warnings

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


def sample(path: str, tokens: int) -> list[list[str]]:
    sentences = [words for tree in gardenpath.read_trees(path) if (words := tree.leaves())]
    count = min(len(sentences), round(tokens * len(sentences) / sum(map(len, sentences))))
    return [sentences[place * len(sentences) // count] for place in range(count)]


def main() -> None:
    options = argparse.ArgumentParser(description="Measure the error of the search's short cuts.")
    options.add_argument("trees", nargs="+", help="treebanks whose tokens are read")
    options.add_argument("-m", "--model", default="english-incremental")
    options.add_argument("--tokens", type=int, default=10_000, help="about so many from each")
    arguments = options.parse_args()
    warnings.filterwarnings("ignore", ".*is scored as one token")  # a treebank's own tokens
    parser = gardenpath.load(arguments.model)
    sentences = [words for path in arguments.trees for words in sample(path, arguments.tokens)]

    def surprisals(**search: object) -> np.ndarray:
        rows = (parser.surprisal(words, unit="token", **search) for words in sentences)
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
