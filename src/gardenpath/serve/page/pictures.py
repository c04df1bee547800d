"""A tree as the page needs it, to show it and to save it."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from gardenpath.drawing.arcs import Arcs
from gardenpath.drawing.latex import render_latex
from gardenpath.drawing.svg import render_svg
from gardenpath.trees.tree import Tree


def pictured(tree: Tree, arcs: Arcs | None = None, shares: Sequence[float] = ()) -> dict[str, Any]:
    """`shares` has a number for each of the tree's spans. The picture numbers its `nodes`."""
    return {
        "brackets": str(tree),
        "svg": render_svg(tree, arcs, numbered=True),
        "latex": render_latex(tree),
        "nodes": list(_nodes(tree, shares)),
    }


def _nodes(tree: Tree, shares: Sequence[float]) -> Iterator[dict[str, Any]]:
    phrases, words = zip(tree.spans(), shares or repeat(1.0), strict=False), 0
    for node in tree.subtrees():
        if node.is_tag:
            yield {"label": node.label, "start": words, "end": (words := words + 1), "is_tag": True}
        else:
            (label, start, end), share = next(phrases)
            yield {"label": label, "start": start, "end": end, "share": share}
