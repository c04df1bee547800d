"""Where each node of a drawn tree goes. A subtree has columns of its own, so nothing overlaps."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from gardenpath.drawing.characters import visible
from gardenpath.nodes.node import Node, fold


@dataclass(eq=False)
class Box:
    """A node, and the room that its subtree takes."""

    label: str
    word: str | None
    children: list[Box] = field(repr=False)
    width: int = 0
    left: int = 0
    centre: int = 0
    depth: int = 0


def lay_out(
    tree: Node, measure: Callable[[str], int], gap: int, notes: Iterable[str] = ()
) -> list[Box]:
    """The tree's boxes from the root down, level by level, in the units of `measure`.

    Each word has room for its note.
    """
    unread = iter(notes)

    def room(boxes: list[Box]) -> int:
        return sum(box.width + gap for box in boxes) - gap

    def sized(node: Node, children: list[Box]) -> Box:
        box = Box(visible(node.label), visible(node.children[0]) if node.is_tag else None, children)
        texts = (box.label, box.word or "", next(unread, "") if node.is_tag else "")
        box.width = max(1, *map(measure, texts), room(children))
        return box

    boxes = [fold(tree, sized)]
    for box in boxes:
        left = box.left + (box.width - room(box.children)) // 2
        for child in box.children:
            child.left, child.depth = left, box.depth + 1
            left += child.width + gap
        boxes.extend(box.children)
    for box in reversed(boxes):
        box.centre = box.left + box.width // 2
        if box.children:
            box.centre = (box.children[0].centre + box.children[-1].centre) // 2
    return boxes


def word_boxes(boxes: list[Box]) -> list[Box]:
    """In the order of the sentence."""
    return sorted((box for box in boxes if box.word is not None), key=lambda box: box.left)


def start_of(text_width: int, box: Box) -> int:
    """Where a text starts if it is as near to the box's centre as fits inside the box."""
    return max(box.left, min(box.centre - text_width // 2, box.left + box.width - text_width))
