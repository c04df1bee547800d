"""An item's figure: for each condition, its words' surprisal above the shares of its analyses.

The conditions share their columns. A long item is wrapped into bands, each with its own axes.
"""

import math
import textwrap
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from gardenpath.incremental.explorer import marks
from gardenpath.incremental.explorer.alignment import Column, keys_of, lined_up
from gardenpath.incremental.explorer.drawing import latest_rule
from gardenpath.incremental.explorer.marks import SOFT, element, moved, text, width_of
from gardenpath.incremental.explorer.story import Line, Step, Story

# In pixels. A figure is drawn as wide as its words need, and the page scales it to fit.
_NARROWEST, _WIDEST = 1220, 1700
_AXIS = 66  # left of the first column
_COLUMN, _WORD_SIZE, _TITLE_SIZE = 38, 15, 18
_BARS, _WORDS, _CHART, _PANEL = 104, 124, 140, 222  # from a panel's top: two feet, a top, its foot
_TALLEST_BAR, _CHART_HEIGHT = 82, 70
_LINE, _NUMBER = 24, 13  # the heights of a title or a legend, and of a bar's number

_LONGEST_WORD = 40  # characters that are shown
_MOST_DECADES = 6


class Scales(NamedTuple):
    """A page's sentences share these, so that they can be compared by eye."""

    bits: float  # of the tallest bar
    decades: int  # of the chart

    @classmethod
    def of(cls, stories: Sequence[Story]) -> "Scales":
        steps = [step for story in stories for step in story.steps]
        bits = max(1.0, *(step.highest_surprisal for step in steps))
        if any(step.by_lm for step in steps):
            bits *= _TALLEST_BAR / (_TALLEST_BAR - _NUMBER)  # room for a second number
        least = max(min(min(story.lines[0].shares) for story in stories), 0.1**_MOST_DECADES)
        return cls(bits, min(max(2, math.ceil(-math.log10(least))), _MOST_DECADES))

    def bar(self, bits: float) -> float:
        return _TALLEST_BAR * bits / self.bits

    def level(self, share: float) -> float:
        return _CHART + _CHART_HEIGHT * min(-math.log10(max(share, 1e-99)) / self.decades, 1)


class Figure(NamedTuple):
    content: str
    width: int
    height: int
    columns: list[Column]


class _Slot(NamedTuple):
    """The place of a column in its band."""

    column: int
    centre: float
    width: float


