"""XML of any vocabulary. The names that TEI, DocBook and JATS use are known."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gardenpath.errors import GardenpathError
from gardenpath.files.xml import LINE
from gardenpath.io.document import Document, Prose
from gardenpath.io.formats.markup import elements
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

_NOT_PROSE = re.compile(
    "teiheader|metadata|meta|journal-meta|script|style|pre|programlisting|screen|egxml|formula|"
    "disp-formula|annotation|del|fw|rt|rp|rdg|figdesc|speaker|indexterm|binaryobject|svg|"
    "vocal|kinesic|incident|gap"
)
_BLOCK = re.compile("p|para|s|ab|head|h[1-6]|div[0-9]?|item|li|listitem|cell|td|th|entry|lg|sp")
_INLINE = re.compile(
    "w|c|pc|mw|tok|token|word|hi|emph|emphasis|em|strong|b|i|bold|italic|span|a|seg|phr|cl|choice|"
    "corr|reg|expan|add|ins|subst|lem|app|persname|placename|orgname|foreign|unclear|supplied|pb|l"
)
_NOTES = ("note", "footnote", "fn")
_TOKENS = ("w", "tok", "token", "word")
# In <NS>, the Cambridge Learner Corpus has what was written, and then its correction.
_NOT_PROSE_IN = {"choice": ("sic", "orig", "abbr"), "html": ("head",), "NS": ("c",)}
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    # A file names its own encoding, unless the user does.
    data = file.data() if file.encoding == ReadOptions.encoding else file.text()
    file.check_size(len(data), elements.LARGEST_PART)
    with file.opening("XML"):
        root = elements.parse(data, file.name, with_lines=True)
    if any(each.tag in ("alpino_ds", "terminals") or "wd" in each.attrib for each in root.iter()):
        raise GardenpathError(f"{file.name} looks like a treebank, which --input trees reads")
    yield _Reader(root).prose.document(file.name)


class _Reader:
    def __init__(self, root: Element) -> None:
        self.prose = Prose()
        self._gap = ""  # the spaces that are due before the next text
        self._is_joining = False  # after a line's end that is marked as inside a word
        self._parts = [root]  # the notes are added as they are met
        for part in self._parts:
            elements.descend(self._visit, part)
            self.prose.end_paragraph()

    def _visit(self, element: Element) -> Iterator[Element]:
        texts = [element.text, *(child.tail for child in element)]
        is_mixed = any(text and not text.isspace() for text in texts)
        is_inline = is_mixed or element.tag in ("p", "s", "l", "para")
        line = int(element.attrib[LINE])
        if not len(element):  # so its paragraphs can only be marked as in plain text
            first, *others = _BLANK_LINE.split((element.text or "").strip("\n"))
            if others and not _BLOCK.fullmatch(element.tag):
                for paragraph in (first, *others):
                    self.prose.end_paragraph()
                    self._add(paragraph, line)
                return
        self._add(element.text, line)
        for child in element:
            tag, line = child.tag.lower(), int(child.attrib[LINE])
            if _NOT_PROSE.fullmatch(tag) or tag in _NOT_PROSE_IN.get(element.tag, ()):
                pass
            elif tag in _NOTES and is_inline:
                self._parts.append(child)
            elif child.get("break") == "no":
                self._is_joining = True
            elif tag in ("lb", "br"):
                self._gap = "\n"
            elif _BLOCK.fullmatch(tag) or not (is_inline or _INLINE.fullmatch(tag)):
                self.prose.end_paragraph()
                yield child
                self.prose.end_paragraph()
            else:
                self._gap += "\n" if tag in _TOKENS or tag == "l" else ""
                yield child
            self._add(child.tail, line)

    def _add(self, text: str | None, line: int) -> None:
        for piece in re.findall(r"\s+|\S+(?: \S+)*", text or ""):
            if piece.isspace():
                self._gap += piece
                continue
            if self._is_joining:
                pass
            elif "\n" in self._gap:
                self.prose.wrap()
            elif self._gap:
                self.prose.add(" ")
            self._gap, self._is_joining = "", False
            self.prose.mark(f"line {line}")
            self.prose.add(piece)
