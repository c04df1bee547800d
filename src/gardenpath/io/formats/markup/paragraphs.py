"""What the readers of word processors' files share, so that they agree."""

import re

from gardenpath.io.document import Document, Prose

_NOT_PROSE_STYLE = re.compile(
    r"(?:source ?)?code(?: ?(?:block|listing|sample))?|verbatim|(?:toc|contents) (?:\d|heading)",
    re.I,
)
_PREFORMATTED_STYLE = re.compile(r"preformatted text|html preformatted", re.I)
# A list's mark that a program wrote as text.
_LIST_MARK = re.compile(r"\A\s*+(?:[•◦▪·–*-]|\(?(?:[0-9]{1,3}|[a-z]|[ivx]{1,4})[.)]) ?\t")


class Paragraphs:
    def __init__(self) -> None:
        self._ended: list[tuple[str, str]] = []
        self._pieces: list[str] = []

    def add(self, text: str) -> None:
        self._pieces.append(text)

    def end(self, style: str = "") -> None:
        text = _LIST_MARK.sub("", "".join(self._pieces)).replace("\u00ad", "").strip()
        self._pieces = []
        if text and not _NOT_PROSE_STYLE.fullmatch(style):
            self._ended.append((text, style))

    def extend(self, other: "Paragraphs") -> None:
        self._ended += other._ended

    def document(self, name: str) -> Document:
        # Code is preformatted, but so is all of a document that began as a text file.
        lengths = {True: 0, False: 0}
        for text, style in self._ended:
            lengths[bool(_PREFORMATTED_STYLE.fullmatch(style))] += len(text)
        prose = Prose()
        for number, (text, style) in enumerate(self._ended, 1):
            if lengths[True] > lengths[False] or not _PREFORMATTED_STYLE.fullmatch(style):
                prose.end_paragraph()
                prose.mark(f"paragraph {number}")
                prose.add(text)
        return prose.document(name)
