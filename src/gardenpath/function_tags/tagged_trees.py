"""A treebank's function tags, with its trees as flat arrays like those of the search's results."""

from array import array
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gardenpath.files.names import printable_name
from gardenpath.files.reading import StrPath
from gardenpath.nodes.labels import category
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.trees.treebank import read_trees


class TaggedTrees(NamedTuple):
    files: list[str]
    labels: list[str]  # without their function tags
    tags: list[str]
    words: list[str]  # of all the trees
    word_tags: np.ndarray
    spans: np.ndarray  # label, first word, last word + 1; parents first
    functions: list[str]  # the function tags of each span, such as -LOC-PRD


def read_tagged(paths: Sequence[StrPath], encoding: str = "utf-8") -> TaggedTrees:
    labels, words, written = {ROOT_LABEL: 0}, list[str](), list[str]()
    tags: dict[str, int] = {}
    shared: dict[str, str] = {}  # one string for each word and label, to save memory
    word_tags, spans = array("q"), array("q")
    # Twice, as keeping function tags also keeps those on tags, which the parser does not give.
    plain = read_trees(paths, encoding=encoding)
    for tree in read_trees(paths, encoding=encoding, keep_function_tags=True):
        pairs = next(plain).pos()
        for label, start, end in tree.spans() if pairs else ():
            number = labels.setdefault(category(label), len(labels))
            spans.extend((number, len(words) + start, len(words) + end))
            written.append(shared.setdefault(label, label))
        words += [shared.setdefault(word, word) for word, _ in pairs]
        word_tags.extend(tags.setdefault(tag, len(tags)) for _, tag in pairs)
    return TaggedTrees(
        [printable_name(path) for path in paths],
        list(labels),
        list(tags),
        words,
        np.array(word_tags, np.int64),
        np.array(spans, np.int64).reshape(-1, 3),
        _functions(written),
    )


def _functions(labels: list[str]) -> list[str]:
    """Each label's function tags. The same tags in another order get the commoner spelling."""
    spellings: dict[frozenset[str], str] = {}
    functions = {}
    for label, _ in Counter(labels).most_common():
        function = label.removeprefix(category(label))
        functions[label] = spellings.setdefault(frozenset(function.split("-")), function)
    return [functions[label] for label in labels]
