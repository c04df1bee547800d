"""Tregex patterns in Python: the notation, the relations and the limits."""

import pickle
import random
import re

import pytest
from plain_patterns import RULES, PlainTree
from random_trees import random_tree, read_both_ways
from tree_strategies import DEPTH, deep_tree

from gardenpath import GardenpathError, Parse, Pattern, Tree
from gardenpath.queries import treebanks
from gardenpath.tregex import matching
from gardenpath.tregex.matching import Matcher
from gardenpath.tregex.notation import read_pattern
from gardenpath.tregex.relations import RELATIONS
from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import Vocabulary

OWL = Tree.from_string(
    "(TOP (S (NP-SBJ-1 (DT The) (JJ old) (NN owl)) (VP (VBD was) (VP (VBN seen) (NP (-NONE- *-1))"
    " (PP (IN by) (NP (NP (NNS mice)) (CC and) (NP (NNS voles)))))) (. .)))"
)
SYMBOLS = [
    spelled
    for symbol in RELATIONS
    for spelled in dict.fromkeys(
        symbol.replace("i", number).replace("(C)", chain)
        for number, chain in [("1", "(NP|NN)"), ("-2", "(!NP)"), ("3", "(__)")]
    )
]


def random_pattern(rng, names, depth=2, negated=False):
    label = rng.choice(["NP", "VP|NN", "!NP", "__", "a", "ROOT", "/^(.)/#1%x", "/(.)$/#1%x"])
    if names and rng.random() < 0.3:
        label = rng.choice("=~") + rng.choice(names)
    elif not negated and rng.random() < 0.4:
        names.append(f"n{len(names)}")
        label += f"={names[-1]}"
    conditions = []
    joint = rng.choice([" ", " & ", " | "])
    for _ in range(rng.randint(depth == 2, depth)):
        sign = rng.choice(["", "", "!", "?"])
        seen = list(names) if joint == " | " else names
        other = random_pattern(rng, seen, depth - 1, negated or sign == "!")
        conditions.append(f"{sign}{rng.choice(SYMBOLS)} ({other})")
    return f"{label} {joint.join(conditions)}"


def assert_like_the_twin(text, sample):
    pattern, arrays = read_pattern(text), TreeArrays.of_trees(sample, Vocabulary())
    expected = {
        (root + node, frozenset((name, root + other) for name, other in named))
        for tree, root in zip(sample, arrays.roots.tolist(), strict=True)
        for node, named in PlainTree(tree).matches(pattern)
    }
    matcher = Matcher(pattern, arrays, RULES)
    every = [(node, frozenset(named.items())) for node, named in matcher.matches(every=True)]
    first = [(node, frozenset(named.items())) for node, named in matcher.matches()]
    assert len(every) == len(expected) and set(every) == expected, text
    assert [node for node, _ in first] == sorted({node for node, _ in expected}), text
    assert expected.issuperset(first), text
    return len(expected)


@pytest.mark.parametrize("symbol", SYMBOLS)
def test_each_relation_is_as_its_definition(symbol):
    rng = random.Random(0)
    sample = [random_tree(rng), Tree("TOP"), random_tree(rng), random_tree(rng), random_tree(rng)]
    assert assert_like_the_twin(f"__ {symbol} __=other", sample)
    for label in ("NP", "a"):
        assert_like_the_twin(f"__ {symbol} {label}", sample)


def test_random_patterns_match_as_in_the_plain_twin():
    rng = random.Random(1)
    found = [
        assert_like_the_twin(random_pattern(rng, []), [random_tree(rng), random_tree(rng)])
        for _ in range(80)
    ]
    assert sum(map(bool, found)) > 25


