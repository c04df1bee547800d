"""The documents that `gardenpath surprisal` reads, as passages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gardenpath.batching import in_batches
from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.incremental.options import NO_MARK
from gardenpath.incremental.surprisal.mistakes import (
    MarkWatch,
    refusing_word_lists,
    refusing_wrapped_lines,
)
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.io.document import Document
from gardenpath.io.formats import PLAIN_FORMATS, ROW_FORMATS
from gardenpath.io.formats.sheets.grid import COLUMN_FIELD
from gardenpath.io.options import ReadOptions
from gardenpath.io.reading import documents_of, sentences_of
from gardenpath.io.sources import Source
from gardenpath.text.conventions import Conventions
from gardenpath.text.running import blanked


class Stimulus(NamedTuple):
    passage: Passage
    file: str
    fields: Mapping[str, Any]
    gap: str | None = None  # between it and the one before; None begins a document


@dataclass
class Stimuli:
    options: ReadOptions
    conventions: Conventions
    region_mark: str | None = None  # as the user gave it

    def __post_init__(self) -> None:
        self.mark = None if self.region_mark in (None, NO_MARK) else self.region_mark
        self.marks = MarkWatch(is_on=self.region_mark != NO_MARK)

    @property
    def has_regions(self) -> bool:
        return self.mark is not None or len(self.options.columns) > 1

    def passage(self, cells: Sequence[str], where: str, layout: str) -> Passage:
        """Each cell is a region, or several with marks between them."""
        if self.mark:
            cells = [region for cell in cells for region in cell.split(self.mark.strip())]
        if layout in ("text", "lines"):
            return Passage.typed(cells, where, self.conventions, one=layout == "lines")
        regions = [Document(blanked(cell), where, layout=layout) for cell in cells]
        return Passage.of_tokens([s.tokens for s in sentences_of(regions, self.conventions)], where)

    def of_source(self, source: Source) -> Iterator[Stimulus]:
        documents = documents_of(source, self.options)
        is_guessed = self.options.input is None
        if source.format in ROW_FORMATS:
            stimuli = self._of_rows(
                documents, 1 if source.format == "jsonl" else len(self.options.columns)
            )
            remedy = "name the column that says which text a word is from, as in --group-by item"
            is_guessed &= source.format != "jsonl"
        elif is_guessed := is_guessed and source.format == "lines":
            stimuli = self._of_lines(refusing_wrapped_lines(documents))
            remedy = "give --input text, or a sheet with --column word --group-by item"
        else:
            stimuli = self._of_documents(documents, source.format not in PLAIN_FORMATS)
        if is_guessed:
            return refusing_word_lists(stimuli, lambda each: each.passage, remedy)
        return stimuli

    def _of_rows(self, documents: Iterable[Document], width: int) -> Iterator[Stimulus]:
        for cells in in_batches(documents, width):
            first, *others = cells
            fields = dict(first.fields)
            if others:
                del fields[next(key for key in reversed(fields) if key.startswith(COLUMN_FIELD))]
            passage = self.passage([cell.text for cell in cells], first.where, first.layout)
            yield Stimulus(self.marks.checked(passage), first.file, fields)

    def _of_lines(self, lines: Iterable[Document]) -> Iterator[Stimulus]:
        """Unless the user says that each line is one sentence, its sentences are found."""
        for line in lines:
            passage = self.passage([line.text.removeprefix(BYTE_ORDER_MARK)], line.where, "text")
            yield Stimulus(self.marks.checked(passage._replace(is_line=True)), line.file, {})

    def _of_documents(self, documents: Iterable[Document], are_parts: bool) -> Iterator[Stimulus]:
        """Trees and utterances `are_parts` of one text, where plain lines each stand alone."""
        last = None
        for document in documents:
            origin = document.file, document.row, document.part
            for stimulus in self._of_document(document):
                is_later_part = are_parts and origin == last and stimulus.gap is None
                yield stimulus._replace(gap=" ") if is_later_part else stimulus
                last = origin

    def _of_document(self, document: Document) -> Iterator[Stimulus]:
        file, where, fields = document.file, document.where, document.fields
        if document.layout != "text":
            text = document.text.removeprefix(BYTE_ORDER_MARK)  # files joined with cat have several
            passage = self.passage([text], where, document.layout)
            yield Stimulus(self.marks.checked(passage), file, fields)
            return
        if self.mark:
            raise GardenpathError(
                f"{file}: --region-mark needs a sheet, JSON Lines, or --input lines or tokens"
            )
        if any(timing.onset is None for timing in document.timings):
            warn(
                f"{file}: some intervals hold several words, so the times between those are NA; "
                "give --tier a tier with one word in each interval"
            )
        end = None
        for sentence in sentences_of([document], self.conventions):
            passage = Passage.of_sentence(sentence)._replace(gold=document.tree)
            if document.sentence is None:
                passage = self.marks.checked(passage, "--input lines --region-mark")
            offsets = sentence.offsets or [(0, 0)]
            if document.timings:
                passage = passage.timed(document.timings, offsets)
            gap = None if end is None else " " * (offsets[0][0] != end)
            yield Stimulus(passage, file, fields, gap)
            end = offsets[-1][1]