def figure_of(conditions: Sequence[Story], scales: Scales) -> Figure:
    columns = lined_up([keys_of(story) for story in conditions])
    shown = ([_shown(conditions[n].steps[step]) for n, step in each.items()] for each in columns)
    needs = [max(_COLUMN, *(width_of(word, _WORD_SIZE) + 10 for word in its)) for its in shown]
    width, bands = _bands(needs)
    content, y = "", 0
    for band in bands:
        for number, story in enumerate(conditions):
            slots = {columns[s.column][number]: s for s in band if number in columns[s.column]}
            for line in _title_lines(story.text, width) if band is bands[0] else ():
                y += _LINE
                content += text(line, 0, y - 4, font_family="Georgia, serif", font_size=_TITLE_SIZE)
            content += moved(_panel(story, slots, scales, width), 0, y)
            y += _PANEL
            if band is bands[-1]:
                content += moved(_legend(story), _AXIS, y + _LINE // 2)
                y += _LINE
    key = [(marks.SYNTACTIC, "syntactic surprisal"), (marks.LEXICAL, "lexical surprisal")]
    if any(step.by_lm for story in conditions for step in story.steps):
        key += [(marks.LM, "language model"), (marks.INK, "mixture (the line)")]
    content += moved(_key(key, thickness=12), _AXIS, y + _LINE // 2)
    return Figure(content, width, y + _LINE, columns)


def _bands(needs: list[int]) -> tuple[int, list[list[_Slot]]]:
    """The figure's width, and its columns in as few bands as will hold them."""
    count = math.ceil(sum(needs) / (_WIDEST - _AXIS))
    bands: list[list[int]] = [[] for _ in range(count)]
    for column, end in enumerate(accumulate(needs)):
        bands[(end - 1) * count // sum(needs)].append(column)
    width = max(_NARROWEST, _AXIS + max(sum(needs[column] for column in band) for band in bands))

    def slots(band: list[int]) -> Iterator[_Slot]:
        spare = (width - _AXIS - sum(needs[column] for column in band)) / len(band)
        widths = [needs[column] + spare for column in band]
        for column, its_width, end in zip(band, widths, accumulate(widths), strict=True):
            yield _Slot(column, _AXIS + end - its_width / 2, its_width)

    return width, [list(slots(band)) for band in bands]


def _shown(step: Step) -> str:
    word = step.token or "end"
    return word if len(word) <= _LONGEST_WORD else word[: _LONGEST_WORD - 1] + "…"


def _title_lines(sentence: str, width: int) -> list[str]:
    return textwrap.wrap(sentence, len(sentence) * width // width_of(sentence, _TITLE_SIZE))


def _panel(story: Story, slots: dict[int, _Slot], scales: Scales, width: int) -> str:
    """`slots` has the steps that are in this band."""
    words = "".join(_word(story.steps[step], slot, scales) for step, slot in slots.items())
    lines = "".join(
        element("g", "".join(_points(line, story.lines[0], slots, scales)), stroke=c, fill=c)
        for line, c in reversed([(line, marks.colour_of(n)) for n, line in enumerate(story.lines)])
    )
    return element("g", words, text_anchor="middle") + _axes(scales, width) + lines


def _axes(scales: Scales, width: int) -> str:
    step = next(n * 10**p for p in range(9) for n in (1, 2, 5) if scales.bits < 4 * n * 10**p)
    ticks = [(_BARS - scales.bar(bits), str(bits)) for bits in range(0, int(scales.bits) + 1, step)]
    decades = range(0, scales.decades + 1, 1 + scales.decades // 5)
    levels = [(scales.level(0.1**d), f"{0.1**d:.{max(0, d - 2)}%}") for d in decades]
    rules = [f"M{_AXIS - 4} {y:.1f}h4" for y, _ in ticks]
    rules += (f"M{_AXIS - 4} {y:.1f}H{width}" for y, _ in (ticks[0], *levels))
    labels = "".join(
        text(label, _AXIS - 7, y + 4, text_anchor="end") for y, label in ticks + levels
    )
    for name, y in (("surprisal (bits)", _BARS - 42), ("probability", _CHART + 35)):
        labels += text(name, -y, 10, transform="rotate(-90)", text_anchor="middle")
    rules.append(f"M{_AXIS} {_BARS}v{-_TALLEST_BAR}")
    drawn = element("path", d="".join(rules), fill="none", stroke=marks.RULE) + labels
    return element("g", drawn, class_="axes", font_size=11, fill=SOFT)


def _word(step: Step, slot: _Slot, scales: Scales) -> str:
    """The first rectangle takes the clicks, and the page colours it at the chosen word."""
    increment, x = step.increment, slot.centre
    drawn = element("title", marks.as_text(step.token or "the end of the sentence"))
    drawn += element(
        "rect", x=x - slot.width / 2, y=2, width=slot.width, height=_PANEL - 4, rx=6, fill="none"
    )
    width, top = min(0.56 * slot.width, 34.0), float(_BARS)
    left, own = x - width / 2, width / 2 if step.by_lm else width
    for colour, bits in (
        (marks.SYNTACTIC, increment.syntactic_surprisal),
        (marks.LEXICAL, increment.lexical_surprisal),
    ):
        top -= (height := scales.bar(max(bits, 0)))
        drawn += element("rect", x=left, y=top, width=own, height=height, fill=colour)
    if step.by_lm:
        top = _BARS - scales.bar(step.highest_surprisal)
        height, mixture = map(scales.bar, step.by_lm)
        drawn += element("rect", x=x, y=_BARS - height, width=own, height=height, fill=marks.LM)
        drawn += element("rect", x=left - 2, y=_BARS - mixture - 1, width=width + 4, height=2)
        number, y = f"{step.by_lm.surprisal:z.1f}", top - 4 - _NUMBER
        drawn += text(number, x, y, class_="lm", font_size=12, fill=marks.LM)
    drawn += text(f"{increment.surprisal:z.1f}", x, top - 4, class_="bits", font_size=12, fill=SOFT)
    style = {"fill": SOFT, "font_style": "italic"} if step.token is None else {}
    style |= {"text_decoration": "underline"} if increment.unknown else {}
    drawn += text(_shown(step), x, _WORDS, class_="token", font_size=_WORD_SIZE, **style)
    return element("g", drawn, class_="word", data_column=slot.column)


def _points(line: Line, winner: Line, slots: dict[int, _Slot], scales: Scales) -> Iterator[str]:
    """A rival sets out from the winner's line. A hollow point is below the scale, or is gone."""
    shares = winner.shares[: line.start] + line.shares[line.start :]
    for step, slot in slots.items():
        if step < line.start or (step > line.start and not shares[step - 1]):
            continue
        share, before = shares[step], max(step - 1, 0)
        x, y = slot.centre, scales.level(share)
        start = slots[before].centre if before in slots else _AXIS
        drawn = element(
            "line", x1=start, y1=scales.level(shares[before]), x2=x, y2=y, stroke_width=2.5
        )
        title = element(
            "title", marks.as_text(marks.percent(share) if share else "out of the beam")
        )
        hollow = "#fff" if share < 0.1**scales.decades else None
        drawn += element("circle", title, cx=x, cy=y, r=4, fill=hollow)
        yield element("g", drawn, class_="point", data_column=slot.column)


def _legend(story: Story) -> str:
    def name(rival: Line) -> str:
        step = story.steps[rival.start]
        if step.token is None:
            return "closes its phrases in another way"
        return f"from “{_shown(step)}”: {latest_rule(rival.tree)}"

    names = ["wins in the end", *map(name, story.lines[1:])]
    return _key([(marks.colour_of(line), name) for line, name in enumerate(names)], thickness=4)


def _key(entries: Sequence[tuple[str, str]], thickness: int) -> str:
    drawn, x = "", 0
    for colour, name in entries:
        drawn += element(
            "rect", x=x, y=-4 - thickness // 2, width=16, height=thickness, fill=colour
        )
        drawn += text(name, x + 21, 0, font_size=13)
        x += 40 + width_of(name, 13)
    return drawn
