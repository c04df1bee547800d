"""Which files to read, and the format of each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.folders import Listing, Reason, is_readme, list_folder, log_left_out
from gardenpath.files.reading import STANDARD_INPUT, StrPath, display_name, ending_of
from gardenpath.io import own_outputs
from gardenpath.io.appearance import apparent_format, first_text
from gardenpath.io.formats import (
    BY_ENDING,
    FIELD_FORMATS,
    FORMATS,
    PLAIN_FORMATS,
    SHEET_FORMATS,
    TREE_FORMATS,
)
from gardenpath.io.formats.sheets.grid import NoSuchColumn
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions
from gardenpath.trees.formats.signs import treebank_format
from gardenpath.trees.treebank import holds_trees

_PLAIN_ENDING = ".txt"
_DATA_FORMATS = (*FIELD_FORMATS, "trees", "subtitles", "textgrid")  # a README is none of these
_NO_PROSE = re.compile(  # pictures, sound, film, fonts and programs
    r"\.(?:png|jpe?g|gif|webp|svg|ico|bmp|tiff?|wav|mp[34]|m4a|flac|ogg|mov|mkv|webm|avi|woff2?|ttf"
    r"|css|js|py|r|sh)"
)


class Source(NamedTuple):
    path: StrPath
    format: str

    @property
    def name(self) -> str:
        return display_name(self.path)


class Sources(NamedTuple):
    readable: list[Source]
    faults: list[str]  # a message for each file in a folder that cannot be opened

    def any_in(self, formats: Iterable[str]) -> bool:
        return not {source.format for source in self.readable}.isdisjoint(formats)


def find_sources(given: Sequence[StrPath], options: ReadOptions, output: StrPath = "") -> Sources:
    """`given` has files, folders or standard input. `output` is the file that this run writes."""
    options.check()
    paths: list[StrPath] = []
    faults: list[str] = []
    for each in given or [STANDARD_INPUT]:
        if each == STANDARD_INPUT or not Path(each).is_dir():
            paths.append(each)
            continue
        listing = list_inputs(options, Path(each), output=output)
        faults += listing.unreadable.values()
        if not listing.files:
            raise GardenpathError(next(iter(listing.unreadable.values()), no_file_in(each)))
        paths += listing.files
    return Sources(with_formats(own_outputs.without_superseded(paths), options), faults)


def no_file_in(folder: StrPath) -> str:
    return f"{display_name(folder)} holds no file to read"


def list_inputs(
    options: ReadOptions, folder: Path, *reasons: Reason, output: StrPath = ""
) -> Listing:
    """The files of a folder that are meant as input. The others are named in the log."""
    if options.input is None:
        reasons += (lambda path: "no prose" if _is_not_prose(path) else None,)
    listing = list_folder(folder, *reasons)
    listing.files = own_outputs.without_own(listing.files, options, output)
    if suspects := {path for path in listing.files if is_readme(folder, path)}:
        formats = {_format_of(path, options) for path in listing.files if path not in suspects}
        formats = formats or {_format_of(path, options) for path in suspects} & {*_DATA_FORMATS}
        if formats and formats <= {*_DATA_FORMATS}:
            holds_data = partial(_holds_data, options, formats)
            left_out = [path for path in sorted(suspects) if not holds_data(path)]
            title = "such column" if options.columns else FORMATS[min(formats)].title
            data = "trees" if "trees" in formats else title.removeprefix("a ")
            log_left_out(f"a README or the like that holds no {data}", left_out)
            listing.files = [path for path in listing.files if path not in left_out]
    return listing


def _is_not_prose(path: Path) -> bool:
    return bool(_NO_PROSE.fullmatch(ending_of(path))) and path.is_file()


def with_formats(paths: Sequence[StrPath], options: ReadOptions) -> list[Source]:
    sources = [Source(path, _format_of(path, options)) for path in paths]
    by_ending = {BY_ENDING.get(ending_of(path)) for path in paths}
    # Real sheets account for --column, so plain text beside them may be just that. And beside
    # documents, it is running text even to a command that expects a sentence a line.
    has_sheets = not by_ending.isdisjoint(SHEET_FORMATS)
    has_documents = bool(by_ending - {None, *PLAIN_FORMATS, *_DATA_FORMATS})

    def is_running_text(source: Source) -> bool:
        if options.input or ending_of(source.path) != _PLAIN_ENDING:
            return False
        if source.format in SHEET_FORMATS:
            return has_sheets and not _has_column(options, source)
        return has_documents and source.format == "lines"

    sources = [each._replace(format="text") if is_running_text(each) else each for each in sources]
    _check_flags_apply(options, {source.format for source in sources})
    if options.speakers:
        chats = (path for path, format in sources if format == "chat" and Path(path).is_file())
        files = (InputFile(path, options.encoding) for path in chats)
        FORMATS["chat"].load().require_speakers(files, options.speakers)
    return sources


def _format_of(path: StrPath, options: ReadOptions) -> str:
    named, ending = options.input, ending_of(path)
    by_ending = BY_ENDING.get(ending)
    if options.columns and named not in SHEET_FORMATS:
        is_other = named is None and by_ending not in (None, *PLAIN_FORMATS)
        return by_ending if by_ending and (is_other or by_ending in SHEET_FORMATS) else "tsv"
    names_field = (options.field, options.spans, options.entities) != (None, None, None)
    format = named or by_ending or ("jsonl" if names_field else options.usual)
    if format == "xml" and not named and treebank_format(first_text(path, options.encoding)):
        return "trees"
    may_be_parsed = format == "trees" or (format == "jsonl" and not named and not names_field)
    if may_be_parsed and path != STANDARD_INPUT:
        start = first_text(path, options.encoding)
        if (apparent := apparent_format(start)) == "parsed":
            return apparent
        if not named and ending == _PLAIN_ENDING and apparent != "trees" and start.strip():
            return "text"
    return format


def _holds_data(options: ReadOptions, formats: set[str], path: Path) -> bool:
    if (format := _format_of(path, options)) in SHEET_FORMATS:
        return _has_column(options, Source(path, format))
    if "trees" in formats and holds_trees(options.encoding, path):
        return True
    return apparent_format(first_text(path, options.encoding)) in formats


def _has_column(options: ReadOptions, source: Source) -> bool:
    try:
        FORMATS[source.format].load().grid(InputFile(source.path, options.encoding), options)
    except GardenpathError as error:
        return not isinstance(error, NoSuchColumn)
    return True


def _check_flags_apply(options: ReadOptions, formats: set[str]) -> None:
    for flag, is_given, wanted in (
        ("--gold-tags", options.gold_tags, (*TREE_FORMATS, "conllu", "tagged")),
        ("--field", options.field is not None, ("jsonl",)),
        ("--spans", options.spans is not None, ("jsonl",)),
        ("--entities", options.entities is not None, ("jsonl",)),
        ("--speaker", options.speakers, ("chat",)),
        ("--tier", options.tier is not None, ("textgrid",)),
        ("--sheet", options.sheet is not None, ("xlsx",)),
        ("--column", options.columns, SHEET_FORMATS),
    ):
        if is_given and formats.isdisjoint(wanted) and options.input not in wanted:
            raise GardenpathError(
                f"{flag} needs {FORMATS[wanted[0]].title}, and no input is read as that: "
                f"leave it out, or give --input {wanted[0]}"
            )
