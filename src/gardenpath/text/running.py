"""Running text as a stream of lines: where each sentence is, and when one may be answered."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from gardenpath.files.reading import PAUSE, split_lines
from gardenpath.text.boundaries.candidates import CONTEXT
from gardenpath.text.boundaries.finder import EndFinder
from gardenpath.text.characters import simplify
from gardenpath.text.conventions import Conventions
from gardenpath.text.sentences import LONGEST_SENTENCE, Segment, split_sentences

_INVISIBLE = re.compile(
    r"[\s\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]++"
)
# A terminal's colour code, or a control character that is not a space already.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f](?:(?<=\x1b)\[[0-9;]{0,40}[mK])?")
_NOT_SPACE = re.compile(r"\S")
# A next line that continues an abbreviation or an aside, if anything does.
_WORST_SEQUEL = "Quarnby)"


def blanked(line: str) -> str:
    """The line, or spaces in its place if nothing in it can be seen."""
    return _NOT_SPACE.sub(" ", line) if _INVISIBLE.fullmatch(line) else line


def legible(text: str) -> str:
    """What a person typed, with spaces in place of what a program left in it."""
    return blanked(_CONTROL.sub(lambda found: " " * len(found[0]), text))


def numbered_segments(
    blocks: Iterable[str], conventions: Conventions, parts: Callable[[Segment], Iterable[Segment]]
) -> Iterator[tuple[Segment, int]]:
    """The `parts` of each sentence that punctuation shows, with the lines on which they start."""
    lines, number = _Lines(blocks), 1
    while not lines.ended:
        marked = split_sentences(lines.until_pause(conventions), conventions, lines.position)
        for segment in chain.from_iterable(map(parts, marked)):
            while lines.ends and lines.ends[0] <= segment.start:
                lines.ends.popleft()
                number += 1
            yield segment, number


class _Lines:
    def __init__(self, blocks: Iterable[str]) -> None:
        self._unread = split_lines(blocks, LONGEST_SENTENCE)
        self.position = 0
        self.ends: deque[int] = deque()  # the positions after line ends
        self.ended = False

    def until_pause(self, conventions: Conventions) -> Iterator[str]:
        """The lines until a pipe falls silent after a whole sentence, as if awaiting its tree."""
        recent: deque[str] = deque(maxlen=8)
        for line in self._unread:
            if line == PAUSE:
                if _ends_a_sentence("".join(recent)[-2 * CONTEXT :], conventions):
                    return
                continue
            self.position += len(line)
            if line[-1] in "\r\n":
                self.ends.append(self.position)
            recent.append(line := legible(line))
            yield line
        self.ended = True


def _ends_a_sentence(text: str, conventions: Conventions) -> bool:
    """Only a stop counts: a line without one waits for the next, which may continue it."""
    typed, text = text + _WORST_SEQUEL, simplify(text)
    end, stopped, ends = 0, False, EndFinder(typed, text + _WORST_SEQUEL, conventions)
    while visible := _NOT_SPACE.search(text, end):
        found = ends.place(visible.start(), len(text))
        if found is None:
            return False
        end, stopped = found.end, bool(found.marks)
    return stopped and text[-1] in "\r\n"