@pytest.mark.parametrize(
    ("pattern", "texts"),
    [
        ("NP < NNS", ["mice", "voles"]),
        ("NP < DT", []),
        ("@NP < DT", ["The old owl"]),
        ("NP<CC", ["mice and voles"]),
        ("DT|JJ", ["The", "old"]),
        ("DT|/^VB/", ["The", "was", "seen"]),
        ("!/^[A-Z.-]/ > DT|JJ", ["old"]),
        ("S > ROOT", ["The old owl was seen by mice and voles ."]),
        ("/^\\.$/ >> /^ROOT$/ !< __", ["."]),
        ("/^R/", []),
        ("NP < -NONE-", [""]),
        ("@NP < DT | < CC & > S", ["The old owl"]),
        ("@NP [< DT | < CC] > PP", ["mice and voles"]),
        ("@NP (< DT | < CC) !> PP", ["The old owl"]),
        ("(NP < NNS) %+ CC", ["mice"]),
        ("IN | CC", ["by", "and"]),
        ("@NP <... { DT ; JJ ; NN < owl }", ["The old owl"]),
        ("@NP <... { DT ; JJ }", []),
        ("__ <<# was !== ROOT|S|VBD", ["was seen by mice and voles"]),
        ("IN : CC", ["by"]),
        ("NP=a $+ (CC $+ ~a)", ["mice"]),
        ("NP <, NP=a <- (NP !== =a)", ["mice and voles"]),
        ("/^NP.*-(\\d+)$/#1%i .. /^\\*-(\\d+)$/#1%i", ["The old owl"]),
        ("/^(?i)THE$/", ["The"]),
        ("/^\\p{Lu}[\\p{Lower}]+$/", ["The"]),
        ("/\\Q*-\\E/", [""]),
    ],
)
def test_the_notation(pattern, texts):
    assert [match.text for match in OWL.search(pattern)] == texts


@pytest.mark.parametrize(
    ("pattern", "fault", "advice"),
    [
        ("", "", "expected a label"),
        ("NP < (PP < IN", "(PP < IN", "add the missing \\)"),
        ("NP [< PP", "[< PP", "add the missing ]"),
        ("NP < PP)", ")", "closes nothing"),
        ("NP PP", "PP", "expected a relation"),
        ("NP < ,", ",", "write punctuation"),
        ("NP < PRP$", "", "PRP"),
        ("NP < /PP", "/PP", "add the missing /"),
        ("NP < /(/", "/(/", "regular expression"),
        ("/[a&&b]/", "/[a&&b]/", "regular expression"),
        ("/\\p{Nope}/", "/\\p{Nope}/", "no class Nope"),
        ("NP <0 DT", "<0 DT", "count from 1"),
        ("NP !< DT=a", "a", "never matched"),
        ("NP < =a", "a", "no earlier node"),
        ("NP [< DT=a | < ~a]", "a]", "no earlier node"),
        ("/a/#1%x", "#1%x", "no group 1"),
        ("NP#0%x", "#0%x", "one regular expression"),
        ("NP !?< DT", "?< DT", "one ! or one"),
        ("NP < (NN | NNS)", "| NNS)", "NN\\|NNS"),
        ("NP <+(NP < DT) NN", "< DT) NN", "only labels"),
        ("NP <... DT", "DT", "braces"),
    ],
)
def test_an_error_points_at_the_fault(pattern, fault, advice):
    with pytest.raises(GardenpathError, match=advice) as caught:
        Pattern(pattern)
    message, shown, pointer = str(caught.value).split("\n")
    assert f"character {len(pattern) - len(fault) + 1}:" in message
    assert shown[pointer.index("^") :] == fault


def test_a_damaged_pattern_is_a_pattern_or_a_clear_error():
    rng = random.Random(3)
    for _ in range(300):
        text = random_pattern(rng, [])
        place = rng.randrange(len(text))
        text = text[:place] + rng.choice(["", *"()[]{}/|&!?@=~;#%1\\\n"]) + text[place + 1 :]
        try:
            matches = OWL.search(text)
        except GardenpathError as error:
            assert re.match(r"the pattern, character \d+: ", str(error))
        else:
            assert all(match.start <= match.end for match in matches)


def test_a_match_has_its_place_and_its_named_nodes():
    text = "So:  tea (green)"
    tree = Tree(
        "TOP",
        [Tree("NP", map(Tree, ["NN", "-LRB-", "JJ", "-RRB-"], zip(["tea", "(", "green", ")"])))],
    )
    parse = Parse(tree, "ok", -1.0, text[5:], [(5, 8), (9, 10), (10, 15), (15, 16)])
    [match] = parse.search("NP < (JJ < __=word) << (-RRB- !< __) ?< CD=number")
    assert (match.label, match.text, match.start, match.end) == ("NP", "tea (green)", 0, 4)
    assert match.tree is tree.children[0] and str(match) == str(tree.children[0])
    assert list(match.named) == ["word"]
    word = match.named["word"]
    assert text[word.start_char : word.end_char] == word.text == word.tree == "green"
    assert tree.search("JJ")[0].start_char is None


