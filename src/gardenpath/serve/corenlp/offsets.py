"""Java counts a character outside the Basic Multilingual Plane, such as an emoji, as two."""

import re
from bisect import bisect_left
from collections.abc import Sequence

_WIDE = re.compile("[\U00010000-\U0010ffff]")


class JavaOffsets:
    def __init__(self, text: str) -> None:
        self._wide = [] if text.isascii() else [found.start() for found in _WIDE.finditer(text)]

    def of(self, offsets: Sequence[int]) -> Sequence[int]:
        return [at + bisect_left(self._wide, at) for at in offsets] if self._wide else offsets
