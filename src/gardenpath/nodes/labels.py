"""What a treebank's labels mean."""

import re
from functools import lru_cache

from gardenpath.errors import GardenpathError
from gardenpath.nodes.node import ROOT_LABEL

EMPTY_TAG = "-NONE-"
# How Penn-style treebanks spell a bracket that is a word.
PENN_SPELLINGS = {
    "(": "-LRB-",
    ")": "-RRB-",
    "[": "-LSB-",
    "]": "-RSB-",
    "{": "-LCB-",
    "}": "-RCB-",
}
TO_PENN = str.maketrans(PENN_SPELLINGS)  # for `str.translate`

_WRAPPER_LABELS = frozenset({"", ROOT_LABEL, "ROOT", "VROOT"})
_CATEGORY = re.compile(r"-[^-]+-|.[^-=;]*", re.DOTALL)
# A mark that starts a label is part of it, and so is its partner, as in -LRB-.
_BASIC_CATEGORY = re.compile(r"-[^-]+-|([=|#^~_\[])[^-=;|#^~_\[]+\1|.[^-=;|#^~_\[]*", re.DOTALL)


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """`NP` for `NP-SBJ-1`, `NP=2` or `NP;*`. A label such as `-LRB-` stays whole."""
    match = _CATEGORY.match(label)
    return match[0] if match else label


@lru_cache(maxsize=4096)
def basic_category(label: str) -> str:
    """What Tregex's @ sees: it also cuts `NP^S`, `ADVP|PRT` and `no_et_kk`."""
    match = _BASIC_CATEGORY.match(label)
    return match[0] if match else label


def is_wrapper(label: str, *, inside: bool = False) -> bool:
    """Whether a label only marks a root. Inside a tree, `S1` or `root` may well be a phrase."""
    if inside:
        return label in _WRAPPER_LABELS
    return label.upper() in _WRAPPER_LABELS or label.upper() == "S1"


def check_root(label: object, option: str) -> None:
    """Refuse a label for the root that would break the brackets."""
    if not isinstance(label, str) or re.search(r"[\s()]", label):
        raise GardenpathError(
            f"{option} takes a label without spaces or brackets, such as ROOT, not {label!r}"
        )
