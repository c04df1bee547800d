"""Words in brackets of their own, as in (NN (word)), which some treebanks write throughout."""

import re

from gardenpath.nodes.labels import EMPTY_TAG
from gardenpath.nodes.node import N, Node, fold

_TAG = re.compile(r"[A-Z][A-Z0-9$_=-]*")
_TRACE = re.compile(r"\*(?:[A-Za-z?]+\*)?(?:-[0-9]+)?")
_NUMERAL_TAG = re.compile(r"(?:NUM|CD|CARD|LS|SYM)(?![A-Za-z])")


def is_unspoken_zero(tag: str, word: str) -> bool:
    """Whether a 0 is an empty element, in the dialects that give such elements no tag."""
    return word == "0" and not _NUMERAL_TAG.match(tag)


def writes_bare_words(tree: Node, did_before: bool) -> bool:
    """Whether all the tree's innermost brackets are words, so that (NNP (New York)) is one too."""
    single, is_sure, tagged = 0, did_before, 0
    for node in tree.subtrees():
        if node.is_tag:
            tagged += bool(_TAG.fullmatch(node.label))
        elif not node.children:
            single += 1
            is_sure = is_sure or not _TAG.fullmatch(node.label)
        elif any(map(_is_innermost, node.children)) and not _holds_one_bracket(node):
            return False
    return is_sure and tagged < max(single, 1)


def with_plain_words(tree: N, throughout: bool) -> N:
    """Unless `throughout`, (NP (NN)) stays, as it is likelier to lack a word than to be one."""

    kind = type(tree)

    def rebuild(node: N, children: list[N]) -> N:
        if not children:
            return node
        if _holds_one_bracket(node):
            [inner] = node.children
            word = " ".join([inner.label, *inner.children])
            if throughout and (_TRACE.fullmatch(word) or is_unspoken_zero(node.label, word)):
                return kind(node.label, [kind(EMPTY_TAG, (word,))])
            if throughout or not (inner.children or _TAG.fullmatch(word)):
                return kind(node.label, (word,))
        return kind(node.label, children)

    return fold(tree, rebuild)


def _is_innermost(node: Node) -> bool:
    return node.is_tag or not node.children


def _holds_one_bracket(node: Node) -> bool:
    first = node.children[0]
    return len(node.children) == 1 and _is_innermost(first) and bool(node.label and first.label)
