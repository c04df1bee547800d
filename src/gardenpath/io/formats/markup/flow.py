"""Text as a browser flows it, for the formats whose offsets point into the file."""

import re
from bisect import bisect_right

from gardenpath.io.document import Prose
from gardenpath.text.tokens.tokenizer import Span

LINE_END = re.compile(r"\r\n?|\n")
# A line's end with the spaces around it, or a run of spaces.
_GAP = re.compile(r"[ \t\f\r\n]{2,}|[\r\n]")


class Flow:
    def __init__(self, source: str, keeps_lines: bool = False) -> None:
        self._keeps_lines = keeps_lines
        self.prose = Prose()
        self.line_starts = [0, *(end.end() for end in LINE_END.finditer(source))]
        self._line = 0
        self._is_open = False  # whether the paragraph has any prose yet
        self._code: list[tuple[str, int]] = []  # which counts only beside prose

    def copy(self, text: str, start: int, is_code: bool = False) -> None:
        """Text that stands at `start` in the file as it is shown, but for its spaces."""
        if not self._is_open and (is_code or not text.strip()):
            self._code += [(text, start)] if is_code or self._code else []
            return
        self._open()
        done = 0
        for gap in _GAP.finditer(text):
            self._add(text[done : gap.start()], (start + done, start + gap.start()))
            origin = start + gap.start(), start + (done := gap.end())
            if self._keeps_lines:
                self.prose.add(gap[0], origin)
            elif LINE_END.search(gap[0]):
                self.prose.wrap(origin)
            else:
                self.prose.add(" ", origin)
        self._add(text[done:], (start + done, start + len(text)))

    def put(self, text: str, origin: Span, is_code: bool = False) -> None:
        """Add the text that an entity or an escape stands for."""
        if text != "\u00ad" and (self._is_open or not is_code):
            self._open()
            self._add(" " if text.isspace() else text, origin)

    @property
    def is_empty(self) -> bool:
        return not self.prose.has_offsets

    def break_line(self) -> None:
        if self._is_open:
            self.prose.add("\n")

    def end_paragraph(self) -> None:
        self._is_open, self._code = False, []
        self.prose.end_paragraph()

    def line(self, position: int) -> int:
        return bisect_right(self.line_starts, position)

    def _open(self) -> None:
        held, self._code, self._is_open = self._code, [], True
        for text, start in held:
            self.copy(text, start)

    def _add(self, text: str, origin: Span) -> None:
        if text and (line := self.line(origin[0])) != self._line:
            self._line = line
            self.prose.mark(f"line {line}")
        self.prose.add(text, origin)
