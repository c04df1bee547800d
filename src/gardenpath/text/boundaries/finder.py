"""Where a text's sentences end, by whichever means its model has."""

import re
import unicodedata

from gardenpath.text.abbreviations import ends_in_abbreviation
from gardenpath.text.boundaries.candidates import Candidate
from gardenpath.text.boundaries.learned import load_boundaries
from gardenpath.text.boundaries.plain import plain_boundaries
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutter.places import Place

_NEXT_WORD = re.compile(r"\W{0,80}(\w{0,80})(\.?)")


class EndFinder:
    """For one text, which is given as it was typed and as `simplify` leaves it."""

    def __init__(self, typed: str, simple: str, conventions: Conventions) -> None:
        self._typed, self._simple, self._conventions = typed, simple, conventions
        self._has_short_cut = conventions.has_penn_rules and not conventions.abbreviations

    def end(self, start: int, limit: int) -> int:
        """The end of the sentence that begins at `start`, or 0 if that is not before `limit`."""
        if self._has_short_cut and (
            end := load_boundaries().common_end(self._simple, start, limit)
        ):
            return end
        found = self.place(start, limit)
        return found.end if found else 0

    def place(self, start: int, limit: int) -> Candidate | Place | None:
        while (found := self._models_place(start, limit)) and self._goes_on(found.end):
            start = found.end
        return found

    def _models_place(self, start: int, limit: int) -> Candidate | Place | None:
        conventions = self._conventions
        if conventions.cutter:
            return conventions.cutter.sentence_end(self._typed, start, limit)
        rules = load_boundaries() if conventions.has_penn_rules else plain_boundaries(conventions)
        return rules.sentence_end(self._simple, start, limit)

    def _goes_on(self, end: int) -> bool:
        """The user's abbreviations end a sentence only before a word such as "The" or "However"."""
        conventions, added = self._conventions, self._conventions.abbreviations
        if not (added and ends_in_abbreviation(self._simple, end, added)):
            return False
        found = _NEXT_WORD.match(self._simple, end)
        assert found is not None
        word = unicodedata.normalize("NFC", self._typed[slice(*found.span(1))])
        if not word or found[2]:
            return bool(word)
        if conventions.cutter:
            return not conventions.cutter.lexicon.is_opener(word)
        return not (word.istitle() and word.lower() in conventions.language.sentence_openers)
