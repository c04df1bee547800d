"""Choosing the dependencies among each phrase's children, and then each word's relation and class.

A phrase's head word is that of the one child that hangs from no sister. So the phrases are taken
from the bottom up.
"""

from typing import NamedTuple

import numpy as np

from gardenpath.dependencies.converter import REACH, ROLES, Converter
from gardenpath.dependencies.projective import WIDEST, Chart, best_tree, new_chart
from gardenpath.kernels.jit.compiling import as_int, by_reference, entry, kernel
from gardenpath.kernels.simd.matrices import Matrices, Packer, Stage, multiply, new_stage
from gardenpath.kernels.simd.vectors import (
    LANES,
    NEVER,
    add_row,
    aligned,
    copy_row,
    largest,
    load,
    maximum,
    padded,
    store,
    sum_of_lanes,
)
from gardenpath.kernels.trees.links import NO_NODE, Links

_ROLES, _RELATIONS, _CLASSES = range(3)  # the matrices


class Layers(NamedTuple):
    matrices: Matrices
    dependent: np.ndarray  # [symbol on a path]
    head: np.ndarray
    offset: np.ndarray  # [REACH + the head's place - the dependent's]
    arc: np.ndarray
    relation_bias: np.ndarray  # [whether the head is on the right]
    class_bias: np.ndarray  # [relation]


class Nodes(NamedTuple):
    links: Links
    as_dependent: np.ndarray  # [node, path] -> a row of `Layers.dependent`
    as_head: np.ndarray
    roots: np.ndarray  # each tree's, and then one past the last phrase


class Chosen(NamedTuple):
    head_words: np.ndarray  # [node]
    heads: np.ndarray  # [word] -> a word, or NO_NODE
    relations: np.ndarray
    classes: np.ndarray


class Scratch(NamedTuple):
    stage: Stage
    chart: Chart
    children: np.ndarray  # this and the next two have a row for each sister
    dependents: np.ndarray
    heads: np.ndarray
    rows: np.ndarray  # 0, 1, 2...; this and the rest have a row for each word of one tree
    roles: np.ndarray
    arcs: np.ndarray
    scores: np.ndarray


def pack_layers(converter: Converter, quantized: bool) -> Layers:
    weights, packer = converter.weights, Packer(quantized)
    for name in ("roles", "relation", "class"):
        packer.add(weights[name])

    def biases(name: str, allowed: np.ndarray) -> np.ndarray:
        table = np.full((len(allowed), padded(allowed.shape[1])), 2 * NEVER, np.float32)
        table[:, : allowed.shape[1]] = np.where(allowed, weights[name], NEVER)
        return table

    return Layers(
        packer.finish(),
        weights["embed_dependent"],
        weights["embed_head"],
        weights["embed_offset"],
        weights["arc"],
        biases("relation_bias", converter.sides),
        biases("class_bias", converter.allowed),
    )


def new_scratch(layers: Layers, longest: int) -> Scratch:
    width = len(layers.arc)
    scores = max(layers.relation_bias.shape[1], layers.class_bias.shape[1])
    return Scratch(
        new_stage(longest, int(layers.matrices.layout["inputs"].max())),
        new_chart(),
        np.zeros(WIDEST, np.int64),
        aligned((WIDEST, width)),
        aligned((WIDEST, width)),
        np.arange(longest),
        *(aligned((longest, size)) for size in (ROLES * width, width, scores)),
    )


