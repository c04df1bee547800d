"""A tree for LaTeX's `forest` package."""

import re

from gardenpath.drawing.characters import visible
from gardenpath.nodes.node import Node, walk

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",  # \textquotedbl is missing from the default font encoding
    }
)
_INSIDE_LIGATURE = re.compile("(?<=-)(?=-)|(?<=[!?])(?=`)")


def render_latex(tree: Node) -> str:
    pieces = [r"\begin{forest}"]
    depth = 0
    for node, opening in walk(tree):
        if not opening:
            pieces.append("]")
            depth -= 1
            continue
        pieces.append(f"\n{'  ' * depth}[{_content(node.label)}")
        if node.is_tag:
            pieces.append(f" [{_content(node.children[0])}]]")
        else:
            depth += 1
    return "".join(pieces) + "\n\\end{forest}"


def _content(text: str) -> str:
    """In braces, so that forest takes no comma, equals sign or square bracket for its own."""
    return "{" + _INSIDE_LIGATURE.sub("{}", visible(text).translate(_ESCAPES)) + "}"
