"""The shapes that gold trees have, by which a model's tree can be called ill formed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gardenpath import Tree
from recipes.mending.nodes import MARKS

Shape = tuple[str, ...]

_FEWEST = 3  # times in the gold trees, which have slips of their own


def shapes(tree: Tree) -> Iterator[Shape]:
    """Each phrase with its parent, and each two phrases that a conjunction joins with theirs."""
    for node in tree.subtrees():
        if node.is_tag:
            continue
        children = [child for child in node.children if child.label not in MARKS]
        for place, child in enumerate(children):
            if not child.is_tag:
                # A wh-phrase is rare, and may hold whatever a plain phrase does.
                is_plain = not child.label.startswith("WH")
                yield node.label.removeprefix("WH" * is_plain), child.label
            elif child.label == "CC" and 0 < place < len(children) - 1:
                left, right = children[place - 1], children[place + 1]
                if not left.is_tag and not right.is_tag:
                    yield node.label, left.label, "CC", right.label


def attested(gold: Iterable[Tree]) -> frozenset[Shape]:
    counts = Counter(shape for tree in gold for shape in shapes(tree))
    return frozenset(shape for shape, count in counts.items() if count >= _FEWEST)
