"""What the converter's network reads of some trees, as rows of numbers."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from gardenpath.dependencies.converter import DEPENDENT_PATHS, HEAD_PATHS, WORD_PATHS, Converter
from gardenpath.dependencies.kernel import Nodes
from gardenpath.kernels.trees.links import NO_NODE, Links, follow, links_of
from gardenpath.model.features import FEATURES
from gardenpath.model.lexicon import Lexicon
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.trees.columns import Columns


class SymbolTrees(NamedTuple):
    """Some trees, with the words counted through them all."""

    words: Sequence[str]
    spans: np.ndarray  # as `links_of` takes them
    symbols: np.ndarray  # the converter's, for the words' tags and then for the spans' labels


class Inputs(NamedTuple):
    rows: np.ndarray  # [word] -> its FEATURES, and then a row of `embed_place` for each path
    starts: np.ndarray  # [tree] -> its first word; and then the end
    nodes: Nodes


def symbol_trees(converter: Converter, trees: Sequence[Columns]) -> SymbolTrees:
    """A root may have any label, and a tree may be empty."""
    words, tags, labels, spans = list[str](), list[str](), list[str](), list[tuple[int, ...]]()
    for tree in filter(attrgetter("words"), trees):
        edges = zip(tree.starts, tree.ends, strict=True)
        spans += [(0, len(words) + start, len(words) + end) for start, end in edges]
        words += tree.words
        tags += tree.tags
        labels += [ROOT_LABEL, *tree.labels[1:]]
    symbols = np.append(converter.of_tags(tags), converter.of_labels(labels))
    return SymbolTrees(words, np.array(spans, np.int64), symbols)


def inputs_of(converter: Converter, lexicon: Lexicon, trees: SymbolTrees) -> Inputs:
    words, spans, symbols = trees
    links, count = links_of(spans, len(words)), len(symbols)
    symbols, relatives = np.append(symbols, 0), links._asdict() | _highest_nodes(links)

    def table_rows(paths: Sequence[str], nodes: int) -> np.ndarray:
        found = symbols[follow(paths, np.arange(nodes), relatives)]
        return found + converter.symbols * np.arange(len(paths))

    features = lexicon.encode([words])[:-1, : len(FEATURES)]
    rows = np.hstack([features, table_rows(WORD_PATHS, len(words))], dtype=np.int32)
    roots = np.flatnonzero(links.parent == NO_NODE)  # the last is the row for NO_NODE itself
    nodes = Nodes(links, table_rows(DEPENDENT_PATHS, count), table_rows(HEAD_PATHS, count), roots)
    return Inputs(rows, np.append(links.first_word[roots[:-1]], len(words)), nodes)


def _highest_nodes(links: Links) -> dict[str, np.ndarray]:
    """For each word, the highest node that starts there, and the highest that ends there."""
    found = {}
    sides = {"opened": (links.left, links.first_word), "closed": (links.right, links.last_word)}
    for name, (sister, edge) in sides.items():
        highest = np.flatnonzero((sister != NO_NODE) | (links.parent == NO_NODE))
        found[name] = np.empty_like(edge)
        found[name][edge[highest]] = highest
    return found
