"""Find the words that a hyphen breaks at the end of a line."""

import gzip
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from gardenpath.languages import Language
from gardenpath.languages.scripts import UNSPACED_OR_WIDE
from gardenpath.text.characters import MARK, SOFT_HYPHEN

ENGLISH = Path(__file__).with_name("english_hyphens.json.gz")
UNKNOWN = ""  # stands for every half that has no score of its own

_NEXT_LINE = r"[^\S\r\n]*+(?:\r\n?+|\n)[^\S\r\n]*+"
_LIST_ITEM = r"(?:[^\W_]|\d\d)[.)]\s|[ivx]{2,4}\)"
# In simplified text: from the hyphen to the rest of the word.
BREAK = re.compile(
    rf"[-{SOFT_HYPHEN}](?<=[^\W_].){SOFT_HYPHEN}?+{_NEXT_LINE}(?=[^\W_])(?!{_LIST_ITEM})"
)

_UNSPACED_BREAK = re.compile(
    rf"(?<={UNSPACED_OR_WIDE.pattern}){_NEXT_LINE}(?={UNSPACED_OR_WIDE.pattern})"
)

_HYPHENS = "-\u2010\u2011\u00ad"  # simplified text has the same mark for a dash
_REACH = 80  # characters that are read on each side
_HALF = re.compile(r"[^\W_]*")
_ADDRESS = re.compile(r"://|www\.|@")
_WITHOUT_MARKS = str.maketrans("", "", MARK + SOFT_HYPHEN)
# A hyphen hangs before these, as in "pre- and post-war". The others are seldom a word's end.
_ENGLISH_CONJUNCTIONS = frozenset(["and", "or", "nor", "to", "but", "versus", "vs"])
_OTHER_CONJUNCTIONS = frozenset(["og", "eða", "och", "eller", "und", "oder", "bzw", "atau"])
CONJUNCTIONS = _ENGLISH_CONJUNCTIONS | _OTHER_CONJUNCTIONS | {"en", "of", "et", "ou", "y", "o"}


class Compounds:
    """Tells the halves of a compound from those of one word. All are in small letters."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._first, self._second = (
            {half: int(score) for score, halves in stored[side].items() for half in halves}
            for side in ("first", "second")
        )
        # The exceptions to what the scores say.
        self.solid = frozenset(stored["solid"])
        self._hyphenated = frozenset(stored["hyphenated"])

    def has_hyphen(self, first: str, second: str) -> bool:
        if f"{first}-{second}" in self._hyphenated:
            return True
        score = self._first.get(first, self._first[UNKNOWN])
        score += self._second.get(second, self._second[UNKNOWN])
        return score > 0 and first + second not in self.solid


@cache
def load_compounds(path: Path = ENGLISH) -> Compounds:
    return Compounds(json.loads(gzip.decompress(path.read_bytes())))


def line_breaks(typed: str, simple: str, language: Language) -> Iterator[tuple[int, int]]:
    """What to leave out, so that each broken word stands as it would on one line."""
    for found in BREAK.finditer(simple):
        start, end = found.span()
        if typed[start] not in _HYPHENS:
            continue
        if simple[start] == SOFT_HYPHEN:
            yield start, end
            continue
        run = simple[max(0, start - _REACH) : start].rsplit(None, 1)[-1]
        after = simple[end : end + _REACH]
        first, second = _half(run[::-1])[::-1], _half(after)
        is_english = language.text_rules == "penn"
        is_solid = _is_solid_in_english if is_english else _is_solid
        conjunctions = _ENGLISH_CONJUNCTIONS if is_english else _OTHER_CONJUNCTIONS
        may_hang = second.lower() in conjunctions or (len(second) == 1 and second.islower())
        may_hang &= after[len(second) :][:1].isspace()
        are_letters = first.isalpha() and second.isalpha() and not _ADDRESS.search(run)
        if are_letters and is_solid(first, second, may_hang):
            yield start, end
        elif not may_hang:
            yield start + 1, end


def unspaced_line_breaks(typed: str) -> Iterator[tuple[int, int]]:
    """A script without spaces breaks its lines anywhere, and with no hyphen."""
    return map(re.Match.span, _UNSPACED_BREAK.finditer(typed))


def _half(text: str) -> str:
    half = _HALF.match(text)
    return half[0].translate(_WITHOUT_MARKS) if half else ""


def _is_solid_in_english(first: str, second: str, may_hang: bool) -> bool:
    compounds = load_compounds()
    if may_hang or _changes_case(first, second):
        return first == "Mc" or (first + second).lower() in compounds.solid
    return not compounds.has_hyphen(first.lower(), second.lower())


def _is_solid(first: str, second: str, may_hang: bool) -> bool:
    """Guess without a word list. Most hyphens at a line's end are only the printer's."""
    is_doubled = len(second) > 3 and first.lower().endswith(second.lower())  # anak-anak
    return not (may_hang or is_doubled or len(first) == 1 or _changes_case(first, second))


def _changes_case(first: str, second: str) -> bool:
    """Whether the case changes at the hyphen, as in "Anglo-Saxon" and "DNA-binding"."""
    if first.isupper():
        return len(first) > 1 and not second.isupper()
    return second[0].isupper()
