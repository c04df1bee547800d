"""A standalone SVG picture of a tree. It has no style sheet, so it can sit inside any page."""

from html import escape

from gardenpath.drawing.characters import columns
from gardenpath.drawing.layout import Box, lay_out, start_of
from gardenpath.nodes.node import Node

# In pixels.
_FONT_SIZE = 14
_LEVEL_HEIGHT = 44
_WORD_DROP = 20
_GAP = 12
_MARGIN = 16

_PHRASE_STYLE = 'fill="#1d4f91" font-weight="bold"'
_TAG_STYLE = 'fill="#2b7a4b" font-size="12"'
_WORD_STYLE = 'fill="#1a1a1a"'


def render_svg(tree: Node) -> str:
    boxes = lay_out(tree, _text_width, _GAP)
    width = boxes[0].width + 2 * _MARGIN
    height = _baseline(boxes[-1]) + _WORD_DROP + 2 * _MARGIN
    branches = "".join(
        f"M{box.centre} {_baseline(box) + 5}L{child.centre} {_baseline(child) - _FONT_SIZE}"
        for box in boxes
        for child in box.children
    )
    texts = []
    for box in boxes:
        if box.word is None:
            texts.append(_text(box.label, box, _baseline(box), _PHRASE_STYLE))
        else:
            texts.append(_text(box.label, box, _baseline(box), _TAG_STYLE))
    # Words go in the order of the sentence, for copying and for screen readers.
    for box in sorted(boxes, key=lambda box: box.left):
        if box.word is not None:
            texts.append(_text(box.word, box, _baseline(box) + _WORD_DROP, _WORD_STYLE))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
            f'font-size="{_FONT_SIZE}" text-anchor="middle">',
            f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
            f'<g transform="translate({_MARGIN} {_MARGIN})">',
            f'<path d="{branches}" fill="none" stroke="#8c96a3" stroke-linecap="round"/>',
            *texts,
            "</g>",
            "</svg>",
        ]
    )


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
