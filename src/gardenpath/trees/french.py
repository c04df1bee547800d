"""The dialect of the French Treebank and Sequoia: ( (SENT ...)), with fixed phrases as tokens."""

import re

from gardenpath.nodes.node import N, Node
from gardenpath.trees.multiwords import words_of

_FUNCTION = re.compile(r"(?<=[A-Z])-[A-Z][A-Z_.]+$")  # of CLS-SUJ or CLO-A_OBJ


def is_french(tree: Node) -> bool:
    """A parser's trees have a root with a label, so their tokens are never split."""
    return not tree.label and not tree.is_tag and [c.label for c in tree.children] == ["SENT"]


def plain_terminals(terminal: N, keep_function_tags: bool) -> list[N]:
    """A tag for each word of a terminal."""
    tag = terminal.label if keep_function_tags else _FUNCTION.sub("", terminal.label)
    return [type(terminal)(tag, (word,)) for word in words_of(terminal.children[0])]
