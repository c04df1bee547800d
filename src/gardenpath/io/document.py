"""What a reader gives: text, the way back to its place in the file, and carried fields."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from gardenpath.languages.scripts import UNSPACED_OR_WIDE

if TYPE_CHECKING:
    from gardenpath.text.cutting import Sentence
    from gardenpath.text.spans import GivenSpan
    from gardenpath.text.tokens.tokenizer import Span
    from gardenpath.trees.tree import Tree

PARAGRAPH_END = "\n\n"  # no sentence goes on past it


class Timing(NamedTuple):
    """When a word was spoken, in seconds. A time that the file does not give is None."""

    start: int  # of the word, in its document's text
    onset: float | None
    offset: float | None


@dataclass(slots=True)
class Document:
    """A file, a row of one, or a part of one that has fields of its own, such as an utterance."""

    text: str
    where: str  # for messages: the file, and the line or row if this is only a part of it
    fields: Mapping[str, Any] = field(default_factory=dict)
    row: int | None = None  # from 1, in a file whose rows are separate documents
    part: int = field(default=0, repr=False)  # which of the columns that are read from its row
    file: str = ""
    has_fields: bool = field(default=False, repr=False)  # whether others of its file may have some
    # How to cut it: as running `text`, or as one sentence in the way of `lines`, `tokens`
    # or `tagged`.
    layout: str = field(default="text", repr=False)
    prose: Prose | None = field(default=None, repr=False)  # what `text` was put together from
    blocks: Iterable[str] | None = field(default=None, repr=False)  # a stream, in place of `text`
    sentence: Sentence | None = field(default=None, repr=False)  # if the file gives the tokens
    tree: Tree | None = field(default=None, repr=False)  # if it gives that too
    spans: Sequence[GivenSpan] = field(default=(), repr=False)  # by characters of `text`
    timings: Sequence[Timing] = field(default=(), repr=False)  # of its words, in order

    def locate(self, start: int, end: int) -> Span:
        """The offsets in the file of `text[start:end]`, for formats that have such offsets."""
        return self.prose.locate(start, end) if self.prose is not None else (start, end)


class Prose:
    """The text of a marked-up file, put together from pieces that remember their places."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._starts: list[int] = []  # of the pieces that have offsets in the file
        self._origins: list[tuple[int, int, bool]] = []  # those offsets, and if it is verbatim
        self._landmark_starts: list[int] = []
        self._landmarks: list[str] = []
        self._is_wrapping = False  # after a line that ends in a script without spaces

    def __len__(self) -> int:
        return self._length

    def add(self, text: str, origin: Span | None = None) -> None:
        """`origin` is its place in the file. A longer one, as of `&amp;`, is never divided."""
        if not text:
            return
        if self._is_wrapping:
            self._is_wrapping = False
            if not (text[0].isspace() or UNSPACED_OR_WIDE.match(text)):
                self.add(" ")
        if origin:
            self._starts.append(self._length)
            self._origins.append((*origin, origin[1] - origin[0] == len(text)))
        self._pieces.append(text)
        self._length += len(text)

    def wrap(self, origin: Span | None = None) -> None:
        """Join two wrapped lines. After a hyphen, which may break a word, the line end stays.

        In a script without spaces, nothing takes its place.
        """
        last = self._pieces[-1][-1] if self._pieces else " "
        if UNSPACED_OR_WIDE.match(last):
            self._is_wrapping = True
        elif not last.isspace():
            self.add("\n" if last in "-\u2010\u00ad" else " ", origin)

    def end_paragraph(self) -> None:
        if self._pieces and self._pieces[-1] != PARAGRAPH_END:
            self.add(PARAGRAPH_END)

    def mark(self, landmark: str) -> None:
        """Messages about what follows name this place, such as "line 3" or "page 2"."""
        self._landmark_starts.append(self._length)
        self._landmarks.append(landmark)

    def document(self, name: str) -> Document:
        self._pieces = ["".join(self._pieces)]
        return Document(self._pieces[0], name, prose=self)

    @property
    def has_offsets(self) -> bool:
        return bool(self._origins)

    def locate(self, start: int, end: int) -> Span:
        if not self._origins:
            return start, end
        first = self._origin(start)[0]
        return first, self._origin(end - 1)[1] if end > start else first

    def landmark(self, position: int) -> str | None:
        place = bisect_right(self._landmark_starts, position)
        return self._landmarks[place - 1] if place else None

    def _origin(self, position: int) -> Span:
        """Where the file has the character at this position of the text."""
        piece = max(0, bisect_right(self._starts, position) - 1)
        start, end, is_verbatim = self._origins[piece]
        if not is_verbatim:
            return start, end
        start = min(start + max(0, position - self._starts[piece]), end)
        return start, min(start + 1, end)
