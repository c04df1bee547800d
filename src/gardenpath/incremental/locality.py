"""The costs of Gibson's (2000) dependency locality theory. docs/measures.md defines them."""

from collections.abc import Sequence

import numpy as np

from gardenpath.dependencies.analyser import Analyser
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import Word
from gardenpath.trees.tree import Tree

_PARTS_OF_NAMES = ("amod", "compound", "fixed", "flat", "goeswith")
_ARGUMENTS = ("ccomp", "csubj", "iobj", "nsubj", "obj", "xcomp")


def dependency_measures(tree: Tree, analyser: Analyser) -> dict[str, np.ndarray]:
    """Each of `DEPENDENCY_MEASURES`, for each token."""
    columns = Columns.of_tree(tree)
    words = analyser.of_columns(columns).words(columns.words, columns.tags)
    return {
        "upos": np.array([word.upos for word in words]),
        "integration_cost": integration_costs(words),
        "storage_cost": storage_costs(words),
    }


def _relation(word: Word) -> str:
    return word.deprel.partition(":")[0]


def _is_referent(word: Word) -> bool:
    """Whether it brings a new thing or event into the discourse."""
    is_content = word.upos in ("NOUN", "PROPN", "VERB") and _relation(word) not in _PARTS_OF_NAMES
    return is_content or word.deprel == "cop"


def integration_costs(words: Sequence[Word]) -> np.ndarray:
    """1 for a referent, and for each arc that ends at the word, 1 for each referent under it."""
    costs = np.array([_is_referent(word) for word in words], np.int64)
    up_to = [0, *np.cumsum(costs).tolist()]  # by id
    for word in words:
        if word.head and word.deprel != "punct":
            first, last = sorted((word.id, word.head))
            costs[last - 1] += up_to[last - 1] - up_to[first]
    return costs


def storage_costs(words: Sequence[Word]) -> np.ndarray:
    """After each word, how many later words are already required."""
    required_from = list(range(len(words) + 1))  # by id
    for word in words:
        head = word.head if word.deprel != "punct" else 0
        if head and _relation(word) in _ARGUMENTS:
            required_from[word.id] = min(required_from[word.id], head)
        while head and required_from[head] > word.id:
            required_from[head], head = word.id, words[head - 1].head
    started = np.bincount(required_from[1:], minlength=len(words) + 1)[1:]
    return np.cumsum(started - 1)
