"""A web page: the text that a browser shows, without code and menus.

Python's own parser is used because, unlike the faster ones, it says where each piece stands.
"""

import codecs
import html
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from html.entities import html5
from html.parser import HTMLParser
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK, check_encoding
from gardenpath.io.document import Document
from gardenpath.io.formats.markup.flow import Flow
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main "
    "menu nav ol p pre section summary table tbody td tfoot th thead tr ul"
)
NOT_PROSE = _names(
    "annotation annotation-xml audio button canvas datalist del iframe nav noembed noframes "
    "noscript pre rp rt script select style svg template textarea title video xml"
)
_CODE = _names("code kbd samp math")
_EMPTY = _names("area base br col embed frame hr img input link meta param source track wbr")
# Elements that need no end tag, under the start tags that end them.
_ENDED_BY = {
    "li": _names("li"),
    "tr": _names("td th tr"),
    **dict.fromkeys(("dd", "dt"), _names("dd dt")),
    **dict.fromkeys(("td", "th"), _names("td th")),
    **dict.fromkeys(("rb", "rp", "rt"), _names("rb rp rt")),
    **dict.fromkeys(("tbody", "tfoot"), _names("td th tr thead tbody")),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-list\s*:\s*ignore")
# The roles and classes of menus and of footnotes' marks.
_APPARATUS = _names(
    "navigation doc-noteref doc-backlink footnote-ref footnote-back footnote-backref "
    "sdfootnoteanc sdfootnotesym sdendnoteanc sdendnotesym msofootnotereference mw-editsection"
)
_ENTITY = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|(\w{1,32};?))")
_NOTE_MARK = re.compile(r"\[?[0-9*†‡][0-9, –-]*\]?")
_NOTED = re.compile(r"""(?:[^\W\d_]{3}|[.,;:!?"”’])$""")
_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]*?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.I)


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    flow = Flow(source := _decoded(file))
    with file.opening("HTML"):
        start = int(source.startswith(BYTE_ORDER_MARK))
        Page(flow, file.name).read(source[start:], start)
        if flow.is_empty:  # a text file that was saved as a page is all in <pre>
            flow = Flow(source, keeps_lines=True)
            Page(flow, file.name, NOT_PROSE - {"pre"}).read(source[start:], start)
    yield flow.prose.document(file.name)


def _decoded(file: InputFile) -> str:
    """Decode the page in the user's encoding or, if that fails, in the one that it declares."""
    check_encoding(file.encoding, file.name)
    data = file.data()
    encodings = [file.encoding]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings.append("utf-16")
    elif declared := _CHARSET.search(data[: 1 << 14]):
        # Browsers take Latin-1 for the Windows code page that extends it.
        encodings.append(re.sub(r"(?i)^(iso-8859-1|latin-?1)$", "cp1252", declared[1].decode()))
    for encoding in encodings:
        with suppress(UnicodeError, LookupError):
            if "\0" not in (text := data.decode(encoding))[:100]:
                return text
    raise GardenpathError(
        f"{file.name}: this is not HTML in {file.encoding}; name its encoding with --encoding "
        "(such as cp1252 or utf-16), or its format with --input"
    )


class _Element(NamedTuple):
    tag: str
    is_hidden: bool = False
    is_code: bool = False
    address: str | None = None  # of the link that it is in


