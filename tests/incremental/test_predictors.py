"""Node counts, the baseline predictors, and reading a sentence again."""

import csv
import math
from collections import Counter
from functools import reduce
from pathlib import Path

import pytest
from commands import run
from toy_treebank import toy_trees

import gardenpath
from gardenpath import State
from gardenpath.incremental.node_counts import node_counts
from gardenpath.incremental.options import TREE_MEASURES
from gardenpath.trees.treebank import parse_tree

GOLD = "(S (NP (NP (DT the) (NN dog)) (PP (IN of) (NP (NNP Mary)))) (VP (VBD fell)) (. .))"


@pytest.fixture(scope="module")
def parser(toy_model):
    return gardenpath.load(toy_model())


@pytest.fixture(scope="module")
def english():
    return gardenpath.load("english-incremental")


def columns(rows, names):
    return {name: [row[name] for row in rows] for name in names}


def test_the_counts_of_a_given_tree(parser, toy_model):
    expected = {
        "top_down": [3, 0, 1, 1, 1, 0],
        "bottom_up": [0, 1, 0, 3, 1, 1],
        "left_corner": [1, 1, 1, 2, 1, 0],
        "open_nodes": [3, 2, 3, 1, 1, 0],
        "embedding_depth": [1, 1, 1, 1, 0, 0],
    }
    rows = parser.surprisal(parse_tree(GOLD), measures=TREE_MEASURES, beam=2)
    assert columns(rows, TREE_MEASURES) == expected
    done = run("surprisal", "-m", toy_model(), "--input=trees", "--measures=bottom_up", stdin=GOLD)
    assert [int(line.split()[-1]) for line in done.lines[1:]] == expected["bottom_up"]


@pytest.mark.parametrize("pattern", ["(X (A a) {})", "(X {} (A a))"])
def test_branching_to_one_side_embeds_nothing(pattern):
    tree = reduce(lambda inner, _: pattern.format(inner), range(5), "(A a)")
    assert node_counts(parse_tree(tree))["embedding_depth"].max() == 1


def test_each_centre_embedding_is_one_deeper():
    tree = reduce(lambda inner, _: f"(X (A a) (Y {inner}) (B b) (. .))", range(3), "(A a)")
    depths = node_counts(parse_tree(tree))["embedding_depth"]
    assert depths.tolist() == [1, 2, 3, 3, 2, 2, 1, 1, 0, 0]


def test_without_a_tree_the_counts_are_of_the_final_parse(parser):
    for gold in toy_trees(10, seed=3):
        tree = parser.parse(gold.leaves(), beam=5)
        rows = parser.surprisal(gold.leaves(), measures=TREE_MEASURES, beam=5)
        spans = tree.spans()[1:]
        for place, row in enumerate(rows):
            assert row["top_down"] == sum(start == place for _, start, _ in spans)
            assert row["bottom_up"] == sum(end == place + 1 for _, _, end in spans)
            assert row["open_nodes"] == sum(start <= place < end - 1 for _, start, end in spans)
        assert sum(row["left_corner"] for row in rows) == len(spans)


def test_frequency_length_and_spelling(parser):
    counts = Counter(word.lower() for tree in toy_trees(400, 1) for word in tree.leaves())
    names = ("log_frequency", "length", "spelling_surprisal")
    found = columns(parser.surprisal("The qxqx dog.", measures=names), names)
    total = counts.total() + len(counts) + 1
    assert found["log_frequency"] == pytest.approx(
        [math.log2((counts[word] + 1) / total) for word in ("the", "qxqx", "dog")]
    )
    assert found["length"] == [3, 4, 4]
    assert found["spelling_surprisal"][::2] == [0, 0]
    short, long = (parser.surprisal(["the", w], measures=names)[1] for w in ("qxqx", "qxqxqxqx"))
    assert long["spelling_surprisal"] > short["spelling_surprisal"] > 0
    rest = [row["surprisal"] - row["spelling_surprisal"] for row in (short, long)]
    assert rest[0] == pytest.approx(rest[1])


