"""Give CRAFT the labels of mended MASC: python -m recipes.craft SOURCE OUT_FILE

CRAFT keeps to the Penn guidelines, so little else changes. docs/conventions.md lists the rules.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import read_trees
from recipes.mending import clauses, pairs, punctuation
from recipes.mending.nodes import Node
from recipes.mending.rules import apply_rules, rule, write_trees


@rule("TITLE", "HEADING", "CAPTION")
def layout_label(phrase: Node) -> bool:
    phrase.dissolve()
    return True


@rule("CIT")
def citation(phrase: Node) -> bool:
    is_aside = phrase.labels[0] == "-LRB-" and not phrase.is_top
    phrase.label = "PRN" if is_aside else "NP"
    return True


# Brackets count in the spans that CRAFT is scored on, so a torn pair is joined only where
# general English has such pairs too.
RULES = (
    layout_label,
    citation,
    clauses.one_top_phrase,
    pairs.torn_apposition,
    pairs.torn_quotes,
    punctuation.separator_tag,
)


def mend(tree: Tree, counts: Counter[str] | None = None) -> Tree:
    """Mend a clean tree."""
    return apply_rules(RULES, tree, counts)


def write_mended(source: StrPath, out: StrPath) -> None:
    """Mend raw files or clean trees."""
    counts: Counter[str] = Counter()
    write_trees((mend(tree, counts) for tree in read_trees(source)), out, counts)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.craft", description="Mend CRAFT.")
    parser.add_argument("source", metavar="SOURCE", help="a folder of .tree files, or a tree file")
    parser.add_argument("out", metavar="OUT_FILE", help="gets one tree a line")
    arguments = parser.parse_args(argv)
    try:
        write_mended(arguments.source, arguments.out)
    except GardenpathError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
