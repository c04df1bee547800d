"""A partial tree as SVG, with its words on one line and its open nodes marked."""

from html import escape

from gardenpath.drawing.characters import columns
from gardenpath.drawing.layout import Box, lay_out
from gardenpath.trees.tree import Tree

# In pixels.
_LEVEL = 34
_WORD_DROP = 18
_GAP = 6
_MARGIN = 18


def latest_rule(tree: Tree) -> str:
    """The lowest open phrase so far, under its parent, as in `S › VP → VBD NP IN`."""
    path = [tree]
    while not path[-1].children[-1].is_tag:
        path.append(path[-1].children[-1])
    children = [child.label for child in path[-1].children]
    if len(children) > 4:
        children[:-3] = ["…"]
    phrases = " › ".join(node.label for node in path[1:][-2:])
    return f"{phrases} → {' '.join(children)}" if phrases else " ".join(children)


def draw(tree: Tree, finished: bool) -> str:
    """A phrase above the last word is open. Its last branch is dashed: nodes may yet come there."""
    boxes = lay_out(tree.children[0] if len(tree.children) == 1 else tree, _width, _GAP)
    spine = [] if finished else [boxes[0]]
    while spine and spine[-1].children:
        spine.append(spine[-1].children[-1])
    unsettled = set(spine)
    tags_y = _y(boxes[-1])
    branches: dict[bool, list[str]] = {False: [], True: []}
    marks = []
    for box in boxes:
        for child in box.children:
            drop = "" if child.children else f"V{tags_y - 12}"
            line = f"M{box.centre} {_y(box) + 6}L{child.centre} {_y(child) - 14}{drop}"
            branches[child in unsettled].append(line)
        if box.children and box in unsettled:
            width = _width(box.label) + 6
            corner = f'x="{box.centre - width // 2}" y="{_y(box) - 14}"'
            marks.append(f'<rect class="open" {corner} width="{width}" height="19" rx="9"/>')
        if box.children:
            marks.append(_text(box.label, box, _y(box), "open" if box in unsettled else "phrase"))
    for box in sorted((box for box in boxes if box.word), key=lambda box: box.left):
        marks.append(_text(box.label, box, tags_y, "tag"))
        kind = "latest" if box in unsettled else "leaf"
        marks.append(_text(box.word or "", box, tags_y + _WORD_DROP, kind))
    width, height = boxes[0].width + 2 * _MARGIN, tags_y + _WORD_DROP + 8
    return (
        f'<svg class="tree" viewBox="{-_MARGIN} 0 {width} {height}" style="--width:{width}px" '
        f'role="img" aria-label="{escape(str(tree))}">'
        f'<path d="{"".join(branches[False])}"/>'
        f'<path class="open" d="{"".join(branches[True])}"/>{"".join(marks)}</svg>'
    )


def _width(text: str) -> int:
    """A guess, as the font is the viewer's."""
    return 4 + 7 * columns(text) + 3 * sum(letter.isupper() or letter in "mw" for letter in text)


def _y(box: Box) -> int:
    return 16 + box.depth * _LEVEL


def _text(text: str, box: Box, y: int, kind: str) -> str:
    return f'<text class="{kind}" x="{box.centre}" y="{y}">{escape(text)}</text>'
