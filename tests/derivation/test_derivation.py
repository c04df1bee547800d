from itertools import islice

import pytest
from enumeration import derivations
from hypothesis import given
from hypothesis import strategies as st
from toy_treebank import toy_trees
from tree_strategies import deep_tree, seeded, trees

from gardenpath import read_trees
from gardenpath.derivation.grammar import Grammar, Underivable
from gardenpath.derivation.moves import JOINS
from gardenpath.nodes.heads import rules_at
from gardenpath.trees.treebank import parse_tree

HEAD_RULES = [None, rules_at(None)]


def moves_of(text, chain_count=100, head_rules=None):
    tree = parse_tree(text)
    grammar = Grammar.learn([tree], chain_count, head_rules)
    names = ["attach", "modify", "head-attach", *("+".join(c) or "TOP" for c in grammar.labels)]
    names += [f"shift:{tag}" for tag in grammar.tags]
    return " ".join(names[decision] for decision in grammar.derive(tree))


def assert_round_trip(treebank, chain_count, head_rules=None):
    grammar = Grammar.learn(treebank, chain_count, head_rules)
    for tree in treebank:
        decisions = grammar.derive(tree)
        assert grammar.build(decisions, tree.leaves()) == tree
        assert decisions in derivations(grammar, len(tree.leaves()), along=decisions)


def test_the_left_corner_order():
    assert moves_of("(S (NP (NNP Mary)) (VP (VBZ runs) (RB often)))") == (
        "shift:NNP NP S shift:VBZ VP shift:RB attach attach attach"
    )


def test_adjunction_is_a_modifier_link():
    assert moves_of("(NP (NP (NP (NN tea)) (RB too)) (RB now))") == (
        "shift:NN NP shift:RB modify shift:RB modify attach"
    )


def test_only_a_frequent_chain_is_one_label():
    text = "(S (VP (VP (VB run)) (RB fast)))"
    assert moves_of(text, chain_count=1) == "shift:VB S+VP shift:RB modify attach"
    assert moves_of(text, chain_count=2) == "shift:VB VP shift:RB modify S attach"


def test_a_root_over_several_children_is_projected():
    assert moves_of("(TOP (NN a) (NN b))") == "shift:NN TOP shift:NN attach attach"
    assert moves_of("(TOP (NN a))") == "shift:NN attach"


def test_a_head_needs_its_move_unless_it_comes_first():
    assert moves_of("(S (NP (DT a) (NN dog)) (VP (VBZ runs) (RB often)))", 9, HEAD_RULES[1]) == (
        "shift:DT NP shift:NN head-attach S shift:VBZ VP shift:RB attach head-attach attach"
    )


def test_labels_with_separators_stay_whole_in_a_chain():
    tree = parse_tree("(TOP (A+B (C|D (E-F (G;H x)))))", clean=False)
    grammar = Grammar.learn([tree], 1)
    assert ("A+B", "C|D", "E-F") in grammar.labels
    assert grammar.build(grammar.derive(tree), ["x"]) == tree


@seeded
@given(st.lists(trees(), min_size=1, max_size=3), st.integers(1, 3), st.sampled_from(HEAD_RULES))
def test_any_tree_comes_back_from_a_legal_derivation(treebank, chain_count, head_rules):
    assert_round_trip(treebank, chain_count, head_rules)


@pytest.mark.parametrize(
    "treebank",
    [
        ["(A (B (t x)))"],
        ["(A (A (t x)))", "(B (t x))"],
        ["(A (B (A (t x))))", "(B (t x) (t x))"],
    ],
)
@pytest.mark.parametrize("chain_count", [1, 2])
def test_every_legal_derivation_is_the_oracle_s_for_its_own_tree(treebank, chain_count):
    """So no two derivations give one tree."""
    grammar = Grammar.learn([parse_tree(text) for text in treebank], chain_count)
    checked = 0
    for length in (1, 2, 3):
        for decisions in islice(derivations(grammar, length), 1500):
            assert grammar.derive(grammar.build(decisions, "x" * length)) == decisions
            checked += 1
    assert checked > 100


def test_a_tree_5000_levels_deep():
    assert_round_trip([deep_tree()], chain_count=1)


@pytest.mark.parametrize(
    "text", ["(NEW (NN dog))", "(NP (NEW dog))", "(S (S (S (S (S (S (NP (NN dog))))))))"]
)
def test_a_tree_outside_the_grammar_is_underivable(text):
    with pytest.raises(Underivable):
        Grammar.learn(toy_trees(50, 1), 5).derive(parse_tree(text))


def test_an_unfinished_derivation_gives_a_tree_over_the_words_so_far():
    tree = parse_tree("(S (NP (NNP Mary)) (VP (VBZ runs) (RB often)))")
    grammar = Grammar.learn([tree], 9)
    decisions = grammar.derive(tree)
    assert decisions[4] == JOINS + grammar.label_ids["VP",]
    assert grammar.build(decisions[:5], tree.leaves()) == parse_tree(
        "(S (NP (NNP Mary)) (VP (VBZ runs)))"
    )


@pytest.mark.parametrize("chain_count", [1, 100])
def test_awkward_shapes(shared, chain_count):
    *shapes, wordless = read_trees(shared / "inputs/shapes.mrg")
    assert len(shapes) == 6 and not wordless.leaves()
    assert_round_trip(shapes, chain_count)


@pytest.mark.parametrize("folder", ["craft/raw/dev", "masc/raw/dev", "keyaki/dev"])
def test_a_sample_of_real_trees(shared, folder):
    sample = islice(read_trees(shared / "treebanks" / folder), 150)
    assert_round_trip([tree for tree in sample if tree.children], chain_count=3)
