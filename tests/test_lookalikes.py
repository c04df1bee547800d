"""Merging history vectors that are nearly the same."""

import math

import pytest
from toy_treebank import toy_trees

from gardenpath import load
from gardenpath.kernels import lookalikes, workspace
from gardenpath.kernels.compiling import by_reference, entry
from gardenpath.kernels.memory import allocate
from gardenpath.model.storage import load_model
from gardenpath.search.engine import Engine
from gardenpath.search.reference import ReferenceSearch
from gardenpath.search.settings import Settings

TEXT = (
    "The man who saw the dog in the park with a telescope told the woman at the station that "
    "the train to the coast would leave after the storm had passed ."
)
LONG = TEXT.split()


@entry
def add_state(whole):
    work = by_reference(whole)
    place = allocate(work.states, by_reference(workspace.track_of(work.tracks, 0)))
    lookalikes.merge(work, place)


@entry
def owner_of(states, place):
    return lookalikes.owner_of(by_reference(states), place)


@pytest.fixture(scope="module")
def parser():
    return load("english-incremental")


@pytest.mark.parametrize("likeness", [0.05, 0.5])
def test_they_are_merged_as_in_the_reference(toy_model, likeness, monkeypatch):
    model, settings = load_model(toy_model("incremental")), Settings(50, 10, slack=0.25, k_best=8)
    sentences = [tree.leaves() for tree in toy_trees(4, seed=4)]
    monkeypatch.setattr(workspace, "batch_width", lambda _: 1)
    unmerged = Engine(model, "float32").parse(sentences, settings).logprobs
    monkeypatch.setattr(Settings, "likeness", likeness)
    found, reference = Engine(model, "float32").parse(sentences, settings), ReferenceSearch(model)
    expected = [logprob for words in sentences for _, logprob in reference.k_best(words, settings)]
    assert list(found.logprobs) == pytest.approx(expected, abs=1e-3)
    assert list(unmerged) != pytest.approx(expected, abs=1e-3)


def test_it_spares_products_and_hardly_moves_the_best_tree(monkeypatch):
    def search():
        engine = Engine(load_model("english-incremental"), "int8")
        found = engine.parse([LONG], Settings(100, 10, slack=0.25, precision="int8"))
        return found.brackets(), found.logprobs[0], engine._idle[0].tally["products"]

    trees, logprob, products = search()
    monkeypatch.setattr(Settings, "likeness", 0.0)
    plain_trees, plain_logprob, plain_products = search()
    assert trees == plain_trees
    assert logprob == pytest.approx(plain_logprob, abs=0.2)
    assert products < 0.8 * plain_products


@pytest.mark.parametrize(
    "change", [{"beam": 49}, {"slack": math.inf}, {"precision": "float32"}], ids=str
)
def test_an_exact_or_narrow_search_merges_nothing(change):
    merging = {"beam": 50, "slack": 0.25, "precision": "int8"}
    assert Settings(**merging).likeness > 0
    assert Settings(**merging | change).likeness == 0


def test_a_lookalike_keeps_its_own_products_once_the_originals_place_is_used_again(toy_model):
    engine = Engine(load_model(toy_model("incremental")), "int8")
    work = engine.workspace(Settings(50, slack=0.25, precision="int8"))
    work.states.vectors[:2] = [[1.0], [1.04]]
    add_state(work)
    add_state(work)
    assert owner_of(work.states, 1) == 0
    assert (work.states.vectors[1] == 1).all()

    work.tracks.now["taken"] = work.originals.counts[:] = 0  # as at a later word
    work.states.vectors[0] = -1
    add_state(work)
    assert owner_of(work.states, 1) == 1


def test_figures_depend_on_neither_other_branches_nor_reading_word_by_word(parser):
    alone, disturbed = parser.start(beam=100), parser.start(beam=100)
    for token in LONG:
        for other in ("of", "and"):
            disturbed.feed(other).feed("the")
        alone, disturbed = alone.feed(token), disturbed.feed(token)
        assert disturbed.surprisal == alone.surprisal
    parse = parser.parse(LONG, beam=100)
    assert (alone.finish(), alone.finish().logprob) == (parse, pytest.approx(parse.logprob))
