"""A second opinion on a lookahead model's trees: how likely each span is to have each label.

A left-corner parser must name a phrase after its first child, and later moves cannot blame that
choice. This scores the phrase once both its ends are known.
"""

from functools import lru_cache

import numpy as np

WIDEST = 100  # wider spans are not scored, so that time grows only with the sentence's length
WIDTH_CLASSES = np.rint(2 * np.log2(np.arange(1, WIDEST + 1))).astype(np.int64)  # by width - 1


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
