"""Node counts from the trees of a file, or of another parser."""

import random

import pytest
from commands import run
from toy_treebank import toy_trees

import gardenpath
from gardenpath.incremental.given_trees import matches
from gardenpath.incremental.node_counts import node_counts
from gardenpath.trees.treebank import parse_tree

GOLD = """
(S (NP (NP (DT The) (NN dog)) (PP (IN of) (NP (NNP Mary)))) (VP (VBD fell)) (. .))
(S (`` ``) (NP (NNP John)) (VP (VBD did) (RB n't) (VP (VB see) (NP (PRP it)))) (. .) ('' ''))
"""


@pytest.fixture
def counts(toy_model, tmp_path):
    def of_words(words, *flags, trees=GOLD):
        (gold := tmp_path / "gold.mrg").write_text(trees)
        rows = "".join(f"{who}\ta\t{n}\t{w}\n" for who in "xy" for n, w in enumerate(words.split()))
        (sheet := tmp_path / "words.tsv").write_text(f"who\titem\tn\tword\n{rows}")
        done = run(
            *("surprisal", sheet, "--column=word", "--group-by=item", "--order-by=n", "--beam=2"),
            *("-m", toy_model(), "--trees", gold, "--format=json", *flags),
        )
        return done.records[: len(words.split())], done.err

    return of_words


@pytest.mark.parametrize(
    "words",
    ['The dog of Mary fell. "John didn\'t see it."', "the dog of mary fell john didnt see it"],
)
def test_gold_counts_whatever_the_punctuation(counts, words):
    rows, said = counts(words)
    assert [row["top_down"] for row in rows] == [3, 0, 1, 1, 1, 2, 1, 1, 1]
    assert [row["bottom_up"] for row in rows] == [0, 1, 0, 3, 2, 1, 0, 0, 4]
    assert [row["open_nodes"] for row in rows] == [3, 2, 3, 1, 0, 1, 2, 3, 0] and not said


def test_words_that_no_tree_has_get_na_and_a_warning(counts):
    rows, said = counts("The cat of Mary fell. John didn't see it.", "--measures=top_down")
    assert [row["top_down"] for row in rows] == [None] * 5 + [2, 1, 1, 1]
    assert "the 5 words from 'The cat of Mary fell'" in said and "bottom_up" not in rows[0]
    assert "none of the trees has the words" in counts("Owls sleep by day.")[1]


def test_every_final_measure_goes_with_given_trees(counts):
    rows, _ = counts("the dog of mary fell", "--measures=final")
    assert [row["bottom_up"] for row in rows] == [0, 1, 0, 3, 2] and rows[0]["revision"] == 0


def test_counts_from_another_parser(toy_model):
    other, tokens = toy_model("lookahead"), ["Mary", "saw", "the", "dog", "with", "a", "fork", "."]
    tree = gardenpath.load(other).parse(tokens)
    flags = ("--trees", other, "--input=tokens", "--format=json", "--beam=2")
    rows = run("surprisal", "-m", toy_model(), *flags, stdin=" ".join(tokens)).records
    expected = node_counts(tree)["left_corner"].tolist()
    assert [row["left_corner"] for row in rows] == expected
    rows = gardenpath.load(toy_model()).surprisal(tokens, trees=[tree], beam=2)
    assert [row["left_corner"] for row in rows] == expected


def test_conditions_that_differ_only_in_a_comma_get_their_own_trees():
    plain, comma = (parse_tree(f"(S (A as) (B he) {mark} (C ate))") for mark in ("", "(, ,)"))
    found = matches([plain, comma], [comma.leaves(), plain.leaves(), comma.leaves()])
    assert [match.tree for match in found] == [comma, plain, comma]


@pytest.mark.parametrize("seed", range(5))
def test_trees_are_found_wherever_the_sentences_were_cut(seed):
    trees, draw = list(toy_trees(20, seed)), random.Random(seed)
    tokens = [token for tree in trees for token in tree.leaves()]
    cuts = sorted(draw.sample(range(1, len(tokens)), 15))
    sentences = [tokens[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    owners = [owner for match in matches(trees, sentences) for owner in match.owners]
    assert owners == list(range(len(tokens)))
