"""Trees of the kinds that the treebanks have too few of, made by rule from those that they have."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from gardenpath import Tree, read_trees
from recipes.mending.nodes import Node
from recipes.mending.rules import write_trees
from recipes.variants import garden_paths, questions, registers

# It is given the top phrase of a tree, which it may take apart, and returns another, or None.
Maker = Callable[[Node, random.Random], Node | None]

MAKERS: dict[str, Maker] = {
    "subject question": questions.subject_question,
    "late verb": questions.question_with_late_verb,
    "inverted question": questions.inverted_question,
    "long subject": questions.question_with_long_subject,
    "headline": registers.headline,
    "caption": registers.caption,
    "instruction": registers.instruction,
    "list item": registers.list_item,
    "learner": registers.learners_sentence,
    "fronted clause": garden_paths.without_comma,
}
# These join parts of two trees: how to take each part, and how to join them.
JOINERS: dict[str, tuple[Maker, Maker, Callable[[Node, Node], Node]]] = {
    "reduced relative": (
        garden_paths.reduced_relative,
        garden_paths.predicate,
        garden_paths.as_subject,
    ),
    "fronted verb": (garden_paths.clause_to_verb, garden_paths.main_clause, garden_paths.fronted),
    "relative subject": (
        questions.noun_with_relative,
        questions.copular_clause,
        questions.with_subject,
    ),
}
_LONGEST = 30  # tokens in a tree that serves


def write_variants(sources: Iterable[Path], wanted: Mapping[str, int], output: Path) -> None:
    trees = (tree for source in sources for tree in read_trees(source))
    short = [tree for tree in trees if len(tree.leaves()) <= _LONGEST]
    counts: Counter[str] = Counter()
    write_trees(variants(short, wanted, counts), output, counts)


def variants(
    trees: Sequence[Tree], wanted: Mapping[str, int], counts: Counter[str]
) -> Iterator[Tree]:
    """At most so many of each kind."""
    trees = list(trees)
    for kind, most in wanted.items():
        rng = random.Random(kind)
        rng.shuffle(trees)
        if kind in MAKERS:
            made = _made(MAKERS[kind], trees, rng)
        else:
            first, second, join = JOINERS[kind]
            made = map(join, _made(first, trees, rng), _made(second, trees[::-1], rng))
        for _, top in zip(range(most), made, strict=False):
            counts[kind] += 1
            yield Tree("TOP", [top.to_tree()])


def _made(maker: Maker, trees: Sequence[Tree], rng: random.Random) -> Iterator[Node]:
    for tree in trees:
        if tree.children[0].label == "S" and (top := maker(Node.from_tree(tree).children[0], rng)):
            yield top
