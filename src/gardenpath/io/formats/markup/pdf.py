"""A PDF with a text layer. This module finds the lines, and `pdf_layout` makes prose of them."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped, unused-ignore]
from pypdfium2 import raw

from gardenpath.errors import GardenpathError, warn
from gardenpath.io.document import Document
from gardenpath.io.formats.markup.pdf_layout import BULLET, NUMBER, STOP, Line, Page, prose_of
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions

_PDFIUM = threading.Lock()  # it is not safe in two threads, even for two files
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")  # pdfium's \x02 is a hyphen at a line's end
_PLAIN = {
    2: "-",
    0xAD: "-",
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
}
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_NOTE_MARK = re.compile(r"""(?:(?<=[^\W\d_]{3})|(?<=[.,;:!?)"'”’]))[0-9*†‡]{1,3}(?=[.,;:]?$)""")
_CONTENTS_ENTRY = re.compile(r"\.{6}[0-9ivx]{1,6}$")
_BOLD = re.compile(rb"bold|black|demi|cmbx|sfbx|-medi\b", re.IGNORECASE)
_LARGEST_FIGURE = 0.6  # of a page; a picture that covers more may be a scan
_OCR = "give it a text layer with an OCR program, such as OCRmyPDF"


class _Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int
    start: int  # the index of its first character


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    data = file.data()
    with _PDFIUM, file.opening("a PDF"), closing(_open(data, file.name)) as pdf:
        pages, has_text = [], False
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page:
                pages.append(_read_page(page, number, file.name, has_text))
            has_text = has_text or bool(pages[-1].lines)
    yield prose_of(pages).document(file.name)


def _open(data: bytes, name: str) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if not re.search("password|security", str(error), re.IGNORECASE):
            raise
        raise GardenpathError(
            f"cannot read {name}: it is locked with a password; open it, and save it without one"
        ) from None


def _read_page(page: pypdfium2.PdfPage, number: int, name: str, has_text_before: bool) -> Page:
    with closing(page.get_textpage()) as text_page:
        characters = _Characters(text_page)
        words = list(characters.words())
        pictures, drawings = _graphics(page)
        left, bottom, right, top = page.get_bbox()
        # A scanner may stamp a few words on its picture.
        covered = sum(pictures) / max(1, (right - left) * (top - bottom))
        is_figure = has_text_before and covered < _LARGEST_FIGURE
        if not words and pictures and is_figure:
            warn(f"{name}, page {number}: this page has only a picture, and is passed over")
        elif (covered > 0.7 and len(words) < 4) or (not words and (pictures or len(drawings) > 50)):
            raise GardenpathError(
                f"{name}, page {number}: this page is a picture, such as a scan, and has no text; "
                f"{_OCR}, or remove the page if it has no prose"
            )
        letters = "".join(word.text for word in words if len(word.text) > 1)
        if len(_UNREADABLE.findall(letters)) > max(10, len(letters) / 5):
            raise GardenpathError(
                f"{name}, page {number}: its font does not say which letters it draws; {_OCR}"
            )
        dots = _dots(drawings)
        lines = [
            line
            for row in _rows(words)
            if not _CONTENTS_ENTRY.search("".join(word.text for word in row))
            for cell in characters.cells(_without_note_marks(row))
            if (line := _line(cell, number, characters, dots)).text
        ]
    return Page(lines, left, bottom, right, top)


def _graphics(page: pypdfium2.PdfPage) -> tuple[list[float], list[tuple[float, ...]]]:
    """The areas of the pictures, and the bounds of the drawn shapes."""
    pictures: list[float] = []
    drawings: list[tuple[float, ...]] = []
    bounds = [ctypes.c_float() for _ in range(4)]
    for item in page.get_objects((raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        raw.FPDFPageObj_GetBounds(item.raw, *bounds)
        left, bottom, right, top = (bound.value for bound in bounds)
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictures.append((right - left) * (top - bottom))
        else:
            drawings.append((left, bottom, right, top))
    return pictures, drawings


def _dots(drawings: list[tuple[float, ...]]) -> dict[int, list[float]]:
    """Browsers draw their bullets. These are their right edges, by the height of their middles."""
    dots: dict[int, list[float]] = {}
    for left, bottom, right, top in drawings:
        if 2 < right - left < 8 and abs(right - left - (top - bottom)) < 0.5:
            dots.setdefault(round((bottom + top) / 2), []).append(right)
    return dots


class _Characters:
    """Places are measured along and across the direction in which each word is written."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._page = text_page.raw
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(256)

    def words(self) -> Iterator[_Word]:
        count = raw.FPDFText_CountChars(self._page)
        codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
        text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        for match in _WORD.finditer(text):
            word, (first, end) = match[0], match.span()
            size, angle = self._size_and_angle(first)
            mark = _NOTE_MARK.search(word)
            if mark and self._size_and_angle(first + mark.start())[0] < 0.85 * size:
                word = word[: mark.start()] + word[mark.end() :]
            elif (digits := re.match(r"[0-9*†‡]{1,3}(?=[^\W\d_])", word)) and (
                full := self._size_and_angle(first + digits.end())[0]
            ) > size / 0.85:
                word, first, size = word[digits.end() :], first + digits.end(), full
            cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            raw.FPDFText_GetCharOrigin(self._page, first, self._x, self._y)
            raw.FPDFText_GetLooseCharBox(self._page, end - 1, box := self._box)
            x, y = self._x.value, self._y.value
            right = max(box.left * cosine, box.right * cosine)
            right += max(box.bottom * sine, box.top * sine)
            left, baseline = x * cosine + y * sine, y * cosine - x * sine
            yield _Word(word.translate(_PLAIN), left, right, baseline, size, angle, first)

    def cells(self, row: list[_Word]) -> Iterator[list[_Word]]:
        """A gap that is much wider than the row's spaces divides the cells of a table."""
        gaps = [(after.left - word.right) / word.size for word, after in pairwise(row)]
        narrowest, start = min(gaps, default=0), 0
        for place, gap in enumerate(gaps, 1):
            text = row[place - 1].text
            is_mark = place == 1 and (BULLET.match(text) or NUMBER.fullmatch(f"{text} "))
            # In justified text, the space after a stop is stretched most.
            if gap < 0.9 or is_mark or STOP.search(text):
                continue
            is_typed = not raw.FPDFText_IsGenerated(self._page, row[place].start - 1)
            if gap > 3.1 * narrowest or gap > (4 if is_typed else 1.5):
                yield row[start:place]
                start = place
        yield row[start:]

    def is_bold(self, word: _Word) -> bool:
        self._font.value = b""
        raw.FPDFText_GetFontInfo(self._page, word.start, self._font, len(self._font), None)
        return bool(_BOLD.search(self._font.value))

    def _size_and_angle(self, index: int) -> tuple[float, int]:
        raw.FPDFText_GetMatrix(self._page, index, matrix := self._matrix)
        scale = math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
        size = abs(raw.FPDFText_GetFontSize(self._page, index)) * scale
        angle = 15 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15)
        return max(size, 1), angle % 360


def _rows(words: list[_Word]) -> list[list[_Word]]:
    rows: list[list[_Word]] = []
    for word in words:
        last = rows[-1][-1] if rows else None
        if (
            last is None
            or word.angle != last.angle
            or abs(word.baseline - last.baseline) > 0.6 * max(word.size, last.size)
            or word.left < last.left - word.size
        ):
            rows.append([])
        rows[-1].append(word)
    return rows


def _without_note_marks(row: list[_Word]) -> list[_Word]:
    main = max(row, key=lambda word: word.size)
    kept: list[_Word] = []
    for word in row:
        is_raised = word.size < 0.85 * main.size and word.baseline > main.baseline + main.size / 8
        if not (is_raised and re.fullmatch(r"[0-9*†‡][0-9,–-]*", word.text)):
            kept.append(word)
        elif kept:
            kept[-1] = kept[-1]._replace(right=word.right)
    return kept


def _line(
    words: list[_Word], page: int, characters: _Characters, dots: dict[int, list[float]]
) -> Line:
    first, middle = words[0], sorted(words, key=lambda word: word.size)[len(words) // 2]
    text = " ".join(word.text for word in words)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    heights = range(round(first.baseline), round(first.baseline + min(first.size, 50) * 0.6))
    has_dot = any(0 < first.left - x < 2 * first.size for y in heights for x in dots.get(y, ()))
    has_tab = len(words) > 2 and words[1].left - first.right > 1.3 * (
        words[2].left - words[1].right
    )
    return Line(
        text=f"• {text}" if has_dot else text,
        page=page,
        left=first.left,
        right=words[-1].right,
        baseline=middle.baseline,
        size=middle.size,
        angle=first.angle,
        first_word=first.right - first.left,
        has_tab=has_tab,
        is_bold=all(map(characters.is_bold, words)),
    )
