"""A tree drawn in the terminal, with the sentence along the bottom."""

from itertools import groupby

from gardenpath.drawing.characters import columns
from gardenpath.drawing.layout import Box, lay_out, start_of
from gardenpath.nodes.node import Node

_GAP = 2
_WITH_STEM = {"─": "┴", "┬": "┼"}


def render_draw(tree: Node) -> str:
    boxes = lay_out(tree, columns, _GAP)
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
    return "\n".join([*rows, _joined(tags), _joined(words)])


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
