"""Making phrases with gaps continuous."""

import random
from collections import Counter

import pytest
from toy_treebank import toy_trees
from treebank_formats import Line, as_alpino, as_export, as_tiger, lines_of

from gardenpath import Tree
from gardenpath.trees.formats.reading import Gaps
from gardenpath.trees.treebank import located_trees


def read(text):
    found = located_trees(text.splitlines(True), "f", gaps=(gaps := Gaps()))
    return [tree for tree, _ in found], gaps.phrases


def sentence(written):
    """Each of `word:edge:parent` or `LABEL:edge:parent`, with the phrases numbered from 500."""
    parts = (part.split(":") for part in written.split())
    return [
        Line(None, text, edge, int(parent))
        if text.isupper()
        else Line(text, "t", edge, int(parent))
        for text, edge, parent in parts
    ]


def random_sentence(rng, has_one_top=False):
    """Each phrase has a label of its own, and a head that is one of its words."""
    count = rng.randint(1, 6)
    parents = [*range(500, 500 + count), *[0] * (not has_one_top)]
    edges = [("HD", 500 + n) for n in range(count)]
    edges += [("MO", rng.choice(parents)) for _ in range(rng.randrange(8))]
    rng.shuffle(edges)
    words = [Line(f"w{n}", "t", edge, parent) for n, (edge, parent) in enumerate(edges)]
    above = [rng.choice([*parents[:n], *parents[count:]] or [0]) for n in range(count)]
    return words + [Line(None, f"P{500 + n}", "OC", above[n]) for n in range(count)]


@pytest.mark.parametrize(
    ("written", "expected", "count"),
    [
        ("a:OA:500 b:HD:501 c:HD:500 VP:OC:501 S:-:0", "(S a b (VP c))", 1),
        ("a:HD:500 b:HD:501 c:OA:500 VP:OC:501 S:-:0", "(S (VP a) b c)", 1),
        ("a:NK:500 b:HD:501 c:NK:500 d:RC:500 NP:SB:501 S:-:0", "(S a b (NP c d))", 1),
        ("a:CJ:500 b:HD:501 c:CJ:500 CNP:SB:501 S:-:0", "(S (CNP a) b c)", 1),
        ("a:body:500 b:hd:501 c:cmp:500 TI:vc:501 S:-:0", "(S a b (TI c))", 1),
        ("a:OA:500 b:HD:502 c:HD:500 d:HD:501 X:OC:501 Y:OC:502 S:-:0", "(S a b (Y (X c) d))", 2),
        # What hangs on the root makes no gap.
        ("a:NK:500 ,:-:0 ,:-:0 b:NK:500 .:-:0 NP:-:0", "(NP a , , b) .", 0),
        ("a:SB:500 b:HD:501 ,:-:0 c:MO:501 d:HD:500 S:-:0 CS:-:0", "(S a (CS b , c) d)", 0),
        ("a:NK:500 ,:-:0 b:HD:501 NP:SB:501 S:-:0", "(S (NP a) , b)", 0),
        ("a:HD:500 b:HD:501 c:MO:500 d:MO:501 X:-:0 Y:-:0", "(X a) (Y b) c d", 2),
        ("a:-:0", "a", 0),
    ],
)
def test_a_phrase_keeps_the_stretch_around_its_head(written, expected, count):
    [tree], gaps = read(as_export([sentence(written)]))
    for word in set(tree.leaves()):
        expected = expected.replace(word, f"[{word}]")
    assert (str(tree), gaps) == (f"(TOP {expected.replace('[', '(t ').replace(']', ')')})", count)


def test_words_keep_their_order_and_phrases_their_heads_in_every_format():
    rng = random.Random(1)
    sentences = [random_sentence(rng) for _ in range(300)]
    trees, gaps = read(as_export(sentences))
    for written in (as_export(sentences, 3), as_tiger(sentences), as_alpino(sentences)):
        assert read(written) == (trees, gaps)
    for lines, tree in zip(sentences, trees, strict=True):
        assert tree.leaves() == [line.word for line in lines if line.word]
        spans = tree.spans()[1:]
        assert Counter(s[0] for s in spans) == Counter(n.label for n in lines if not n.word)
        for label, start, end in spans:
            assert ("HD", int(label[1:])) in [line[2:] for line in lines[start:end]]
    assert gaps > 100 and read(as_export(map(lines_of, trees))) == (trees, 0)


def test_each_phrase_has_just_the_words_that_a_plain_search_finds():
    rng = random.Random(2)
    for lines in (random_sentence(rng, has_one_top=True) for _ in range(300)):
        words = [line for line in lines if line.word]
        under = {500 + n: set() for n in range(len(lines) - len(words))}
        for position, line in enumerate(words):
            while line.parent:
                under[line.parent].add(position)
                line = lines[len(words) + line.parent - 500]
        expected = set()
        for number, positions in under.items():
            start = end = [word[2:] for word in words].index(("HD", number))
            while start - 1 in positions:
                start -= 1
            while end in positions:
                end += 1
            expected.add((f"P{number}", start, end))
        [tree], gaps = read(as_export([lines]))
        assert set(tree.spans()[1:]) == expected
        assert gaps == sum(max(each) - min(each) >= len(each) for each in under.values())


def test_a_continuous_tree_is_left_alone():
    trees = toy_trees(50, seed=3)
    assert read(as_tiger(map(lines_of, trees))) == (trees, 0)


def test_a_tree_may_be_very_deep():
    tree = Tree("t", ["a"])
    for _ in range(3000):
        tree = Tree("X", [tree])
    tree = Tree("TOP", [tree])
    assert read(as_export([lines_of(tree)])) == ([tree], 0)
