"""Rebuild the English labeller of function tags: python -m recipes.function_tags --help"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, cycle
from pathlib import Path

from gardenpath.nodes.labels import category
from gardenpath.nodes.node import flatten
from gardenpath.text.spelling import plain
from gardenpath.trees.clean import clean_tree
from gardenpath.trees.tree import Tree, unflatten
from gardenpath.trees.treebank import read_trees
from recipes import craft, masc
from recipes.credits import CREDITS
from recipes.english import VECTORS
from recipes.mending.rules import write_trees
from recipes.running import as_command

Mend = Callable[[Tree], Tree]


def with_tags_of(original: Tree, mended: Tree, counts: Counter[str]) -> Tree | None:
    """The mended tree with the original's function tags, or None if their words do not line up."""
    before, after = _places(original), _places(mended)
    if before[0][1] != after[0][1]:
        return None
    labels = [label for label, _ in after]
    free = defaultdict(list)
    for index, (_, place) in enumerate(after[1:], 1):
        free[place].append(index)
    relabelled = []
    for label, place in before[1:]:
        same = [index for index in free[place] if labels[index] == category(label)]
        if same:
            labels[same[0]] = label
            free[place].remove(same[0])
        elif label != category(label):
            relabelled.append((label.removeprefix(category(label)), place))
    for tags, place in relabelled:
        if free[place]:
            labels[free[place].pop(0)] += tags
        else:
            counts["phrases whose tags are lost"] += 1
    unused = iter(labels)
    return unflatten(
        tuple((next(unused) if isinstance(c, int) else tag, c) for tag, c in flatten(mended))
    )


def _places(tree: Tree) -> list[tuple[str, tuple[int, int]]]:
    """Each phrase's span, counting only real words, since mending moves marks and drops codes."""
    is_real = (
        tag not in ("CODE", "SU") and any(map(str.isalnum, plain(word).replace("RSQUO", "")))
        for word, tag in tree.pos()
    )
    position = [0, *accumulate(is_real)]
    return [(label, (position[start], position[end])) for label, start, end in tree.spans()]


def tagged_trees(source: Path, menders: Sequence[Mend], counts: Counter[str]) -> Iterator[Tree]:
    """The trees of raw files with their function tags. The menders take turns."""
    for tree, mend in zip(read_trees(source, keep_function_tags=True), cycle(menders)):
        if tagged := with_tags_of(tree, mend(clean_tree(tree)), counts):
            yield tagged
        else:
            counts["left out: the words changed"] += 1


def write_treebanks(masc_raw: Path, craft_raw: Path, folder: Path) -> None:
    # Half of the trees stay as they are, so that a parser trained on either kind is served.
    parts: dict[str, tuple[Path, list[Mend]]] = {
        "masc-dev": (masc_raw / "dev", [masc.without_markup]),
        "masc-mended-dev": (masc_raw / "dev", [masc.mend]),
        "masc-train": (masc_raw / "train", [masc.mend, masc.without_markup]),
        "craft-train": (craft_raw / "train", [craft.mend, lambda tree: tree]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (source, menders) in parts.items():
        if not (path := folder / f"{name}.trees").exists():
            counts: Counter[str] = Counter()
            write_trees(tagged_trees(source, menders, counts), path, counts)


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.function_tags.labeller import ENGLISH_LABELLER, LABELLER
    from gardenpath.function_tags.learning import learn_labeller
    from gardenpath.function_tags.tagged_trees import read_tagged
    from gardenpath.model.storage import save_pass

    folder = arguments.output
    write_treebanks(arguments.masc / "raw", arguments.craft / "raw", folder)
    train = read_tagged([folder / "masc-train.trees", folder / "craft-train.trees"])
    dev = read_tagged([folder / "masc-mended-dev.trees"])
    labeller, name = learn_labeller(train, dev, word_vectors=VECTORS), ENGLISH_LABELLER.name
    save_pass(LABELLER, replace(labeller, about=labeller.about | CREDITS[name]), folder / name)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m recipes.function_tags", description="Rebuild the English labeller."
    )
    add = parser.add_argument
    add("--masc", required=True, type=Path, metavar="FOLDER", help="has raw/train and raw/dev")
    add("--craft", required=True, type=Path, metavar="FOLDER", help="has raw/train")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER", help="gets all the work")
    with as_command():
        run(parser.parse_args())


if __name__ == "__main__":
    main()
