"""Find the sentences of a stream of text, in bounded memory and linear time."""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import NamedTuple

from gardenpath.text.boundaries.candidates import CONTEXT
from gardenpath.text.boundaries.finder import EndFinder
from gardenpath.text.characters import simplify
from gardenpath.text.conventions import Conventions
from gardenpath.text.tokens.tokenizer import Span, cut_sentence

# In characters. A longer sentence is broken at a space, which is what bounds memory.
LONGEST_SENTENCE = 100_000

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n|\r[^\S\r\n]*+\r|\u2029")
_VISIBLE = re.compile(r"\S")
_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)


class Segment(NamedTuple):
    """A sentence as it was typed. `start` and `offsets` count characters of the whole input."""

    text: str
    start: int
    offsets: Sequence[Span]
    tokens: list[str]


def split_sentences(
    chunks: Iterable[str], conventions: Conventions, start: int = 0
) -> Iterator[Segment]:
    """The sentences of the text that the chunks add up to, wherever the chunks were cut.

    `start` is the offset of that text.
    """
    held: list[str] = []
    held_start, held_length, done = start, 0, 0
    for piece, ends_paragraph in _paragraph_pieces([chunks] if isinstance(chunks, str) else chunks):
        held.append(piece)
        held_length += len(piece)
        if ends_paragraph or held_length > 2 * LONGEST_SENTENCE:
            text = "".join(held)
            used = yield from _segments(text, held_start, done, ends_paragraph, conventions)
            # A little of what is done stays, since the next sentence may start in mid-line.
            done = 0 if ends_paragraph else min(used, CONTEXT)
            held, held_start = [text[used - done :]], held_start + used - done
            held_length = len(held[0])


def _paragraph_pieces(chunks: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """The text again, in pieces of bounded size, each with whether a paragraph ends there."""
    line_ends = ""  # Those not yet in a blank line, which may span two chunks.
    for chunk in chunks:
        for position in range(0, len(chunk), LONGEST_SENTENCE):
            piece = chunk[position : position + LONGEST_SENTENCE]
            simple = line_ends + simplify(piece)
            start, tail = 0, len(simple.rstrip())
            for blank in _BLANK_LINE.finditer(simple):
                end = max(blank.end() - len(line_ends), 0)
                yield piece[start:end], True
                start, tail = end, max(tail, blank.end())
            if start < len(piece):
                yield piece[start:], False
            line_ends = "".join(filter("\r\n".__contains__, simple[tail:]))[-2:]
    yield "", True


def _segments(
    text: str, text_start: int, end: int, ends_paragraph: bool, conventions: Conventions
) -> Generator[Segment, None, int]:
    """Yield the sentences after `end` that no later text can change; return where the rest is."""
    simple = simplify(text)
    undecided = len(text) if ends_paragraph else len(text) - LONGEST_SENTENCE - CONTEXT
    ends = EndFinder(text, simple, conventions)
    while visible := _VISIBLE.search(simple, end):
        start = visible.start()
        if start >= undecided:
            return start
        limit = start + LONGEST_SENTENCE
        end = ends.end(start, limit) or _last_break(simple, start, limit)
        sentence = simple[start:end].rstrip()
        typed = text[start : start + len(sentence)]
        tokens, offsets = cut_sentence(typed, sentence, text_start + start, conventions)
        yield Segment(typed, text_start + start, offsets, tokens)
    return len(text)


def _last_break(text: str, start: int, limit: int) -> int:
    if len(text) <= limit:
        return len(text)
    words = _TO_LAST_SPACE.match(text, start, limit + 1)
    return words.end() if words else limit
