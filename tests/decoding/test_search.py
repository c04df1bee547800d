"""The compiled search, held to enumeration and to the reference."""

import math
from itertools import pairwise

import numpy as np
import pytest
from enumeration import derivations
from random_models import ODD_SHAPES, TREES, random_model
from toy_treebank import toy_trees
from tree_strategies import DEPTH, deep_tree

from gardenpath import Parser, Tree, load
from gardenpath.decoding import engine
from gardenpath.decoding.derivations import Derivations
from gardenpath.decoding.reference.search import ReferenceSearch
from gardenpath.decoding.reranking import translated
from gardenpath.decoding.settings import Settings
from gardenpath.kernels.beam.sentences import STATES_BETWEEN_PAUSES
from gardenpath.kernels.memory import workspace
from gardenpath.loading import load_model
from gardenpath.trees.treebank import parse_tree

PRESETS = ["incremental", "lookahead", "paper-freq20"]
SENTENCES = [tree.leaves() for tree in toy_trees(60, seed=4)]
SCRAMBLED = [["dog"], ["past", "the", "Zork", "."], ["saw", "saw", "with", "a", "a", "glorp"]]
EXACT = {"precision": "float32", "margin": 0, "slack": 0}


def assert_same_ranking(found, expected):
    assert [logprob for _, logprob in found] == pytest.approx([x for _, x in expected], rel=1e-4)
    scores = dict(expected)
    for tree, logprob in found:  # only a tie may change places, or cross the end of the list
        assert logprob == pytest.approx(scores.get(tree, expected[-1][1]), rel=1e-4)


def outcome(parses):
    return [(str(parse), parse.logprob) for parse in parses]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("treebank", "length"),
    [
        (["(A (B (t x)))", "(B (t x) (t y))"], 2),  # a chain
        (["(A (A (t x) (t y)) (t x))"], 3),  # adjunction
        (["(A (t x) (u x))", "(A (u y) (t y))"], 2),  # two tags
    ],
)
def test_a_huge_beam_finds_every_tree_once(preset, treebank, length):
    model = random_model(preset, trees=tuple(map(parse_tree, treebank)), chain_count=1)
    words, reference = ["x", "y", "x"][:length], ReferenceSearch(model)
    trees = [model.grammar.build(d, words) for d in derivations(model.grammar, length)]
    assert len(set(trees)) == len(trees) > 20
    expected = sorted(((tree, reference.score(tree)) for tree in trees), key=lambda pair: -pair[1])
    assert np.logaddexp.reduce([logprob for _, logprob in expected]) < 0

    found = Parser(model).k_best(words, 5000, beam=5000, branching=0)
    assert {tree for tree, _ in found} == set(trees)
    assert_same_ranking(found, expected)
    assert_same_ranking(reference.k_best(words, Settings(5000, k_best=5000)), expected)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("beam", "branching"), [(1, 1), (1, 10), (3, 2), (5, 0), (20, 10)])
def test_the_compiled_search_equals_the_reference(toy_model, preset, beam, branching):
    model = load_model(toy_model(preset))
    parser, reference = Parser(model), ReferenceSearch(model)
    for words in SCRAMBLED + SENTENCES[:2]:
        found = parser.k_best(words, beam, beam=beam, branching=branching, **EXACT)
        expected = reference.k_best(words, Settings(beam, branching or None, k_best=beam))
        assert_same_ranking(found, expected)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("beam", "margin", "slack"),
    [(8, 0.7, 0), (8, 3, 0), (8, 0, 0.01), (8, 4, 0.25), (50, 0, 0.25), (50, 6, 0.01)],
)
def test_a_margin_and_a_slack_prune_as_in_the_reference(
    toy_model, preset, beam, margin, slack, monkeypatch
):
    """A slack's bet rests on the states so far, so there the kernel must take one at a time."""
    model = load_model(toy_model(preset))
    if slack:
        monkeypatch.setattr(workspace, "batch_width", lambda _: 1)
    settings = Settings.choose(model.config, 8, beam=beam, margin=margin, slack=slack)
    searcher, reference, steps = engine.Engine(model, "float32"), ReferenceSearch(model), []
    step = reference.step
    monkeypatch.setattr(reference, "step", lambda *given: steps.append(1) or step(*given))
    results = searcher.parse(sentences := SCRAMBLED + SENTENCES[:4], settings)
    for place, words in enumerate(sentences):
        found = [(results.tree(n), results.logprobs[n]) for n in results.of_sentence(place)]
        assert_same_ranking(found, reference.k_best(words, settings))
    if slack:
        assert searcher._idle[0].counters["evaluated"] == len(steps)


