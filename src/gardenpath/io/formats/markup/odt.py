"""An OpenDocument text, as it would be with its tracked changes accepted."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gardenpath.errors import GardenpathError
from gardenpath.io.document import Document
from gardenpath.io.formats.markup import elements
from gardenpath.io.formats.markup.paragraphs import Paragraphs
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

_KIND = "an OpenDocument text (.odt)"
_NOT_PROSE = re.compile(
    "tracked-changes|annotation|note-citation|ruby-text|covered-table-cell|table-of-content|"
    "number|script|hidden-text|forms|object|binary-data|title|desc"
)
_APART = ("note", "frame", "custom-shape", "rect", "ellipse", "g")
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SPACES = re.compile(r"[ \t\r\n]+")


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    with file.opening(_KIND), zipfile.ZipFile(file.archive(_KIND)) as archive:
        if _is_locked(archive, file):
            raise GardenpathError(
                f"cannot read {file.name}: it is locked with a password; "
                "open it, and save it again without one"
            )
        content = elements.part(archive, "content.xml", file)
        if (body := content.find("body/text")) is None:
            raise ValueError("it has no text")
        styles = {style.get("name"): style for style in content.iterfind("automatic-styles/style")}
        reader = _Reader(body, styles)
    yield reader.paragraphs.document(file.name)


def _is_locked(archive: zipfile.ZipFile, file: InputFile) -> bool:
    manifest = "META-INF/manifest.xml"
    return (
        manifest in archive.namelist()
        and elements.part(archive, manifest, file).find("*/encryption-data") is not None
    )


class _Reader:
    def __init__(self, body: Element, styles: dict[str | None, Element]) -> None:
        self.paragraphs = Paragraphs()
        self._parents = {name: style.get("parent-style-name") for name, style in styles.items()}
        self._hidden = {
            name
            for name, style in styles.items()
            if style.find("text-properties[@display='none']") is not None
        }
        self._parts = [body]  # text boxes and notes are added as they are met
        for part in self._parts:
            elements.descend(self._visit, part)
            self.paragraphs.end()

    def _visit(self, element: Element) -> Iterator[Element]:
        self.paragraphs.add(_CHARACTERS.get(element.tag) or _SPACES.sub(" ", element.text or ""))
        for child in element:
            if child.tag in _APART:
                self._parts.append(child)
            elif not self._is_hidden(child, element):
                yield child
            self.paragraphs.add(_SPACES.sub(" ", child.tail or ""))
        if element.tag in ("p", "h"):
            style = element.get("style-name", "")
            self.paragraphs.end((self._parents.get(style) or style).replace("_20_", " "))

    def _is_hidden(self, element: Element, outer: Element) -> bool:
        if element.tag == "title" and outer.tag in ("p", "h", "span"):  # a field, not a picture's
            return False
        return (
            bool(_NOT_PROSE.fullmatch(element.tag))
            or element.get("style-name", "") in self._hidden
            or (element.tag == "section" and element.get("display") == "none")
        )
