"""Rich Text Format, as it would be with its tracked changes accepted.

It is read directly, since striprtf keeps deleted text, hidden text and the addresses of links.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gardenpath.io.document import Document
from gardenpath.io.formats.markup.paragraphs import Paragraphs
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

DEEPEST = 100_000  # groups within groups

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?[0-9]{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n\0]+)",
    re.DOTALL,
)
_NOT_PROSE = re.compile(
    "colortbl|info|pict|objdata|(header|footer)[lrf]?|fldinst|listtext|pntext|pn|xe|tc|txe|"
    "annotation|a?ftn(sepc?|cn)|nonshppict|nonesttables|shprslt|sn|sv|list(override)?table|"
    "revtbl|filetbl|NeXTGraphic"
)
_APART = ("footnote", "shptxt", "dptxbxtext")
_WRAPPERS = ("shpinst", "do", "ud", "nesttableprops", *_APART)  # with prose, in spite of a \*
_ENDS = ("par", "\n", "\r", "cell", "nestcell", "row", "sect")
_CHARACTERS = {
    **{"emdash": "—", "endash": "–", "bullet": "•", "tab": "\t", "~": "\u00a0", "_": "-"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **dict.fromkeys(("line", "page", "column"), "\n"),
    **dict.fromkeys(("emspace", "enspace", "qmspace"), " "),
}
_CHARACTER_SETS = {"ansi": 1252, "mac": 10000, "pc": 437, "pca": 850}
_FONT_CODE_PAGES = {
    **{77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254},
    **{163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437},
    0: 1252,
}
_CODECS = {10000: "mac_roman", 10007: "mac_cyrillic", 10029: "mac_latin2", 0: "cp1252"}


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    data = file.data().removeprefix(b"\xef\xbb\xbf").lstrip()
    with file.opening("RTF"):
        if not data.startswith(b"{\\rtf"):
            raise ValueError("it does not begin with {\\rtf")
        paragraphs = _Reader().read(data)
    yield paragraphs.document(file.name)


@dataclass(slots=True)
class _Group:
    target: Paragraphs
    table: str = ""  # `fonttbl` or `stylesheet`, inside those
    is_skipped: bool = False
    is_hidden: bool = False
    is_deleted: bool = False
    font: int | None = None
    style: int = 0
    stand_ins: int = 1  # the characters that follow a \u, for older programs


class _Reader:
    def __init__(self) -> None:
        self._body = Paragraphs()
        self._apart: list[Paragraphs] = []
        self._group = _Group(self._body)
        self._code_page, self._default_font = 1252, 0
        self._font_pages: dict[int | None, int] = {}
        self._styles: dict[int, str] = {}
        self._bytes = bytearray()  # held together, as a character may take several
        self._high_surrogate = 0
        self._to_skip = 0

    def read(self, data: bytes) -> Paragraphs:
        outer: list[_Group] = []
        position, is_starred = 0, False
        while token := _TOKEN.search(data, position):
            position = token.end()
            word, number, byte, symbol, brace, text = token.groups()
            if byte or text or symbol in (b"\\", b"{", b"}"):
                text = text or symbol or bytes.fromhex(byte.decode())
                self._bytes += text[self._to_skip :]
                self._to_skip = max(0, self._to_skip - len(text))
                continue
            self._decode()
            if brace == b"{":
                outer.append(self._group)
                self._group = replace(self._group)
                if len(outer) > DEEPEST:
                    raise ValueError(f"its groups are more than {DEEPEST:,} deep")
            elif brace:
                self._group = outer.pop()
                if not outer:
                    if re.search(rb"\w", data[position:]) and b"}" in data[position:]:
                        raise ValueError("its outermost group closes too early")
                    return self._joined()
            elif word == b"bin":
                position += max(0, int(number or 0))
            elif not self._group.is_skipped:
                name = (word or symbol).decode("latin-1")
                self._group.is_skipped = is_starred and name not in _WRAPPERS
                self._obey(name, int(number or 1))
            is_starred = symbol == b"*"
            self._to_skip = self._group.stand_ins if word == b"u" else 0
        raise ValueError("it breaks off before its end")

    def _obey(self, word: str, number: int) -> None:
        group = self._group
        if word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word == "u":
            self._add_unit(number % 0x10000)
        elif word in _ENDS:
            if word != "par" or not (group.is_deleted or group.is_hidden):
                group.target.end(self._styles.get(group.style, ""))
        elif word in _APART:
            self._apart.append(Paragraphs())
            group.target = self._apart[-1]
        elif word in ("fonttbl", "stylesheet"):
            group.table = word
        elif _NOT_PROSE.fullmatch(word):
            group.is_skipped = True
        else:
            self._set(word, number)

    def _set(self, word: str, number: int) -> None:
        group = self._group
        match word:
            case "ansicpg":
                self._code_page = number
            case "ansi" | "mac" | "pc" | "pca":
                self._code_page = _CHARACTER_SETS[word]
            case "fcharset" if number in _FONT_CODE_PAGES:
                self._font_pages[group.font] = _FONT_CODE_PAGES[number]
            case "deff":
                self._default_font = number
            case "f":
                group.font = number
            case "s":
                group.style = number
            case "pard":
                group.style = 0
            case "uc":
                group.stand_ins = max(0, number)
            case "v":
                group.is_hidden = bool(number)
            case "deleted":
                group.is_deleted = bool(number)
            case "plain":
                group.font, group.is_hidden, group.is_deleted = None, False, False
            case "upr":  # the same text follows twice, the second time under \ud
                group.table = word
            case "ud":
                group.table = ""

    def _decode(self) -> None:
        group, data = self._group, bytes(self._bytes)
        self._bytes.clear()
        if not data or group.is_skipped:
            return
        if group.table == "stylesheet":
            self._styles.setdefault(group.style, data.decode("latin-1").strip("; "))
        elif not group.table:
            font = self._default_font if group.font is None else group.font
            page = self._font_pages.get(font, self._code_page)
            self._add(data.decode(_CODECS.get(page, f"cp{page}")))

    def _add_unit(self, unit: int) -> None:
        """Add one code unit of UTF-16, which may be half of a character."""
        if 0xD800 <= unit < 0xDC00:
            self._high_surrogate = unit
            return
        units = chr(self._high_surrogate) + chr(unit) if self._high_surrogate else chr(unit)
        self._high_surrogate = 0
        text = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self._add(text.replace("\u2028", "\n"))

    def _add(self, text: str) -> None:
        group = self._group
        if not (group.is_skipped or group.is_hidden or group.is_deleted or group.table):
            group.target.add(text)

    def _joined(self) -> Paragraphs:
        self._body.end()
        for part in self._apart:
            part.end()
            self._body.extend(part)
        return self._body