@pytest.mark.parametrize("preset", [*PRESETS, "paper-head-child", "paper-all-labels"])
def test_they_agree_on_random_weights_where_nothing_is_obvious(preset):
    model = random_model(preset)
    parser, reference = Parser(model), ReferenceSearch(model)
    k = 1 if model.config.network.heads else 3  # two choices of heads can give one tree
    for words in SCRAMBLED:
        assert_same_ranking(
            parser.k_best(words, k, beam=4), reference.k_best(words, Settings(4, 10, k_best=k))
        )


@pytest.mark.parametrize("preset", [*PRESETS, "paper-tags"])
def test_they_agree_on_given_tags_however_odd(preset):
    model = random_model(preset)
    words, tags = ["the", "dog", "Zork", "fell"], ["NN", "VBD", "DT", "VBD"]
    found = Parser(model).k_best(words, 4, beam=4, tags=tags)
    assert all([tag for _, tag in tree.pos()] == tags for tree, _ in found)
    assert_same_ranking(
        found, ReferenceSearch(model).k_best(words, Settings(4, 10, k_best=4), tags)
    )


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_k_best_lists_distinct_trees_best_first_with_their_own_scores(toy_model, preset, precision):
    parser = load(toy_model(preset))
    found = parser.k_best(SENTENCES[0], 12, precision=precision)
    assert len({tree for tree, _ in found}) == 12
    assert all(better >= worse for (_, better), (_, worse) in pairwise(found))
    for tree, logprob in found:
        assert parser.score(tree, precision=precision) == pytest.approx(logprob, abs=1e-6)


def test_a_head_model_lists_no_tree_twice():
    found = Parser(random_model("paper-head-child")).k_best(SCRAMBLED[1], 200)
    assert len({tree for tree, _ in found}) == len(found) > 10


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("options", [{}, {"beam": 40, "precision": "float32"}])
def test_results_depend_on_neither_threads_nor_batch(toy_model, preset, options):
    parser, sentences = load(toy_model(preset)), SENTENCES * 5
    alone = outcome(parser.parse(words, **options) for words in SENTENCES) * 5
    assert outcome(parser.parse_many(sentences, **options)) == alone
    assert outcome(parser.parse_many(sentences, threads=3, **options)) == alone
    assert outcome(parser.parse_many(sentences[::-1], **options)) == alone[::-1]


@pytest.mark.parametrize("preset", [*PRESETS, "paper-head-child"])
@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_a_cramped_workspace_changes_nothing(preset, precision, monkeypatch):
    """Every array fills and grows, and states are reclaimed all the time."""
    model, words = random_model(preset), [word for words in SENTENCES[:12] for word in words]
    sentences, options = [words, *SENTENCES[:9], words[::-1]], {"beam": 3, "precision": precision}
    expected = outcome(Parser(model).parse_many(sentences, **options))
    roomy, grown, filled = workspace.new_workspace, workspace.grown, set()

    def cramped(net, width, tracks):
        work = roomy(net, width, tracks)
        for name, fields in workspace.GROWING.values():
            group, cut = (
                getattr(work, name),
                np.s_[:, :4] if name == "tracks" else np.s_[: 2 * tracks],
            )
            small = {field: getattr(group, field)[cut].copy() for field in fields}
            work = work._replace(**{name: group._replace(**small)})
        return work._replace(tracks=work.tracks._replace(free=np.arange(2 * tracks).reshape(-1, 2)))

    monkeypatch.setattr(workspace, "new_workspace", cramped)
    monkeypatch.setattr(workspace, "grown", lambda w, full: filled.add(full) or grown(w, full))
    assert outcome(Parser(model).parse_many(sentences, **options)) == expected
    assert filled == {workspace.FULL_ITEMS, workspace.FULL_BACKPOINTERS, workspace.FULL_OUTPUT}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_sentence_of_5000_tokens_parses_on_reclaimed_states(toy_model, preset, monkeypatch):
    words = [word for tree in toy_trees(700, seed=5) for word in tree.leaves()][:5000]
    parser, reclaimed, sizes = load(toy_model(preset)), engine.reclaimed, []

    def watched(work, *arguments, **keywords):
        sizes.append(len(work.states.records))
        return reclaimed(work, *arguments, **keywords)

    monkeypatch.setattr(engine, "reclaimed", watched)
    parse = parser.parse(words, beam=4)
    assert (parse.status, parse.leaves()) == ("ok", words) and len(words) == 5000
    assert parser.score(parse) == pytest.approx(parse.logprob, rel=1e-9)
    assert sizes and max(sizes) < 10 * len(words)


