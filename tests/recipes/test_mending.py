import re
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import seeded

from gardenpath.evaluation.scoring import score_trees
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import read_trees
from recipes import craft, masc
from recipes.mending.labels import LABELS, TAGS
from recipes.mending.nodes import Node
from recipes.mending.pairs import find_pairs, is_torn
from recipes.mending.rules import apply_rules

RULES = {rule.name: rule for rule in (*masc.RULES, *craft.RULES)}


def tree_of(text):
    text = text.replace("<", "-LRB-/-LRB-").replace(">", "-RRB-/-RRB-")
    return Tree.from_string("(TOP " + re.sub(r"([^ ()]+)/([^ ()/]+)", r"(\2 \1)", text) + ")")


def read_cases():
    _, *blocks = Path(__file__).with_name("mending_cases.txt").read_text("utf-8").split("\n\n")
    for block in blocks:
        name, *lines = block.splitlines()
        given_trees = [line[2:] for line in lines if line[0] in "-="]
        expected = [line[2:] for line in lines if line[0] in "+="]
        yield from ((name, *pair) for pair in zip(given_trees, expected, strict=True))


CASES = list(read_cases())


@pytest.mark.parametrize(("name", "before", "after"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_makes_its_change_and_counts_it(name, before, after):
    counts = Counter()
    assert apply_rules([RULES[name]], tree_of(before), counts) == tree_of(after)
    assert bool(counts[name]) == (before != after)


def test_every_rule_has_a_case_and_is_documented():
    assert {name for name, before, after in CASES if before != after} == set(RULES)
    page = (Path(__file__).parents[2] / "docs/conventions.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([a-z_]+)` \|", page, re.MULTILINE)) == set(RULES)


def test_the_rules_work_together():
    raw = "(S (REF (NP ANN/NNP)) :/: (NP Lee/NNP < (PRN (NP 1992/NN))) (VP > ca/MD n?t/RB) ./.)"
    said = "(S (NP Lee/NNP (PRN < (NP 1992/CD) >)) (VP ca/MD n't/RB))"
    assert masc.mend(tree_of(raw)) == tree_of(f"(FRAG (NP ANN/NNP) :/: {said} ./.)")


@st.composite
def jumbles(draw):
    """Any bracketing of the words and labels that rules look for."""
    tokens = "< > < > \"/`` \"/'' ,/, ./. :/: of/IN owl/NN 9/CD so/CC and/CC go/VB 's/POS able/JJ"
    words = draw(st.lists(st.sampled_from(tokens.split()), min_size=1, max_size=10))
    nodes = list(tree_of(" ".join(words)).children)
    labels = st.sampled_from(
        ["S", "NP", "NP", "VP", "PP", "QP", "PRN", "REF", "UCP", "ADJP", "SBAR", "LST", "RRC"]
    )
    for _ in range(draw(st.integers(0, 2 * len(nodes)))):
        start = draw(st.integers(0, len(nodes) - 1))
        end = draw(st.integers(start + 1, len(nodes)))
        nodes[start:end] = [Tree(draw(labels), nodes[start:end])]
    return Tree("TOP", nodes)


@seeded
@given(jumbles())
def test_any_tree_keeps_its_words_and_gets_known_labels_and_whole_brackets(tree):
    mended = masc.mend(tree)
    assert mended.leaves() == tree.leaves()
    for node in mended.subtrees():
        assert node.children
        assert node.label in (TAGS if node.is_tag else LABELS)
    assert not any(map(is_torn, find_pairs(Node.from_tree(mended), "-LRB-", "-RRB-")))


def test_the_craft_command_writes_trees_and_counts(tmp_path, capsys):
    (tmp_path / "a.tree").write_text("( (HEADING (NP (NNS Results))))", "utf-8")
    craft.main([str(tmp_path / "a.tree"), str(tmp_path / "out")])
    assert (tmp_path / "out").read_text("utf-8") == "(TOP (NP (NNS Results)))\n"
    assert "1 layout_label" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="absent"):
        craft.main([str(tmp_path / "absent"), str(tmp_path / "out")])


def test_mapped_craft_has_only_common_labels_and_stays_near_its_source(shared):
    trees = list(islice(read_trees(shared / "treebanks/craft/dev.trees"), 600))
    mapped = [craft.mend(tree) for tree in trees]
    assert {node.label for tree in mapped for node in tree.subtrees()} <= LABELS | TAGS
    assert score_trees(trees, mapped).f1 > 97.5
