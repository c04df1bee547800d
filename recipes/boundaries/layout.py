"""Lay known sentences out in the ways that people do, since treebanks keep no line ends."""

import random
import re
from collections.abc import Callable, Sequence

from gardenpath.text.tokens.tokenizer import Span
from recipes.boundaries import habits
from recipes.boundaries.inventions import Inventions

_STOPPED = re.compile(r"""[.!?…]["')\]}*_]*(?:\[\d+\]|\d{1,3})?\Z""")
_ENDS_IN_WORD = re.compile(r"\w{2} ?(?:[.!?]|\.\.\.)\Z")
_DOUBTFUL_END = re.compile(r"""(?: [A-Za-z]\.|[.!?]["'])\Z""")
_HEADINGS = ["{}"] * 14 + ["2. {}", "3.1 {}", "4 {}", "{}:", "{}:"]
_SPACINGS = [(0.005, 0.0)] * 22 + [(0.8, 0.0)] * 3 + [(0.8, 0.9), (0.0, 0.9)]
_BULLETS = ("- ", "* ", "• ", "+ ", "{n}. ", "{n}) ", "({n}) ", "{a}) ", "({a}) ", "{a}. ", "", "")


class Page:
    """One paragraph in a style drawn at random, with the span of each sentence."""

    def __init__(self, draw: random.Random, phrases: Sequence[str], inventions: Inventions) -> None:
        self.text = ""
        self.spans: list[Span] = []
        self._draw, self._phrases, self._inventions = draw, phrases, inventions
        self._width = draw.choice([0, draw.randint(24, 60), *draw.choices(range(50, 104), k=2)])
        self._raggedness = draw.choice([0, 0, 0, 0.1, 0.25])  # as from a proportional font
        self._margin = draw.choice(["", "", "", "", "  ", "      ", "> "])
        self._first_indent, self._hanging = draw.choice([("", "")] * 6 + [("  ", ""), ("", "   ")])
        self._space = draw.choice([" "] * 5 + ["  "])
        self._line_breaks = draw.choice([0, 0.2, 0.4, 1])
        self._case = draw.choice([str] * 14 + [str.lower, str.lower, str.upper])
        self._careless = draw.choice([0] * 7 + [0.5])
        # Learners leave out the space after a stop, or put it before.
        self._loses_spaces, self._early_spaces = draw.choice(_SPACINGS)
        self._footnotes = draw.choice([0] * 9 + [0.4])
        self._shortened = draw.choice([0, 0, 0, 0.7]) if self._case is str else 0
        # Verse breaks lines at commas, and mail that is wrapped twice breaks them anywhere.
        breaks = [(0.0, 0.0)] * 8 + [(0.6, 0.0), (0.0, 0.02)]
        self._clause_breaks, self._stray_breaks = draw.choice(breaks)
        self._room = 0
        self._must_break = True

    def add_prose(self, sentence: str) -> None:
        chance = self._draw.random
        gap = self._space
        if chance() < self._loses_spaces and _ENDS_IN_WORD.search(self.text[-9:]):
            gap = ""
        # Where the stop itself is in doubt, "The" or "He" after it would teach little.
        if chance() < (0.5 if not gap or _DOUBTFUL_END.search(self.text[-4:]) else 0.05):
            sentence = self._inventions.reopened(sentence)
        sentence = self._inventions.varied(sentence)
        if chance() < self._careless + 0.2 * self.text.endswith(("!", "?")):
            sentence = sentence[0].lower() + sentence[1:]
        if chance() < self._shortened:
            sentence = habits.shortened(sentence, self._draw)
        if chance() < 0.25:
            sentence = habits.stopped_before_speaker(sentence)
        if chance() < 0.15:
            sentence = habits.ended_at_letter(sentence)
        if chance() < self._footnotes:
            sentence = habits.footnoted(sentence, self._draw)
        if chance() < self._early_spaces:
            sentence = habits.spaced_before_marks(sentence)
        if chance() < max(self._loses_spaces, 0.05):
            sentence = habits.unspaced_after_titles(sentence)
        # Treebanks also cut at a semicolon or between clauses, where a writer breaks no line.
        runs_on = self.text.endswith((",", ";")) or (sentence[0].islower() and chance() < 0.8)
        breaks = not runs_on and (self._must_break or chance() < self._line_breaks)
        self._write(sentence, None if breaks or not self.text else gap)
        self._must_break = not _STOPPED.search(sentence)

    def add_heading(self, sentence: str) -> None:
        case = self._draw.choice([str.title, str.title, _capitalised, _capitalised, str.upper])
        heading = case(self._draw.choice(self._phrases))
        if len(sentence) < 36 and sentence[:-1].replace(" ", "").isalpha():
            heading = sentence.rstrip(".").title()
        self._add_line(self._draw.choice(_HEADINGS).format(heading))
        if self._draw.random() < 0.05:
            self._add_line(self._draw.choice("-=_*") * self._draw.randint(5, 70))

    def add_list(self) -> None:
        choice = self._draw.choice
        bullet = choice(_BULLETS)
        case = choice(_ITEM_CASES) if bullet else _capitalised
        ending = choice(["", "", "", ".", ";"]) if bullet else ""
        if self._draw.random() < 0.6:
            self._add_line(f"{_capitalised(choice(self._phrases))}:")
        for n in range(1, self._draw.randint(3, 5)):
            mark = bullet.format(n=n, a="abcde"[n - 1])
            self._add_line(mark + case(choice(self._phrases)) + ending)

    def add_fields(self, values: Sequence[str]) -> None:
        """As in a form, or the head of a letter."""
        for _ in range(self._draw.randint(2, 4)):
            name = self._draw.choice(self._phrases).split()[-1].title()
            value = self._draw.choice(self._draw.choice([self._phrases, values]))
            self._add_line(f"{name}: {value[:90].rstrip('. ')}")

    def _add_line(self, line: str) -> None:
        self._write(line, None)
        self._must_break = True

    def _write(self, sentence: str, gap: str | None) -> None:
        """A gap of None starts a line."""
        start = None
        for word in self._case(sentence).split():
            is_full = gap and self._width and len(gap + word) > self._room
            is_pause = start is not None and (self.text[-1] == "," or word[0] == "(")
            # Only before a word without a small letter is there anything to learn.
            stray = self._stray_breaks * (1 if word.islower() or start is None else 8)
            breaks = self._draw.random() < (self._clause_breaks if is_pause else stray)
            if breaks and is_pause and self._case is str and self._draw.random() < 0.5:
                word = _capitalised(word)
            if gap is None or is_full or (gap and breaks):
                indent = self._first_indent if gap is None else self._hanging
                self.text += "\n" * bool(self.text) + self._margin + indent
                self._room = round(self._width * (1 - self._raggedness * self._draw.random()))
                gap = ""
            self.text += gap + word
            self._room -= len(gap + word)
            start, gap = len(self.text) - len(word) if start is None else start, " "
        if start is not None:
            self.spans.append((start, len(self.text)))


def lay_out(
    sentences: Sequence[str], phrases: Sequence[str], inventions: Inventions, draw: random.Random
) -> Page:
    """The sentences, with headings, lists and fields made of the phrases among them."""
    page = Page(draw, phrases, inventions)
    for position, sentence in enumerate(sentences):
        extra = draw.random()
        if extra < (0.015 if position else 0.2):
            page.add_heading(draw.choice(sentences))
        elif extra > 0.99:
            page.add_list()
        elif extra > 0.985:
            page.add_fields(sentences)
        page.add_prose(sentence)
    return page


def _capitalised(phrase: str) -> str:
    return phrase[0].upper() + phrase[1:]


_ITEM_CASES: tuple[Callable[[str], str], ...] = (str, _capitalised)
