"""Random trees, and reading brackets by the fast and the plain reader."""

import re

import pytest

from gardenpath import GardenpathError, Tree
from gardenpath.files.reading import split_lines
from gardenpath.queries import treebanks
from gardenpath.trees.brackets import read_brackets
from gardenpath.tregex.vocabulary import Vocabulary


def random_tree(rng, label="TOP", depth=3):
    if depth == 0 or (depth < 3 and rng.random() < 0.4):
        return Tree(rng.choice(["NN", "VB"]), [rng.choice("ab")])
    labels = rng.choices(["NP", "VP"], k=rng.choice([1, 1, 2, 3]))
    return Tree(label, [random_tree(rng, label, depth - 1) for label in labels])


def read_both_ways(text, size):
    def outcome(read):
        found = []
        try:
            found.extend(read())
        except GardenpathError as error:
            found.append(str(error))
        return found

    blocks = re.findall(rf"(?s).{{1,{size}}}(?:(?<=\r)\n)?", text)
    batches = treebanks.read_arrays(blocks, "it", Vocabulary())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(treebanks, "BATCH_CHARACTERS", size)
        fast = outcome(lambda: (f.brackets(root) for f in batches for root in f.roots))
    return fast, outcome(
        lambda: (str(t) for t, _ in read_brackets(split_lines(blocks), "it", Tree))
    )
