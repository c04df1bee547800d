"""The search with given spans, held to enumeration and to the reference."""

import random
from dataclasses import replace

import pytest
from enumeration import derivations
from random_models import random_model
from toy_treebank import toy_trees

from gardenpath.decoding.engine import Engine
from gardenpath.decoding.given_spans import with_goals
from gardenpath.decoding.reference.search import ReferenceSearch
from gardenpath.decoding.settings import Settings
from gardenpath.derivation.spans import Unreachable, span_tables
from gardenpath.kernels.memory import workspace
from gardenpath.text.spans import GivenSpan
from gardenpath.trees.treebank import parse_tree

# Each with its cap on projections, and the length of a sentence.
GRAMMARS = {
    "a chain": (["(A (B (t x)))", "(B (t x) (t y))"], 1, 3),
    "a chain, with room for more": (["(A (B (t x)))", "(B (t x) (t y))"], 2, 2),
    "a chain of one label": (["(A (A (t x)))", "(B (t x) (t y))"], 1, 3),
    "adjunction": (["(A (A (t x) (t y)) (t x))"], 1, 4),
    "no chain": (["(A (t x))", "(B (t x))", "(C (t y))"], 1, 3),
}
EVERYTHING = Settings(1000, k_best=1000)


def tiny_model(preset, name):
    treebank, cap, _ = GRAMMARS[name]
    model = random_model(preset, trees=tuple(map(parse_tree, treebank)), chain_count=1)
    return replace(model, grammar=replace(model.grammar, max_projections=cap))


def phrases_of(tree):
    return {GivenSpan(a, b, name) for label, a, b in tree.spans()[1:] for name in (label, None)}


def random_spans(rng, length, labels, most):
    spans = []
    for _ in range(rng.randint(1, most)):
        start, end = sorted(rng.sample(range(length + 1), 2))
        if spans and rng.random() < 0.3:
            start, end = rng.choice(spans)[:2]
        if not any(a < start < b < end or start < a < end < b for a, b, *_ in spans):
            spans.append(GivenSpan(start, end, rng.choice([None, *labels, *labels])))
    return spans


def is_possible(grammar, spans, length):
    try:
        span_tables(grammar).goals(spans, length)
    except Unreachable:
        return False
    return True


def searched(engine, sentences, spans, settings):
    """The kernel alone, at just these settings."""
    found = engine.search(
        with_goals(engine.prepare(sentences), spans, engine.model.grammar), settings
    )
    trees = engine.trees(sentences, found)
    return [
        {trees.tree(n): trees.logprobs[n] for n in trees.of_sentence(place)}
        for place in range(len(sentences))
    ]


@pytest.mark.parametrize("name", GRAMMARS)
def test_exactly_the_trees_with_the_spans_are_found(name):
    model, words = tiny_model("lookahead", name), ["x", "y", "x", "y"][: GRAMMARS[name][2]]
    every_tree = (model.grammar.build(d, words) for d in derivations(model.grammar, len(words)))
    trees = {tree: phrases_of(tree) for tree in every_tree}
    engine, reference, rng = Engine(model, "float32"), ReferenceSearch(model), random.Random(1)
    cases = []
    for _ in range(150):
        spans = random_spans(rng, len(words), model.grammar.phrase_labels, 8)
        expected = {tree for tree, phrases in trees.items() if phrases.issuperset(spans)}
        assert is_possible(model.grammar, spans, len(words)) == bool(expected), spans
        if 0 < len(expected) < EVERYTHING.beam:
            cases.append((spans, expected))
    cases.sort(key=lambda case: len(case[1]))
    assert len(cases) > 30
    for number, (spans, expected) in enumerate(cases[::5]):
        [found] = searched(engine, [words], [spans], EVERYTHING)
        assert found.keys() == expected, spans
        if number == 0:
            twin = dict(reference.k_best(words, EVERYTHING, spans=spans))
            assert twin == pytest.approx(found, rel=1e-4)


@pytest.mark.parametrize("preset", ["lookahead", "incremental", "paper-head-child"])
@pytest.mark.parametrize("name", GRAMMARS)
def test_the_narrowest_beam_never_comes_to_a_dead_end(preset, name):
    model, rng = tiny_model(preset, name), random.Random(2)
    sentences = [rng.choices("xy", k=rng.randint(1, 8)) for _ in range(250)]
    cases = [(w, random_spans(rng, len(w), model.grammar.phrase_labels, 6)) for w in sentences]
    cases = [case for case in cases if is_possible(model.grammar, case[1], len(case[0]))]
    found = searched(Engine(model, "float32"), *zip(*cases, strict=True), Settings(1, 1))
    assert len(cases) > 80
    for (_, spans), [tree] in zip(cases, found, strict=True):
        assert phrases_of(tree).issuperset(spans)


@pytest.mark.parametrize("preset", ["lookahead", "incremental"])
@pytest.mark.parametrize(
    "settings",
    [
        Settings(1, 1),
        Settings(3, 2, k_best=3),
        Settings(8, 10, margin=0.7, k_best=8),
        Settings(50, 3, margin=2, slack=0.25, k_best=4),
    ],
)
def test_the_compiled_search_prunes_as_the_reference_does(preset, settings, monkeypatch):
    monkeypatch.setattr(workspace, "batch_width", lambda _: 1)  # as a slack needs
    model, rng = random_model(preset), random.Random(3)
    sentences = [tree.leaves()[:5] for tree in toy_trees(4, seed=6)]
    spans = [random_spans(rng, len(words), model.grammar.phrase_labels, 3) for words in sentences]
    found = searched(Engine(model, "float32"), sentences, spans, settings)
    for words, wanted, trees in zip(sentences, spans, found, strict=True):
        expected = dict(ReferenceSearch(model).k_best(words, settings, spans=wanted))
        assert trees and trees == pytest.approx(expected, rel=1e-4)


def test_spans_outlast_the_reclaiming_of_states_and_a_greedy_search():
    """With no weights all derivations tie, so the search runs out of states at each span's end."""
    model = random_model("lookahead", spread=0.0)
    model.weights["predict_move_bias"][-1] = 5  # shift
    spans = [GivenSpan(0, 300, "S"), GivenSpan(5, 280)]
    spans += [GivenSpan(start, start + 60, "PP") for start in range(10, 220, 70)]
    [[tree]] = searched(Engine(model, "float32"), [["dog"] * 300], [spans], Settings(2))
    assert phrases_of(tree).issuperset(spans)
