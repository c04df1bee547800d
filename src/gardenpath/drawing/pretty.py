"""Indented brackets."""

from gardenpath.nodes.node import Node, escape

_INDENT = "  "


def render_pretty(tree: Node) -> str:
    """A child a line, but a phrase that holds only words stays on one."""
    lines = []
    pending = [(tree, 0, 0)]  # a node, its depth, and how many brackets close after it
    while pending:
        node, depth, closes = pending.pop()
        if node.is_tag or all(child.is_tag for child in node.children):
            lines.append(_INDENT * depth + str(node) + ")" * closes)
        else:
            lines.append(f"{_INDENT * depth}({escape(node.label)}")
            *earlier, last = node.children
            pending.append((last, depth + 1, closes + 1))
            pending.extend((child, depth + 1, 0) for child in reversed(earlier))
    return "\n".join(lines)
