from xml.etree import ElementTree

import pytest
from hypothesis import given
from tree_strategies import DEPTH, deep_tree, seeded, trees

import gardenpath
from gardenpath import GardenpathError, Parse, Tree
from gardenpath.nodes.heads import lexical_head, rules_at

TEXT = "(TOP (S (NP-SBJ (DT The) (NN owl)) (VP (VBZ is) (RB n't) (NP (NNP Al)))))"


def test_a_string_is_read_as_written():
    assert str(Tree.from_string(TEXT)) == TEXT
    assert Tree.from_string("(NP\n  (NN tea))") == Tree("NP", [Tree("NN", ["tea"])])
    for bad in ("", "tea", "(NP (NN tea)", "(NN a) (NN b)"):
        with pytest.raises(GardenpathError):
            Tree.from_string(bad)


def test_constituents_of_a_plain_tree():
    found = Tree.from_string(TEXT).constituents()
    assert [(c.label, c.text, c.start, c.end, c.head, c.head_index) for c in found] == [
        ("S", "The owl is n't Al", 0, 5, "is", 2),
        ("NP-SBJ", "The owl", 0, 2, "owl", 1),
        ("VP", "is n't Al", 2, 5, "is", 2),
        ("NP", "Al", 4, 5, "Al", 4),
    ]
    assert {(c.start_char, c.end_char) for c in found} == {(None, None)}
    assert str(found[-1].tree) == "(NP (NNP Al))"


def test_by_label():
    tree = Tree.from_string(TEXT)
    assert [c.text for c in tree.constituents("NP")] == ["The owl", "Al"]
    assert [c.text for c in tree.constituents("NP-SBJ")] == ["The owl"]
    assert [c.text for c in tree.constituents("VP", "NN")] == ["owl", "is n't Al"]
    assert tree.constituents("N") == []
    with pytest.raises(GardenpathError, match="as a string"):
        tree.constituents(["NP"])


def test_a_parse_gives_text_as_typed():
    offsets = [(10, 13), (15, 18), (19, 21), (21, 24), (25, 27)]
    parse = Parse(Tree.from_string(TEXT), "ok", -1.0, "The  owl isn't Al", offsets)
    found = [(c.text, c.start_char, c.end_char) for c in parse.constituents("NP-SBJ", "VP")]
    assert found == [("The  owl", 10, 18), ("isn't Al", 19, 27)]


def test_offsets_count_in_the_whole_document(toy_model):
    document = "  The owl sees a cat.\n\nA “dog” (old)\ndoesn’t sleep. "
    parses = gardenpath.load(toy_model()).parse_text(document)
    assert len(parses) == 2
    for parse in parses:
        assert parse.constituents()
        for found in parse.constituents():
            assert document[found.start_char : found.end_char] == found.text
            assert "".join(found.text.split()) == "".join(found.tree.leaves())


@seeded
@given(trees())
def test_constituents_agree_with_spans_and_heads(tree):
    found, rules = tree.constituents(), rules_at(None)
    assert [(c.label, c.start, c.end) for c in found] == tree.spans()[1:]
    for constituent in found:
        assert constituent.head_index == constituent.start + lexical_head(constituent.tree, rules)
        assert constituent.head == constituent.tree.head()


def test_other_head_rules(tmp_path):
    (rules := tmp_path / "final.txt").write_text("* right\n")
    tree = Tree.from_string(TEXT)
    assert (tree.head(), tree.head(head_rules=rules)) == ("is", "Al")
    assert tree.constituents("VP", head_rules=rules)[0].head == "Al"


def test_empty_and_deep_trees():
    assert Tree("TOP").constituents() == Tree("TOP").constituents("TOP") == []
    with pytest.raises(GardenpathError, match="no head"):
        Tree("TOP").head()
    assert len(deep_tree().constituents("NP")) == DEPTH


@pytest.mark.parametrize("tree", [Tree.from_string("(NP (NN <b>) (CC &))"), Tree("TOP")])
def test_a_tree_draws_itself(tree):
    texts = [element.text for element in ElementTree.fromstring(tree._repr_svg_()).iter()]
    assert {tree.label, *tree.leaves()} <= set(texts)
