import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from tree_strategies import DEPTH, deep_tree, odd_words, seeded, trees

from gardenpath.drawing.characters import columns, visible
from gardenpath.drawing.draw import render_draw
from gardenpath.drawing.latex import render_latex
from gardenpath.drawing.pretty import render_pretty
from gardenpath.drawing.svg import render_svg
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import parse_tree

TREE = parse_tree("(S (NP (DET the) (N 子猫)) (V purrs) (. !))")
RENDERERS = [render_pretty, render_draw, render_svg, render_latex]


def test_pretty():
    assert (
        render_pretty(TREE) == "(TOP\n  (S\n    (NP (DET the) (N 子猫))\n    (V purrs)\n    (. !)))"
    )


@seeded
@given(trees())
def test_pretty_reads_back(tree):
    assert parse_tree(render_pretty(tree)) == tree


def test_draw_gives_wide_characters_two_columns():
    assert render_draw(TREE).splitlines() == [
        "          TOP",
        "           │",
        "           S",
        "    ┌──────┴─┬────┐",
        "   NP        │    │",
        " ┌──┴──┐     │    │",
        "DET    N     V    .",
        "the  子猫  purrs  !",
    ]


def test_combining_marks_take_no_room_and_controls_are_spelled_out():
    assert columns("e\u0301😀") == 3
    assert render_draw(Tree("X", ["\x1b[2J"])).splitlines()[-1] == r"\x1b[2J"


@seeded
@given(trees(odd_words))
def test_draw_has_the_whole_sentence_on_its_last_line(tree):
    sentence = "".join(map(visible, tree.leaves()))
    assert render_draw(tree).split("\n")[-1].replace(" ", "") == sentence.replace(" ", "")


@seeded
@given(trees(odd_words))
def test_svg_is_well_formed_and_words_stay_text(tree):
    picture = ElementTree.fromstring(render_svg(tree))
    texts = picture.findall(".//{*}text")
    words = texts[len(list(tree.subtrees())) :]
    assert [word.text for word in words] == [visible(word) for word in tree.leaves()]
    places = [int(word.get("x")) for word in words]
    assert places == sorted(set(places))
    for axis, size in (("x", "width"), ("y", "height")):
        assert all(0 <= int(text.get(axis)) < int(picture.get(size)) for text in texts)


def test_latex():
    tree = Tree("NP", [Tree("PRP$", ["a_b--50%"]), Tree(",", [r"]\x{"])])
    assert render_latex(tree).splitlines() == [
        r"\begin{forest}",
        "[{NP}",
        r"  [{PRP\$} [{a\_b-{}-50\%}]]",
        r"  [{,} [{]\textbackslash{}x\{}]]]",
        r"\end{forest}",
    ]


@seeded
@given(trees(odd_words))
def test_latex_words_never_leave_their_braces(tree):
    body = "".join(render_latex(tree).split("\n")[1:-1])
    unescaped = re.sub(r"\\[#$%&_{}]|\\text[a-z]+\{(\\char34)?\}|\{\}", "x", body)
    skeleton = re.sub(r"\{[^\\{}#$%&_^~]+\}| ", "", unescaped)
    nodes = len(list(tree.subtrees())) + len(tree.leaves())
    assert sorted(skeleton) == ["["] * nodes + ["]"] * nodes


@pytest.mark.parametrize("render", RENDERERS)
def test_deep_and_wordless_trees(render):
    assert render(deep_tree()).count("NP") == DEPTH
    assert "TOP" in render(Tree("TOP"))
