"""Retag the words that MASC tags its own way."""

import re

from recipes.mending.nodes import NOUNS, Node, group
from recipes.mending.rules import rule

_NUMBER = re.compile(r"\d+(?:[-,.:/]\d+)*")
_CAPITALISED = re.compile(r"[A-Z][a-z]{2,}\.?")
_FIXED_PHRASES = {
    ("as", "well", "as"): ("RB", "RB", "IN"),
    ("rather", "than"): ("RB", "IN"),
    ("instead", "of"): ("RB", "IN"),
    ("along", "with"): ("IN", "IN"),
    ("such", "as"): ("JJ", "IN"),
    ("sort", "of"): ("RB", "RB"),
    ("kind", "of"): ("RB", "RB"),
    ("at", "least"): ("RB", "RBS"),
}


def _retag(leaf: Node, tag: str, condition: object) -> bool:
    if condition:
        leaf.label = tag
    return bool(condition)


@rule("NN")
def number_tag(leaf: Node) -> bool:
    return _retag(leaf, "CD", _NUMBER.fullmatch(leaf.word))


@rule("FW")
def clock_tag(leaf: Node) -> bool:
    return _retag(leaf, "NN", leaf.word.lower().replace(".", "") in ("am", "pm"))


@rule("WP")
def which_tag(leaf: Node) -> bool:
    return _retag(leaf, "WDT", leaf.word.lower() in ("which", "that"))


@rule("TO")
def preposition_to(leaf: Node) -> bool:
    return _retag(leaf, "IN", leaf.parent.label in ("PP", "WHPP", "QP"))


@rule("CC")
def adverb_so(leaf: Node) -> bool:
    """Between two clauses `so` stands bare, and within one it is an adverb phrase."""
    if not _retag(leaf, "RB", leaf.word.lower() == "so"):
        return False
    before, after = leaf.parent.labels[: leaf.place], leaf.parent.labels[leaf.place :]
    if leaf.parent.label != "VP" and {"VP", "SQ"} & set(after) and not {"S", "SQ"} & set(before):
        group("ADVP", [leaf])
    return True


@rule("RBS", "RBR")
def quantifier_most(leaf: Node) -> bool:
    """`most people` and `more of it` have adjectives."""
    is_quantifier = leaf.word.lower() in ("most", "more", "less") and leaf.parent.label == "NP"
    tag = "JJ" + leaf.label[-1]
    return _retag(leaf, tag, is_quantifier and leaf.sister(1).label in ("", *NOUNS))


@rule("RP")
def particle_tag(leaf: Node) -> bool:
    """Only the word of a `PRT` is a particle."""
    tag = "IN" if leaf.parent.label == "PP" else "RB"
    return _retag(leaf, tag, leaf.parent.label in ("PP", "ADVP", "QP"))


@rule("CONJP", "PP", "ADVP", "QP")
def fixed_phrase_tags(phrase: Node) -> bool:
    for words, tags in _FIXED_PHRASES.items():
        leaves = phrase.children[: len(words)]
        if tuple(leaf.word.lower() for leaf in leaves) == words:
            pairs = zip(leaves, tags, strict=True)
            return sum(_retag(leaf, tag, leaf.label != tag) for leaf, tag in pairs) > 0
    return False


@rule("SYM")
def slash_tag(leaf: Node) -> bool:
    """A slash that joins two words is tagged as a hyphen is."""
    joins = leaf.word == "/" and leaf.sister(-1).word and leaf.sister(1).word
    return _retag(leaf, "HYPH", joins)


@rule("TOP")
def name_tag(root: Node) -> int:
    """In a sentence that is no headline, a capital marks a noun as part of a name."""
    leaves = root.leaves()
    if not any(leaf.label.startswith("VB") and leaf.word.islower() for leaf in leaves):
        return 0
    return sum(
        _retag(leaf, leaf.label.replace("NN", "NNP"), _is_name(leaf))
        for leaf in leaves
        if leaf.label in ("NN", "NNS") and _CAPITALISED.fullmatch(leaf.word)
    )


def _is_name(noun: Node) -> bool:
    """The first word may be any noun, and CRAFT has `Figure 2` as a common one."""
    return noun.neighbour(-1).word[:1].isalpha() and not noun.neighbour(1).word[:1].isdigit()
