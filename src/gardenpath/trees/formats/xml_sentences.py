"""The elements that hold a treebank's sentences, one at a time, from XML of any size."""

import re
from collections.abc import Container, Iterable, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.files.xml import LINE, xml_parser

_PIECE = 1 << 16  # characters, as a whole treebank may be one line
_BEFORE_DECLARATION = re.compile(r"(?=<\?xml\s)")
_UTF8_AS_LATIN1 = re.compile("[ÂÃ][\x80-\xbf]")


def sentence_elements(lines: Iterable[str], name: str, tags: Container[str]) -> Iterator[Element]:
    """The outermost elements with these tags. Documents may follow each other, as from cat."""
    document: _Document | None = None
    is_garbled = False
    for number, line in enumerate(lines, 1):
        if not (is_garbled or line.isascii()) and (garbled := _UTF8_AS_LATIN1.search(line)):
            is_garbled = True
            warn(
                f"{name}, line {number}: {garbled[0]!r} looks like UTF-8 that is read as Latin-1; "
                'if it is, write encoding="UTF-8" in the first line'
            )
        for text in _BEFORE_DECLARATION.split(line) if "<?xml" in line else [line]:
            if document and _BEFORE_DECLARATION.match(text):
                yield from document.feed("", is_last=True)
                document = None
            text = text.replace(BYTE_ORDER_MARK, "")
            if not document and text.strip():
                document = _Document(name, tags, number - 1)
            for start in range(0, len(text), _PIECE):
                yield from document.feed(text[start : start + _PIECE]) if document else ()
    if document:
        yield from document.feed("", is_last=True)


def line_of(element: Element) -> int:
    return int(element.attrib[LINE])


def fault(element: Element, name: str, problem: str) -> GardenpathError:
    return GardenpathError(f"{name}, line {line_of(element)}: {problem}")


def required(element: Element, name: str, *attributes: str) -> str:
    """The first of these attributes that the element has."""
    for attribute in attributes:
        if value := element.get(attribute, "").strip():
            return value
    raise fault(element, name, f'this <{element.tag}> has no {attributes[0]}="..."; add it')


class _Document:
    """A target for `xml_parser` that builds only the sentences."""

    def __init__(self, name: str, tags: Container[str], lines_before: int) -> None:
        self._name, self._tags, self._lines_before = name, tags, lines_before
        self._parser = xml_parser(self, name, with_lines=True, lines_before=lines_before)
        self._builder, self._depth = TreeBuilder(), 0
        self._finished: list[Element] = []

    def feed(self, text: str, is_last: bool = False) -> list[Element]:
        try:
            self._parser.Parse(text, is_last)
        except expat.ExpatError as error:
            problem = "it ends too soon" if is_last else expat.ErrorString(error.code)
            raise GardenpathError(
                f"{self._name}, line {self._lines_before + error.lineno}: this XML is damaged "
                f"({problem}); mend it, or fetch the file again"
            ) from None
        finished, self._finished = self._finished, []
        return finished

    def start(self, tag: str, attributes: dict[str, str], /) -> None:
        if self._depth or tag in self._tags:
            self._builder.start(tag, attributes)
            self._depth += 1
        elif tag == "subcorpus" and "external" in attributes:
            warn(
                f"{self._name}, line {attributes[LINE]}: the link to "
                f"{attributes['external'][:80]!r} is not followed; give that file too"
            )

    def end(self, tag: str, /) -> None:
        if self._depth:
            self._builder.end(tag)
            self._depth -= 1
            if not self._depth:
                self._finished.append(self._builder.close())
                self._builder = TreeBuilder()

    def data(self, text: str, /) -> None:
        """These treebanks have their words in attributes."""
