"""Reading brackets straight into arrays. `trees.brackets` is the plain twin."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

import numpy as np

from gardenpath.batching import in_batches
from gardenpath.files.reading import PAUSE, split_lines
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.trees.formats.reading import Gaps
from gardenpath.trees.treebank import located_trees
from gardenpath.tregex.syntax import Labels
from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import NONE, Vocabulary

BATCH_CHARACTERS = 1 << 17
BATCH_TREES = 300
_WRAPPERS = Labels(frozenset({"", ROOT_LABEL, "ROOT", "VROOT"}))
_INDENTED = re.compile(r"[\r\n][^(\r\n]")


def read_arrays(
    blocks: Iterable[str], name: str, vocabulary: Vocabulary, gaps: Gaps | None = None
) -> Iterator[TreeArrays]:
    """The trees as written. The plain reader takes over at a comment, an escape or a fault."""
    blocks = iter(blocks)
    unread, lines, ended = "", 0, False
    while not ended:
        # A tree that is longer than a batch is tried again only when the text has doubled.
        more, ended = _gather(blocks, max(BATCH_CHARACTERS, len(unread)))
        text = unread + more
        whole = len(text) if ended else text.rfind("\n") + 1 or max(0, text.rfind("("))
        vocabulary = vocabulary.renewed()
        arrays, length = plain_trees(text[:whole], vocabulary)
        if arrays is None or (ended and length < len(text)) or _may_escape(text, arrays, ended):
            rest = split_lines(filter(None, chain([text], blocks)))
            in_place = chain(repeat("\n", lines), rest)
            yield from cleaned_arrays(in_place, name, vocabulary, gaps, clean=False)
            return
        done, unread = text[:length], text[length:]
        lines += done.count("\n") + (done.count("\r") - done.count("\r\n") if "\r" in done else 0)
        if len(arrays):
            yield arrays


def _may_escape(text: str, arrays: TreeArrays, ended: bool) -> bool:
    r"""Whether a \) may be a word, in a tree that goes on past the end of the arrays."""
    if "\\" not in text:
        return False
    if "\\(" in text:
        return True
    if ended or not len(arrays) or "\\)" not in text:
        return False
    return bool(_INDENTED.search(text)) or "\\)" in arrays.brackets(arrays.roots.item(-1))


def _gather(blocks: Iterator[str], size: int) -> tuple[str, bool]:
    """Some text, and whether the input has ended."""
    gathered = []
    for block in blocks:
        gathered.append(block)
        size -= len(block)
        if size <= 0 or block == PAUSE:
            return "".join(gathered), False
    return "".join(gathered), True


def plain_trees(text: str, vocabulary: Vocabulary) -> tuple[TreeArrays | None, int]:
    """The whole trees at the start of a text and their length, or None if it holds anything odd."""
    before, *texts = text.split("(")
    pieces = vocabulary.of_texts(texts)
    labels, _, closings = vocabulary.columns(pieces)
    if before.strip() or closings.min(initial=0) == NONE:
        return None, 0
    depths = np.cumsum(1 - closings)  # after each piece
    # Within a tree, a root is a fault if it is empty, or if it starts a line.
    before_roots = np.flatnonzero(vocabulary.listed(_WRAPPERS)[labels[1:]] & (depths[:-1] > 0))
    faults = (closings[i + 1] or texts[i].endswith(("\r", "\n")) for i in before_roots)
    if depths.min(initial=0) < 0 or any(faults):
        return None, 0
    count = np.flatnonzero(depths == 0).max(initial=-1) + 1
    unfinished = texts[count:]
    length = len(text) - len(unfinished) - sum(map(len, unfinished))
    return TreeArrays(vocabulary, pieces[:count]), length


def cleaned_arrays(
    lines: Iterable[str], name: str, vocabulary: Vocabulary, gaps: Gaps | None, clean: bool = True
) -> Iterator[TreeArrays]:
    """Read with the plain reader, which is slower but knows every dialect."""
    trees = (tree for tree, _ in located_trees(lines, name, clean=clean, gaps=gaps))
    for batch in in_batches(trees, BATCH_TREES):
        yield TreeArrays.of_trees(batch, vocabulary := vocabulary.renewed())
