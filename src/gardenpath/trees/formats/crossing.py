"""Trees whose branches may cross, and how they are made continuous."""

from __future__ import annotations

import re
from bisect import bisect, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.nodes.labels import is_wrapper
from gardenpath.nodes.node import ROOT_LABEL, escape
from gardenpath.trees.tree import Tree

# The edges that lead to a head, best first: that of all these treebanks, and then Alpino's own.
_HEAD_EDGES = ("hd", "cmp", "crd", "rhd", "whd", "nucl")
_NOUN_KERNEL = "nk"  # TIGER's noun phrases have several of these, and no head
_SPACES = re.compile(r"\s+")
_STARTS_A_FUNCTION = re.compile(r"(?<=.)[-=;]")


@dataclass(eq=False)
class Vertex:
    """A phrase, or a word with its tag. `edge` is the label of the edge from its parent."""

    label: str
    edge: str = ""
    word: str | None = None
    parent: Vertex | None = None


class Graph(NamedTuple):
    """A sentence as its treebank has it. Any number of its vertices may lack a parent."""

    words: Sequence[Vertex]  # in order
    line: int


@dataclass(eq=False)
class _Extent:
    """The words under a vertex, by their positions."""

    first: int
    last: int
    size: int = 1
    children: list[Vertex] = field(default_factory=list)  # by their first words


class _Piece(NamedTuple):
    first: int
    last: int
    tree: Tree


def continuous(graph: Graph, name: str, tag_functions: bool = False) -> tuple[Tree, int]:
    """The tree, and how many of its phrases had gaps. Edges become function tags of phrases.

    A phrase keeps the unbroken stretch around its head, and the rest rises to its parent.
    Before that, what hangs on the root goes under the lowest phrase that spans it.
    """
    _hang_on_nothing(graph, name)
    _lower_tops(graph.words)
    extents = _extents(graph.words)
    kept: dict[Vertex, _Piece] = {}
    risen: dict[Vertex, list[_Piece]] = {}
    for vertex, extent in extents.items():
        if vertex.word is not None:
            tag = _label(vertex, tag_functions)
            kept[vertex] = _Piece(extent.first, extent.last, Tree(tag, [escape(vertex.word)]))
            risen[vertex] = []
            continue
        head = kept[_head(extent.children)]
        pieces = sorted(p for child in extent.children for p in (kept[child], *risen[child]))
        start, end = _stretch_around(pieces, pieces.index(head))
        phrase = Tree(_label(vertex, True), [piece.tree for piece in pieces[start:end]])
        kept[vertex] = _Piece(pieces[start].first, pieces[end - 1].last, phrase)
        risen[vertex] = pieces[:start] + pieces[end:]
    tops = sorted(p for top in extents if not top.parent for p in (kept[top], *risen[top]))
    gaps = sum(extent.size <= extent.last - extent.first for extent in extents.values())
    return Tree(ROOT_LABEL, [piece.tree for piece in tops]), gaps


def _upwards(vertex: Vertex | None) -> Iterator[Vertex]:
    while vertex:
        yield vertex
        vertex = vertex.parent


def _hang_on_nothing(graph: Graph, name: str) -> None:
    """Take away a root such as VROOT, so that its children are the top vertices."""
    seen_from: dict[Vertex, Vertex] = {}
    for word in graph.words:
        for vertex in _upwards(word):
            if seen_from.get(vertex) is word:
                raise GardenpathError(
                    f"{name}, line {graph.line}: in this sentence, the phrase "
                    f"{vertex.label[:40]!r} lies within itself; correct its parent"
                )
            if seen_from.setdefault(vertex, word) is not word:
                break
    roots = {vertex for vertex in seen_from if not vertex.parent and is_wrapper(vertex.label)}
    for vertex in seen_from:
        if vertex.parent in roots:
            vertex.parent = None


def _extents(words: Sequence[Vertex]) -> dict[Vertex, _Extent]:
    """Of each vertex that has words, children before their parents."""
    extents: dict[Vertex, _Extent] = {}
    parents_first: list[Vertex] = []
    for position, word in enumerate(words):
        new = []
        for vertex in _upwards(word):
            if vertex in extents:
                break
            extents[vertex] = _Extent(position, position, int(vertex is word))
            new.append(vertex)
        parents_first += reversed(new)
    for vertex in parents_first:
        if vertex.parent:
            extents[vertex.parent].children.append(vertex)
    for vertex in reversed(parents_first):
        if vertex.parent:
            above, own = extents[vertex.parent], extents[vertex]
            above.last, above.size = max(above.last, own.last), above.size + own.size
    return {vertex: extents[vertex] for vertex in reversed(parents_first)}


def _lower_tops(words: Sequence[Vertex]) -> None:
    """Marks and asides hang on the root, and would leave gaps in the phrases around them."""
    top_of: dict[Vertex, Vertex] = {}
    positions: dict[Vertex, list[int]] = {}
    for vertex, extent in reversed(_extents(words).items()):
        top_of[vertex] = top = top_of[vertex.parent] if vertex.parent else vertex
        if vertex.word is not None:
            positions.setdefault(top, []).append(extent.first)
    placed: list[int] = []  # the words of the wider top vertices
    for top, own in sorted(positions.items(), key=lambda pair: pair[1][0] - pair[1][-1]):
        before, after = bisect(placed, own[0]) - 1, bisect(placed, own[-1])
        if before >= 0 and after < len(placed):
            left = set(_upwards(words[placed[before]]))
            top.parent = next((v for v in _upwards(words[placed[after]]) if v in left), None)
        for position in own:
            insort(placed, position)


def _head(children: list[Vertex]) -> Vertex:
    edges = [child.edge.lower() for child in children]
    for edge in _HEAD_EDGES:
        if edge in edges:
            return children[edges.index(edge)]
    kernels = [child for child, edge in zip(children, edges, strict=True) if edge == _NOUN_KERNEL]
    return kernels[-1] if kernels else children[0]


def _stretch_around(pieces: list[_Piece], index: int) -> tuple[int, int]:
    start, end = index, index + 1
    while start and pieces[start - 1].last + 1 == pieces[start].first:
        start -= 1
    while end < len(pieces) and pieces[end - 1].last + 1 == pieces[end].first:
        end += 1
    return start, end


def _label(vertex: Vertex, with_function: bool) -> str:
    """One that reads back from brackets. TüBa-D/Z's R-SIMPX must not be cut down to R."""
    label = vertex.label if vertex.word else _STARTS_A_FUNCTION.sub("_", vertex.label)
    if with_function and vertex.edge.strip("-"):
        label += f"-{vertex.edge}"
    return escape(_SPACES.sub("_", label))
