"""The CorpusSearch dialect: its notes and empty elements, and IcePaHC's lemmas."""

import re
from itertools import takewhile

from gardenpath.nodes.labels import category
from gardenpath.nodes.node import N, Node, fold
from gardenpath.trees.bare_words import is_unspoken_zero

NOTES = frozenset({"ID", "CODE", "METADATA"})

_ID = re.compile(r"[0-9]{2}[0-9Xx]{2}\.\w+\.[A-Z]{3}-[A-Z]{3}\b")  # 1850.TITLE.NAR-FIC,.1
_MARK_AND_LEMMA = re.compile(r"([.,:;?!\"])-\1")
_ENOUGH_WORDS = 3
_DASH = "<dash/>"  # a hyphen that is part of a word or a lemma


def is_corpus_search(tree: Node, in_psd_file: bool) -> bool:
    # The dialect's wrapper has no label, so a tag named ID or CODE under TOP is a real one.
    if tree.label:
        return False
    labels = {child.label for child in tree.children if isinstance(child, Node)}
    return in_psd_file or "ID" in labels or labels == {"CODE"}


def is_silent(node: Node) -> bool:
    """Whether a node is an editor's note or an empty element."""
    label = category(node.label)
    if label in NOTES:
        return True
    word = node.children[0] if node.is_tag else ""
    return word.startswith("*") or is_unspoken_zero(label, word)


def writes_lemmas(written: Node, words: list[str], did_before: bool) -> bool:
    """Whether a tree's words are word-lemma. A hyphen or two, as in "Ha-ha", proves nothing."""
    joined = [word for word in words if "-" in word[1:-1]]
    if 2 * len(joined) <= len(words):
        return did_before and len(words) < _ENOUGH_WORDS  # a lemma may be missing
    ids = (node.children[0] for node in written.subtrees() if node.label == "ID" and node.is_tag)
    if did_before or any(map(_MARK_AND_LEMMA.fullmatch, joined)) or any(map(_ID.match, ids)):
        return True
    alike = {word.lower() for word in joined if _likeness(*_split(word))}
    return len(joined) == len(words) >= _ENOUGH_WORDS and len(alike) >= 2


def without_lemmas(tree: N) -> N:
    kind = type(tree)
    return fold(
        tree,
        lambda node, below: kind(node.label, [_word(node.children[0])] if node.is_tag else below),
    )


def _word(written: str) -> str:
    word, lemma = _split(written)
    if "$" not in lemma:  # it marks where a word was split: hest$ $inn
        word = word.strip("$") or word
    return word.replace(_DASH, "-")


def _split(written: str) -> tuple[str, str]:
    """Either side may have hyphens of its own, and a lemma mostly starts as its word does."""
    hyphens = [match.start() + 1 for match in re.finditer("-", written[1:-1])]
    middle = len(hyphens) // 2
    likeliest = hyphens[middle : middle + 3] + hyphens[max(0, middle - 2) : middle]
    splits = [(written[:at], written[at + 1 :]) for at in likeliest]
    return max(splits, key=lambda split: _likeness(*split), default=(written, ""))


def _likeness(word: str, lemma: str) -> int:
    """How many letters they share at their start."""
    pairs = zip(word.lower().replace("-", ""), lemma.lower().replace("-", ""), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
