r"""Brackets that are words, written \( and \). In other treebanks a backslash is itself a word."""

import re

from gardenpath.nodes.node import escape

_ESCAPE = re.compile(r"\\[\\()]")


def with_penn_escapes(text: str) -> str:
    return _ESCAPE.sub(lambda pair: pair[0] if pair[0][1] == "\\" else escape(pair[0][1]), text)


class Run:
    r"""The lines of a tree. It has escapes if it holds \(, or if only they make it balance."""

    def __init__(self, first_line: int, indent: int) -> None:
        self.first_line, self._indent = first_line, indent
        self._lines: list[str] = []
        self._depth = self._opening = self._closing = 0  # the last two count escapes

    def add(self, line: str) -> None:
        self._lines.append(line)
        self._depth += line.count("(") - line.count(")")
        if "\\" in line:
            pairs = _ESCAPE.findall(line)
            self._opening += pairs.count("\\(")
            self._closing += pairs.count("\\)")

    def is_closed(self) -> bool:
        """Whether the tree has ended, however its backslashes are read."""
        return self._depth <= self._opening - self._closing or self._lines[0][0] != "("

    def ends_before(self, line: str) -> bool:
        r"""Where a \) may have closed the tree, the next line's indentation decides if it did."""
        if self._depth > 0 or self._opening:
            return False
        rest = line.lstrip()
        return not rest or (len(line) - len(rest) <= self._indent and rest[0] != ")")

    def text(self) -> str:
        text = "".join(self._lines)
        has_escapes = self._opening or (self._closing and self._depth == -self._closing)
        return with_penn_escapes(text) if has_escapes else text
