import pytest
from hypothesis import given
from tree_strategies import deep_tree, odd_words, seeded, trees

import gardenpath
from gardenpath import GardenpathError, Tree

nltk = pytest.importorskip("nltk")

from gardenpath.integrations.nltk import NLTKParser  # noqa: E402

SENTENCES = [["the", "owl", "sees", "a", "cat", "in", "the", "park", "."], ["(", "no", ")"], []]


@seeded
@given(trees(odd_words))
def test_a_round_trip_keeps_every_word(tree):
    assert tree.to_nltk().pos() == tree.pos()
    assert Tree.from_nltk(tree.to_nltk()) == tree


def test_both_libraries_read_brackets_alike():
    text = "( (S (NP-SBJ (-NONE- *)) (VP (VB Go) (-LRB- -LRB-))))"
    assert Tree.from_string(text).to_nltk() == nltk.Tree.fromstring(text)
    assert Tree.from_nltk(nltk.ParentedTree.fromstring(text)) == Tree.from_string(text)


@pytest.mark.parametrize("tree", [deep_tree(), Tree("TOP"), Tree("NN", ["tea"])])
def test_extreme_shapes(tree):
    assert Tree.from_nltk(tree.to_nltk()) == tree


def test_leaves_of_grammars_and_chunkers():
    bare = nltk.Tree.fromstring("(PP in (NP town))")
    assert str(Tree.from_nltk(bare)) == "(PP (XX in) (NP town))"
    chunked = nltk.RegexpParser("NP: {<NN>}").parse([("tea", "NN"), ("cools", "VBZ")])
    assert str(Tree.from_nltk(chunked)) == "(S (NP (NN tea)) (VBZ cools))"
    with pytest.raises(GardenpathError, match="leaf 3"):
        Tree.from_nltk(nltk.Tree("CD", [3]))
    with pytest.raises(GardenpathError, match="from_string"):
        Tree.from_nltk("(NN tea)")


def test_the_parser_interface(toy_model):
    parser, adapter = gardenpath.load(toy_model()), NLTKParser(toy_model(), beam=3)
    expected = [tree.to_nltk() for tree in parser.parse_many(SENTENCES, beam=3)]
    assert isinstance(adapter, nltk.parse.ParserI)
    assert [next(adapter.parse(sentence)) for sentence in SENTENCES] == expected
    assert [adapter.parse_one(sentence) for sentence in SENTENCES] == expected
    assert [list(found) for found in adapter.parse_sents(SENTENCES)] == [[t] for t in expected]
    assert [tree.leaves() for tree in expected] == SENTENCES


def test_the_k_best(toy_model):
    parser = gardenpath.load(toy_model())
    expected = [tree.to_nltk() for tree, _ in parser.k_best(SENTENCES[0], 3)]
    adapter = NLTKParser(parser, k=3)
    assert len(expected) == 3
    assert adapter.parse_all(SENTENCES[0]) == expected
    assert list(next(adapter.parse_sents(SENTENCES))) == expected
    with pytest.raises(GardenpathError, match="many sentences"):
        adapter.parse_sents("One string.")


def test_the_methods_of_corenlps_parser(toy_model):
    parser, adapter = gardenpath.load(toy_model()), NLTKParser(toy_model(), root="ROOT")
    texts = ["The owl sees a cat.", "A cat sees the park."]
    trees = [parser.parse(text, root="ROOT").to_nltk() for text in texts]
    assert list(adapter.raw_parse(texts[0])) == trees[:1]
    assert [list(found) for found in adapter.raw_parse_sents(texts)] == [[t] for t in trees]
    assert list(adapter.parse_text(" ".join(texts))) == trees
    assert adapter.tag(trees[0].leaves()) == trees[0].pos()
    assert adapter.tag_sents(tree.leaves() for tree in trees) == [tree.pos() for tree in trees]
