"""Sentences from one column of a sheet."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator

from gardenpath.errors import warn
from gardenpath.files import StrPath, read_blocks
from gardenpath.reading.sheets import read_sheet
from gardenpath.text.cutting import Sentence
from gardenpath.text.inputs import Reader, whole_lines


@dataclasses.dataclass(frozen=True)
class SheetReader(Reader):
    """Its format is that of a cell. Each sentence carries the other cells of its row."""

    column: str = ""
    delimiter: str | None = None

    @property
    def lines_stand_alone(self) -> bool:
        return False

    def blocks(
        self,
        path: StrPath,
        encoding: str,
        before_waiting: Callable[[], None] | None = None,
        watch: Callable[[bytes], None] | None = None,
    ) -> Iterator[str]:
        return read_blocks(path, encoding, before_waiting, watch)

    def sentences(self, blocks: Iterable[str], name: str) -> Iterator[Sentence]:
        sheet = read_sheet(whole_lines(blocks, name), name, self.column, self.delimiter)
        for row in sheet.stimuli:
            if not row.text:
                warn(f"{row.where}: this row has no text, so its record is empty")
            if self.format == "text":
                yield from self.of_document(row.text, row.where, row.carried)
            else:
                [sentence] = self.of_lines([row.text], row.where)
                yield sentence._replace(where=row.where, carried=row.carried)