def test_a_word_of_several_tokens_has_its_own_frequency(english):
    text = 'do don\'t "Don’t," mill well well-known mill-known mill—do Mr. p.m.'
    rows = english.surprisal(text, beam=1, measures="log_frequency")
    found = {row["token"]: row["log_frequency"] for row in rows}
    assert found["do"] > found["don't"] == found['"Don’t,"'] > found["do"] - 3 > found["mill"]
    assert found["well"] > found["well-known"] > found["mill-known"] + 5
    assert found["mill—do"] == found["mill"] + found["do"]
    assert min(found["Mr."], found["p.m."]) > found["mill-known"] + 5


def test_a_contraction_that_was_once_left_uncut_in_training_is_still_common(english):
    rows = english.surprisal("it's it's, that's I'm mill", beam=1, measures="log_frequency")
    *common, mill = (row["log_frequency"] for row in rows)
    assert common[0] == common[1] and min(common) > mill + 3


@pytest.mark.parametrize("word", ["5 p.m.", "the U.S.", "Acme Inc.", "No.", "plan B.", "3 qts."])
def test_an_abbreviation_s_figures_do_not_depend_on_what_follows(english, word):
    def prefix(sequel):
        rows = english.surprisal(f"They left for {word}{sequel}", beam=3, measures="all")
        return rows[: 3 + len(word.split())]

    sequels = (" Nobody came.", " on Monday.", " 7 today.")
    assert all(prefix(sequel) == prefix("") for sequel in sequels)


def test_the_entropy_of_the_next_word_is_nearly_that_of_the_exact_distribution(english):
    tokens = ["She", "had", "to", "get", "rid"]
    rows, state = english.surprisal(tokens, beam=5, measures="next_word_entropy"), english.start(5)
    assert rows[-1]["next_word_entropy"] < 3 < rows[0]["next_word_entropy"]
    for token in tokens[:2]:
        state = state.feed(token)
    words = Counter()
    for token, probability in state.next_words(None):
        words[token.lower()] += probability
    rest = [state.end_probability, 1 - state.end_probability - words.total()]
    exact = -sum(p * math.log2(p) for p in [*words.values(), *rest] if p > 0)
    assert rows[1]["next_word_entropy"] == pytest.approx(exact, abs=0.15)


def test_revision_marks_garden_paths_and_not_their_controls(english):
    found = {"ambiguous": [], "control": []}
    with (Path(__file__).parents[2] / "examples" / "garden_paths.csv").open() as file:
        for item in csv.DictReader(file):
            words = item["sentence"].split()
            critical = max(n for n, word in enumerate(words) if word == item["critical"])
            rows = english.surprisal(" ".join(words[: critical + 1]), beam=30, measures="revision")
            found[item["condition"]].append(rows[-1]["revision"])
    assert sum(map(bool, found["ambiguous"])) > 14 and sum(map(bool, found["control"])) < 3
    # In "saw the answer was", the phrase that turns into a subject begins two tokens back.
    assert Counter(found["ambiguous"][8:16]).most_common(1)[0][0] == 2


def test_rereading_finds_the_tree_that_a_narrow_beam_lost(english):
    tokens = ["The", "lawyer", "called", "to", "the", "court", "was", "late", "."]
    state = reduce(State.feed, tokens, english.start(2))
    first, second = state.finish(), state.finish(reread=True)
    assert second == english.parse(tokens, beam=100) and second.logprob > first.logprob
    assert ("NP", 0, 6) in second.spans() and ("NP", 0, 6) not in first.spans()


def test_an_easy_sentence_is_read_once(english, monkeypatch):
    state = reduce(State.feed, ["The", "dog", "was", "in", "the", "house", "."], english.start(5))
    monkeypatch.setattr("gardenpath.incremental.rereading.WordReader", None)
    assert state.finish(reread=True) == state.finish()
