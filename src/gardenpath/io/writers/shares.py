"""How far the best trees of a sentence agree on each span."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

Span = tuple[str, int, int]


def span_shares(trees: Sequence[Sequence[Span]], logprobs: Sequence[float]) -> list[float]:
    """For each span of the first tree, the share of all the probability in trees that have it."""
    best = max(logprobs)
    weights = [math.exp(logprob - best) for logprob in logprobs]
    masses = dict.fromkeys(_numbered(trees[0]), 0.0)
    total = 0.0
    for spans, weight in zip(trees, weights, strict=True):
        total += weight
        for span in masses.keys() & _numbered(spans):
            masses[span] += weight
    return [mass / total for mass in masses.values()]


def _numbered(spans: Sequence[Span]) -> Iterator[Span | tuple[Span, int]]:
    """In (NP (NP ...)) one span stands twice, and a tree that has it once has only the first."""
    if len(set(spans)) == len(spans):
        yield from spans
        return
    seen: Counter[Span] = Counter()
    for span in spans:
        yield (span, seen[span]) if seen[span] else span
        seen[span] += 1
