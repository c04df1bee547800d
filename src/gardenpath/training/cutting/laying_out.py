"""Sentences laid out as paragraphs: on one line, on a line each, or wrapped."""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gardenpath.languages.scripts import UNSPACED
from gardenpath.text.cutter.letters import STOPS
from gardenpath.training.cutting.writing import Written

# The shares of paragraphs in each style.
_WRAPPED, _RAGGED, _LINE_EACH, _LOWER_CASE = 0.35, 0.06, 0.1, 0.03
_RAGGED_BREAKS = 0.1  # of the spaces, in a text whose writer breaks lines anywhere
_GLUED = 0.01  # of the sentences, those that have lost the space after their stop
_MOST_SENTENCES = 12
_STOPPED = re.compile(rf"[{STOPS}:;」』]\W*\Z")


class Paragraph(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # of its sentences


def paragraphs(sentences: Iterable[Written], rng: random.Random) -> Iterator[Paragraph]:
    unread = iter(sentences)
    while group := list(islice(unread, rng.randint(2, _MOST_SENTENCES))):
        style, text, spans = rng.random(), "", []
        for pieces, after in group:
            sentence = "".join(pieces)
            spans.append((len(text), len(text) + len(sentence)))
            gap = _gap(sentence, rng) if after is None else after
            text += sentence + ("\n" if style < _LINE_EACH else gap)
        if rng.random() < _LOWER_CASE and len(text.lower()) == len(text):
            text = text.lower()
        if rng.random() < _RAGGED:
            text = re.sub(" ", lambda _: "\n" if rng.random() < _RAGGED_BREAKS else " ", text)
        paragraph = Paragraph(text, spans)
        yield _wrapped(paragraph, rng) if style > 1 - _WRAPPED else paragraph


def _gap(sentence: str, rng: random.Random) -> str:
    if not _STOPPED.search(sentence) or (sentence[-1] in ":;" and rng.random() < 0.5):
        return "\n"
    return "" if UNSPACED.search(sentence) or rng.random() < _GLUED else " "


def _wrapped(paragraph: Paragraph, rng: random.Random) -> Paragraph:
    text, spans = paragraph
    if not UNSPACED.search(text):
        width = rng.randint(25, 100)
        lines = "\n".join(_broken_at_spaces(line, width) for line in text.split("\n"))
        return Paragraph(lines, spans)
    width, column, moved, parts = rng.randint(15, 45), 0, [0], []
    for character in text:
        column = 0 if character == "\n" else column + 1
        breaks = column > width and character.isalnum()
        column = 1 if breaks else column
        parts.append("\n" * breaks + character)
        moved.append(moved[-1] + len(parts[-1]))
    return Paragraph("".join(parts), [(moved[a + 1] - 1, moved[b]) for a, b in spans])


def _broken_at_spaces(line: str, width: int) -> str:
    """The same length: a line's end takes the place of a space."""
    return re.sub(rf"(?=.{{{width + 1}}})(.{{1,{width}}}) ", "\\1\n", line)
