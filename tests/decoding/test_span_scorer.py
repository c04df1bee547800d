"""The span scorer, against a sum over every span and label."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from random_models import TREES, random_model

from gardenpath import Parser
from gardenpath.model.spans import WIDEST

EXACT = {"precision": "float32", "beam": 6}


@pytest.fixture(scope="module")
def model():
    return random_model("lookahead", span_hidden=8, span_weight=0.3)


def plain_logprob(model, tree):
    weights, words = model.weights, tree.leaves()
    vectors = model.encoder.encode(model.weights, model.lexicon.encode([words]))
    gaps = [
        np.append(vectors[i - 1], vectors[i]) @ weights["span_edges"] for i in range(len(vectors))
    ]
    total, phrases = 0.0, set(tree.spans())
    for start, end in combinations(range(len(gaps)), 2):
        if end - start <= WIDEST:
            width = weights["span_widths"][round(2 * np.log2(end - start))]
            hidden = np.maximum(gaps[start][:8] + gaps[end][8:] + width, 0)
            odds = hidden @ weights["span_labels"] + weights["span_labels_bias"]
            present = [(label, start, end) in phrases for label in model.grammar.phrase_labels]
            total -= np.logaddexp(0, np.where(present, -odds, odds)).sum(dtype=float)
    return total


@pytest.mark.parametrize("length", [1, 5, WIDEST + 3])
def test_the_beam_s_trees_are_ranked_by_both_opinions(model, length):
    words = [word for tree in TREES * 30 for word in tree.leaves()][:length]
    unscored = Parser(replace(model, config=model.config.updated({"span_hidden": 0})))
    expected = {
        tree: 0.7 * logprob + 0.3 * plain_logprob(model, tree)
        for tree, logprob in unscored.k_best(words, 6, **EXACT)
    }
    parser = Parser(model)
    found = parser.k_best(words, 3, **EXACT)
    assert [tree for tree, _ in found] == sorted(expected, key=expected.get, reverse=True)[:3]
    for tree, logprob in found:
        assert logprob == pytest.approx(expected[tree], rel=1e-4)
        assert parser.score(tree, precision="float32") == pytest.approx(logprob, rel=1e-4)


def test_a_sentence_is_scored_alike_in_any_batch(model):
    parser, sentences = Parser(model), [tree.leaves() for tree in TREES[:12]]
    alone = [parser.parse(words, **EXACT) for words in sentences]
    together = list(parser.parse_many(sentences, **EXACT))
    assert together == alone
    assert [parse.logprob for parse in together] == [parse.logprob for parse in alone]
