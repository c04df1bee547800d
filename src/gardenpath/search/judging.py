"""Choosing among the search's trees with the model's own judge of spans."""

from itertools import pairwise

import numpy as np

from gardenpath.kernels.spans import SpanJudge, log_odds
from gardenpath.kernels.workspace import Sentences
from gardenpath.model.spans import WIDEST, span_numbers

Found = tuple[np.ndarray, ...]  # a workspace's results, tags and spans


def judged(judge: SpanJudge, weight: float, batch: Sentences, found: Found, keep: int) -> Found:
    """Each sentence's best `keep`. A log-probability becomes a weighted mean of the two."""
    results, _, spans = found
    if not len(results):
        return found
    word_starts, span_starts = (np.append(0, results[n]) for n in ("words_end", "spans_end"))
    owners = np.repeat(np.arange(len(results)), np.diff(span_starts))
    phrases = np.stack([owners, spans[:, 0] - 1, *(spans[:, 1:].T - word_starts[owners])], 1)
    firsts = np.searchsorted(results["sentence"], np.arange(len(batch.starts))).tolist()
    logprobs, chosen = results["logprob"], []
    for sentence, (first, end) in enumerate(pairwise(firsts)):
        rows = slice(*batch.starts[sentence : sentence + 2])
        own = phrases[span_starts[first] : span_starts[end]] - (first, 0, 0, 0)
        opinion = _logprobs(judge, batch.contexts[rows], own, end - first)
        logprobs[first:end] = (1 - weight) * logprobs[first:end] + weight * opinion
        chosen += (first + np.argsort(-logprobs[first:end], kind="stable")[:keep]).tolist()
    return _only(found, np.array(chosen), word_starts, span_starts)


def _logprobs(judge: SpanJudge, vectors: np.ndarray, phrases: np.ndarray, trees: int) -> np.ndarray:
    """`phrases` has rows of tree, label, start and end. The root's label is -1."""
    odds, no_label = log_odds(judge, vectors)
    fit = (phrases[:, 1] >= 0) & (phrases[:, 3] - phrases[:, 2] <= WIDEST)
    tree, label, start, end = phrases[fit].T
    places = span_numbers(len(vectors) - 1, start, end) * odds.shape[1] + label
    tree, places = np.divmod(np.unique(tree * odds.size + places), odds.size)
    return np.bincount(tree, odds.ravel()[places], trees) + no_label


def _only(
    found: Found, chosen: np.ndarray, word_starts: np.ndarray, span_starts: np.ndarray
) -> Found:
    results, tags, spans = found
    kept, words, phrases = results[chosen], np.diff(word_starts), np.diff(span_starts)
    kept["words_end"], kept["spans_end"] = np.cumsum(words[chosen]), np.cumsum(phrases[chosen])
    kept_spans = np.vstack([spans[span_starts[n] : span_starts[n + 1]] for n in chosen])
    moved = kept["words_end"] - word_starts[chosen + 1]
    kept_spans[:, 1:] += np.repeat(moved, phrases[chosen])[:, None]
    return kept, np.hstack([tags[word_starts[n] : word_starts[n + 1]] for n in chosen]), kept_spans
