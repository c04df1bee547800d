"""Trees stored without their words, which the text gives back.

A line has the number of characters since the last tree's words, and then the tree with only a tag
for each word. A word runs to the next space, unless its tag is followed by a slash and its length.
"""

import bz2
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from gardenpath import GardenpathError, Tree
from gardenpath.files.atomic import atomic_write
from gardenpath.files.reading import read_lines
from gardenpath.nodes.node import escape, walk

_WORD = re.compile(r"\s*(\S+)")
_PART = re.compile(r"(\(\S+)|(\))|([^\s)/]+)(?:/(\d+))?")


def _text(source: Path) -> tuple[str, str]:
    """As trees spell it, and its checksum."""
    text = escape("".join(read_lines(source)))
    return text, hashlib.sha256(text.encode()).hexdigest()


def pack(trees: Iterable[Tree], source: Path, packed: Path) -> int:
    """The trees must be in the order of the text. Returns how many are not in it."""
    text, checksum = _text(source)
    lines, end, missing = [checksum], 0, 0
    for tree in trees:
        words = [escape(word) for word in tree.leaves()]
        if (start := _find(words, text, end)) < 0:
            missing += 1
            continue
        parts, end = [str(start - end)], start
        for node, opening in walk(tree):
            if node.is_tag:
                found, length = _WORD.match(text, end), len(escape(node.children[0]))
                parts.append(f" {node.label}" + f"/{length}" * (length != len(found[1])))
                end = found.start(1) + length
            else:
                parts.append(f" ({node.label}" if opening else ")")
        lines.append("".join(parts))
    with atomic_write(packed) as file:
        file.write(bz2.compress("".join(f"{line}\n" for line in lines).encode()))
    return missing


def _find(words: list[str], text: str, start: int) -> int:
    while (start := text.find(words[0], start)) >= 0:
        end = start
        for word in words:
            if not (found := _WORD.match(text, end)) or not found[1].startswith(word):
                break
            end = found.start(1) + len(word)
        else:
            return start
        start += 1
    return -1


def unpack(packed: Path, source: Path, output: Path) -> None:
    text, checksum = _text(source)
    lines, end = read_lines(packed), 0
    if next(lines).strip() != checksum:
        raise GardenpathError(
            f"{packed} has the trees of another text than {source}: label it anew"
        )

    def with_word(part: re.Match[str]) -> str:
        nonlocal end
        if not part[3]:
            return part[0]
        found = _WORD.match(text, end)
        end = found.start(1) + int(part[4]) if part[4] else found.end()
        return f"({part[3]} {text[found.start(1) : end]})"

    with atomic_write(output) as file:
        for line in lines:
            gap, tree = line.split(" ", 1)
            end += int(gap)
            file.write(_PART.sub(with_word, tree).encode())
