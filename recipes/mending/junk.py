"""Recognise the trees that no rule can mend, which are better left out of training."""

from gardenpath.trees.tree import Tree
from recipes.mending.nodes import CLAUSES, MARKS, Node

_MOST_BARE_WORDS = 5
_PREPOSITIONS = ("about", "at", "by", "from", "in", "into", "of", "on", "to")


def fault(tree: Tree) -> str:
    """Why a mended tree would teach a parser wrongly, or the empty string."""
    root = Node.from_tree(tree)
    leaves = root.leaves()
    if any(leaf.word in ("//", "&&") for leaf in leaves):
        return "program code"
    for node in root.nodes():
        if node.label in CLAUSES or node.label in ("FRAG", "UCP", "X"):
            bare = [c for c in node.children if c.word and c.label not in MARKS | {"CC", "NFP"}]
            if len(bare) > _MOST_BARE_WORDS:
                return "words without phrases"
        if node.label == "SBAR" and ("VP" in node.labels or _opens_with_preposition(node)):
            return "misbuilt clause"
    return ""


def _opens_with_preposition(clause: Node) -> bool:
    return clause.labels == ["IN", "S"] and clause.children[0].word.lower() in _PREPOSITIONS
