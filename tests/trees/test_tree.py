import copy
import pickle

import pytest
from hypothesis import given
from tree_strategies import DEPTH, deep_tree, odd_words, seeded, trees

from gardenpath.nodes.node import fold, walk
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import parse_tree

TEXT = "(TOP (S (NP (DT the) (NN owl)) (VP (VBZ hoots))))"


def test_words_tags_and_spans():
    tree = parse_tree(TEXT)
    assert str(tree) == TEXT
    assert tree.leaves() == ["the", "owl", "hoots"]
    assert tree.pos() == [("the", "DT"), ("owl", "NN"), ("hoots", "VBZ")]
    assert tree.spans() == [("TOP", 0, 3), ("S", 0, 3), ("NP", 0, 2), ("VP", 2, 3)]
    assert [node.label for node in tree.subtrees()] == ["TOP", "S", "NP", "DT", "NN", "VP", "VBZ"]


def test_a_tree_is_immutable():
    children = [Tree("NN", ["owl"])]
    tree = Tree("NP", children)
    children.clear()
    assert tree.leaves() == ["owl"]
    with pytest.raises(AttributeError):
        tree.label = "VP"
    with pytest.raises(AttributeError):
        del tree.children


@pytest.mark.parametrize(
    "other",
    [
        TEXT.replace("owl", "bat"),
        TEXT.replace("VP", "NP"),
        "(TOP (S (NP (DT the)) (NN owl) (VP (VBZ hoots))))",
    ],
)
def test_words_labels_and_shape_all_tell_trees_apart(other):
    assert len({parse_tree(TEXT), parse_tree(TEXT), parse_tree(other)}) == 2
    assert parse_tree(TEXT) != TEXT


def test_walk_leaves_phrases_but_not_tags():
    steps = [(node.label, opening) for node, opening in walk(parse_tree("(NN owl)"))]
    assert steps == [("TOP", True), ("NN", True), ("TOP", False)]


def test_round_brackets_are_escaped_only_in_print():
    tree = Tree("NN", ["owl(s)"])
    assert str(tree) == "(NN owl-LRB-s-RRB-)"
    assert tree.leaves() == ["owl(s)"]


@seeded
@given(trees(odd_words))
def test_copies_are_equal(tree):
    assert pickle.loads(pickle.dumps(tree)) == tree
    assert copy.deepcopy(tree) == tree
    assert fold(tree, lambda node, children: Tree(node.label, children or node.children)) == tree


def test_a_deep_tree_is_printed_read_compared_and_pickled():
    tree = deep_tree()
    assert len(tree.spans()) == DEPTH + 1
    assert parse_tree(str(tree).replace("(NP", "(NP-SBJ-1")) == tree
    assert hash(pickle.loads(pickle.dumps(tree))) == hash(tree)
