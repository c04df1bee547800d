"""Prose from the lines of printed pages, which are taken in the order in which they are drawn."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from gardenpath.io.document import Prose

BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢➤✓\x7f\ue000-\uf8ff]\s*")
NUMBER = re.compile(r"(?:\(?(?:[0-9]{1,3}|[a-z]|[ivx]{1,4})[.)]|[-–*o])\s")  # or a doubtful bullet
STOP = re.compile(r"""[.!?:…]["'”’)\]]*$""")
_PAGE_NUMBER = re.compile(r"\W*(?:page|p\.)?\s*(?:#|[ivx]+)(?:\s*(?:of|/)\s*#)?\W*")
_MARGIN = 54  # points from the paper's edge, within which few people print their text


@dataclass(eq=False, slots=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    baseline: float  # upwards from the page's foot
    size: float
    angle: int
    first_word: float  # its width
    has_tab: bool  # after the first word
    is_bold: bool


class Page(NamedTuple):
    lines: list[Line]
    left: float
    bottom: float
    right: float
    top: float


def prose_of(pages: list[Page]) -> Prose:
    layout, prose = _Layout(pages), Prose()
    furniture = layout.furniture()
    body: list[Line] = []
    notes: list[Line] = []
    for page in pages:
        lines = [line for line in page.lines if line not in furniture]
        apart = layout.notes(lines)
        body += [line for line in lines if line not in apart]
        notes += [line for line in lines if line in apart]
    layout.write(body, prose)
    layout.write(notes, prose)
    return prose


def _goes_on(line: Line, after: Line) -> bool:
    """Whether the words alone suggest that a sentence goes on."""
    return after.text[0].islower() and not STOP.search(line.text) and _is_like(line, after)


def _is_like(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) < 0.07 * line.size and line.angle == other.angle


def _drop(line: Line, after: Line) -> float | None:
    """How far below it the next line is, in ems, or None if that begins a column or a page."""
    drop = (line.baseline - after.baseline) / line.size
    return drop if line.page == after.page and drop > -0.6 else None


def _shape(line: Line) -> str:
    return re.sub(r"\d+", "#", line.text.lower())


class _Layout:
    def __init__(self, pages: list[Page]) -> None:
        self._pages = pages
        lines = [line for page in pages for line in page.lines]
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[round(line.size, 1)] += len(line.text)
        self._size = max(sizes, key=sizes.__getitem__, default=10)
        # Lines that surely wrap show how wide the columns are, and how far apart the lines.
        self._wrapped: list[Line] = []
        drops: Counter[float] = Counter()
        for line, after in pairwise(lines):
            drop = _drop(line, after) or 0
            is_wide = line.right - line.left > 12 * line.size
            if is_wide and 0.6 < drop < 3.1 and _goes_on(line, after):
                self._wrapped.append(line)
                drops[round(drop, 1)] += 1
        self._leading = max(drops, key=drops.__getitem__, default=1.3)
        self._places = {line: place for place, line in enumerate(lines)}

    def furniture(self) -> set[Line]:
        """The lines that are page numbers or running heads."""
        found: set[Line] = set()
        outer = [(page, line) for page in self._pages for line in self._outer_lines(page)]
        pages_with = defaultdict(set)
        for _, line in outer:
            pages_with[_shape(line), round(line.baseline / 3)].add(line.page)
        for page, line in outer:
            shape = _shape(line)
            in_margin = not page.bottom + _MARGIN < line.baseline < page.top - _MARGIN
            is_repeated = len(pages_with[shape, round(line.baseline / 3)]) > 1
            is_sentence = not in_margin and STOP.search(line.text)
            is_numbered = in_margin and "#" in (shape[0], shape[-1]) and shape.count(" ") < 8
            is_stamped = in_margin and "#:#" in shape  # as browsers print the time
            is_number = _PAGE_NUMBER.fullmatch(shape)
            if is_number or is_numbered or is_stamped or (is_repeated and not is_sentence):
                found.add(line)
        # What shares its row with those, such as a chapter's name, is of their kind.
        rows = {(line.page, round(line.baseline)) for line in found}
        return found | {line for _, line in outer if (line.page, round(line.baseline)) in rows}

    def _outer_lines(self, page: Page) -> list[Line]:
        """Up to two rows at the head and at the foot, if they stand apart from the rest."""
        lines = [line for line in page.lines if line.angle == 0]
        levels = sorted({round(line.baseline) for line in lines})
        in_body_type = {round(line.baseline) for line in lines if not self._is_small(line)}
        outer: set[int] = set()
        for inwards, edge in ((levels, page.bottom), (levels[::-1], page.top)):
            for count, (level, inner) in enumerate(pairwise(inwards[:3]), 1):
                distance, gap = abs(level - edge), abs(level - inner) / self._size
                if distance > (page.top - page.bottom) / 5:
                    break
                is_apart = gap > self._leading * (1.1 if distance < _MARGIN else 1.4)
                if is_apart or (distance < _MARGIN / 2 and level not in in_body_type):
                    outer.update(inwards[:count])
                    break
        if len(lines) == 1 and _PAGE_NUMBER.fullmatch(_shape(lines[0])):
            return lines
        return [
            line
            for line in lines
            if round(line.baseline) in outer
            and (line.size < 1.1 * self._size or _PAGE_NUMBER.fullmatch(_shape(line)))
            and not (line.is_bold and page.bottom + _MARGIN < line.baseline < page.top - _MARGIN)
        ]

    def notes(self, lines: list[Line]) -> set[Line]:
        """What would break into a sentence: small print that ends a column, and turned text."""
        angles = Counter(line.angle for line in lines)
        angle = max(angles, key=angles.__getitem__, default=0)
        found = {line for line in lines if line.angle != angle}
        upright = (line for line in lines if line.angle == angle)
        runs = [list(run) for _, run in groupby(upright, self._is_small)]
        for run, following in zip(runs[1:], [*runs[2:], None], strict=False):
            if self._is_small(run[0]) and not (following and _drop(run[-1], following[0])):
                found.update(run)
        return found

    def _is_small(self, line: Line) -> bool:
        return line.size < 0.93 * self._size

    def write(self, lines: list[Line], prose: Prose) -> None:
        in_list = False
        for before, line in zip([None, *lines], lines, strict=False):
            joint = self._joint(before, line) if before else None
            mark = BULLET.match(line.text) or NUMBER.match(line.text)
            if mark and before and joint == " " and mark.re is NUMBER:
                is_item = line.has_tab or STOP.search(before.text)
                mark = mark if is_item or (in_list and line.left < before.left + 1) else None
            if mark or joint is None:
                prose.end_paragraph()
                in_list = bool(mark)
            elif joint == " ":
                prose.wrap()
            else:
                prose.add(joint)
            if before is None or before.page != line.page:
                prose.mark(f"page {line.page}")
            prose.add(line.text[mark.end() if mark else 0 :])

    def _joint(self, line: Line, after: Line) -> str | None:
        """A space if the line wraps, None if it ends a paragraph, or a line's end if in doubt."""
        drop, goes_on = _drop(line, after), _goes_on(line, after)
        if not _is_like(line, after) or (line.is_bold != after.is_bold and not goes_on):
            return None
        if drop is not None and (drop < 0.6 or after.left > line.right or after.right < line.left):
            return None  # another cell
        width = self._right_edge(line) - line.left
        filled = line.right - line.left
        is_full = filled + line.size / 2 + after.first_word > width
        if drop is not None and drop > 1.2 * self._leading + 0.05:
            return " " if goes_on and is_full and drop < 3.1 else None
        if goes_on:
            return " "
        if is_full:
            is_indented = drop is not None and after.left > line.left + line.size / 2
            return "\n" if is_indented and STOP.search(line.text) else " "
        return "\n" if filled + after.first_word > 0.8 * width else None

    def _right_edge(self, line: Line) -> float:
        middle = bisect_left(self._wrapped, self._places[line], key=self._places.__getitem__)
        near = [
            other
            for other in self._wrapped[max(0, middle - 6) : middle + 6]
            if other.left < line.right and line.left < other.right
        ]
        near.sort(key=lambda other: abs(self._places[other] - self._places[line]))
        if near:
            return max(other.right for other in near[:4])
        page = self._pages[line.page - 1]
        return page.right - min(line.left - page.left, 2 * _MARGIN)
