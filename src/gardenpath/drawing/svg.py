"""A standalone SVG picture of a tree. It has no style sheet, so it can sit inside any page."""

from html import escape

from gardenpath.drawing.arcs import Arcs, fans_of
from gardenpath.drawing.characters import columns, visible
from gardenpath.drawing.layout import Box, lay_out, start_of, word_boxes
from gardenpath.nodes.node import Node

# In pixels.
_FONT_SIZE = 14
_LEVEL_HEIGHT = 44
_BRANCH_DROP = _LEVEL_HEIGHT - _FONT_SIZE
_WORD_DROP = 20
_GAP = 12
_MARGIN = 16
_ARC_STEP, _ARC_SHIFT = 12, 7

_PHRASE_STYLE = 'fill="#1d4f91" font-weight="bold"'
_TAG_STYLE = 'fill="#2b7a4b" font-size="12"'
_WORD_STYLE = 'fill="#1a1a1a"'
_ARC_COLOUR = "#a4480f"


def render_svg(tree: Node, arcs: Arcs | None = None, numbered: bool = False) -> str:
    """With `numbered`, a script can find each node of `tree.subtrees()`, and each word."""
    boxes = lay_out(tree, _text_width, _GAP, map(visible, arcs.relations) if arcs else ())
    words, bottom = word_boxes(boxes), _baseline(boxes[-1])
    for box in words if arcs else ():  # the arcs need all the words on one line
        box.depth = boxes[-1].depth
    below, depth = _arc_elements(words, arcs, bottom + 2 * _WORD_DROP) if arcs else ([], 0)
    width = boxes[0].width + 2 * _MARGIN
    height = bottom + _WORD_DROP + depth + 2 * _MARGIN
    branches = "".join(
        f"M{box.centre} {_baseline(box) + 5}L{child.centre} {_baseline(box) + _BRANCH_DROP}"
        + f"V{_baseline(child) - _FONT_SIZE}" * (child.depth > box.depth + 1)
        for box in boxes
        for child in box.children
    )
    texts = []
    # This order puts parents first, as each child lies within its parent.
    numbers = {box: at for at, box in enumerate(sorted(boxes, key=lambda b: (b.left, b.depth)))}
    for box in boxes:
        style = _PHRASE_STYLE if box.word is None else _TAG_STYLE
        style += f' data-node="{numbers[box]}"' * numbered
        texts.append(_text(box.label, box, _baseline(box), style))
    # Words go in the order of the sentence, for copying and for screen readers.
    for number, box in enumerate(words):
        style = _WORD_STYLE + f' data-word="{number}"' * numbered
        texts.append(_text(box.word or "", box, _baseline(box) + _WORD_DROP, style))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
            f'font-size="{_FONT_SIZE}" text-anchor="middle">',
            f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
            f'<g transform="translate({_MARGIN} {_MARGIN})">',
            f'<path d="{branches}" fill="none" stroke="#8c96a3" stroke-linecap="round"/>',
            *texts,
            *below,
            "</g>",
            "</svg>",
        ]
    )


def _arc_elements(words: list[Box], arcs: Arcs, baseline: int) -> tuple[list[str], int]:
    """The relations on this baseline with the arcs below them, and the height of both."""
    style, top, fans = f'fill="{_ARC_COLOUR}" font-size="12"', baseline + 7, fans_of(arcs.heads)
    named = zip(words, arcs.relations, strict=True)
    elements = [_text(visible(relation), box, baseline, style) for box, relation in named]
    lines = tips = ""
    for head, side, dependents, level in fans:
        start, y = words[head].centre + side * _ARC_SHIFT, top + (level + 1) * _ARC_STEP + 4
        for x in (words[word].centre for word in dependents):
            turn = 4 * side  # the corners are round
            lines += f"M{start} {top}V{y - 4}q0 4 {turn} 4H{x - turn}q{turn} 0 {turn} -4V{top + 6}"
            tips += f"M{x} {top}l3 7h-6z"
    elements.append(f'<path d="{lines}" fill="none" stroke="{_ARC_COLOUR}"/>')
    elements.append(f'<path d="{tips}" fill="{_ARC_COLOUR}"/>')
    return elements, _WORD_DROP + _ARC_STEP * max((fan.level + 2 for fan in fans), default=0)


def _text_width(text: str) -> int:
    """A generous guess, as the font is the viewer's."""
    broad = sum(character.isupper() or character in "mw@%&—…" for character in text)
    return 8 * columns(text) + 4 * broad


def _baseline(box: Box) -> int:
    return _FONT_SIZE + box.depth * _LEVEL_HEIGHT


def _text(text: str, box: Box, y: int, style: str) -> str:
    width = _text_width(text)
    x = start_of(width, box) + width // 2
    return f'<text x="{x}" y="{y}" {style}>{escape(text, quote=False)}</text>'
