"""CoNLL-U, in which Universal Dependencies and many taggers write tokenised text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK, PAUSE
from gardenpath.io.document import Document
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions
from gardenpath.text.cutting import Sentence

_ID = re.compile(r"([0-9]{1,9})([-.][0-9]+)?")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*)")
_COLUMNS = 10
_FORM, _XPOS = 1, 4


class Words(NamedTuple):
    line: int
    forms: list[str]
    tags: list[str | None]
    fields: dict[str, str]


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    for line, forms, tags, fields in _sentences(file.lines(pauses=True), file.name):
        where = f"{file.name}, line {line}"
        sentence = Sentence(forms, where, tags if options.gold_tags else None)
        yield Document(" ".join(forms), where, fields, sentence=sentence)


def _sentences(lines: Iterable[str], name: str) -> Iterator[Words]:
    """A sentence begins at the word numbered 1. A line may be PAUSE, when a pipe falls silent."""
    words: Words | None = None
    fields: dict[str, str] = {}
    number, after_blank = 0, False
    for line in lines:
        if line == PAUSE:
            if words and after_blank:
                yield words
                words = None
            continue
        number += 1
        line = line.lstrip(BYTE_ORDER_MARK).strip()
        after_blank = not line
        if not line or line.startswith("#"):
            if match := _SENTENCE_ID.match(line):
                fields = {"sent_id": match[1]}
            continue
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        if len(cells) < _COLUMNS or not (match := _ID.fullmatch(cells[0])) or not cells[_FORM]:
            raise GardenpathError(
                f"{name}, line {number}: expected a word's number, the word and eight more columns "
                f"with tabs between them, but found {line[:40]!r}; mend it, or start it with #"
            )
        if match[2]:  # a token of several words, which follow; or an unspoken word
            continue
        if int(match[1]) == 1:
            if words:
                yield words
            words, fields = Words(number, [], [], fields), {}
        if words is None or int(match[1]) != len(words.forms) + 1:
            raise GardenpathError(
                f"{name}, line {number}: word {match[1]} does not follow the word before it; "
                "number the words of each sentence from 1, with no gap"
            )
        words.forms.append(cells[_FORM])
        words.tags.append(None if cells[_XPOS] in ("_", "") else cells[_XPOS])
    if words:
        yield words
