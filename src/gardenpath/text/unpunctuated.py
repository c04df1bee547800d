"""Passages without punctuation, such as transcripts, cut into the sentences that they hold."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gardenpath.errors import warn_once
from gardenpath.text.boundaries.wording import key_of, load_wording
from gardenpath.text.conventions import Conventions
from gardenpath.text.sentences import Segment

# The fewest words in a passage that is cut: at the start of a text, after a sentence with a stop,
# and after a passage that was cut. So a heading, or a stimulus that lacks its stop, stays whole.
_AT_FIRST, _IN_PROSE, _IN_TRANSCRIPT = 30, 100, 8
_FOR_A_MARK = 70  # words more, since a transcript may have a stray one
_WORDY = 0.7  # of its tokens are made of letters, unless it is a table or a formula

# The probability of an end that is enough: anywhere, and at the end of a line that is not full.
_ENDS, _ENDS_LINE = 0.38, 0.03
_FULL = 0.75  # of the longest line
_NARROWEST = 20  # characters

_STOPS = frozenset(".!?…．。！？")
_MARKS = _STOPS | {",", ";", ":", "...", "、", "，"}


class Divider:
    """It is given the sentences of one text in order, and cuts those that seem to be several."""

    def __init__(self, name: str, conventions: Conventions) -> None:
        self._name, self._conventions, self._fewest = name, conventions, _AT_FIRST

    def parts(self, passage: Segment) -> Sequence[Segment]:
        tokens = passage.tokens
        if len(tokens) < self._fewest or not _lacks_punctuation(tokens, self._fewest):
            if self._fewest != _IN_PROSE and not _STOPS.isdisjoint(tokens):
                self._fewest = _IN_PROSE
            return (passage,)
        file = self._name.partition(", ")[0]  # all the rows of a sheet get one warning
        if self._conventions.language.text_rules != "penn":
            warn_once(
                f"{file} has a long passage without punctuation, which is read as one sentence; "
                "add its full stops, as only in English are sentences found without them"
            )
            return (passage,)
        self._fewest = _IN_TRANSCRIPT
        if firsts := list(_later_firsts(passage)):
            warn_once(
                f"{file} has passages without punctuation, so their sentences were found from the "
                "words alone, and some will be wrong; to set them yourself, add full stops"
            )
        return [_part(passage, *edges) for edges in pairwise([0, *firsts, len(tokens)])]


def _lacks_punctuation(tokens: Sequence[str], fewest: int) -> bool:
    needed = fewest + _FOR_A_MARK * sum(map(_MARKS.__contains__, tokens))
    if len(tokens) < needed or len(set(tokens)) < _IN_TRANSCRIPT:  # or a few words over and over
        return False
    return sum(map(str.isalpha, tokens)) >= max(needed, _WORDY * len(tokens))


def _later_firsts(passage: Segment) -> Iterator[int]:
    """The first token of each sentence after the first. One begins only after a space."""
    tokens, offsets = passage.tokens, passage.offsets
    words = [place for place, token in enumerate(tokens) if key_of(token)]
    probabilities = load_wording().end_probabilities([tokens[place] for place in words])
    fresh_lines = set(_after_short_lines(passage))
    for (word, following), probability in zip(pairwise(words), probabilities, strict=False):
        spaced = (n for n in range(following, word, -1) if offsets[n - 1][1] < offsets[n][0])
        first = next(spaced, None)
        if first is None or key_of(tokens[following]).startswith(("'", "n't")):
            continue
        if probability > (_ENDS_LINE if offsets[first][0] in fresh_lines else _ENDS):
            yield first


def _after_short_lines(passage: Segment) -> Iterator[int]:
    """The offsets of the words that begin a line, though the line before had room for them."""
    lines, start = passage.text.splitlines(keepends=True), passage.start
    room = _FULL * max(map(len, lines))
    if room < _NARROWEST or len({len(line.split()) for line in lines[:-1]}) == 1 < len(lines) - 2:
        return  # a list of words, or so many words to each line
    for line, following in pairwise(lines):
        start += len(line)
        if len(line) + len("".join(following.split()[:1])) < room:
            yield start + len(following) - len(following.lstrip())


def _part(passage: Segment, first: int, end: int) -> Segment:
    offsets = passage.offsets[first:end]
    start, stop = offsets[0][0], offsets[-1][1]
    text = passage.text[start - passage.start : stop - passage.start]
    return Segment(text, start, offsets, passage.tokens[first:end])
