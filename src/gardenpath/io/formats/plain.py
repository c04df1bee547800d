"""Plain text: running text, or a sentence on each line."""

from collections.abc import Iterator

from gardenpath.io.document import Document
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    name, layout = file.name, options.cell_layout
    if layout == "text":
        yield Document("", name, blocks=file.blocks())
        return
    for number, line in enumerate(file.lines(), 1):
        yield Document(line, f"{name}, line {number}", layout=layout)
