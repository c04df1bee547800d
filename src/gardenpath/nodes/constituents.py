"""The nodes of a tree, each with its place in the sentence and its head word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.nodes.heads import HeadRules, fitting_rules, lexical_head, no_rules_for
from gardenpath.nodes.node import FlatTree, N, Node
from gardenpath.nodes.places import Outline, PlacedNode


@dataclass(frozen=True, eq=False)
class Constituent(PlacedNode[N]):
    head: str | None  # None if no head rules fit the tree
    head_index: int | None

    @property
    def content_head_index(self) -> int | None:
        """The position of its head in the dependencies, which only a `Parse` has."""
        find = getattr(self._outline.tree, "_content_head", None)
        return find(self.start, self.end) if find else None

    @property
    def content_head(self) -> str | None:
        """That word: "eaten" in "will have eaten", where `head` is "will"."""
        index = self.content_head_index
        return None if index is None else self._outline.tree.leaves()[index]

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain values, with the subtree as its brackets."""
        fields = self._fields()
        if getattr(self._outline.tree, "_has_dependencies", False):
            fields |= {name: getattr(self, name) for name in ("content_head", "content_head_index")}
        return fields | {"tree": self._outline.brackets(self._number)}


def head_word(tree: Node, head_rules: StrPath | None) -> str:
    if not (rules := fitting_rules(tree, head_rules)):
        raise no_rules_for(tree, "head({})")
    return tree.leaves()[lexical_head(tree, rules)]


def find_constituents(
    tree: N, labels: Sequence[str], head_rules: StrPath | None, with_root: bool
) -> list[Constituent[N]]:
    """Without `labels`, these are the phrases, and `with_root` says if the root is one."""
    if not all(isinstance(label, str) for label in labels):
        raise GardenpathError('give each label as a string, as in constituents("NP", "PP")')
    outline, words, rules = Outline(tree), tree.leaves(), fitting_rules(tree, head_rules)
    # `NP` is also the label of `NP-SBJ` and `NP=2`.
    prefixes = tuple(label + mark for label in labels for mark in "-=;")
    found = []
    for number, (label, start, end, head) in enumerate(_places(outline.flat, len(words), rules)):
        if labels:
            wanted = label in labels or label.startswith(prefixes)
        else:
            wanted = not isinstance(outline.flat[number][1], str) and (number > 0 or with_root)
        if wanted and start < end:
            text, first, last = _typed(tree, start, end) or (" ".join(words[start:end]), None, None)
            word, index = (words[head], head) if rules else (None, None)
            found.append(
                Constituent(outline, number, label, text, start, end, first, last, word, index)
            )
    return found


def _typed(tree: Node, start: int, end: int) -> tuple[str, int, int] | None:
    text, offsets = getattr(tree, "text", None), getattr(tree, "offsets", None)  # a Parse has them
    if text is None or not offsets:
        return None
    origin, first, last = offsets[0][0], offsets[start][0], offsets[end - 1][1]
    return text[first - origin : last - origin], first, last


def _places(flat: FlatTree, words: int, rules: HeadRules | None) -> list[tuple[str, int, int, int]]:
    """The label, start, end and head word of each node."""
    places = []
    orphans: list[tuple[str, int, int, int]] = []  # those whose parent is to come, last first
    start = words
    for label, content in reversed(flat):
        if isinstance(content, str):
            start -= 1
            place = (label, start, start + 1, start)
        else:
            children = [child for _ in range(content) if (child := orphans.pop())[1] < child[2]]
            labels, _, ends, heads = zip(*children or [("", start, start, start)], strict=True)
            head = heads[rules.head_index(label, labels) if rules and children else 0]
            place = (label, start, ends[-1], head)
        places.append(place)
        orphans.append(place)
    return places[::-1]
