"""From a file to its documents, and from a document to its sentences."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import BYTE_ORDER_MARK, StrPath, ending_of
from gardenpath.io.appearance import apparent_format
from gardenpath.io.document import Document, Prose
from gardenpath.io.formats import BY_ENDING, FIELD_FORMATS, FORMATS, PLAIN_FORMATS, SHEET_FORMATS
from gardenpath.io.formats.sheets.grid import Grid
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions
from gardenpath.io.sources import Source, find_sources
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import (
    Origin,
    Sentence,
    running_text,
    tagged_sentence,
    typed_sentence,
    with_spans,
)
from gardenpath.text.running import blanked

_START = 1 << 14  # characters that show a file's format
# Formats with no signature of their own, each with those that its start may look like.
_MAY_LOOK_LIKE = {name: (name,) for name in (*PLAIN_FORMATS, "conllu", "subtitles")} | {
    "trees": ("trees", "parsed", "jsonl", "xml", "html"),
    "jsonl": ("jsonl", "parsed"),
}


def read_documents(
    paths: StrPath | Iterable[StrPath],
    *,
    input: str | None = None,
    column: str | Iterable[str] = (),
    field: str | None = None,
    speaker: str | Iterable[str] = (),
    tier: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    quoting: str | None = None,
    encoding: str = "utf-8",
) -> Iterator[Document]:
    """The documents of files and folders, in order. The keywords are the flags of `parse`."""
    columns, speakers = ((x,) if isinstance(x, str) else tuple(x) for x in (column, speaker))
    options = ReadOptions(
        input, encoding, False, field, columns, delimiter, quoting, sheet, speakers, tier=tier
    )
    if not (given := [paths] if isinstance(paths, str | os.PathLike) else list(paths)):
        return
    sources = find_sources(given, options)
    if sources.faults:
        raise GardenpathError(sources.faults[0])
    for source in sources.readable:
        for document in documents_of(source, options):
            if document.blocks is not None:
                document.text, document.blocks = "".join(document.blocks), None
            yield document


def documents_of(
    source: Source,
    options: ReadOptions,
    before_waiting: Callable[[], None] | None = None,
    watch: Callable[[bytes], None] | None = None,
) -> Iterator[Document]:
    """`before_waiting` and `watch` are those of `read_blocks`."""
    format, name = FORMATS[source.format], source.name
    file = open_source(source, options, before_waiting, watch)
    if format.is_sheet:
        grid = format.load().grid(file, options)
        documents = grid.documents(options.columns, options.cell_layout)
    else:
        documents = format.load().read(file, replace(options, input=source.format))
    for document in documents:
        document.file = document.file or name
        document.has_fields = source.format in FIELD_FORMATS
        yield document


def grid_of(source: Source, options: ReadOptions) -> Grid:
    if source.format not in SHEET_FORMATS:
        raise GardenpathError(f"{source.name} is no sheet, and so has no columns; leave it out")
    return FORMATS[source.format].load().grid(open_source(source, options), options)


def open_source(
    source: Source,
    options: ReadOptions,
    before_waiting: Callable[[], None] | None = None,
    watch: Callable[[bytes], None] | None = None,
) -> InputFile:
    if source.format not in _MAY_LOOK_LIKE:
        return InputFile(source.path, options.encoding, before_waiting, watch)
    insists = options.input in PLAIN_FORMATS
    if insists and BY_ENDING.get(ending_of(source.path)) in SHEET_FORMATS:
        warn(f"{source.name} is read as {source.format}; for a sheet, give --column NAME")
    return _Checked(source.path, options.encoding, before_waiting, watch, source.format, insists)


@dataclass(frozen=True)
class _Checked(InputFile):
    """It is refused if it begins like another format, unless the user insists on plain text."""

    format: str = "text"
    insists: bool = False

    def blocks(self) -> Iterator[str]:
        start, is_checked = "", False
        for block in super().blocks():
            if not is_checked:
                start += block
                is_checked = self._shows_its_format(start[:_START]) or len(start) >= _START
            yield block

    def _shows_its_format(self, start: str) -> bool:
        if (format := apparent_format(start)) and format not in _MAY_LOOK_LIKE[self.format]:
            seems = f"{self.name} looks like {FORMATS[format].title}, which --input {format} reads"
            if not self.insists:
                as_prose = "; to read it as prose, give --input text"
                raise GardenpathError(seems + as_prose * (self.format in PLAIN_FORMATS))
            warn(f"{seems}; it is read as {self.format}")
        return format is not None


def sentences_of(documents: Iterable[Document], conventions: Conventions) -> Iterator[Sentence]:
    for document in documents:
        origin = Origin(document.file, document.row, document.part)
        fields = document.fields if document.has_fields or document.fields else None
        sentences = _cut(document, conventions)
        if document.spans:
            sentences = _with_spans(sentences, document, conventions)
        for sentence in sentences:
            yield Sentence(*sentence[:5], fields, origin, *sentence[7:])


def _with_spans(
    sentences: Iterable[Sentence], document: Document, conventions: Conventions
) -> Iterator[Sentence]:
    text, where = document.text, document.where
    if document.sentence is not None or document.layout not in ("text", "lines"):
        raise GardenpathError(
            f"{where}: this is cut into tokens already; give those to parse, with spans of tokens"
        )
    return with_spans(sentences, document.spans, text, where, conventions)


def _cut(document: Document, conventions: Conventions) -> Iterable[Sentence]:
    text, where = document.text, document.where
    if document.sentence is not None:
        return [document.sentence]
    if document.layout == "lines":
        return [typed_sentence(text, where, conventions)]
    if document.layout != "text":
        line = blanked(text).removeprefix(BYTE_ORDER_MARK)  # files joined with cat have several
        is_tagged = document.layout == "tagged"
        return [tagged_sentence(line, where) if is_tagged else Sentence(line.split(), where)]
    sentences = running_text(document.blocks or [text], where, conventions)
    if (prose := document.prose) is not None:
        return (_located(sentence, prose, where) for sentence in sentences)
    if document.row is None:
        return sentences
    return _of_row(sentences, where)


def _of_row(sentences: Iterator[Sentence], where: str) -> Iterator[Sentence]:
    """A row with no sentence gives an empty one, so that its fields are not lost."""
    yield next(sentences, Sentence([], where, None, "", []))._replace(where=where)
    yield from (sentence._replace(where=where) for sentence in sentences)


def _located(sentence: Sentence, prose: Prose, name: str) -> Sentence:
    offsets = sentence.offsets or [(0, 0)]
    first = offsets[0][0]
    landmark = prose.landmark(first)
    sentence = sentence._replace(where=f"{name}, {landmark}" if landmark else name)
    if not prose.has_offsets:
        return sentence
    return sentence._replace(
        offsets=[prose.locate(*span) for span in offsets],
        places=[(start - first, end - first) for start, end in offsets],
    )
