"""A `Parse` answers from its columns, and a `Tree` of nodes is its plain twin."""

import copy
import gc
import pickle
import weakref

import pytest
from hypothesis import given
from tree_strategies import deep_tree, seeded, trees

from gardenpath import Parse, Tree, load
from gardenpath.parser import open_pipeline
from gardenpath.text.cutting import Sentence
from gardenpath.trees.columns import Columns

TEXT = "(TOP (S (NP (DT The) (NN owl)) (VP (VBZ eats) (NP (NNS mice)))))"


def answers(tree):
    matches = tree.search("__ < __=child", every=True)
    return (
        *(str(tree), repr(tree), hash(tree), tree.label, tree.is_tag),
        *(tree.leaves(), tree.pos(), tree.spans()),
        [phrase.to_dict() for phrase in tree.constituents() + tree.constituents("NP", "NN")],
        [(m.label, m.text, m.start, str(m), str(m.named["child"])) for m in matches],
    )


@seeded
@given(trees())
def test_a_parse_is_like_its_tree(tree):
    parse = Parse(Columns.of_tree(tree), "ok")
    assert answers(parse) == answers(tree)
    assert parse == tree and tree == parse
    assert parse.children == tree.children
    for found in (*parse.constituents(), *parse.search("__")):
        written = found.to_dict()["tree"] if hasattr(found, "to_dict") else str(found)
        assert written == str(found.tree)


@pytest.mark.parametrize(
    "tree",
    [
        Tree("TOP"),
        Tree("TOP", [Tree("A(", [Tree("(", [":-)"]), Tree("B", ["%s {}"])])]),
        deep_tree(),
    ],
    ids=["empty", "brackets", "deep"],
)
def test_odd_trees(tree):
    parse = Parse(Columns.of_tree(tree), "ok")
    assert (str(parse), parse.spans(), parse.children) == (str(tree), tree.spans(), tree.children)
    assert pickle.loads(pickle.dumps(parse)) == tree


def test_nodes_are_built_only_when_they_are_used(toy_model, monkeypatch):
    parser, made, make = load(toy_model()), [], Tree.__init__
    parser.parse("Mary fell.")
    monkeypatch.setattr(Tree, "__init__", lambda *parts: made.append(parts) or make(*parts))
    [[parse]] = parser.parse_texts(["Mary saw the dog."])
    answers(parse), parse.to_dict(), pickle.loads(pickle.dumps(parse))
    phrase, match = parse.constituents("NP")[0], parse.search("NP")[0]
    assert not made
    assert phrase.tree is match.tree is parse.children[0].children[0]
    assert made and parse.children is parse.children


def test_a_parse_cannot_be_changed():
    parse = Parse(Tree.from_string(TEXT), "ok", -1.0, "The owl eats mice", [(0, 3)] * 4)
    before = parse.to_dict()
    for name in ("label", "children", "status", "logprob", "text", "offsets", "other"):
        with pytest.raises(AttributeError):
            setattr(parse, name, None)
        with pytest.raises(AttributeError):
            delattr(parse, name)
    record = parse.to_dict()
    for result in (parse.leaves(), parse.pos(), parse.spans(), record["tokens"], record["tags"]):
        result.clear()
    assert parse.to_dict() == before


def test_a_parse_does_not_share_the_list_that_was_given(toy_model):
    parse = load(toy_model()).parse(words := ["Mary", "fell", "."])
    words[0] = "John"
    assert parse.leaves()[0] == "Mary"


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies(toy_model, copied):
    parse = load(toy_model()).parse(" Mary saw the dog.")
    other = copied(parse)
    assert (type(other), other.text, other.to_dict()) == (Parse, parse.text, parse.to_dict())
    assert other.offsets == parse.offsets == ((1, 5), (6, 9), (10, 13), (14, 17), (17, 18))
    for found in (parse.constituents(), parse.search("NP < __=child")):
        assert copied(found) == found and len(set(found)) == len(found) > 1


def test_constituents_differ_if_their_subtrees_do():
    one, other = (Tree.from_string(f"(NP ({tag} tea))").constituents() for tag in ("NN", "NNP"))
    assert one != other


def test_a_parse_that_is_kept_does_not_keep_its_batch(toy_model):
    batch = open_pipeline(load(toy_model())).parse([Sentence(["Mary", "fell"], "here")] * 3)
    [parse], found = batch.parses(1), weakref.ref(batch.trees)
    del batch
    gc.collect()
    assert found() is None and parse.leaves() == ["Mary", "fell"]
