"""The files under a folder, with an account of all that is not among them."""

import logging
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gardenpath.files.reading import StrPath, display_name

_OF_THE_SYSTEM = re.compile(r"\.|~\$|(__MACOSX|thumbs\.db|desktop\.ini)$", re.IGNORECASE)
_README = re.compile(r"(0*read_?me|licen[cs]e|copying|changelog)([-_.]|$)", re.IGNORECASE)
_NAMES_SHOWN = 50

_log = logging.getLogger("gardenpath")

Reason = Callable[[Path], str | None]  # why to leave a file or a folder out, if at all


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)  # each with its message


def list_folder(folder: Path, *reasons: Reason) -> Listing:
    """In sorted order, to any depth. What is left out on purpose is logged."""
    listing = Listing()
    left_out: defaultdict[str, list[Path]] = defaultdict(list)
    visited = set()  # links may form a loop
    pending = [folder]
    while pending:
        path = pending.pop()
        whys = (reason(path) for reason in (_of_the_system, *reasons) if path is not folder)
        if why := next(filter(None, whys), None):
            left_out[why].append(path)
            continue
        try:
            status = path.stat()
            if stat.S_ISREG(status.st_mode):
                listing.files.append(path)
            elif not stat.S_ISDIR(status.st_mode):
                listing.unreadable[path] = f"cannot read {display_name(path)}: it is no plain file"
            elif (real := path.resolve()) in visited:
                left_out["a second way to the same folder"].append(path)
            else:
                visited.add(real)
                pending.extend(sorted(path.iterdir(), reverse=True))
        except OSError as error:
            is_dangling = isinstance(error, FileNotFoundError) and path.is_symlink()
            why = "it is a link to nothing" if is_dangling else error.strerror
            listing.unreadable[path] = f"cannot read {display_name(path)}: {why}"
    for why, paths in left_out.items():
        log_left_out(why, paths)
    return listing


def log_left_out(why: str, paths: Sequence[StrPath]) -> None:
    if paths:
        _log.info(f"left out, as {why}: {some_names(paths)}")


def _of_the_system(path: Path) -> str | None:
    return "hidden or the system's own" if _OF_THE_SYSTEM.match(path.name) else None


def is_readme(folder: Path, path: Path) -> bool:
    """Whether a file is named like a README or a licence, or lies in a folder that is."""
    return any(map(_README.match, path.parts[len(folder.parts) :]))


def readmes(folder: Path, holds_data: Callable[[Path], bool], data: str) -> Reason:
    """Leaves out the likes of a README, but only one that does not hold what is being read."""

    def reason(path: Path) -> str | None:
        if is_readme(folder, path) and path.is_file() and not holds_data(path):
            return f"a README or the like that holds no {data}"
        return None

    return reason


def some_names(paths: Sequence[StrPath]) -> str:
    names, more = map(display_name, paths[:_NAMES_SHOWN]), len(paths) - _NAMES_SHOWN
    return ", ".join(names) + (f" and {more:,} more" if more > 0 else "")
