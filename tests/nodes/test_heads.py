import pickle

import pytest
from hypothesis import given
from tree_strategies import deep_tree, seeded, text_of

from gardenpath.errors import GardenpathError
from gardenpath.nodes.heads import HeadRules, lexical_head, rules_at
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import parse_tree

PENN = rules_at(None)


@pytest.mark.parametrize(
    ("label", "children", "head"),
    [
        ("S", "NP VP .", 1),
        ("S-TPC-1", "NP-SBJ ADJP-PRD", 1),
        ("VP", "ADVP VBD NP", 1),
        ("PP", "IN NP", 0),
        ("NP", "DT NN NNS", 2),
        ("NP", "NNS NN", 1),
        ("NP", "NP , NP", 0),
        ("NP", "NNP POS", 1),
        ("NP", "DT NML JJ", 1),
        ("NML", "NN HYPH NN", 2),
        ("NML", "NML PP", 0),
        ("FRAG", "NP PP .", 1),
        ("HEADING", "-LRB- NP PP -RRB-", 1),
        ("HEADING", ": .", 0),
    ],
)
def test_penn_heads(label, children, head):
    assert PENN.head_index(label, children.split()) == head


def test_the_head_word_is_found_through_the_head_children():
    tree = parse_tree("(S (NP (DT The) (NN owl)) (VP (ADVP (RB never)) (VBZ sleeps)) (. .))")
    assert lexical_head(tree, PENN) == 3
    assert lexical_head(tree.children[0].children[0], PENN) == 1
    assert lexical_head(deep_tree(), PENN) == 0
    with pytest.raises(GardenpathError, match="no word"):
        lexical_head(Tree("TOP"), PENN)


def test_a_users_table_replaces_ours_and_survives_as_text(tmp_path):
    text = "# Japanese\r\n\r\nPunctuation PU\r\nIP\tRIGHT VB-P VB|ADJI # not AX\r\n* right\r\n"
    (tmp_path / "heads").write_text(text, encoding="utf-8-sig", newline="")
    rules = rules_at(tmp_path / "heads")
    for same in (rules, HeadRules(rules.text), pickle.loads(pickle.dumps(rules))):
        assert same.head_index("IP", ["VB", "ADJI", "AX"]) == 1
        assert same.head_index("IP", ["VB-P", "VB"]) == 0
        assert same.head_index("IP", ["AX", "MD"]) == 1
        assert same.head_index("PP", ["IN", "P", "PU"]) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("NP right\nVP VB", "heads, line 2: expected left or right"),
        ("VP left VB\0", "heads, line 1: remove the invisible"),
        ("# empty", "no rule in .*heads"),
    ],
)
def test_a_bad_table_is_an_error(tmp_path, text, message):
    (tmp_path / "heads").write_text(text)
    with pytest.raises(GardenpathError, match=message):
        rules_at(tmp_path / "heads")


@seeded
@given(text_of("NP left ", "* right ", "punctuation ", "NN", "DT", "|", "#"))
def test_any_text_gives_usable_rules_or_our_error(text):
    try:
        rules = HeadRules(text)
    except GardenpathError as error:
        assert "the head rules" in str(error)
    else:
        assert rules.head_index("NP", ["DT", "NN"]) in (0, 1)
