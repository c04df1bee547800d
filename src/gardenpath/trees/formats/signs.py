"""Which of these formats a treebank is in. Its start shows that, whatever its name."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.trees.brackets import TREE_START

EXPORT, XML = "export", "xml"

_START = 1 << 18  # characters, which is many times TIGER's header
_EXPORT_KEYWORD = r"#(?:FORMAT[ \t]+[0-9]|BOT[ \t]+[A-Z]|BOS[ \t]+\S)"
_SIGNS = {
    EXPORT: re.compile(rf"(?:\s*+(?!{_EXPORT_KEYWORD})[%#][^\r\n]*+)*+\s*+{_EXPORT_KEYWORD}"),
    XML: re.compile(
        r"""\s*+<.*?(?:
            (?<=<)alpino_ds[\s>]
            | (?<=<)terminals[\s>]
            | (?<=<)feature\s[^<>]*?\bdomain=["'](?:T|NT|FREC)["']  # in TIGER's header
            | (?<=<)subcorpus\s[^<>]*?\bexternal=
            | (?<=<)[a-z]\s(?:[^<>]*?\s)?wd=["']  # a word of AnCora
        )""",
        re.DOTALL | re.VERBOSE,
    ),
}


def treebank_format(start: str) -> str | None:
    """EXPORT or XML. None for brackets, and for anything else."""
    start = start.lstrip(BYTE_ORDER_MARK)
    return next((name for name, sign in _SIGNS.items() if sign.match(start)), None)


def with_start(lines: Iterable[str]) -> tuple[str, Iterator[str]]:
    """Enough of an input to show its format, and all its lines again.

    This reads no further than a bracketed tree's first line, so that a pipe is not kept waiting.
    """
    lines, read, length, first = iter(lines), [], 0, ""
    for line in lines:
        read.append(line)
        mark = line.lstrip(BYTE_ORDER_MARK).lstrip()[:1]
        first, length = first or mark, length + len(line)
        if length > _START or (TREE_START.match(line) if first == "<" else mark not in "%#"):
            break
    return "".join(read)[:_START], chain(read, lines)