class Page(HTMLParser):
    """Adds the prose of HTML to a flow. The HTML may come in pieces, as it does in Markdown."""

    def __init__(self, flow: Flow, name: str, left_out: frozenset[str] = NOT_PROSE) -> None:
        super().__init__()
        self._flow, self._name, self._left_out = flow, name, left_out
        self._open = [_Element("")]
        self._counts: Counter[str] = Counter()
        self._piece, self._start, self._line_starts = "", 0, [0]

    @property
    def is_hidden(self) -> bool:
        return self._open[-1].is_hidden

    @property
    def depth(self) -> int:
        return len(self._open)

    def read(self, piece: str, start: int) -> None:
        """`piece` stands at `start` in the file."""
        self.reset()
        self._piece, self._start = piece, start
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", piece))]
        # Without ampersands, text comes back as long as it is in the file. Browsers take Word's
        # <![if]> for a comment, and some versions of this parser fail on it.
        self.feed(piece.replace("&", "_").replace("<![", "<!_") + " ")
        rest = piece[self._position() :]
        if re.match(r"<(?!/?[\w-]*\s*\Z|[^<>]*=[^<>]*\Z)", rest) and not self.is_hidden:
            raise GardenpathError(
                f"{self._name}, line {self._flow.line(start + self._position())}: "
                f"{rest[:20]!r} begins a tag or a comment that never ends; "
                "close it, or write its < as &lt;"
            )

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS:
            self._end("p")
        while self._open[-1].tag in _ENDED_BY.get(tag, ()):
            self._end(self._open[-1].tag)
        outer, attributes = self._open[-1], {name: value or "" for name, value in attrs}
        is_shown = not (
            outer.is_hidden or tag in self._left_out or _is_hidden(tag, attributes, outer.tag)
        )
        if tag in _BLOCKS and not outer.is_hidden:
            self._flow.end_paragraph()
        elif tag == "br" and is_shown:
            self._flow.break_line()
        if tag not in _EMPTY:
            is_code, address = outer.is_code or tag in _CODE, attributes.get("href", outer.address)
            self._open.append(_Element(tag, not is_shown, is_code, address))
            self._counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        self._end(tag)
        if tag in _BLOCKS and not self.is_hidden:
            self._flow.end_paragraph()

    def _end(self, tag: str) -> None:
        """Close the innermost open element with this tag, if any, and all that is open in it."""
        while self._counts[tag]:
            self._counts[ended := self._open.pop().tag] -= 1
            if ended == tag:
                break

    def end_from(self, depth: int) -> None:
        while self.depth > depth:
            self._end(self._open[-1].tag)

    def handle_data(self, data: str) -> None:
        tag, is_hidden, is_code, address = self._open[-1]
        if tag == "sup" and self._is_note_mark(data):
            return
        if is_hidden or (address and ":" in address and data.strip() in _spellings(address)):
            return
        done, base = self._position(), self._start
        end = min(done + len(data), len(self._piece))
        for entity in _ENTITY.finditer(self._piece, done, end):
            if not entity[1] or entity[1] in html5:
                self._flow.copy(self._piece[done : entity.start()], base + done, is_code)
                origin = base + entity.start(), base + (done := entity.end())
                self._flow.put(html.unescape(entity[0]), origin, is_code)
        self._flow.copy(self._piece[done:end], base + done, is_code)

    def _is_note_mark(self, data: str) -> bool:
        """A raised number after a word or a stop is no power, as it is after m or 10."""
        before = self._piece[max(0, self._position() - 200) : self._position()].rpartition("<")[0]
        return bool(_NOTE_MARK.fullmatch(data) and _NOTED.search(before))

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column


def _spellings(address: str) -> tuple[str, ...]:
    return address, address.removesuffix("/"), address.removeprefix("mailto:")


def _is_hidden(tag: str, attributes: dict[str, str], outer_tag: str) -> bool:
    kinds = f"{attributes.get('role', '')} {attributes.get('class', '')}".lower().split()
    return (
        attributes.get("hidden", "until-found") != "until-found"
        or bool(_HIDING_STYLE.search(attributes.get("style", "").lower()))
        or not _APPARATUS.isdisjoint(kinds)
        or (outer_tag == "sup" and attributes.get("href", "").startswith("#"))
        or (tag == "div" and attributes.get("title") in ("header", "footer"))  # from LibreOffice
        or (tag == "math" and attributes.get("display") == "block")
        or {"math", "display"} <= set(kinds)
    )
