"""A second opinion on a lookahead model's trees: how likely each span is to have each label.

A left-corner parser must name a phrase after its first child, and later moves cannot blame that
choice. This judges the phrase once both its ends are known.
"""

from functools import lru_cache

import numpy as np

WIDEST = 100  # wider spans are not judged, so that time grows only with the sentence's length
WIDTH_CLASSES = np.rint(2 * np.log2(np.arange(1, WIDEST + 1))).astype(np.int64)  # by width - 1

_SPANS_AT_ONCE = 4096


def shapes(embedding: int, hidden: int, labels: int) -> dict[str, tuple[int, ...]]:
    return {
        "span_edges": (2 * embedding, 2 * hidden),
        "span_widths": (int(WIDTH_CLASSES[-1]) + 1, hidden),
        "span_labels": (hidden, labels),
        "span_labels_bias": (labels,),
    }


@lru_cache(maxsize=128)
def all_spans(words: int) -> tuple[np.ndarray, np.ndarray]:
    """Their starts and ends, in the order of `span_numbers`."""
    widths = np.arange(1, min(words, WIDEST) + 1)
    extra, starts = np.nonzero(np.arange(words) + widths[:, None] <= words)
    return starts, starts + extra + 1


def span_numbers(words: int, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    narrower = ends - starts - 1
    return narrower * words - narrower * (narrower - 1) // 2 + starts


def log_odds(weights: dict[str, np.ndarray], vectors: np.ndarray) -> np.ndarray:
    """[span, label] from the encoder's vectors of one sentence, whose last is that of its end."""
    gaps = np.hstack([np.roll(vectors, 1, 0), vectors]) @ weights["span_edges"]
    opening, closing = np.hsplit(gaps, 2)
    starts, ends = all_spans(len(vectors) - 1)
    odds = np.empty((len(starts), len(weights["span_labels_bias"])), np.float32)
    for first in range(0, len(starts), _SPANS_AT_ONCE):
        part = slice(first, first + _SPANS_AT_ONCE)
        hidden = opening[starts[part]]
        hidden += closing[ends[part]]
        hidden += weights["span_widths"][WIDTH_CLASSES[ends[part] - starts[part] - 1]]
        odds[part] = np.maximum(hidden, 0, out=hidden) @ weights["span_labels"]
    return odds + weights["span_labels_bias"]
