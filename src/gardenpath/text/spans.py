"""The phrases that a user asks for: as they are written down, and placed on tokens."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from reprlib import repr as shortened
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.text.tokens.tokenizer import Span

Spans = Iterable[Sequence[int | str | None] | Mapping[str, Any]]  # as a user writes them

_SHAPES = "write each as [start, end], [start, end, label] or an object with those keys"


class GivenSpan(NamedTuple):
    """A phrase that a tree must have. `end` is the position after its last token."""

    start: int
    end: int
    label: str | None = None
    characters: Span | None = None  # if it was given by those, for messages
    is_entity: bool = False  # it need only stay whole, and takes in any token that it cuts

    def named(self, tokens: Sequence[str] | None = None) -> str:
        start, end = self.characters or self[:2]
        name = repr((start, end) if self.label is None else (start, end, self.label))
        words = "" if tokens is None else " ".join(tokens[self.start : self.end])
        return f"{name} over {shortened(words)}" if words else name


def read_spans(written: object, length: int, unit: str, where: str) -> list[GivenSpan]:
    """Spans within `length` tokens or characters. The root's is left out, as every tree has it."""
    if isinstance(written, str | Mapping) or not isinstance(written, Iterable):
        raise GardenpathError(f"{where}: {shortened(written)} is no list of spans; {_SHAPES}")
    spans = [_read_span(span, where) for span in written]
    for span in spans:
        if span.start >= span.end:
            raise GardenpathError(
                f"{where}: the span {span.named()} is empty; "
                f"its end must be the position after its last {unit}"
            )
        if span.start < 0 or span.end > length:
            raise GardenpathError(
                f"{where}: the span {span.named()} is out of range; "
                f"positions count {unit}s, from 0 to {length:,}"
            )
    roots = (0, length, ROOT_LABEL), (0, length, "ROOT")
    return [span for span in spans if span[:3] not in roots]


def _read_span(written: object, where: str) -> GivenSpan:
    parts: list[Any] = []
    if isinstance(written, Mapping):
        parts = [written.get(key) for key in ("start", "end", "label")]
    elif isinstance(written, Iterable) and not isinstance(written, str):
        parts = list(written)
        if len(parts) == 2:
            parts.append(None)
        elif parts and isinstance(parts[0], str):  # as `Tree.spans` has them
            parts.append(parts.pop(0))
    if len(parts) != 3 or not (all(map(_is_whole, parts[:2])) and isinstance(parts[2], str | None)):
        raise GardenpathError(f"{where}: {shortened(written)} is no span; {_SHAPES}")
    return GivenSpan(int(parts[0]), int(parts[1]), parts[2] or None)


def _is_whole(number: Any) -> bool:
    """A data frame writes 3 as 3.0."""
    return type(number) is int or (
        isinstance(number, Real) and not isinstance(number, bool) and number % 1 == 0
    )


def on_tokens(span: GivenSpan, offsets: Sequence[Span], text: str, where: str) -> GivenSpan:
    """A span of characters as one of tokens. Spaces at its edges do not count."""
    start = bisect_right(offsets, span.start, key=lambda token: token[1])
    end = bisect_left(offsets, span.end, key=lambda token: token[0])
    if start >= end:
        raise GardenpathError(f"{where}: the span {span.named()} has no token in it; leave it out")
    for first, last in (offsets[start], offsets[end - 1]):
        if (first < span.start or last > span.end) and not span.is_entity:
            raise GardenpathError(
                f"{where}: the span {span.named()} over {shortened(text[span.start : span.end])} "
                f"cuts the token {shortened(text[first:last])}, which is at {(first, last)}; "
                "give it all of that token, or none"
            )
    if span.is_entity and end - start > 1 and text[slice(*offsets[end - 1])] == ".":
        end -= 1  # the stop of "U.S." or "Inc." also ends the sentence, and belongs to that
    return span._replace(start=start, end=end, characters=(span.start, span.end))


def require_nested(spans: Iterable[GivenSpan], tokens: Sequence[str], where: str) -> None:
    around: list[GivenSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        while around and around[-1].end <= span.start:
            around.pop()
        if around and around[-1].end < span.end:
            raise GardenpathError(
                f"{where}: the span {around[-1].named(tokens)} crosses {span.named(tokens)}, "
                "so no tree has both; leave one out"
            )
        around.append(span)
