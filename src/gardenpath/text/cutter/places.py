"""The places where a sentence might end."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gardenpath.languages.scripts import UNSPACED
from gardenpath.text.boundaries.candidates import FOOTNOTE
from gardenpath.text.broken_words import BREAK
from gardenpath.text.characters import INVISIBLE_SPACES, simplify
from gardenpath.text.cutter.letters import STOPS, folded
from gardenpath.text.cutter.lexicon import Lexicon
from gardenpath.text.cutter.surroundings import Enclosure, features, what_follows

_WIDE_STOPS = frozenset("。｡！？")
_WIDE_CLOSERS = "」』）｣】》"

_REACH = 300  # composed characters that are read on each side
_MOST_PARTS = 4  # of a letter, when it is decomposed
_GAP = rf"[\s{INVISIBLE_SPACES}]"
_CLOSERS = (
    rf"""(?:["'”’»)\]}}*_{_WIDE_CLOSERS}]|[“‘«](?!\w)|[ \xa0\u202f]»(?!\w)|{FOOTNOTE}){{0,12}}"""
)
_PLACE = re.compile(
    rf"([{STOPS}]++|[:;](?={_GAP})|[{_WIDE_CLOSERS}])({_CLOSERS})"
    # With no mark: the end of a line, or a space in a script such as Thai.
    rf"|(?<!{_GAP})(?=[^\S\r\n]*+[\r\n]|{_GAP}++{UNSPACED.pattern})"
)
_CONTINUATION = re.compile(r"[,;:!?)\]}、，]|\.(?!\.)")


class Place(NamedTuple):
    end: int  # of the sentence, if it ends here
    marks: str  # empty if only a space or a line's end shows it
    features: np.ndarray  # their keys; there are none at the end of the text


def places(text: str, start: int, limit: int, lexicon: Lexicon) -> Iterator[Place]:
    """The places before `limit` where the sentence that begins at `start` might end."""
    seen, enclosure = start, Enclosure()
    for found in _PLACE.finditer(text, start, limit):
        end, (marks, closers) = found.end(), found.groups("")
        if end <= seen:
            continue
        ahead = _read(text[end : end + _MOST_PARTS * _REACH])[:_REACH]
        if not ahead.strip():
            yield Place(end, marks, np.zeros(0, np.uint32))
            return
        if not _may_end(text[max(start, end - 2) : end], marks, closers, ahead):
            continue
        enclosure.read(text[seen:end])
        seen, first = end, max(0, found.start() - _MOST_PARTS * _REACH)
        behind = _read(text[first : found.start()])[-_REACH:]
        before = _read(text[max(start, first) : found.start()])[-_REACH:].rstrip()
        named = features(before, behind, folded(marks), folded(closers), ahead, enclosure, lexicon)
        keys = [zlib.crc32(name.encode(errors="replace")) for name in named]
        yield Place(end, marks, np.array(keys, np.uint32))


def _read(typed: str) -> str:
    return simplify(unicodedata.normalize("NFC", typed)).replace("\r\n", "\n").replace("\r", "\n")


def _may_end(last: str, marks: str, closers: str, ahead: str) -> bool:
    gap, opener, word, _ = what_follows(ahead)
    if _CONTINUATION.match(ahead, len(gap)):
        return False
    if not opener and word[:1].islower():  # only a careless writer starts a sentence so
        return (bool(gap) and not closers and marks not in ("", "...", "…")) or marks in _WIDE_STOPS
    if marks:
        return bool(gap) or not marks.isascii() or word.istitle() or bool(UNSPACED.match(word))
    return not BREAK.match(simplify(last) + ahead, len(last) - 1)
