"""Find the English contractions that were typed with a stray space or with a grave accent."""

import re
from collections.abc import Iterator

_CLITIC = r"(?:t|s|m|d|re|ve|ll)"
_GRAVE = re.compile(
    rf"`(?:(?<=[a-z]`)(?:(?=[a-z])|(?= {_CLITIC}\b))|(?<=[a-z] `)(?={_CLITIC}(?![\w`=-])))",
    re.IGNORECASE,
)
# A quotation mark or a hyphen after it shows a quoted letter, or the start of another word.
_ENDING = r"""(?![\w'-]|\.\w| '(?!\w))"""
_SPACED = re.compile(
    r"'(?:(?<=n')|(?<=n ')) ?t(?![\w'-])"
    rf"|'(?:(?<=[a-z]')|(?<=[a-z] ')) (?:s|re|ve|ll|d){_ENDING}"
    rf"|'(?:(?<=\bi')|(?<=\bi ')) m{_ENDING}",
    re.IGNORECASE,
)
_NEGATED = re.compile(
    r"\b(?:do|does|did|is|are|was|were|has|have|had|ca|could|wo|would|sha|should|must|might|need"
    r"|dare|ought|ai)n ?\Z",
    re.IGNORECASE,
)


def with_apostrophes(simple: str) -> str:
    return _GRAVE.sub("'", simple) if "`" in simple else simple


def stray_spaces(simple: str) -> Iterator[tuple[int, int]]:
    """What to leave out of "doesn 't", "don' t" and "we ' re"."""
    for found in _SPACED.finditer(simple):
        mark = found.start()
        if found[0][-1] in "tT" and not _NEGATED.search(simple, max(0, mark - 9), mark):
            continue
        if found[0][-1].isupper() and simple[mark - 2 : mark].islower():
            continue  # the twins' D grades
        yield from ((place, place + 1) for place in (mark - 1, mark + 1) if simple[place] == " ")
