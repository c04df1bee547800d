"""The input formats: from text to sentences."""

from __future__ import annotations

import dataclasses
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from gardenpath.errors import GardenpathError, warn
from gardenpath.files import BYTE_ORDER_MARK, PAUSE, StrPath, display_name, read_blocks, split_lines
from gardenpath.io.formats.subtitles import spoken_lines
from gardenpath.text.appearance import KINDS, apparent_format
from gardenpath.text.conllu import read_conllu
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import Sentence, running_text, tagged_sentence, typed_sentence
from gardenpath.text.documents import read_document
from gardenpath.text.running import blanked
from gardenpath.trees.treebank import located_trees

INPUT_FORMATS = ("text", "lines", "tokens", "tagged", "trees", "jsonl", "conllu", "subtitles")
PLAIN_FORMATS = INPUT_FORMATS[:4]  # any text can be read as one of these
LONGEST_LINE = 50_000_000  # in characters. Running text has no limit.

_SHEET = re.compile(r"\.[ct]sv(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_START = 1 << 14  # characters that show a file's format


def subtitle_text(lines: Iterable[str], name: str, conventions: Conventions) -> Iterator[Sentence]:
    """A sentence may run over several cues, so its tokens have no offsets."""
    starts: deque[tuple[int, int]] = deque()  # of the lines in the joined text, with their numbers

    def joined() -> Iterator[str]:
        position = 0
        for number, text, is_new in spoken_lines(lines, name):
            text = ("\n\n" if is_new else " ") + text
            starts.append((position, number))
            position += len(text)
            yield text

    for sentence in running_text(joined(), name, conventions):
        while len(starts) > 1 and sentence.offsets and starts[1][0] <= sentence.offsets[0][0]:
            starts.popleft()
        yield Sentence(sentence.tokens, f"{name}, line {starts[0][1]}")


def whole_lines(blocks: Iterable[str], name: str, pauses: bool = False) -> Iterator[str]:
    number = 0
    for line in split_lines(blocks, LONGEST_LINE):
        if line in (PAUSE, BYTE_ORDER_MARK):
            yield from [PAUSE] if pauses else []
            continue
        number += 1
        if len(line) > LONGEST_LINE:
            raise GardenpathError(
                f"{name}, line {number}: this line has more than {LONGEST_LINE:,} characters, "
                "which is the limit; break it up, or use --input text"
            )
        yield line


@dataclasses.dataclass(frozen=True)
class Reader:
    """Turns one input, which messages call `name`, into sentences."""

    format: str
    conventions: Conventions
    gold_tags: bool = False
    field: str = "text"
    insists: bool = True  # reads a plain format, with a warning, from what looks like another

    @property
    def lines_stand_alone(self) -> bool:
        return self.format in ("lines", "tokens", "tagged", "jsonl")

    def blocks(
        self,
        path: StrPath,
        encoding: str,
        before_waiting: Callable[[], None] | None = None,
        watch: Callable[[bytes], None] | None = None,
    ) -> Iterator[str]:
        """The text of a file as `open(path, encoding=encoding, newline="")` gives it."""
        start, is_checked, name = "", False, display_name(path)
        if self.format in PLAIN_FORMATS and _SHEET.search(name):
            warn(f"{name} is read as {self.format}; for a sheet, give --column NAME")
        for block in read_blocks(path, encoding, before_waiting, watch, keep_mark=True):
            if not is_checked:
                start += block
                is_checked = self._check_format(start[:_START], name) or len(start) >= _START
            yield block

    def _check_format(self, start: str, name: str) -> bool:
        """Whether the start of a file shows its format."""
        if (format := apparent_format(start)) not in (None, self.format):
            seems = f"{name} looks like {KINDS[format or '']}, which --input {format} reads"
            if self.insists and self.format in PLAIN_FORMATS:
                warn(f"{seems}; it is read as {self.format}")
            else:
                otherwise = "; to read it as prose, give --input text" if not self.insists else ""
                raise GardenpathError(seems + otherwise)
        return format is not None

    def sentences(self, blocks: Iterable[str], name: str) -> Iterator[Sentence]:
        if self.format == "text":
            return running_text(blocks, name, self.conventions)
        if self.format == "trees":
            return self._of_trees(whole_lines(blocks, name), name)
        if self.format == "conllu":
            return self._of_conllu(whole_lines(blocks, name, pauses=True), name)
        if self.format == "subtitles":
            return subtitle_text(whole_lines(blocks, name), name, self.conventions)
        return self.of_lines(whole_lines(blocks, name), name)

    def of_lines(self, lines: Iterable[str], name: str, first: int = 1) -> Iterator[Sentence]:
        """For a format whose lines stand alone, from the line numbered `first`."""
        for number, line in enumerate(lines, first):
            where = f"{name}, line {number}"
            if self.format == "lines":
                yield typed_sentence(line, where, self.conventions)
                continue
            # Files joined with cat have byte-order marks in the middle.
            line = blanked(line).removeprefix(BYTE_ORDER_MARK)
            if self.format == "tokens":
                yield Sentence(line.split(), where)
            elif self.format == "tagged":
                yield tagged_sentence(line, where)
            elif line := line.rstrip():
                text, carried = read_document(line, self.field, where)
                yield from self.of_document(text, where, carried)

    def _of_trees(self, lines: Iterable[str], name: str) -> Iterator[Sentence]:
        for tree, where in located_trees(lines, name):
            pairs = tree.pos()
            tags = [tag for _, tag in pairs] if self.gold_tags else None
            yield Sentence([word for word, _ in pairs], where, tags)

    def _of_conllu(self, lines: Iterable[str], name: str) -> Iterator[Sentence]:
        for line, forms, tags, fields in read_conllu(lines, name):
            where = f"{name}, line {line}"
            yield Sentence(forms, where, tags if self.gold_tags else None, carried=fields)

    def of_document(self, text: str, where: str, carried: Mapping[str, Any]) -> Iterator[Sentence]:
        """A document with no sentence gives an empty one, so that its fields are not lost."""
        sentences = running_text([text], where, self.conventions)
        yield next(sentences, Sentence([], where, None, "", []))._replace(
            where=where, carried=carried
        )
        for tokens, _, _, typed, offsets, _ in sentences:
            yield Sentence(tokens, where, None, typed, offsets, carried)
