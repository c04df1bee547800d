"""A text as a language model reads it, and the mixture of its figures with the parser's."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Text(NamedTuple):
    """Each piece gets a figure. One that begins a word begins with a space, but for the first."""

    pieces: Sequence[str]
    context: int = 0  # how many of the first pieces need no figure


def mixed(
    pieces: Sequence[str], parser: Sequence[float], lm: Sequence[float], weight: float
) -> list[float]:
    """Each piece's surprisal when each word's probability is a weighted mean of the two models'.

    A piece gets what it adds to its word's surprisal, so that any unit is the sum of its parts.
    """
    found = []
    for place, (piece, ours, theirs) in enumerate(zip(pieces, parser, lm, strict=True)):
        if not place or piece[0] == " ":
            by_parser, by_lm, before = _bits(1 - weight), _bits(weight), 0.0
        by_parser, by_lm = by_parser + ours, by_lm + theirs
        so_far = min(by_parser, by_lm) - math.log2(1 + 2 ** -abs(by_parser - by_lm))
        found.append(so_far - before)
        before = so_far
    return found


def _bits(probability: float) -> float:
    return -math.log2(probability) if probability else math.inf
