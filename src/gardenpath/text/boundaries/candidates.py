"""The places where a sentence might end. The text is simplified, and lies within one paragraph."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gardenpath.text.broken_words import BREAK

# No decision reads further than this many characters from its place.
CONTEXT = 200
_HALF = 12  # letters; a longer half of a broken word is like no abbreviation

# A reference after a stop: [2], [a], [note 4], [3, 7-9], or raised digits.
_PAGE = r"(?::\u200a?\d{1,4}(?:-\d{1,4})?\u200a?)?"  # [2]:45
FOOTNOTE = (
    rf"\[(?:[a-z]{{1,12}} )?(?:\^?\d[\d, -]{{0,20}}|[a-z]|needed)\]{_PAGE}|[⁰¹²³⁴-⁹†‡]{{1,8}}"
)
# After a space, a reference may instead be the subject of the next sentence.
_SPACED_FOOTNOTE = r" (?:\[\d[\d, -]{0,20}\]){1,12}(?=\s*\Z|\s+[A-Z])"
# The same in plain digits, which only a word before the stop can tell from a decimal.
BARE_FOOTNOTE = r"""(?:(?<=[^\W\d_]{3}\.)|(?<=\.["')]))\d{1,3}(?:[,-]\d{1,3}){0,4}"""

_STOPS, _WIDE_STOPS = ".!?…", "。！？।॥؟۔"
# It opens with one set of characters, which the engine finds much faster than alternatives.
_PLACE = re.compile(
    rf"([{_STOPS}{_WIDE_STOPS}\r\n])(?:"
    rf"""(?<=[{_STOPS}])(?<![{_STOPS}]{{2}})([{_STOPS}]*+)(["')\]}}*_]{{0,8}}+)"""
    rf"(?:((?:{FOOTNOTE}){{1,12}}|{BARE_FOOTNOTE}|{_SPACED_FOOTNOTE})(?=\s|\Z)"
    r"|(?=\s|[^\W\d_a-z])|(?<=[a-z ]{2}.)(?=[a-z]{1,9}(?:'[a-z]{1,2})? \w))"
    rf"""|(?<=[{_WIDE_STOPS}])([{_WIDE_STOPS}]*[」』）]*(?:["')]{{1,3}}(?=\s|\Z))?)"""
    r"|(?:(?<=\r)\n?+|(?<=\n))(?!\s*+[a-z]++[\s,]))"  # most line ends in wrapped prose stop here
)
# A sentence's first place, if it is a full stop after a small letter, and is followed by
# a capital or by nothing. No bracket is open.
COMMON_PLACE = re.compile(
    rf"[^{_STOPS}{_WIDE_STOPS}\r\n(]++(?<=[a-z])\.(?= {{1,2}}[A-Z]|[\r\n]{{0,4}}\Z)"
)
# The gap, and the rest of the line after it. Mail quotes a wrapped paragraph with > on each line.
_AHEAD = re.compile(r"([^\S\r\n]*+(?:[\r\n][\s>]*+)?)([^\r\n]*)")
_CONTINUATION = re.compile(r"""[,;:!?)\]}]|\.(?![.\w])|["']+\s*\Z""")
_GLUED_WORD = re.compile(r"""[^\W\d_]+(?:[\s,'!?]|-[a-z]|\.?\Z|\.\s)""")
_CODE = re.compile(r"[./_@=]\w")
_LABEL = re.compile(r"(?:[a-z]|[ivx]{2,4})[.)]\s|[\w-]{2,20}:")
_CLOSING_BRACKET = re.compile(r"[^(]*?\)")


class Candidate(NamedTuple):
    end: int  # of the sentence, if it ends here
    before: str  # the sentence so far, without the marks
    marks: str  # empty at a line end that follows no stop
    closers: str
    note: str
    gap: str
    after: str  # from the next visible character to the end of its line
    line: str  # the whole line that ends here, or empty if none does


def candidates(text: str, start: int, limit: int) -> Iterator[Candidate]:
    """The places before `limit` where the sentence that begins at `start` might end."""
    seen = start
    for place in _PLACE.finditer(text, start, limit):
        first, more, closers, note, wide = place.groups("")
        marks = "" if first in "\r\n" else first + more + wide
        before = text[max(start, place.start() - CONTEXT) : place.start()]
        end = place.end()
        if not marks:
            visible = before.rstrip()
            before, end = visible, place.start() - len(before) + len(visible)
            if end <= seen or not visible or _breaks_a_word(text, end):
                continue
        elif "\n" in before[-_HALF:] or "\r" in before[-_HALF:]:
            before = _with_last_word_whole(before)
        seen = end
        ahead = _AHEAD.match(text, end, end + CONTEXT)
        assert ahead is not None
        gap, after = ahead.groups()
        rest = text[end + len(gap) : end + CONTEXT]
        if first in _WIDE_STOPS or _may_end(before, marks, closers, gap, rest):
            line = _line_to(text, end) if "\n" in gap or "\r" in gap else ""
            yield Candidate(end, before, marks, closers, note, gap, after, line)


def _breaks_a_word(text: str, end: int) -> bool:
    """A lone letter before the hyphen may be a grade, such as "A-"."""
    return BREAK.match(text, end - 1) is not None and text[max(0, end - 3) : end - 1].isalnum()


def _with_last_word_whole(before: str) -> str:
    """The second half of "Mexi-co." is no abbreviation."""
    found = BREAK.search(before, len(before) - 2 * _HALF)
    if found and before[found.end() :].isalpha():
        return before[: found.start()] + before[found.end() :]
    return before


def _may_end(before: str, marks: str, closers: str, gap: str, rest: str) -> bool:
    if _CONTINUATION.match(rest) or ("(" in before and _is_in_aside(before, closers, rest)):
        return False
    if not marks:
        # Before a small letter, a short line is as likely to be verse or a ragged wrap.
        goes_on = rest[:1].isalpha() and not rest[0].isupper() and not _LABEL.match(rest)
        return bool(rest) and not goes_on
    if gap:
        return True
    # A lost space has plain words on both sides, unlike an address or a name in code.
    word = _GLUED_WORD.match(rest)
    if word is None or not before.strip() or _CODE.search(before.rsplit(None, 1)[-1]):
        return False
    return word[0][1:] == word[0][1:].lower() and word[0].swapcase() != word[0]


def _is_in_aside(before: str, closers: str, rest: str) -> bool:
    """Whether the place is inside round brackets that the sentence opened, and goes on after."""
    if before.rfind("(") <= max(before.rfind(")"), 0):
        return False
    if ")" in closers:
        return not rest[:1].isupper() and not before.islower()
    return _CLOSING_BRACKET.match(rest) is not None


def _line_to(text: str, end: int) -> str:
    window = text[max(0, end - CONTEXT) : end]
    return window[max(window.rfind("\n"), window.rfind("\r")) + 1 :]
