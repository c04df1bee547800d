"""A tree drawn in the terminal, with the sentence along the bottom."""

from collections.abc import Sequence
from itertools import groupby, product

from gardenpath.drawing.arcs import Arcs, fans_of
from gardenpath.drawing.characters import columns, visible
from gardenpath.drawing.layout import Box, lay_out, start_of, word_boxes
from gardenpath.nodes.node import Node

_GAP = 2
_WITH_STEM = {"─": "┴", "┬": "┼"}


def render_draw(tree: Node, arcs: Arcs | None = None) -> str:
    relations = [visible(name).center(3) for name in arcs.relations] if arcs else []
    boxes = lay_out(tree, columns, _GAP, relations)
    if not tree.children:
        return boxes[0].label
    stems = [" "] * boxes[0].width  # the lines that run down to the tags
    rows = []
    for _, level in groupby((box for box in boxes if box.word is None), lambda box: box.depth):
        labels, branches = stems.copy(), stems.copy()
        for phrase in level:
            _write(labels, phrase.label, phrase)
            _branch(branches, phrase)
            for child in phrase.children:
                if child.word is not None:
                    stems[child.centre] = "│"
        rows += [_joined(labels), _joined(branches)]
    tags, words = [" "] * len(stems), [" "] * len(stems)
    for box in boxes:
        if box.word is not None:
            _write(tags, box.label, box)
            _write(words, box.word, box)
    below = _arc_rows(word_boxes(boxes), arcs.heads, relations, len(stems)) if arcs else []
    return "\n".join([*rows, *map(_joined, (tags, words, *below))])


def _arc_rows(
    words: list[Box], heads: Sequence[int], relations: list[str], width: int
) -> list[list[str]]:
    """An arc leaves its head just beside the centre, and points up at its dependent."""
    fans = fans_of(heads)
    depth = max((fan.level + 2 for fan in fans), default=0)
    names, *rows = ([" "] * width for _ in range(1 + depth))
    for box, relation in zip(words, relations, strict=True):
        _write(names, relation, box)
    for head, side, dependents, level in fans:
        tips = [words[word].centre for word in dependents]
        first, *middle, last = ends = sorted([*tips, words[head].centre + side])
        rows[level + 1][first : last + 1] = "└" + "─" * (last - first - 1) + "┘"
        for column in middle:
            rows[level + 1][column] = "┴"
        for column, row in product(ends, rows[: level + 1]):
            row[column] = "│"
        for column in tips:
            rows[0][column] = "▲"
    return [names, *rows]


def _write(row: list[str], text: str, box: Box) -> None:
    """Put the text in one cell, and empty the other cells that it covers."""
    width = columns(text)
    start = start_of(max(width, 1), box)
    if width:
        row[start : start + width] = [text] + [""] * (width - 1)
    else:
        row[start] += text


def _branch(row: list[str], phrase: Box) -> None:
    if len(phrase.children) == 1:
        row[phrase.centre] = "│"
    elif phrase.children:
        first, *middle, last = (child.centre for child in phrase.children)
        row[first : last + 1] = "┌" + "─" * (last - first - 1) + "┐"
        for centre in middle:
            row[centre] = "┬"
        row[phrase.centre] = _WITH_STEM[row[phrase.centre]]


def _joined(row: list[str]) -> str:
    return "".join(row).rstrip(" ")