def test_a_node_matches_once_unless_every_choice_is_wanted():
    pattern = pickle.loads(pickle.dumps(Pattern("NP < NP=part")))
    assert [match.named["part"].text for match in OWL.search(pattern)] == ["mice"]
    parts = [match.named["part"].text for match in pattern.search(OWL, every=True)]
    assert parts == ["mice", "voles"]


def test_head_rules_can_be_replaced(tmp_path):
    (path := tmp_path / "heads.txt").write_text("NP right NP\n")
    assert [m.text for m in Pattern("NP ># NP", head_rules=path).search(OWL)] == ["voles"]
    path.write_text("NP right NP\nconjunctions CC\n")
    assert [m.text for m in Pattern("NP ># NP", head_rules=path).search(OWL)] == ["mice"]


def test_what_is_no_tree_or_no_pattern_is_refused():
    with pytest.raises(GardenpathError, match="from_string"):
        Pattern("NP").search("(NP (NN tea))")
    with pytest.raises(GardenpathError, match="as a string"):
        OWL.search(["NP"])
    with pytest.raises(GardenpathError, match="more than 50 deep"):
        Pattern("NP" + " < (NP" * 51 + ")" * 51)


def test_deep_and_wide_trees_and_patterns_are_answered():
    deep, wide = deep_tree(), Tree("TOP", [Tree("NN", ["a"])] * DEPTH)
    assert len(deep.search("NP << (NP << (NP <<# (NP <<: echo)))")) == DEPTH - 3
    assert len(deep.search("ROOT < (NP=n" + " < (NP !== =n" * 49 + ")" * 50)) == 1
    assert len(wide.search("NN $++ (NN .. (NN .+(NN) NN=last))")) == DEPTH - 3
    assert len(OWL.search("S" + " < VP=v" * 1200)) == 1


def test_backtracking_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr(matching, "MOST_STEPS", 1000)
    wide = Tree("TOP", [Tree("NN", [f"w{i}"]) for i in range(100)])
    with pytest.raises(GardenpathError, match="more than 1,000 steps"):
        wide.search("__=a !< __ .. ~a")


def test_the_arrays_spell_each_subtree_as_the_tree_does():
    odd = [Tree("-LRB-", [word]) for word in (":-))", " ", "a b", "")]
    tree = Tree("", [OWL, Tree("X"), Tree("Y", odd)])
    arrays = TreeArrays.of_trees([tree, tree], Vocabulary())
    spelled = [arrays.brackets(node) for node in range(arrays.size) if not arrays.is_word[node]]
    assert spelled == [str(subtree) for subtree in tree.subtrees()] * 2


def test_the_fast_reader_agrees_with_the_plain_one_on_damaged_files():
    rng = random.Random(2)
    damage = ["(", ")", "\n", "\r\n", "\r", " ", "\xa0", "x y", "\n# (\n", "(TOP)", "()", "\n("]
    for _ in range(150):
        text = "".join(f"{random_tree(rng)}\n" for _ in range(4))
        text = text.replace(" (V", rng.choice([" (V", "(V", "\n\t(V"]))
        for place in rng.sample(range(len(text) + 1), rng.randint(0, 2)):
            text = text[:place] + rng.choice(damage) + text[place:]
        fast, plain = read_both_ways(text, rng.choice([7, 60, 200, 1000]))
        assert fast == plain, text


def test_ordinary_files_need_no_plain_reader(monkeypatch):
    monkeypatch.setattr(treebanks, "cleaned_arrays", None)
    text = "\n( (S (NP-SBJ (CD 12\xa0500))\r\n\t(VP (VB go) )))\n\n(TOP)\n(ROOT (TOP (X (Y z))))"
    fast, plain = read_both_ways(text, 5)
    assert fast == plain and len(fast) == 3
