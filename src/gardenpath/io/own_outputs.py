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
from gardenpath.files.folders import is_readme, log_left_out
from gardenpath.files.reading import STANDARD_INPUT, StrPath, ending_of
from gardenpath.io.appearance import apparent_format, first_text
from gardenpath.io.formats import BY_ENDING, FORMATS, TREE_FORMATS
from gardenpath.io.input_file import InputFile
from gardenpath.io.journal import NAME, Entry, Journal
from gardenpath.io.options import ReadOptions
from gardenpath.nodes.node import ROOT_LABEL

_START = 2000  # characters of each file that are kept
_COMPARED = 12  # letters
_LEAF = re.compile(r" ([^\W_]+)\)")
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
    """Leave our own outputs out of a folder's files. Of a text and its trees, only one is read."""
    starts = {path: first_text(path, options.encoding)[:_START] for path in files}
    ours = {path for path in files if not options.input and _is_our_table(path, starts[path])}
    ours |= {path for path in files if _is_the_output(path, output) and not path.stat().st_size}
    if len(ours) < len(files):
        log_left_out("our own output", sorted(ours))
        files = [path for path in files if path not in ours]
    parsed = _parsed_from(files, starts)
    if options.input in TREE_FORMATS:
        left_out, why = set(parsed.values()), "parsed already"
    else:
        left_out, why = set(parsed), "the output of parsing"
    log_left_out(why, sorted(left_out))
    return [path for path in files if path not in left_out]


def _parsed_from(files: list[Path], starts: dict[Path, str]) -> dict[Path, Path]:
    """The outputs of `parse` among the files, each with one of its inputs that is there too."""
    by_place = {os.path.realpath(path): path for path in files}
    journalled = _journalled(files)
    found = {
        Path(path): by_place[place]
        for path, (source, _) in journalled.items()
        if (place := os.path.realpath(source)) in by_place
    }
    formats = {path: apparent_format(starts[path]) for path in files}
    texts = [p for p in files if formats[p] not in TREE_FORMATS and p not in journalled]
    texts = [
        p for p in texts if BY_ENDING.get(ending_of(p)) != "trees" and not is_readme(p.parent, p)
    ]
    by_name = {(p.parent, p.name.partition(".")[0]): p for p in texts}
    for path in files:
        if formats[path] not in TREE_FORMATS or path in journalled or not texts:
            continue
        if formats[path] == "trees" and not starts[path].startswith(f"({ROOT_LABEL} ("):
            continue
        if namesake := by_name.get((path.parent, path.name.partition(".")[0])):
            found[path] = namesake
        elif formats[path] == "parsed" or _begins_with(starts[texts[0]], starts[path]):
            found[path] = texts[0]
    return found


def _begins_with(text: str, trees: str) -> bool:
    """Whether the first tree is of the text's first words."""
    letters = "".join(_LEAF.findall(trees.partition("\n")[0]))[:_COMPARED]
    typed = re.sub(r"<[^<>]*>|[\W_]", "", text)
    return bool(letters) and typed.startswith(letters)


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
    """The files that a run with --out-dir wrote, oldest first, each with its input."""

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


def _is_our_table(path: Path, start: str) -> bool:
    header = re.split("[\t,]", start.partition("\n")[0])
    if (format := BY_ENDING.get(ending_of(path))) in ("xlsx", "parquet"):
        for column in ("file", "sentence_id"):
            with suppress(GardenpathError):
                reader = FORMATS[format].load()
                header = reader.grid(InputFile(path), ReadOptions(columns=(column,))).header
                break
    return tuple(header[:3]) in _TABLE_STARTS or "sentence_id,token_id,surprisal" in ",".join(
        header
    )


def _is_the_output(path: Path, output: StrPath) -> bool:
    try:
        status = os.fstat(sys.stdout.fileno()) if output == "-" else Path(output).stat()
        return os.path.samestat(status, path.stat())
    except (OSError, ValueError):
        return False