def test_a_stack_too_deep_to_search_is_closed_greedily():
    """With no weights all the ways to close it tie, and there are exponentially many."""
    model = random_model("lookahead", spread=0.0)
    model.weights["predict_move_bias"][-1] = 5  # shift
    parse = Parser(model).parse(["dog"] * 200, beam=2)
    assert (parse.status, len(parse.leaves())) == ("ok", 200)


def test_a_tree_5000_levels_deep_is_scored(toy_model):
    tree = Tree("NP", [Tree("NNP", ["Paris"])])
    for _ in range(DEPTH // 2):
        tree = Tree("NP", [Tree("NN", ["dog"]), Tree("PP", [Tree("IN", ["of"]), tree])])
    tree, model = Tree("TOP", [tree]), load_model(toy_model("paper-freq20"))
    assert -math.inf < Parser(model).score(tree) < -DEPTH / 10
    assert Parser(model).score(deep_tree()) == -math.inf  # more projections than training had


def test_a_margin_keeps_the_clear_winner_and_drops_the_unlikely(toy_model):
    parser = load(toy_model("incremental"))
    words = ["the", "dog", "saw", "a", "cat", "with", "a", "fork", "."]
    exact, pruned = (parser.k_best(words, 20, margin=margin) for margin in (0, 5))
    assert pruned[0] == exact[0]
    assert len(pruned) < len(exact) and pruned[-1][1] >= pruned[0][1] - 5


@pytest.mark.parametrize("preset", ["incremental", "paper-freq20"])
def test_a_slack_finds_the_exact_beam_with_fewer_states(toy_model, preset):
    def search(slack):
        searcher = engine.Engine(load_model(toy_model(preset)), "float32")
        results = searcher.parse(SENTENCES, Settings(20, 10, k_best=3, slack=slack))
        return results.brackets(), searcher._idle[0].counters["evaluated"]

    (exact, exact_states), (found, states) = search(math.inf), search(0.5)
    assert found == exact
    assert states < exact_states


def test_precedents_spare_states_only_in_a_wide_beam(toy_model, monkeypatch):
    def search(beam):
        searcher = engine.Engine(load_model(toy_model("incremental")), "float32")
        results = searcher.parse(SENTENCES, Settings(beam, 10, k_best=3, slack=0.25))
        return results.brackets(), searcher._idle[0].counters["evaluated"]

    narrow, (trees, states) = search(49), search(50)
    monkeypatch.setattr(Settings, "prunes_by_precedent", False)
    assert search(49) == narrow
    trees_without, states_without = search(50)
    assert trees == trees_without
    assert states < states_without


def test_an_abandoned_search_stops_when_it_next_needs_room(toy_model):
    searcher = engine.Engine(load_model(toy_model("incremental")), "float32")
    found = searcher.derive([SENTENCES[0] * 30], Settings(20, 10), abandoned=lambda: True)
    assert not len(found.finished)
    assert searcher._idle[0].counters["evaluated"] < STATES_BETWEEN_PAUSES


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("incremental", {}),
        ("incremental", {"chain_count": 10_000}),  # other transforms, so each tree is derived anew
        ("incremental", {"trees": tuple(TREES[len(ODD_SHAPES) :])}),  # it lacks some moves
        ("paper-head-child", {}),
    ],
)
def test_a_trie_of_candidates_scores_as_each_tree_does_alone(preset, settings):
    first = engine.Engine(random_model("lookahead"), "float32")
    second = engine.Engine(random_model(preset, **settings), "float32")
    sentences = SCRAMBLED + SENTENCES[:6]
    found = first.derive(sentences, Settings(12, k_best=12))
    gold = [first.decisions_of(tree) for tree in toy_trees(60, seed=4)[:6]]
    reference = ReferenceSearch(second.model)
    for given in (found, Derivations.listed(range(3, 9), gold)):
        trees = map(first.trees(sentences, given).tree, range(len(given.finished)))
        expected = [reference.score(t) if second.decisions_of(t) else -math.inf for t in trees]
        scores = second.scores(sentences, translated(first, second, sentences, given))
        assert scores == pytest.approx(expected, rel=1e-4)
    assert np.isfinite(scores).all()
