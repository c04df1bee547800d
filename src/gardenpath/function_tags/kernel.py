"""Function tags: finding the heads of finished trees, and choosing each phrase's tags."""

from typing import NamedTuple

import numpy as np

from gardenpath.function_tags.labeller import SYMBOL_PATHS, Labeller
from gardenpath.kernels.jit.compiling import as_int, entry, kernel
from gardenpath.kernels.simd.matrices import Matrices, Packer, Stage, multiply, new_stage
from gardenpath.kernels.simd.vectors import (
    LANES,
    add_row,
    aligned,
    copy_row,
    load,
    maximum,
    padded,
    store,
)
from gardenpath.kernels.trees.links import NO_NODE, Links

_GROUP = 48  # phrases that go through the network together


class Heads(NamedTuple):
    """Two more links of each node."""

    head: np.ndarray  # the head word
    complement: np.ndarray  # the head word of a phrase after it: "barn" for "in the barn"


class Layers(NamedTuple):
    symbols: np.ndarray  # [path, symbol, first]
    matrices: Matrices  # from words to the first layer, to the second, and to the scores
    allowed: np.ndarray  # [label, function]


class Scratch(NamedTuple):
    """Scratch space, with a row for each phrase of a group."""

    rows: np.ndarray  # 0, 1, 2...
    words: np.ndarray
    first: np.ndarray
    second: np.ndarray
    scores: np.ndarray
    stage: Stage


def pack_layers(labeller: Labeller) -> Layers:
    weights, packer = labeller.weights, Packer(quantized=False)
    for name in ("first", "second", "output"):
        packer.add(weights[name], weights.get(f"{name}_bias"))
    symbols = weights["embed_symbol"].reshape(len(SYMBOL_PATHS), -1, len(weights["second"]))
    return Layers(symbols, packer.finish(), labeller.allowed)


def new_scratch(layers: Layers) -> Scratch:
    widths = [*layers.matrices.layout["inputs"].tolist(), padded(layers.allowed.shape[1])]
    words, first, second, scores = (aligned((_GROUP, width)) for width in widths)
    return Scratch(np.arange(_GROUP), words, first, second, scores, new_stage(_GROUP, max(widths)))


@entry
def find_heads(links: Links, symbols: np.ndarray, head_costs: np.ndarray, heads: Heads) -> None:
    """Fill arrays that are all NO_NODE."""
    for node in range(len(symbols) - 1):
        if links.first[node] == NO_NODE:
            heads.head[node] = node
    for node in range(len(symbols) - 2, -1, -1):  # children first
        if links.first[node] != NO_NODE:
            child = _head_child(links, node, symbols, head_costs[symbols[node]])
            heads.head[node], heads.complement[node] = heads.head[child], heads.complement[child]
            if heads.complement[node] == NO_NODE:
                _find_complement(links, node, links.right[child], symbols, heads)


@kernel
def _head_child(links: Links, phrase: int, symbols: np.ndarray, costs: np.ndarray) -> int:
    head = links.first[phrase]
    child = links.right[head]
    while child != NO_NODE:
        cost, lowest = costs[symbols[child]], costs[symbols[head]]
        if cost < lowest or (cost == lowest and cost % 2):
            head = child
        child = links.right[child]
    return head


@kernel
def _find_complement(
    links: Links, phrase: int, child: int, symbols: np.ndarray, heads: Heads
) -> None:
    """Prefer a child with the phrase's label, so an auxiliary gets its verb, and not an adverb."""
    while child != NO_NODE:
        is_wanted = heads.complement[phrase] == NO_NODE or symbols[child] == symbols[phrase]
        if is_wanted and links.first[child] != NO_NODE:
            heads.complement[phrase] = heads.head[child]
        child = links.right[child]


@entry
def choose_tags(
    layers: Layers,
    scratch: Scratch,
    vectors: np.ndarray,
    symbols: np.ndarray,
    words: np.ndarray,
    chosen: np.ndarray,
) -> None:
    """`symbols` and `words` are [phrase, path]."""
    matrices, stage, width = layers.matrices, scratch.stage, vectors.shape[1]
    for start in range(0, len(chosen), _GROUP):
        rows = scratch.rows[: len(chosen) - start]
        for row in rows:
            for path in range(words.shape[1]):
                copy_row(scratch.words[row][path * width :], vectors[words[start + row, path]])
        multiply(matrices, as_int(0), stage, scratch.words, rows, scratch.first, rows)
        for row in rows:
            for path in range(symbols.shape[1]):
                add_row(scratch.first[row], layers.symbols[path, symbols[start + row, path]])
            _rectify(scratch.first[row])
        multiply(matrices, as_int(1), stage, scratch.first, rows, scratch.second, rows)
        for row in rows:
            _rectify(scratch.second[row])
        multiply(matrices, as_int(2), stage, scratch.second, rows, scratch.scores, rows)
        for row in rows:
            chosen[start + row] = _best(
                scratch.scores[row], layers.allowed[symbols[start + row, 0]]
            )


@kernel
def _rectify(row: np.ndarray) -> None:
    for column in range(0, len(row), LANES):
        store(row, column, maximum(load(row, column), 0.0))


@kernel
def _best(scores: np.ndarray, allowed: np.ndarray) -> int:
    best = 0
    for function in range(1, len(allowed)):
        if allowed[function] and scores[function] > scores[best]:
            best = function
    return best