@entry
def choose(packed: Layers, memory: Scratch, given: Nodes, vectors: np.ndarray, out: Chosen) -> None:
    """`vectors` has the encoder's for each word. In `out`, each word heads itself at first."""
    layers, scratch = by_reference(packed), by_reference(memory)
    nodes, chosen = by_reference(given), by_reference(out)
    matrices, stage = layers.matrices, scratch.stage
    for tree in range(len(nodes.roots) - 1):
        root = nodes.roots[tree]
        start = nodes.links.first_word[root]
        rows = scratch.rows[: nodes.links.last_word[root] + 1 - start]
        multiply(matrices, as_int(_ROLES), stage, vectors[start:], rows, scratch.roles, rows)
        for phrase in range(nodes.roots[tree + 1] - 1, root - 1, -1):
            _join_children(layers, scratch, nodes, phrase, start, chosen)
        multiply(matrices, as_int(_RELATIONS), stage, scratch.arcs, rows, scratch.scores, rows)
        for row in rows:
            head = chosen.heads[start + row]
            if head != NO_NODE:
                biases = layers.relation_bias[as_int(head > start + row)]
                chosen.relations[start + row] = _best(scratch.scores[row], biases)
        multiply(matrices, as_int(_CLASSES), stage, vectors[start:], rows, scratch.scores, rows)
        for row in rows:
            biases = layers.class_bias[chosen.relations[start + row]]
            chosen.classes[start + row] = _best(scratch.scores[row], biases)


@kernel
def _join_children(
    layers: Layers, scratch: Scratch, nodes: Nodes, phrase: int, start: int, chosen: Chosen
) -> None:
    """Past WIDEST children, the head of those so far is taken together with the next ones."""
    head = nodes.links.first[phrase]
    child = nodes.links.right[head]
    while child != NO_NODE:
        scratch.children[0], count = head, as_int(1)
        while child != NO_NODE and count < WIDEST:
            scratch.children[count], child = child, nodes.links.right[child]
            count += 1
        _score_arcs(layers, scratch, nodes, count, start, chosen)
        head = scratch.children[best_tree(scratch.chart, count)]
        for place in range(count):
            sister = scratch.chart.heads[place]
            if sister != place:
                word = chosen.head_words[scratch.children[place]]
                chosen.heads[word] = chosen.head_words[scratch.children[sister]]
                _arc(layers, scratch, place, sister, scratch.arcs[word - start])
    chosen.head_words[phrase] = chosen.head_words[head]


@kernel
def _score_arcs(
    layers: Layers, scratch: Scratch, nodes: Nodes, count: int, start: int, chosen: Chosen
) -> None:
    width = len(layers.arc)
    for place in range(count):
        child = scratch.children[place]
        dependent, head = scratch.dependents[place], scratch.heads[place]
        roles = scratch.roles[chosen.head_words[child] - start]
        copy_row(dependent, roles[:width])
        add_row(dependent, scratch.roles[nodes.links.first_word[child] - start][width : 2 * width])
        copy_row(head, roles[2 * width :])
        for row in nodes.as_dependent[child]:
            add_row(dependent, layers.dependent[row])
        for row in nodes.as_head[child]:
            add_row(head, layers.head[row])
    # The last child's word has no arc yet, so its row is free.
    free = scratch.arcs[chosen.head_words[scratch.children[count - 1]] - start]
    for place in range(count):
        for sister in range(count):
            scratch.chart.scores[place, sister] = _arc(layers, scratch, place, sister, free)


@kernel
def _arc(layers: Layers, scratch: Scratch, place: int, sister: int, hidden: np.ndarray) -> float:
    """Write an arc's hidden layer, and give its score. An arc to itself makes a child the head."""
    dependent, head = scratch.dependents[place], scratch.heads[sister]
    offset = layers.offset[REACH + max(-REACH, min(REACH, sister - place))]
    total = maximum(0.0, 0.0)
    for at in range(0, len(hidden), LANES):
        units = maximum(load(dependent, at) + load(head, at) + load(offset, at), 0.0)
        store(hidden, at, units)
        total = total + units * load(layers.arc, at)
    return sum_of_lanes(total)


@kernel
def _best(scores: np.ndarray, biases: np.ndarray) -> int:
    add_row(scores, biases)
    peak = largest(scores, as_int(0), len(biases))
    for choice in range(len(biases)):  # the commonest come first
        if scores[choice] == peak:
            return choice
    return 0
