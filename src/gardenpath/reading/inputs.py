"""The input of `gardenpath surprisal`, as passages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gardenpath.errors import GardenpathError, warn
from gardenpath.files import BYTE_ORDER_MARK, display_name, read_blocks
from gardenpath.reading.passages import Passage
from gardenpath.reading.sheets import Grid, read_grid
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text
from gardenpath.text.inputs import Reader, whole_lines
from gardenpath.text.running import blanked
from gardenpath.trees.treebank import located_trees


@dataclass(frozen=True)
class Source:
    paths: Sequence[str]
    encoding: str
    format: str  # of a file, or of a sheet's cell
    conventions: Conventions
    columns: Sequence[str]
    delimiter: str | None
    mark: str | None

    @property
    def has_regions(self) -> bool:
        return self.mark is not None or len(self.columns) > 1

    def passage(self, cells: Sequence[str], where: str) -> Passage:
        """Each cell is a region, or several with marks between them."""
        if self.mark:
            cells = [region for cell in cells for region in cell.split(self.mark.strip())]
        if self.format == "tokens":
            return Passage.of_tokens([blanked(cell).split() for cell in cells], where)
        return Passage.typed(cells, where, self.conventions, one=self.format == "lines")

    def grids(self, words: bool = False) -> list[Grid]:
        grids = []
        for path in self.paths:
            name = display_name(path)
            lines = whole_lines(read_blocks(path, self.encoding), name)
            grids.append(read_grid(lines, name, self.columns[0], self.delimiter, words))
        return grids

    def places(self, grid: Grid) -> list[int]:
        places = [grid.place(column) for column in self.columns]
        if len(set(places)) < len(places):
            raise GardenpathError("--column names a column twice; name each region's once")
        return places

    def of_files(self) -> Iterator[Passage]:
        for path in self.paths:
            blocks = Reader(self.format, self.conventions).blocks(path, self.encoding)
            name = display_name(path)
            if self.format == "text":
                yield from map(Passage.of_sentence, running_text(blocks, name, self.conventions))
            elif self.format == "trees":
                for tree, where in located_trees(whole_lines(blocks, name), name):
                    yield Passage.of_tokens([tree.leaves()], where, tree)
            else:
                yield from self._of_lines(whole_lines(blocks, name), name)

    def _of_lines(self, lines: Iterator[str], name: str) -> Iterator[Passage]:
        watching = self.format == "lines"
        for number, line in enumerate(lines, 1):
            line = line.removeprefix(BYTE_ORDER_MARK)  # files joined with cat have several
            passage = self.passage([line], f"{name}, line {number}")
            if watching and len(Passage.typed(passage.regions, "", self.conventions).sentences) > 1:
                watching = False
                warn(
                    f"{passage.where}: this line seems to hold several sentences, and is scored as "
                    "one; give each a line, or use --input text, or a sheet with --column"
                )
            yield passage
