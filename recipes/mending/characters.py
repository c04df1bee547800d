"""Restore the characters that MASC lost in changes of encoding. Only these rules alter tokens."""

import html
import re

from recipes.mending.labels import TAGS
from recipes.mending.nodes import MARKS, QUOTES, SEPARATORS, Node
from recipes.mending.rules import rule

_LOST_APOSTROPHE = re.compile(
    r"^([a-z]*)\?(?=(?:s|t|m|d|re|ve|ll)$)|^([a-z]+in)\?$|^(),(?=s$)", re.IGNORECASE
)
_MEANT_BY_TAG = {"POS": "'", "HYPH": "-", "SYM": "-", "CC": "-", ":": "--", "LS": "•"}


@rule(*TAGS)
def escaped_character(leaf: Node) -> bool:
    word = "OK" if leaf.word == "O_K" else leaf.word.replace("xtilde", "~")
    if "&#" in word:
        word = html.unescape(word)
    changed, leaf.word = word != leaf.word, word
    return changed


@rule(*TAGS - MARKS)
def lost_apostrophe(leaf: Node) -> int:
    leaf.word, changes = _LOST_APOSTROPHE.subn(r"\1\2'", leaf.word)
    return changes


@rule("SYM")
def broken_ellipsis(leaf: Node) -> bool:
    """The bytes of `…` came out as a quote and a broken bar."""
    if leaf.word != "¦" or (quote := leaf.neighbour(-1)).word != '"':
        return False
    quote.remove()
    leaf.label, leaf.word = ":", "..."
    return True


@rule(",", ".", "NFP")
def debris_after_quote(leaf: Node) -> bool:
    """The bytes of a closing quote came out as a quote and a question mark."""
    if leaf.word != "?" or (quote := leaf.neighbour(-1)).label not in QUOTES:
        return False
    if leaf.label == "." and quote.neighbour(-1).label not in SEPARATORS:
        return False
    leaf.remove()
    return True


@rule(*QUOTES, *_MEANT_BY_TAG)
def lost_mark(leaf: Node) -> bool:
    """The tag still says which mark a `?` stands for."""
    if leaf.label in QUOTES and not leaf.word.strip("?"):
        leaf.word = '"'
    elif leaf.word != "?":
        return False
    elif leaf.neighbour(-1).word == "Copyright":
        leaf.word = "©"
    else:
        leaf.word = _MEANT_BY_TAG[leaf.label]
    return True


@rule(",")
def lost_dash(leaf: Node) -> bool:
    """A `?` tagged as a comma was a dash, unless a question or a sentence ends there."""
    if leaf.word != "?":
        return False
    following = leaf.neighbour(1)
    if following.label in ("", "''", "-RRB-", "ADD", *SEPARATORS):
        return False
    if (
        following.word.istitle()
        and following.label not in ("NNP", "NNPS")
        and following.word != "I"
    ):
        return False
    ended = leaf.neighbour(-1)
    while ended.owner and ended.neighbour(1) is leaf:
        if ended.label in ("SQ", "SBARQ"):
            return False
        ended = ended.owner
    leaf.label, leaf.word = ":", "--"
    return True


@rule("HYPH")
def split_dash(leaf: Node) -> bool:
    """Two hyphens in a row are one dash."""
    second = leaf.neighbour(1)
    if leaf.word != "-" or (second.label, second.word) != ("HYPH", "-"):
        return False
    second.remove()
    leaf.label, leaf.word = ":", "--"
    return True
