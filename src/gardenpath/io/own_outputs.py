"""Files that we wrote, which would be counted beside the text that they were made from."""

from __future__ import annotations

import os
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from gardenpath.errors import GardenpathError
from gardenpath.files import ARCHIVES, STANDARD_INPUT, StrPath, ending_of
from gardenpath.folders import log_left_out
from gardenpath.io.appearance import apparent_format, first_text
from gardenpath.io.formats import BY_ENDING, FORMATS, SHEET_FORMATS, TREE_FORMATS
from gardenpath.io.input_file import InputFile
from gardenpath.io.journal import NAME, Entry, Journal
from gardenpath.io.options import ReadOptions
from gardenpath.io.sheets.grid import names

_READABLE = (".trees", ".jsonl")  # the other outputs of `parse` are pictures
_TABLE_STARTS = (
    ("file", "row", "W"),
    ("file", "row", "sentence"),
    ("file", "sentences", "words"),
    ("file", "sentence", "start"),
    ("file", "sentence", "pattern"),
    ("sentence_id", "token_id", "token"),
)


def without_own(files: list[Path], options: ReadOptions, output: StrPath) -> list[Path]:
    """Of the files in a folder. Where text and its trees are both there, only one is read."""
    by_place = {os.path.realpath(path): path for path in files}
    made_from = {path: _input_beside(path, by_place) for path in files}
    for path, (source, _) in _journalled(files).items():
        made_from[Path(path)] = by_place.get(os.path.realpath(source))
    pairs = {path: source for path, source in made_from.items() if source}
    wants_trees = options.input in TREE_FORMATS
    left_out = set(pairs.values() if wants_trees else pairs)
    why = "parsed already" if wants_trees else "the output of parsing"
    log_left_out(why, sorted(left_out))
    files = [path for path in files if path not in left_out]
    ours = {path for path in files if _is_our_table(path, options)}
    target = next((path for path in files if _is_the_output(path, output)), None)
    if target and _may_be_replaced(target, files, options):
        ours.add(target)
    log_left_out("our own output", sorted(ours))
    return [path for path in files if path not in ours]


def without_superseded(paths: list[StrPath]) -> list[StrPath]:
    """Of the outputs that runs in several formats left for one input, the newest trees stay."""
    by_input = defaultdict(list)
    for path, (source, entry) in _journalled(paths).items():
        by_input[source].append((path, entry))
    left_out = set()
    for outputs in by_input.values():
        content = outputs[-1][1].sha256
        true = [p for p, entry in outputs if ending_of(p) in _READABLE and entry.sha256 == content]
        left_out |= {path for path, _ in outputs} - {(true or [outputs[-1][0]])[-1]}
    log_left_out("another output for the same input", sorted(left_out, key=str))
    return [path for path in paths if path not in left_out]


def _journalled(paths: Sequence[StrPath]) -> dict[StrPath, tuple[Path, Entry]]:
    """Those that a run with --out-dir wrote, oldest first, each with its input."""

    @cache
    def real(folder: Path) -> Path:
        return folder.resolve()

    files = {real(Path(p).parent) / Path(p).name: p for p in paths if p != STANDARD_INPUT}
    found = {}
    for folder in sorted({above for file in files for above in file.parents}):
        with suppress(OSError):  # a folder above the inputs may be closed to us
            if (folder / NAME).is_file():
                for entry in Journal(folder).entries.values():
                    if path := files.get(folder / entry.output):
                        found[path] = Path(os.path.normpath(folder / entry.input)), entry
    return found


def _input_beside(path: Path, by_place: dict[str, Path]) -> Path | None:
    """`a.txt` for `a.txt.trees`, as when the journal was not copied with them."""
    if path.suffix not in _READABLE or not Path(path.stem).suffix:
        return None
    if apparent_format(first_text(path, "utf-8")) not in TREE_FORMATS:
        return None
    places = (os.path.realpath(path.with_name(path.stem + end)) for end in ("", *ARCHIVES))
    return next(filter(None, map(by_place.get, places)), None)


def _is_our_table(path: Path, options: ReadOptions) -> bool:
    format = BY_ENDING.get(ending_of(path), "")
    if options.input or format not in SHEET_FORMATS:
        return False
    header = re.split("[\t,]", first_text(path, "utf-8").partition("\n")[0])
    if format in ("xlsx", "parquet"):
        for column in ("file", "sentence_id"):
            with suppress(GardenpathError):
                reader = FORMATS[format].load()
                header = reader.grid(InputFile(path), ReadOptions(columns=(column,))).header
                break
    is_wanted = any(names(header, column) for column in options.columns)
    return tuple(header[:3]) in _TABLE_STARTS and not is_wanted


def _is_the_output(path: Path, output: StrPath) -> bool:
    try:
        status = os.fstat(sys.stdout.fileno()) if output == "-" else Path(output).stat()
        return os.path.samestat(status, path.stat())
    except (OSError, ValueError):
        return False


def _may_be_replaced(target: Path, files: list[Path], options: ReadOptions) -> bool:
    """It must be empty, as the shell leaves it, or hold the only trees in a folder of text."""
    if not target.stat().st_size:
        return True

    def has_trees(path: Path) -> bool:
        return apparent_format(first_text(path, options.encoding)) in TREE_FORMATS

    return options.input not in TREE_FORMATS and [*filter(has_trees, files)] == [target]
