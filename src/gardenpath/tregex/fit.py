"""Refusing trees on which patterns would give wrong answers."""

import re
from collections.abc import Iterable

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.tregex.syntax import Condition, Labels, Related
from gardenpath.tregex.tree_arrays import TreeArrays


def label_counts(arrays: TreeArrays) -> tuple[dict[str, int], dict[str, int]]:
    """How often each tag occurs, and each label of a phrase."""
    is_phrase = ~arrays.is_word
    is_phrase[arrays.word_nodes - 1] = False

    def counted(labels: np.ndarray) -> dict[str, int]:
        counts, spellings = np.bincount(labels), arrays.vocabulary.spellings
        return {spellings[label]: counts.item(label) for label in np.flatnonzero(counts).tolist()}

    return counted(arrays.label[arrays.word_nodes - 1]), counted(arrays.label[is_phrase])


def dotted_names(patterns: Iterable[Condition]) -> set[str]:
    """Each A.B that is written without spaces, and was read as a relation."""
    parts = (part for pattern in patterns for part in pattern.walk())
    return {part.dotted for part in parts if isinstance(part, Related) and part.dotted}


def refuse_dotted(names: Iterable[str], arrays: TreeArrays) -> None:
    for name in names:
        if arrays.described(Labels(frozenset({name}))).any():
            raise GardenpathError(
                f"the trees have {name}, but in a pattern a dot is a relation: write the label as "
                f"/^{re.escape(name)}$/, or the relation with spaces, as {name.replace('.', ' . ')}"
            )
