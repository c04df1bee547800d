"""The parts of patterns that the Penn rules and the plain rules for tokens share."""

import re
from collections.abc import Iterable
from itertools import groupby

from gardenpath.text.boundaries.candidates import FOOTNOTE
from gardenpath.text.characters import JOINER, MARK, SOFT_HYPHEN


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words in any case, grouped by first letter so that it fails early."""
    branches = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(word[1:]) for word in group)})"
        for first, group in groupby(sorted(words), key=lambda word: word[0])
    )
    return f"(?i:{'|'.join(branches) or '(?!)'})"


MARKS = f"[{MARK}{JOINER}{SOFT_HYPHEN}]"
ALNUM = r"[^\W_]"
WORD_END = f"(?!{ALNUM})"

_URL_CHARACTER = r"""[^\s<>"()\[\]{}—…。，、]"""
_URL = (
    r"(?i:[a-z]{2,8}+://|www\.|mailto:|(?:[a-z\d-]{1,63}+\.){1,4}(?:com|org|net|edu|gov|io)/)"
    rf"(?:{_URL_CHARACTER}|\({_URL_CHARACTER}{{0,200}}\)){{1,2000}}(?<![.,;:!?'*])"
)
_EMAIL = r"\w[\w.+%'-]{0,63}+@\w+(?:[.-]\w+){0,20}"
_HANDLE = r"(?<!\w)[@#][^\W\d]\w*"
LINKS = (_URL, _EMAIL, _HANDLE)

# A sentence's last full stop is a token even when it also closes an abbreviation.
INNER_STOP = rf"""\.(?!\.\.|[\s"')\]}}]{{0,20}}(?:{FOOTNOTE}){{0,12}}$)"""
LIST_NUMBER = rf"\A\d{{1,2}}{INNER_STOP}(?=\s)"

EMOTICON = r"(?<!\S)(?:[:;]-?[()DPOop]|=D)(?![^\s.,!?])"
ESCAPED_BRACKET = r"-[LR][RSC]B-"

PUNCTUATION = (
    EMOTICON,
    ESCAPED_BRACKET,
    r"[.…]+",
    r"[!?]+",
    r"[-—]+",
    r"``|''",
    r"(?P<repeated>[_*=#~+/<>|&§])(?P=repeated){0,1000}",
    "[\U0001f1e6-\U0001f1ff]{2}",  # a flag
    rf"\S(?:{MARK}*{JOINER}[^\w\s\x00-\x7f]){{0,20}}",
)
