"""Lemmas and heads for the trees of a batch, whether they were read or parsed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from gardenpath.nodes.label_sets import LabelEvidence
from gardenpath.nodes.labels import EMPTY_TAG
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.queries.batches import TreeBatch
from gardenpath.tregex.syntax import Labels
from gardenpath.tregex.tree_arrays import count_before
from gardenpath.tregex.vocabulary import NONE

if TYPE_CHECKING:  # a search without lemmas loads no kernel
    from gardenpath.dependencies.analyser import Analyser

_EMPTY = Labels(frozenset({EMPTY_TAG}), basic=True)


def add_dependencies(batch: TreeBatch, analyser: Analyser) -> None:
    """A treebank's empty elements are passed over, since the converter has never seen one."""
    arrays, converter = batch.arrays, analyser.converter
    analyser.require_fit(LabelEvidence(*arrays.label_counts()), batch.file)
    spellings = arrays.vocabulary.spellings
    is_real = arrays.is_word & ~np.roll(arrays.described(_EMPTY), 1)
    words, before = np.flatnonzero(is_real), count_before(is_real)
    is_phrase = ~arrays.is_word & (~np.roll(arrays.is_word, -1) | (arrays.depth == 0))
    phrases = np.flatnonzero(is_phrase & (before[arrays.end] > before[:-1]))

    def symbols(nodes: np.ndarray, of_names: Callable[[list[str]], np.ndarray]) -> np.ndarray:
        distinct, which = np.unique(arrays.label[nodes], return_inverse=True)
        return of_names([spellings[label] for label in distinct.tolist()])[which]

    labels = symbols(phrases, converter.of_labels)
    labels[arrays.depth[phrases] == 0] = converter.of_labels([ROOT_LABEL])[0]
    found = analyser.analyse(
        [spellings[word] for word in arrays.label[words].tolist()],
        np.column_stack([labels, before[phrases], before[arrays.end[phrases]]]),
        np.append(symbols(words - 1, converter.of_tags), labels),
    )
    ids, firsts = np.array(found.heads, np.intp), before[arrays.roots][arrays.tree[words]]
    arrays.set_lemmas(words, found.lemmas)
    arrays.head = np.full(arrays.size, NONE)
    arrays.head[words] = np.where(ids, words[firsts + ids - 1], NONE)
