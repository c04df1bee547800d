"""Where a sentence ends by lists, for a stored model that has no cutter. It must not change."""

import re
from functools import cache

from gardenpath.text.boundaries.candidates import Candidate, candidates
from gardenpath.text.conventions import Conventions

_HEADING = 45  # characters; wrapped prose has longer lines
_LAST_WORD = re.compile(r"[\w.]*\Z")
_NEXT_WORD = re.compile(r"\W*(\w*)")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,3}\.)+[^\W\d_]{1,3}")


class PlainBoundaries:
    def __init__(self, conventions: Conventions) -> None:
        self._language = language = conventions.language
        learned = (word[:-1] for word in conventions.whole_words if word.endswith("."))
        self._abbreviations = {*language.abbreviations, *learned}

    def sentence_end(self, text: str, start: int, limit: int) -> Candidate | None:
        """Where the sentence that begins at `start` ends, if it does before `limit`."""
        return next(filter(self._ends, candidates(text, start, limit)), None)

    def _ends(self, candidate: Candidate) -> bool:
        language, before = self._language, candidate.before
        following = _NEXT_WORD.match(candidate.after)
        last = _LAST_WORD.search(before[-40:])
        word, next_word = last[0] if last else "", following[1] if following else ""
        if not candidate.marks:
            return len(candidate.line) < _HEADING and before[-1] not in ",;-"
        if next_word[:1].islower():
            return False
        if candidate.marks != "." or not candidate.after:
            return True
        is_number, key = next_word[:1].isdigit(), word.lower()
        if key in language.leading_abbreviations or (
            is_number and key in language.number_abbreviations
        ):
            return False
        if word.isdigit():  # the number of an item, or an ordinal in a date
            return word != before and not (language.ordinals and is_number and len(word) < 3)
        if (
            key in self._abbreviations
            or _DOTTED.fullmatch(word)
            or (len(word) == 1 and word.isupper())
        ):
            return bool(candidate.closers) or next_word.lower() in language.sentence_openers
        return True


plain_boundaries = cache(PlainBoundaries)
