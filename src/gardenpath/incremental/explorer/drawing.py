"""A partial tree as SVG, with its words on one line and its open nodes marked."""

from gardenpath.drawing.layout import Box, lay_out
from gardenpath.incremental.explorer.marks import SOFT, element, moved, svg, text, width_of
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


def draw(tree: Tree, finished: bool, colour: str) -> tuple[str, int]:
    """The picture and its width.

    A phrase above the last word is open. Its last branch is dashed: nodes may yet come there.
    """
    boxes = lay_out(tree.children[0] if len(tree.children) == 1 else tree, width_of, _GAP)
    spine = [] if finished else [boxes[0]]
    while spine and spine[-1].children:
        spine.append(spine[-1].children[-1])
    unsettled = set(spine)
    tags_y = _y(boxes[-1])
    branches = {False: "", True: ""}
    pills = phrases = tags = words = ""
    for box in boxes:
        for child in box.children:
            drop = "" if child.children else f"V{tags_y - 12}"
            line = f"M{box.centre} {_y(box) + 6}L{child.centre} {_y(child) - 14}{drop}"
            branches[child in unsettled] += line
        if box.children and box in unsettled:
            width = width_of(box.label) + 6
            left, top = box.centre - width // 2, _y(box) - 14
            pills += element("rect", x=left, y=top, width=width, height=19, rx=9, fill=colour)
            phrases += text(box.label, box.centre, _y(box), class_="open", fill="#fff")
        elif box.children:
            phrases += text(box.label, box.centre, _y(box))
    for box in sorted((box for box in boxes if box.word), key=lambda box: box.left):
        tags += text(box.label, box.centre, tags_y)
        latest = {"fill": colour, "font_weight": "bold"} if box in unsettled else {}
        words += text(box.word or "", box.centre, tags_y + _WORD_DROP, **latest)
    marks = (
        element("path", d=branches[False], fill="none", stroke="#8c96a3"),
        element("path", d=branches[True], fill="none", stroke=colour, stroke_dasharray="3 3"),
        pills,
        element("g", phrases, font_size=13, font_weight="bold"),
        element("g", tags, font_size=11, fill=SOFT),
        element("g", words, class_="leaves"),
    )
    width, height = boxes[0].width + 2 * _MARGIN, tags_y + _WORD_DROP + 8
    about = {"class_": "tree", "role": "img", "aria_label": tree, "text_anchor": "middle"}
    return svg(moved("".join(marks), _MARGIN, 0), width, height, **about), width


def _y(box: Box) -> int:
    return 16 + box.depth * _LEVEL
