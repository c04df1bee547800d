"""The inputs of a run into a folder, and the name of each one's output."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gardenpath.corpus.outputs import OutputFolder
from gardenpath.errors import GardenpathError
from gardenpath.files.folders import Listing
from gardenpath.files.reading import ARCHIVES, STANDARD_INPUT, display_name
from gardenpath.io.options import ReadOptions
from gardenpath.io.sources import list_inputs, no_file_in, with_formats
from gardenpath.io.writers.targets import check_paths


@dataclass
class Inputs:
    by_output: dict[str, Path] = field(default_factory=dict)  # its path within the output folder
    formats: dict[str, str] = field(default_factory=dict)  # of each output's input
    unreadable: dict[Path, str] = field(default_factory=dict)  # why each such input cannot be read
    folders: list[Path] = field(default_factory=list)  # as given


def open_folder(given: Sequence[str], path: Path) -> OutputFolder:
    if not given or STANDARD_INPUT in given:
        raise GardenpathError("--out-dir names outputs after their inputs: give files, or use -o")
    if path.exists() and not path.is_dir():
        raise GardenpathError(f"{display_name(path)} is a file: give --out-dir a folder, or use -o")
    return OutputFolder(path)


def find_inputs(given: Sequence[str], out: OutputFolder, options: ReadOptions) -> Inputs:
    """The outputs' names have no suffix yet, since the inputs may decide the format."""
    inputs = Inputs()
    spellings: dict[str, str] = {}  # many file systems ignore case
    real = out.path.resolve()
    ours = {os.path.join(real, name) for name in out.journal.entries}  # noqa: PTH118

    def an_output(path: Path) -> str | None:
        found = os.path.realpath(path)
        return "the output of parsing" if found in ours or found == str(real) else None

    for top in _without_outputs(list(map(Path, given)), out):
        if is_folder := top.is_dir():
            inputs.folders.append(top)
        listing = list_inputs(options, top, an_output) if is_folder else _one_file(top)
        if not (listing.files or listing.unreadable):
            raise GardenpathError(no_file_in(top))
        inputs.unreadable |= listing.unreadable
        for path in sorted([*listing.files, *listing.unreadable]):
            name = path.relative_to(top if is_folder and path != top else top.parent)
            name = name.with_suffix("") if name.suffix.lower() in ARCHIVES else name
            output = name.as_posix()
            spelling = spellings.setdefault(output.casefold(), output)
            other = inputs.by_output.setdefault(spelling, path)
            if other != path and os.path.realpath(other) != os.path.realpath(path):
                raise GardenpathError(
                    f"{display_name(other)} and {display_name(path)} would both be written to "
                    f"{display_name(out.path / output)}.*: rename one, give a folder that holds "
                    "both, or use two output folders"
                )
    sources = with_formats(list(inputs.by_output.values()), options)
    inputs.formats = {n: each.format for n, each in zip(inputs.by_output, sources, strict=True)}
    return inputs


def name_outputs(found: Inputs, out: OutputFolder, suffix: str) -> Inputs:
    inputs = replace(
        found,
        by_output={name + suffix: path for name, path in found.by_output.items()},
        formats={name + suffix: format for name, format in found.formats.items()},
    )
    readable = (path for path in inputs.by_output.values() if path not in inputs.unreadable)
    check_paths(readable, (out.path / output for output in inputs.by_output))
    return inputs


def _without_outputs(given: list[Path], out: OutputFolder) -> list[Path]:
    """On a second run, `d/*` with `--out-dir d` names the outputs beside their inputs."""
    ways = {out.way_to(path): path for path in given}
    made = {
        ways[e.output] for e in out.journal.entries.values() if {e.input, e.output} <= ways.keys()
    }
    return [path for path in given if path not in made]


def _one_file(path: Path) -> Listing:
    name = display_name(path)
    if path.is_symlink() and not path.exists():
        return Listing([], {path: f"cannot read {name}: it is a link to nothing"})
    if path.exists() and not path.is_file():
        raise GardenpathError(f"--out-dir reads an input twice, and {name} is no file; use -o")
    return Listing([path])
