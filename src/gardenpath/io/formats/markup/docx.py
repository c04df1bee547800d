"""A Word document, as it would be with its tracked changes accepted.

Its XML is read directly, since python-docx leaves out insertions, text boxes and notes.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gardenpath.io.document import Document
from gardenpath.io.formats.markup import elements
from gardenpath.io.formats.markup.paragraphs import Paragraphs
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

_KIND = "a Word document (.docx)"
_NOT_PROSE = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "oMathPara")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    with file.opening(_KIND), zipfile.ZipFile(file.archive(_KIND)) as archive:
        main = _related(archive, "", file)["officeDocument"]
        members = _related(archive, main, file)
        parts = {
            kind: elements.part(archive, members[kind], file)
            for kind in ("styles", "footnotes", "endnotes")
            if members.get(kind) in archive.namelist()
        }
        if (body := elements.part(archive, main, file).find("body")) is None:
            raise ValueError("it has no body")
        reader = _Reader(body, parts)
    yield reader.paragraphs.document(file.name)


def _related(archive: zipfile.ZipFile, member: str, file: InputFile) -> dict[str, str]:
    """The members that this one refers to, by their kinds."""
    folder, name = posixpath.split(member)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in archive.namelist():
        return {"officeDocument": "word/document.xml"}
    return {
        posixpath.basename(link.get("Type", "")): posixpath.normpath(
            posixpath.join(folder, link.get("Target", ""))
        ).lstrip("/")
        for link in elements.part(archive, listing, file)
    }


def _setting(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "")


class _Reader:
    def __init__(self, body: Element, parts: dict[str, Element]) -> None:
        self.paragraphs = Paragraphs()
        self._styles = {style.get("styleId"): style for style in parts.get("styles", ())}
        self._notes = {
            (f"{note.tag}Reference", note.get("id")): note
            for kind in ("footnotes", "endnotes")
            for note in parts.get(kind, ())
        }
        self._parts = [body]  # text boxes and notes are added as they are met
        for part in self._parts:
            self._fields: list[bool] = []  # for each open field, whether its code is going on
            elements.descend(self._visit, part)
            self.paragraphs.end()

    def _visit(self, element: Element) -> Iterator[Element]:
        for child in element[:1] if element.tag == "AlternateContent" else element:
            tag = child.tag
            if tag == "fldChar":
                self._follow_field(child.get("fldCharType"))
            elif tag == "t" or tag in _CHARACTERS:
                if not (self._fields and self._fields[-1]):
                    self.paragraphs.add(_CHARACTERS.get(tag) or child.text or "")
            elif tag == "txbxContent":
                self._parts.append(child)
            elif (note := self._notes.pop((tag, child.get("id")), None)) is not None:
                self._parts.append(note)
            elif not self._is_hidden(child):
                yield child
        if element.tag == "tc":
            self.paragraphs.end()
        elif element.tag == "p" and element.find("pPr/rPr/del") is None:
            name = _setting(element, "pPr/pStyle") or ""
            style = self._styles.get(name)
            self.paragraphs.end(name if style is None else _setting(style, "name") or name)

    def _follow_field(self, step: str | None) -> None:
        if step == "begin":
            self._fields.append(True)
        elif self._fields:
            self._fields.pop()
            if step == "separate":  # what it shows is code still, if it is in another's code
                self._fields.append(bool(self._fields) and self._fields[-1])

    def _is_hidden(self, element: Element) -> bool:
        if element.tag == "r":
            vanish = _setting(element, "rPr/vanish")
            style = self._styles.get(_setting(element, "rPr/rStyle") or "")
            if vanish is None and style is not None:
                vanish = _setting(style, "rPr/vanish")
            return vanish is not None and vanish not in _OFF
        if element.tag == "tc":
            return _setting(element, "tcPr/vMerge") in ("", "continue")
        if element.tag == "tr":
            return element.find("trPr/del") is not None
        if element.tag == "sdt":
            gallery = _setting(element, "sdtPr/docPartObj/docPartGallery")
            return gallery == "Table of Contents" or element.find("sdtPr/showingPlcHdr") is not None
        return element.tag in _NOT_PROSE
