"""Sentences in files small enough that a stopped run loses little, with some set aside."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gardenpath.errors import warn
from gardenpath.files.atomic import atomic_write
from gardenpath.text.cutting import Sentence

LONGEST_SENTENCE = 100  # tokens; longer ones are mostly lists, which a teacher gets wrong
PIECE_TOKENS = 20_000
_SHARES = 25  # of the sentences; one chooses the epoch, and one measures agreement
_MOST_SET_ASIDE = 2000  # sentences for each


class Piece(NamedTuple):
    path: Path  # has a sentence on each line, with spaces between its tokens
    tokens: int


def usable_lines(sentences: Iterable[Sentence]) -> Iterator[str]:
    too_long, first = 0, ""
    for sentence in sentences:
        tokens = " ".join(sentence.tokens).split()
        if len(tokens) > LONGEST_SENTENCE:
            too_long, first = too_long + 1, first or sentence.where
        elif tokens:
            yield " ".join(tokens)
    if too_long:
        warn(
            f"left out {too_long:,} sentence{'s' * (too_long > 1)} of more than "
            f"{LONGEST_SENTENCE} tokens (the first: {first})"
        )


def set_aside(lines: Iterable[str], held: Sequence[dict[str, None]]) -> Iterator[str]:
    """The lines that go to none of the `held` sets. Equal lines go the same way."""
    for line in lines:
        share = zlib.crc32(line.encode(errors="backslashreplace")) % _SHARES
        if share < len(held) and (line in held[share] or len(held[share]) < _MOST_SET_ASIDE):
            held[share][line] = None
        else:
            yield line


def write_pieces(lines: Iterable[str], folder: Path) -> list[Piece]:
    folder.mkdir(parents=True, exist_ok=True)
    pieces: list[Piece] = []
    unread = iter(lines)
    for line in unread:
        kept, tokens = [line], line.count(" ") + 1
        while tokens < PIECE_TOKENS and (more := next(unread, "")):
            kept.append(more)
            tokens += more.count(" ") + 1
        with atomic_write(path := folder / f"{len(pieces):06}.txt") as file:
            file.write("".join(f"{line}\n" for line in kept).encode(errors="backslashreplace"))
        pieces.append(Piece(path, tokens))
    return pieces
