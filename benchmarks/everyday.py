"""What F1 on a treebank hides: python -m benchmarks.everyday CASES.tsv TEXT MODEL...

CASES has the columns sentence, label and words: the tree must have a node with that label over
exactly those words. `*` is any label, and `A>B` is a B whose parent is an A. A pair of round
brackets in TEXT is torn if the two are not children of one node.
"""

import argparse
import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import gardenpath
from gardenpath import Tree
from gardenpath.files.reading import read_lines
from gardenpath.text.spelling import plain

EVERY = 100  # of the paragraphs with a bracket, so that a sample spans many articles


def with_parents(tree: Tree) -> Iterator[tuple[Tree, Tree]]:
    """In the order of the words."""
    pending = [(child, tree) for child in reversed(tree.children)]
    while pending:
        node, _ = pair = pending.pop()
        yield pair
        if not node.is_tag:
            pending += [(child, node) for child in reversed(node.children)]


def holds(tree: Tree, label: str, words: str) -> bool:
    return any(
        node.leaves() == words.split()
        and label in ("*", node.label, f"{parent.label}>{node.label}")
        for node, parent in with_parents(tree)
    )


def tears(tree: Tree) -> Iterator[bool]:
    """For each pair of brackets, whether it is torn."""
    unclosed = []
    for node, parent in with_parents(tree):
        word = plain(node.children[0]) if node.is_tag else ""
        if word == "(":
            unclosed.append(parent)
        elif word == ")" and unclosed:
            yield unclosed.pop() is not parent


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("cases", type=Path)
    options.add_argument("text", type=Path)
    options.add_argument("models", nargs="+")
    arguments = options.parse_args()
    cases = list(csv.DictReader(read_lines(arguments.cases), delimiter="\t"))
    paragraphs = "".join(read_lines(arguments.text)).split("\n\n")
    sample = "\n\n".join(islice((p for p in paragraphs if "(" in p), 0, None, EVERY))
    for name in arguments.models:
        parser = gardenpath.load(name)
        missed = [
            case["sentence"]
            for case in cases
            if not holds(parser.parse(case["sentence"]), case["label"], case["words"])
        ]
        torn = [tear for tree in parser.parse_text(sample) for tear in tears(tree)]
        right = f"{len(cases) - len(missed)} of {len(cases)} cases"
        print(f"{name}: {right}; {sum(torn)} of {len(torn)} pairs torn", *missed, sep="\n    ")


if __name__ == "__main__":
    main()
