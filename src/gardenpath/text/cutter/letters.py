"""What a cutter sees of each character. Every view keeps the text's length."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from gardenpath.languages.scripts import UNSPACED
from gardenpath.text.characters import JOINER, MARK, SOFT_HYPHEN, simplify

STOPS = ".!?…．。｡！？।॥؟۔։።။។།"
BOUND = "m"  # the kind of an accent, a skin tone or a joiner, before which nothing is cut
_HIRAGANA, _KATAKANA = re.compile("[\u3041-\u309f]"), re.compile("[\u30a1-\u30ff\uff66-\uff9f]")
_LATER_JAMO = re.compile("[\u1160-\u11ff]")  # they compose with the start of a Korean syllable


class _View(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, of: Callable[[str], str]) -> None:
        self._of = of

    def __missing__(self, code: int) -> str:
        seen = self[code] = self._of(chr(code))
        return seen


def _folded(character: str) -> str:
    simple = simplify(character)
    if simple.isspace():
        return " "
    if simple == MARK:  # in Thai it is a vowel, and says much about where a word ends
        return character
    narrow = unicodedata.normalize("NFKC", simple)
    return (narrow if len(narrow) == 1 and not narrow.isspace() else simple).lower()[0]


def _kind(character: str) -> str:
    if simplify(character) in (MARK, JOINER, SOFT_HYPHEN):
        return BOUND
    if not (folded := _folded(character)).isalnum():
        return folded
    if character.isdecimal():
        return "0"
    if not UNSPACED.match(character):
        return "A" if character.isupper() else "a"
    if character.isnumeric():
        return "n"
    return "h" if _HIRAGANA.match(character) else "k" if _KATAKANA.match(character) else "u"


_FOLDED, _KINDS = _View(_folded), _View(_kind)


def folded(text: str) -> str:
    """In small letters, with one form of each space, quotation mark and dash."""
    return text.translate(_FOLDED)


def kinds(text: str) -> str:
    """A mark stands for itself, a digit is `0`, and a letter is `a` or `A`.

    Where a script has no spaces it is `h` or `k` for kana, `n` for a numeral, and otherwise `u`.
    """
    return text.translate(_KINDS)


def codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def composed(text: str) -> tuple[str, Sequence[int]]:
    """The text with its accents composed, and the offset in `text` of each place in that."""
    if unicodedata.is_normalized("NFC", text):
        return text, range(len(text) + 1)
    edges = [i for i in range(len(text)) if not _may_compose(text, i)] + [len(text)]
    letters = [unicodedata.normalize("NFC", text[a:b]) for a, b in pairwise(edges)]
    offsets = [edge for edge, letter in zip(edges, letters, strict=False) for _ in letter]
    return "".join(letters), [*offsets, len(text)]


def _may_compose(text: str, place: int) -> bool:
    is_bound = unicodedata.category(text[place])[0] == "M" or _LATER_JAMO.match(text, place)
    return bool(is_bound) and place > 0 and folded(text[place - 1]) != " "
