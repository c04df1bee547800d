"""Scoring the search's trees with the model's span scorer."""

from itertools import pairwise

import numpy as np

from gardenpath.kernels.beam.trees import FlatTrees
from gardenpath.kernels.encoders.spans import SpanScorer, log_odds
from gardenpath.kernels.memory.records import SentenceArrays
from gardenpath.model.spans import WIDEST, span_numbers


def span_logprobs(
    scorer: SpanScorer, batch: SentenceArrays, sentences: np.ndarray, trees: FlatTrees
) -> np.ndarray:
    """The log-probability of each tree's spans. `sentences` has the number of its sentence."""
    word_starts, span_starts = np.pad(trees.ends, ((1, 0), (0, 0))).T
    owners, spans = np.repeat(np.arange(len(sentences)), np.diff(span_starts)), trees.spans
    phrases = np.stack([owners, spans[:, 0] - 1, *(spans[:, 1:].T - word_starts[owners])], 1)
    firsts = np.searchsorted(sentences, np.arange(len(batch.starts))).tolist()
    logprobs = np.zeros(len(sentences))
    for sentence, (first, end) in enumerate(pairwise(firsts)):
        if first == end:
            continue
        rows = slice(*batch.starts[sentence : sentence + 2])
        own = phrases[span_starts[first] : span_starts[end]] - (first, 0, 0, 0)
        logprobs[first:end] = _logprobs(scorer, batch.contexts[rows], own, end - first)
    return logprobs


def _logprobs(
    scorer: SpanScorer, vectors: np.ndarray, phrases: np.ndarray, trees: int
) -> np.ndarray:
    """`phrases` has rows of tree, label, start and end. The root's label is -1."""
    odds, no_label = log_odds(scorer, vectors)
    fit = (phrases[:, 1] >= 0) & (phrases[:, 3] - phrases[:, 2] <= WIDEST)
    tree, label, start, end = phrases[fit].T
    places = span_numbers(len(vectors) - 1, start, end) * odds.shape[1] + label
    tree, places = np.divmod(np.unique(tree * odds.size + places), odds.size)
    return np.bincount(tree, odds.ravel()[places], trees) + no_label
