"""Many SVG pictures as one, since a file may hold only one."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from gardenpath.drawing.svg import render_svg
from gardenpath.io.writers.targets import Write
from gardenpath.trees.tree import Tree

_OPENING = re.compile(r'<svg [^>]*?(width="(\d+)" height="(\d+)" viewBox="[^"]*")[^>]*>')


@contextmanager
def stacked(write: Write) -> Iterator[Write]:
    """Takes whole pictures, and writes them one below another once the total size is known."""
    width = height = 0

    def as_group(opening: re.Match[str]) -> str:
        nonlocal width, height
        top, width, height = height, max(width, int(opening[2])), height + int(opening[3])
        return f'<g transform="translate(0 {top})">'

    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as groups:
        yield lambda text: groups.write(_OPENING.sub(as_group, text).replace("</svg>", "</g>"))
        sample = _OPENING.match(render_svg(Tree("")))
        assert sample is not None
        size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        write(sample[0].replace(sample[1], size) + "\n")
        groups.seek(0)
        while block := groups.read(1 << 20):
            write(block)
        write("</svg>\n")
