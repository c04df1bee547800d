"""Finding a treebank's sentences in their running text, which shows where the spaces are."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.files.folders import list_folder
from gardenpath.files.reading import StrPath, read_blocks
from gardenpath.languages.scripts import UNSPACED_OR_WIDE
from gardenpath.text.cutter.letters import codes, folded
from gardenpath.training.cutting.writing import Written

MOST_CHARACTERS = 100_000_000

_OPENING = 12  # characters by which a sentence is looked up; a shorter one must follow another
_QUOTES = {"``": '"', "''": '"', "`": "'"}

_log = logging.getLogger("gardenpath")


def text_files(paths: Sequence[StrPath]) -> Iterator[StrPath]:
    for path in paths:
        yield from list_folder(Path(path)).files if Path(path).is_dir() else [path]


def read_text(paths: Sequence[StrPath], encoding: str) -> str:
    blocks, length = [], 0
    for path in text_files(paths):
        for block in read_blocks(path, encoding):
            blocks.append(block)
            if (length := length + len(block)) > MOST_CHARACTERS:
                raise GardenpathError(
                    f"{path}: --text takes at most {MOST_CHARACTERS:,} characters; "
                    "give only the text of the training trees"
                )
        blocks.append("\n")
    return "".join(blocks)


def as_in_text(sentences: Sequence[Sequence[str]], text: str) -> list[Written]:
    """Those that the text has, in any order, with the spaces that it gives them."""
    text = unicodedata.normalize("NFC", text)
    visible = np.flatnonzero(codes(seen := folded(text)) != ord(" "))
    typed = [[_QUOTES.get(token, token) for token in tokens] for tokens in sentences]
    starts = _starts([folded("".join(tokens)) for tokens in typed], seen.replace(" ", ""))

    def gap_before(place: int) -> str:
        return text[visible[place - 1] + 1 : visible[place]] if place < len(visible) else "\n"

    def space_before(place: int) -> str:
        gap, is_unspaced = gap_before(place), UNSPACED_OR_WIDE.match(text, int(visible[place]))
        return "" if not gap or (is_unspaced and _has_line_end(gap)) else " "

    found = []
    for tokens, start in zip(typed, starts, strict=True):
        if start is not None:
            _, *inner, end = accumulate(map(len, tokens), initial=start)
            pieces = [tokens[0], *map(str.__add__, map(space_before, inner), tokens[1:])]
            after = None if _has_line_end(gap_before(end)) else space_before(end)
            found.append(Written(pieces, after))
    report = f"the running text has {len(found):,} of {len(typed):,} training sentences"
    if 2 * len(found) < len(typed):
        lacking = " ".join(typed[starts.index(None)])[:60]
        raise GardenpathError(
            f"{report}, and lacks {lacking!r}, for example: give the plain text that the trees "
            "were made from, or leave out --text"
        )
    _log.info(report)
    return found


def _has_line_end(gap: str) -> bool:
    return "\n" in gap or "\r" in gap


def _starts(sentences: list[str], text: str) -> list[int | None]:
    """Where each is. Neither they nor the text have spaces."""
    wanted, openings = {sentence[:_OPENING] for sentence in sentences}, defaultdict(list)
    for place in range(len(text)):
        if (opening := text[place : place + _OPENING]) in wanted:
            openings[opening].append(place)

    def search() -> Iterator[int | None]:
        end = 0
        for sentence in sentences:
            likely = [end], openings[sentence[:_OPENING]]
            start = next((n for some in likely for n in some if text.startswith(sentence, n)), None)
            end = end if start is None else start + len(sentence)
            yield start

    return list(search())
