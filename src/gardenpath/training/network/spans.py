"""Training the span scorer in `model/spans.py`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gardenpath.derivation.grammar import Grammar
from gardenpath.model.spans import WIDEST, WIDTH_CLASSES, all_spans, span_numbers


def span_arrays(
    grammar: Grammar, derivations: Sequence[np.ndarray], lengths: np.ndarray
) -> dict[str, np.ndarray]:
    """Every span of a batch as rows of its words, and the (span, label) pairs that are true."""
    numbers = {name: number for number, name in enumerate(grammar.phrase_labels)}
    edges, before, true = [], [], []
    row = passed = 0
    for decisions, words in zip(derivations, lengths.tolist(), strict=True):
        phrases = grammar.build(decisions.tolist(), [""] * words).spans()[1:]
        scored = {(numbers[name], i, j) for name, i, j in phrases if j - i <= WIDEST}
        labels, starts, ends = np.array(sorted(scored), np.int64).reshape(-1, 3).T
        true.append([passed + span_numbers(words, starts, ends), labels])
        edges.append(row + np.array(all_spans(words)))
        before.append(row + np.roll(np.arange(words + 1), 1))
        row, passed = row + words + 1, passed + edges[-1].shape[1]
    starts, ends = np.hstack(edges)
    # Rows of one table: each gap as an opening and as a closing, and then the widths.
    inputs = np.stack([2 * starts, 2 * ends + 1, 2 * row + WIDTH_CLASSES[ends - starts - 1]], 1)
    return {"span_inputs": inputs, "span_before": np.hstack(before), "span_true": np.hstack(true)}


def span_loss(weights: Any, words: Tensor, tensors: Mapping[str, Tensor]) -> Tensor:
    """Minus the log-probability that each span has just its own labels."""
    gaps = torch.cat([words.index_select(0, tensors["span_before"]), words], 1)
    widths = weights["span_widths"]
    table = torch.cat([(gaps @ weights["span_edges"]).view(-1, widths.shape[1]), widths])
    hidden = functional.embedding_bag(tensors["span_inputs"], table, mode="sum").relu()
    odds = torch.addmm(weights["span_labels_bias"], hidden, weights["span_labels"])
    return functional.softplus(odds).sum() - odds[tuple(tensors["span_true"])].sum()
