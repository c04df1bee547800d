"""The standard clean-up: one root, and no empty elements, function tags or indices."""

import re
from collections.abc import Iterator
from functools import lru_cache

from gardenpath.nodes.labels import EMPTY_TAG, category, is_wrapper
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.trees import french, greynir
from gardenpath.trees.corpus_search import is_corpus_search, is_silent
from gardenpath.trees.tree import Tree

_INDEX_OR_SUFFIX = re.compile(r"(?<=.)(?:[-=][0-9]+(?=[-=;]|$)|;.*)")
# A hyphen in a tag often carries morphology (VB-P), so a tag loses only what is known to go.
_PENN_FUNCTION_TAG = re.compile(
    r"(?<=.)-(?:ADV|CLR|DIR|LGS|LOC|MNR|PRD|SBJ|TMP|TPC|UNF|VOC)(?=-|$)"
)


@lru_cache(maxsize=4096)
def _without_indices(label: str) -> str:
    return _INDEX_OR_SUFFIX.sub("", label)


@lru_cache(maxsize=4096)
def _bare_tag(tag: str) -> str:
    return _PENN_FUNCTION_TAG.sub("", _without_indices(tag))


def clean_tree(
    tree: Tree, *, keep_function_tags: bool = False, corpus_search: bool = False
) -> Tree:
    """The tree under one `TOP`, which has no children if the tree has no word.

    A tree with an `ID` node is known to be in the CorpusSearch dialect; `corpus_search`
    says so of one without.
    """
    corpus_search = is_corpus_search(tree, corpus_search)
    is_greynir = (
        tree.label == "" and not tree.is_tag and any(map(greynir.is_metadata, tree.children))
    )
    is_french = french.is_french(tree)
    if is_greynir:
        tree = Tree("", [child for child in tree.children if not greynir.is_metadata(child)])
    relabel = _without_indices if keep_function_tags else category
    retag = _without_indices if keep_function_tags else _bare_tag
    # This loop is `fold` written out, as it takes much of the time to read a treebank.
    ancestors: list[tuple[str, Iterator[Tree], list[Tree]]] = []
    label = ROOT_LABEL
    unread: Iterator[Tree] = iter((tree,))
    kept: list[Tree] = []
    while True:
        for node in unread:
            if node.label.startswith(EMPTY_TAG) or (corpus_search and is_silent(node)):
                continue
            if not node.is_tag:
                ancestors.append((label, unread, kept))
                label, unread, kept = relabel(node.label), iter(node.children), []
                break
            if is_greynir:
                kept += greynir.plain_terminals(node, keep_function_tags)
                continue
            if is_french:
                kept += french.plain_terminals(node, keep_function_tags)
                continue
            tag = retag(node.label)
            kept.append(node if tag == node.label else Tree(tag, node.children))
        else:
            if not ancestors:
                break
            finished, children = label, kept
            label, unread, kept = ancestors.pop()
            if is_wrapper(finished, inside=True):
                kept.extend(children)
            elif children:
                kept.append(Tree(finished, children))
    while len(kept) == 1 and not kept[0].is_tag and is_wrapper(kept[0].label):
        kept = list(kept[0].children)
    return Tree(ROOT_LABEL, kept)
