"""Where a sentence's tokens are. Few callers ask, so they are found only when one does."""

from collections.abc import Iterator, Sequence
from typing import Any

Span = tuple[int, int]


class Offsets(Sequence[Span]):
    """Those of tokens that are all of a text but its spaces. The text is at the offset `start`."""

    __slots__ = ("_found", "_start", "_text", "_tokens")

    def __init__(self, text: str, tokens: Sequence[str], start: int) -> None:
        self._text, self._tokens, self._start = text, tokens, start
        self._found: list[Span] | None = None

    def _spans(self) -> list[Span]:
        if self._found is None:
            found, find, start, end = [], self._text.find, self._start, 0
            for token in self._tokens:
                first = find(token, end)
                end = first + len(token)
                found.append((start + first, start + end))
            self._found = found
        return self._found

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, index: Any) -> Any:
        return self._spans()[index]

    def __iter__(self) -> Iterator[Span]:
        return iter(self._spans())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._spans() == list(other)

    def __repr__(self) -> str:
        return repr(self._spans())
