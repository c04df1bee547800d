"""The abbreviations that a user adds to a model. Each keeps its stop, whatever cuts the text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from gardenpath.errors import GardenpathError
from gardenpath.text.characters import simplify
from gardenpath.text.tokens.shapes import INNER_STOP

MOST_ABBREVIATIONS, LONGEST_ABBREVIATION = 10_000, 40

_BETWEEN = re.compile(r"[\s,;]+")
_ABBREVIATION = re.compile(r"\w(?:[\w.'/°-]*\w)?")


def checked_abbreviations(given: str | Iterable[str]) -> frozenset[str]:
    """Without their last stops. One with spaces, such as "z. B.", counts as its parts."""
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise GardenpathError(f'abbreviations must be strings, such as ["approx."], not {given!r}')
    typed = _BETWEEN.split(unicodedata.normalize("NFC", " ".join(texts)))
    words = frozenset(filter(None, (word.strip("\"'").removesuffix(".") for word in typed)))
    if len(words) > MOST_ABBREVIATIONS:
        raise GardenpathError(
            f"there are {len(words):,} abbreviations, and the limit is {MOST_ABBREVIATIONS:,}: "
            "give only those that your text has"
        )
    for word in sorted(words):
        if len(word) > LONGEST_ABBREVIATION or not _ABBREVIATION.fullmatch(simplify(word)):
            raise GardenpathError(
                f"{word[: LONGEST_ABBREVIATION + 1]!r} is no abbreviation: give words of up to "
                f"{LONGEST_ABBREVIATION} letters and stops, such as 'approx. z.B.'"
            )
    return words


@lru_cache(maxsize=16)
def _spellings(words: frozenset[str]) -> frozenset[str]:
    """As simplified text may have them. A small first letter also stands for a capital."""
    cased = {form for word in words for form in (word, word[0].upper() + word[1:], word.upper())}
    forms = (unicodedata.normalize(form, word) for word in cased for form in ("NFC", "NFD"))
    return frozenset(map(simplify, forms))


@lru_cache(maxsize=16)
def abbreviation_pattern(words: frozenset[str]) -> re.Pattern[str] | None:
    """What matches one of them, with its stop, inside a simplified sentence."""
    if not words:
        return None
    listed = "|".join(
        map(re.escape, sorted(_spellings(words), key=lambda word: (-len(word), word)))
    )
    return re.compile(rf"(?<!\w)(?=\S{{1,{4 * LONGEST_ABBREVIATION}}}?\.)(?:{listed}){INNER_STOP}")


def ends_in_abbreviation(simple: str, end: int, words: frozenset[str]) -> bool:
    """Whether one of them, with its stop, stands just before `end`."""
    if simple[end - 1] != ".":
        return False
    before = simple[max(0, end - 1 - 4 * LONGEST_ABBREVIATION) : end - 1]
    starts = (found.start() for found in re.finditer(r"(?<!\w)\w", before))
    return not _spellings(words).isdisjoint(before[start:] for start in starts)
