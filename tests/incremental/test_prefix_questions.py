"""What a `State` says of the words to come, and of its partial trees."""

from collections import Counter
from functools import reduce

import numpy as np
import pytest

import gardenpath
from gardenpath import GardenpathError, State
from gardenpath.incremental import state as state_module


@pytest.fixture(scope="module")
def parser(toy_model):
    return gardenpath.load(toy_model())


def fed(start, text):
    return reduce(State.feed, text.split(), start)


def test_a_continuation_has_the_product_of_its_tokens_probabilities(parser):
    state = fed(parser.start(10), "Mary saw")
    bits = sum(row["surprisal"] for row in parser.surprisal("Mary saw the dog.", beam=10)[2:])
    assert state.probability("the dog.") == pytest.approx(2**-bits)
    assert state.probability(["the", "dog", "."]) == state.probability("the dog.")
    assert state.probability([]) == 1


@pytest.mark.parametrize("prefix", ["", "Mary saw", "the dog fell"])
def test_one_pass_gives_what_a_search_for_each_word_gives(parser, monkeypatch, prefix):
    state = fed(parser.start(100, precision="float32", branching=0, slack=0), prefix)
    monkeypatch.setattr(state_module, "_SEARCHED_WORDS", 0)
    every = state.next_words(None)
    assert len(dict(every)) == len(every) > 30
    for token, probability in every[:20]:
        assert probability == pytest.approx(state.probability([token]), rel=0.03)


def test_samples_are_seeded_and_follow_the_distribution(parser):
    state = fed(parser.start(10), "the dog saw Mary")
    assert state.sample(seed=1) == state.sample(seed=1)
    assert len({tuple(state.sample(seed=seed)) for seed in range(8)}) > 2
    drawn = Counter(" ".join(state.sample(1, seed=seed)) for seed in range(300))
    expected = dict(state.next_words(None)) | {"": state.end_probability}
    for token, probability in Counter(expected).most_common(4):
        share = probability / sum(expected.values())
        assert abs(drawn[token] / 300 - share) < 4 * np.sqrt(share * (1 - share) / 300)
    with pytest.raises(GardenpathError, match="seed must be"):
        state.sample(seed=-1)


def test_partial_trees_have_the_treebanks_shape():
    start = gardenpath.load("english-incremental").start(10)
    [(tree, _)] = fed(start, "The owner of the").analyses(1, mark_open=True)
    assert str(tree) == "(TOP (NP-OPEN (NP (DT The) (NN owner)) (PP-OPEN (IN of) (DT the))))"
    [(tree, _)] = fed(start, "She put it on the").analyses(1)
    assert str(tree.children[0].children[1]) == "(VP (VBD put) (NP (PRP it)) (PP (IN on) (DT the)))"
    [(tree, _)] = fed(start, "The man and the").analyses(1)
    assert str(tree) == "(TOP (NP (NP (DT The) (NN man)) (CC and) (DT the)))"
    assert start.analyses(mark_open=True) == start.analyses()


def test_a_pattern_has_the_share_of_the_analyses_that_it_matches(parser):
    state = fed(parser.start(30), "Mary saw the dog with a")

    def attaches_to_a_noun(tree):
        shapes = ([node.label, *node.children] for node in tree.subtrees() if not node.is_tag)
        return any(
            [label, *(child.label for child in children)] == ["NP", "NP", "PP"]
            for label, *children in shapes
        )

    expected = sum(share for tree, share in state.analyses(30) if attaches_to_a_noun(tree))
    assert 0.05 < expected < 0.95
    assert state.share("NP <1 NP <2 PP !<3 __") == pytest.approx(expected)
    assert state.share(gardenpath.Pattern("DT")) == pytest.approx(1)
    assert parser.start().share("NP") == 0
