"""Passages whose sentences are known: from a treebank, or from the clear cases of plain text."""

import re
from collections.abc import Iterable, Iterator, Mapping

from gardenpath.text.boundaries import features
from gardenpath.text.boundaries.candidates import Candidate, candidates
from gardenpath.text.boundaries.features import Usage, first_word, last_word
from gardenpath.text.boundaries.plain_cases import (
    OFTEN_CAPITAL,
    is_capitalised_to_open,
    is_everyday,
)
from gardenpath.text.characters import simplify
from gardenpath.text.spelling import plain
from recipes.boundaries.usages import is_abbreviation

_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]}/]+|'(?:s|re|m|ve|ll|d)|n't", re.IGNORECASE)
_NO_SPACE_AFTER = frozenset("([{$#/")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]")
_BARE_SPEAKER = re.compile(r"(?:[A-Z]\w*\.? ){1,3}(?:said|[a-z]+ed)(?:[.,]| \w+ly\b)")
# What stands before a full stop in the paragraphs that teach the most.
_HARD = re.compile(r"""\b[A-Z][a-z]{0,3}\. |\. [a-z\d]|[!?]"? [a-z]|[!?]" |\.[A-Z][a-z]|\.\d+ """)


def typed(tagged: Iterable[tuple[str, str]]) -> str:
    """A treebank's tokens, joined as a writer would."""
    text, glued = "", True
    for token, tag in tagged:
        word = plain(token)
        if word == "." and text.endswith("."):
            continue
        closes = tag in ("''", "HYPH", "POS") or _NO_SPACE_BEFORE.fullmatch(word)
        text += word if glued or closes else f" {word}"
        glued = tag in ("``", "HYPH") or word in _NO_SPACE_AFTER
    return simplify(text)


def is_hard(paragraph: str) -> bool:
    return _HARD.search(paragraph) is not None


def clear_sentences(paragraph: str, usages: Mapping[str, Usage], edited: bool) -> Iterator[str]:
    """The sentences of a paragraph, up to the first stop that the counts leave in doubt."""
    start = 0
    while start < len(paragraph):
        end = len(paragraph)
        for candidate in candidates(paragraph, start, len(paragraph)):
            verdict = _clear_verdict(candidate, usages, edited)
            if verdict is None:
                return
            if verdict:
                end = candidate.end
                break
        yield paragraph[start:end].strip()
        start = end + paragraph.startswith(" ", end)


def _clear_verdict(place: Candidate, usages: Mapping[str, Usage], edited: bool) -> bool | None:
    ahead = [first_word(run)[1] for run in place.after.split(None, 3)[:3]] or [""]
    following, next_usage = ahead[0], usages.get(ahead[0].lower())
    opens = bool(following.istitle() and next_usage and next_usage.listed == features.OPENER)
    if not place.gap:
        if following.islower() or place.before.endswith(" "):
            return None
        word = place.before.rpartition(" ")[2]
        is_prose = word.islower() and word.isalpha() and is_everyday(usages.get(word.lower()))
        if is_prose and (opens or not edited):
            return True
        return None if is_prose or (word.isalpha() and (opens or not edited)) else False
    if place.after.startswith(("-", "—")):  # as often a quotation's author as a new sentence
        return None
    if place.marks == "." and not place.closers:
        return _full_stop_verdict(place, usages, edited, opens)
    if place.marks[-1] in ".…" and (place.marks != "." or not place.closers):
        return following[:1].isupper() and following != "I"
    if following.islower():
        return not edited and not place.closers
    speaks = any((u := usages.get(word)) and u.listed == features.SPEECH_VERB for word in ahead)
    if place.closers and speaks and place.marks != ".":
        return opens and following != "I"
    if place.closers and _BARE_SPEAKER.match(place.after):
        return None
    return True if len(last_word(place.before[-20:])) > 3 or opens or place.marks != "." else None


def _full_stop_verdict(
    place: Candidate, usages: Mapping[str, Usage], edited: bool, opens: bool
) -> bool | None:
    previous, word = map(last_word, ["", "", *place.before.split()][-2:])
    _, following, next_mark = first_word(place.after)
    usage, next_usage = usages.get(word.lower()), usages.get(following.lower())
    listed = usage.listed if usage else features.UNLISTED
    is_name = following[:1].isupper() and (
        next_usage is None or next_usage.capital >= OFTEN_CAPITAL
    )
    opens = opens and next_mark != "."
    if listed == features.LEADING or (place.before.isdecimal() and len(place.before) <= 2):
        return False
    if len(word) == 1 and word.isalpha():
        if word.isupper() and (u := usages.get(previous.lower())) and u.lettered == 2:
            return following[:1].isupper() or None
        if len(following) > 1 and is_capitalised_to_open(following, usages):
            return opens or (previous.islower() and next_mark == " ") or None
        may_label = previous.islower() and (u := usages.get(previous)) and u.lettered
        return None if listed == features.OPENER or (may_label and following.istitle()) else opens
    if listed == features.BEFORE_NUMBER and following[:1].isdecimal():
        return False
    shortened = listed in (features.ABBREVIATION, features.BEFORE_NAME) or _INITIALS.fullmatch(word)
    if shortened or (usage and is_abbreviation(word, usage)):
        return opens or (False if is_name or not following[:1].isupper() else None)
    is_short = word.isalpha() and len(word) <= 4
    if following.islower() and following.isalpha():
        if is_everyday(usage) or len(word) > 5 or not word.isalpha():
            return None if edited else True
        return False if edited else None
    if following[:1].isdecimal() and is_short and not place.note:
        if usage is None or usage.inner:
            return False
        return None if word.istitle() else True
    return None if is_short and usage is None and is_name else True
