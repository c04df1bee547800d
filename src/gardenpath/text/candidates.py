"""The places where a sentence might end. The text is simplified, and lies within one paragraph."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gardenpath.text.broken_words import BREAK

# No decision reads further than this many characters from its place.
CONTEXT = 200

# A reference after a stop: [2], [a], [note 4], [3, 7-9], or raised digits.
FOOTNOTE = r"\[(?:[a-z]{1,12} )?(?:\^?\d[\d, -]{0,20}|[a-z]|needed)\]|[⁰¹²³⁴-⁹†‡]{1,8}"
# The same in plain digits, which only a word before the stop can tell from a decimal.
BARE_FOOTNOTE = r"""(?:(?<=[^\W\d_]{3}\.)|(?<=\.["')]))\d{1,3}(?:[,-]\d{1,3}){0,4}"""

_PLACE = re.compile(
    r"(?=[.!?…。！？।॥؟۔\r\n])(?:"
    r"""(?P<marks>[.!?…](?<![.!?…]{2})[.!?…]*+)(?P<closers>["')\]}*_]{0,8}+)"""
    rf"(?:(?P<note>(?:{FOOTNOTE}){{1,12}}|{BARE_FOOTNOTE})(?=\s)|(?=\s|[^\W\d_a-z]))"
    r"|(?P<wide>[。！？।॥؟۔]+[」』）]*)"
    r"|(?:\r\n?+|\n)(?!\s*+[a-z]++[\s,]))"  # most line ends in wrapped prose stop here
)
# Mail quotes a wrapped paragraph with > on each line.
_GAP = re.compile(r"[^\S\r\n]*+(?:[\r\n][\s>]*+)?")
_CONTINUATION = re.compile(r"""[,;:!?)\]}]|\.(?![.\w])|["']+\s*\Z""")
_GLUED_WORD = re.compile(r"""[^\W\d_]+(?:[\s,'!?]|\.?\Z|\.\s)""")
_CODE = re.compile(r"[./_@=]\w")
_LABEL = re.compile(r"(?:[a-z]|[ivx]{2,4})[.)]\s|[\w-]{2,20}:")
_CLOSING_BRACKET = re.compile(r"[^(]*?\)")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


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
    """Those before `limit`, for the sentence that begins at `start`."""
    seen = start
    for place in _PLACE.finditer(text, start, limit):
        marks, closers, note, wide = place.groups("")
        before = text[max(start, place.start() - CONTEXT) : place.start()]
        end = place.end()
        if not (marks or wide):
            visible = before.rstrip()
            before, end = visible, place.start() - len(before) + len(visible)
            if end <= seen or not visible or _breaks_a_word(text, end):
                continue
        elif "\n" in before or "\r" in before:
            before = _with_last_word_whole(before)
        seen = end
        following = text[end : end + CONTEXT]
        gap = _matched(_GAP, following)
        rest = following[len(gap) :]
        if wide or _may_end(before, marks, closers, gap, rest):
            line = _line_to(text, end) if "\n" in gap or "\r" in gap else ""
            after = _matched(_REST_OF_LINE, rest)
            yield Candidate(end, before, marks or wide, closers, note, gap, after, line)


def _breaks_a_word(text: str, end: int) -> bool:
    """A lone letter before the hyphen may be a grade, such as "A-"."""
    return BREAK.match(text, end - 1) is not None and text[max(0, end - 3) : end - 1].isalnum()


def _with_last_word_whole(before: str) -> str:
    """The second half of "Mexi-co." is no abbreviation."""
    found = BREAK.search(before, len(before) - 20)
    if found and before[found.end() :].isalpha():
        return before[: found.start()] + before[found.end() :]
    return before


def _may_end(before: str, marks: str, closers: str, gap: str, rest: str) -> bool:
    if _CONTINUATION.match(rest) or _is_in_aside(before, closers, rest):
        return False
    if not marks:
        # Before a small letter, a short line is as likely to be verse or a ragged wrap.
        goes_on = rest[:1].isalpha() and not rest[0].isupper() and not _LABEL.match(rest)
        return bool(rest) and not goes_on
    if gap:
        return True
    # A lost space has plain words on both sides, unlike an address or a name in code.
    word = _GLUED_WORD.match(rest)
    if word is None or not before[-1:].strip() or _CODE.search(before.rsplit(None, 1)[-1]):
        return False
    return word[0].split("'")[0].istitle()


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


def _matched(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.match(text)
    return match[0] if match else ""
