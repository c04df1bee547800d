"""Passages as a language model reads them: as typed, after the rest of their document."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from typing import TYPE_CHECKING, TypeVar

from gardenpath.batching import in_batches
from gardenpath.errors import GardenpathError
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.lm.texts import Text
from gardenpath.text.tokens.joining import is_closing, joined

if TYPE_CHECKING:
    from gardenpath.lm.scorer import Scorer

T = TypeVar("T")

# A passage, and what stands between it and the one before. None begins a document.
Placed = tuple[Passage, str | None]

_BATCH = 20_000  # tokens among which shared prefixes are sought


def pieces_of(passage: Passage) -> list[str]:
    """Each token, with a space before it if it begins a word other than the first."""
    if passage.sentences[0].offsets is None:
        return joined(passage.sentences[0].tokens)
    tokens = chain.from_iterable(sentence.tokens for sentence in passage.sentences)
    spans = chain.from_iterable(sentence.offsets or () for sentence in passage.sentences)
    text = " ".join(passage.regions)
    # The space between two regions was not typed, so a comma that begins one does without it.
    joints = {end - 1 for end in accumulate(len(region) + 1 for region in passage.regions)}
    pieces, last = [], len(text)
    for token, (start, end) in zip(tokens, spans, strict=True):
        is_attached = is_closing(token) and not joints.isdisjoint(range(last, start))
        pieces.append(" " * (start > last and not is_attached) + token)
        last = end
    return pieces


def with_lm(
    lm: Scorer | None, items: Iterable[T], placed: Callable[[T], Placed]
) -> Iterator[tuple[T, list[float] | None]]:
    """Each item with the surprisal of its passage's tokens. A document is held until it ends."""
    if lm is None:
        yield from ((item, None) for item in items)
        return

    def size(document: list[T]) -> int:
        return sum(1 + len(placed(item)[0].starts) for item in document)

    for batch in in_batches(_documents(items, lambda item: placed(item)[1] is None), _BATCH, size):
        its_items = list(chain(*batch))
        yield from zip(its_items, surprisals(lm, list(map(placed, its_items))), strict=True)


def _documents(items: Iterable[T], begins: Callable[[T], bool]) -> Iterator[list[T]]:
    document: list[T] = []
    try:
        for item in items:
            if document and begins(item):
                yield document
                document = []
            document.append(item)
    except GardenpathError:
        yield document  # what came before the bad input is not lost
        raise
    yield document


def surprisals(lm: Scorer, passages: Sequence[Placed]) -> list[list[float]]:
    """For each passage, that of each token. It is NaN where the passage is not to be scored."""
    texts: list[list[str]] = [[]]
    for passage, gap in passages:
        pieces = pieces_of(passage)
        if gap is None:
            texts.append([])
        for tokens in _sentences(passage):
            if not (sentence := pieces[tokens.start : tokens.stop]):
                continue
            if not lm.options.context:
                texts.append([])
            if not texts[-1]:
                sentence[0] = sentence[0].lstrip(" ")
            elif gap and not tokens.start:
                sentence[0] = gap + sentence[0]
            texts[-1] += sentence
    found = chain(*lm.surprisals([Text(pieces) for pieces in texts if pieces]))
    return [_masked(passage, list(islice(found, len(passage.starts)))) for passage, _ in passages]


def _sentences(passage: Passage) -> list[range]:
    ends = accumulate((len(sentence.tokens) for sentence in passage.sentences), initial=0)
    return [range(first, end) for first, end in pairwise(ends)]


def _masked(passage: Passage, figures: list[float]) -> list[float]:
    for tokens in _sentences(passage):
        first = next((at for at in tokens if at in passage.unscored), tokens.stop)
        figures[first : tokens.stop] = [math.nan] * (tokens.stop - first)
    return figures
