"""Which tokens count as words."""

import re
from functools import lru_cache

import numpy as np

from gardenpath.nodes.labels import EMPTY_TAG
from gardenpath.trees.corpus_search import NOTES
from gardenpath.tregex.syntax import Labels
from gardenpath.tregex.tree_arrays import TreeArrays


def _spelled(regex: str) -> Labels:
    return Labels(regexes=(re.compile(regex, re.VERBOSE),))


def _one_of(labels: str, basic: bool = False) -> Labels:
    return Labels(frozenset(labels.split()), basic=basic)


_SPOKEN = _spelled(
    r"""^(?!
        (?: >? [:;=] ['’]? [-^o]? (?: D+ | [Pp]+ | [OoSsXxb3] ) | [Xx]-?D+ | D-?:  # :D ;-P xD
          | [8B] -? -RRB- | [:;] [o0] -[LR]RB- | </?3+ | [oO0]_+[oO0] | o\.O | O\.o | T_+T | x_+x
        ) $
        | .{1,2} [\ufe0f\u20e3] $  # a letter or a digit that is drawn as an emoji
    ) (?: -[LR][RSC]B- | [\W_] )*+ [^\W_]"""
)
_SIGNS = _spelled(r"^(?: [%‰&+=<>@§¶°\#/'’′″×÷±−≤≥≈~∼$¢£¥€] | [<>]= | \+/- )$")
_BULLET_SIGNS, _BULLET_TAGS = _one_of("+ > #"), _one_of("LS NFP")
_EMPTY, _NOTES = _one_of(EMPTY_TAG, basic=True), Labels(NOTES, basic=True)
_TRACE, _ID = _spelled(r"^\*"), _one_of("ID")
_LESS, _THREE = _one_of("<"), _spelled("^3+$")
_LOVERS, _QUANTITY = _one_of("I i We we"), _spelled(r"^(?: [^\W\d] | [\d.,]*\d )$")


@lru_cache(maxsize=1)  # the counts and the depths all need it
def is_spoken(arrays: TreeArrays) -> np.ndarray:
    """Whether each node is a word with a letter or a digit: no smiley, bracket or empty element."""
    spoken = arrays.described(_SPOKEN) & arrays.is_word
    spoken[1:] &= ~arrays.described(_EMPTY)[:-1]  # a word's tag is the node before it
    if (ids := arrays.described(_ID) & (arrays.depth == 1) & ~arrays.is_word).any():
        silent = arrays.described(_TRACE) | np.roll(arrays.described(_NOTES), 1)
        spoken &= ~(silent & (arrays.total(ids) > 0)[arrays.tree])
    spoken[_hearts(arrays, spoken)] = False
    return spoken


def is_read_aloud(arrays: TreeArrays) -> np.ndarray:
    """Whether each node is such a word, or a sign such as % or & that is not a bullet."""
    first = arrays.words_before[:-1] == arrays.words_before[arrays.roots][arrays.tree]
    bullet = np.roll(arrays.described(_BULLET_TAGS), 1) | (first & arrays.described(_BULLET_SIGNS))
    aloud = is_spoken(arrays) | (arrays.described(_SIGNS) & arrays.is_word & ~bullet)
    aloud[_hearts(arrays, arrays.described(_SPOKEN), sign=True)] = False
    return aloud


def has_words(arrays: TreeArrays) -> np.ndarray:
    """Whether each tree is a sentence, and not just marks such as *** or a smiley."""
    return arrays.total(is_spoken(arrays)) > 0


def _hearts(arrays: TreeArrays, spoken: np.ndarray, sign: bool = False) -> list[int]:
    """The 3, or the <, of each <3 that was cut in two. "n < 3" and "< 3 days" are comparisons."""
    words = arrays.word_nodes
    places = np.flatnonzero(
        arrays.described(_LESS)[words[:-1]] & arrays.described(_THREE)[words[1:]]
    )
    hearts = []
    for place in places.tolist():
        tree = arrays.tree[words[place]]
        before, after = (
            words[at] if 0 <= at < len(words) and arrays.tree[words[at]] == tree else None
            for at in (place - 1, place + 2)
        )
        subject = "" if before is None else arrays.spelling(before)
        measures = after is not None and (spoken[after] or arrays.spelling(after) in ("%", "°"))
        if _LOVERS.lists(subject) or not (measures or _QUANTITY.lists(subject)):
            hearts.append(words.item(place + (not sign)))
    return hearts
