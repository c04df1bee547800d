import json
import subprocess
import sys
from pathlib import Path

import pytest
from commands import run
from hypothesis import given
from tree_strategies import DEPTH, deep_tree, seeded, tree_pairs

from gardenpath.cli.main import main
from gardenpath.errors import GardenpathError
from gardenpath.evaluation.bootstrap import compare_scores
from gardenpath.evaluation.matching import count_crossing
from gardenpath.evaluation.params import Params
from gardenpath.evaluation.scoring import BracketCounts, score_trees
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import parse_tree

GOLD = "(TOP (S (NP (DT The) (NN owl)) (VP (VBD flew) (PRT (RP off))) (. .)))"
# Three of its five brackets and three of its four tags are right.
TEST = "(TOP (S (DT The) (NP (NP (NN owl))) (VP (VBD flew) (ADVP (RB off) (NN .)))))"
SHORT = "(TOP (NP (NN Dusk)))"


def parsed(*texts):
    return [parse_tree(text, clean=False) for text in texts]


def test_measures_follow_the_gold_punctuation():
    scores = score_trees(parsed(GOLD), parsed(TEST))
    assert (scores.recall, scores.precision, scores.tagging) == (75, 60, 75)
    assert scores.f1 == pytest.approx(200 / 3)
    assert scores.by_label["ADVP/PRT"] == BracketCounts(matched=1, gold=1, test=1)
    assert scores.by_label["NP"] == BracketCounts(matched=0, gold=1, test=2)


def test_roots_function_tags_and_empty_elements_do_not_count():
    raw = GOLD.replace("TOP", "").replace("(NP", "(NP (-NONE- *)) (NP-SBJ")
    assert score_trees(parsed(raw), parsed(GOLD.replace("TOP", "S1"))).exact_match == 100


def test_a_repeated_bracket_matches_once():
    scores = score_trees(parsed(SHORT), parsed("(NP (NP (NN Dusk)))"))
    assert (scores.recall, scores.precision) == (100, 50)


def test_escaped_brackets_and_inner_spaces_are_the_same_words():
    test = Tree("NP", [Tree("X", [word]) for word in ("(", "[", "9\u200a000")])
    assert score_trees(parsed("(NP (X -LRB-) (X -LSB-) (X 9000))"), [test]).f1 == 100


def test_length_counts_punctuation():
    gold, test = parsed(GOLD, SHORT), parsed(TEST, SHORT)
    assert [score_trees(gold, test, limit).sentences for limit in (4, 5)] == [1, 2]


def test_params_change_the_measures():
    params = Params(labelled=0, equal_words=(("Dusk", "dusk"),))
    assert score_trees(parsed(SHORT), parsed("(VP (NN dusk))"), params=params).f1 == 100


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ([GOLD], "gold tree 2: .*test trees end after 1"),
        ([GOLD, SHORT, SHORT], "test tree 3: .*gold trees end after 2"),
        ([GOLD, "(NN Dawn)"], "test tree 2 .* word 1 is 'Dawn', not 'Dusk'"),
        ([GOLD, "(NP (NN Dusk) (. .))"], "test tree 2 .* 2 words, not 1"),
    ],
)
def test_trees_that_do_not_line_up_are_an_error(test, message):
    with pytest.raises(GardenpathError, match=message):
        score_trees(parsed(GOLD, SHORT), parsed(*test))


def test_a_deep_tree_is_scored():
    assert score_trees([deep_tree()], [deep_tree()]).matched == DEPTH


@seeded
@given(tree_pairs())
def test_swapping_the_sides_swaps_recall_and_precision(pair):
    one_way, other_way = score_trees(pair[:1], pair[1:]), score_trees(pair[1:], pair[:1])
    assert one_way.recall == other_way.precision <= 100
    assert sum(counts.matched for counts in one_way.by_label.values()) == one_way.matched


@seeded
@given(tree_pairs())
def test_crossing_brackets_equal_the_definition(pair):
    gold, test = (tree.spans()[1:] for tree in pair)
    crossing = sum(any(a < c < b < d or c < a < d < b for _, a, b in gold) for _, c, d in test)
    assert count_crossing(gold, test, len(pair[0].leaves())) == crossing


def test_the_bootstrap_tells_a_real_difference_from_noise():
    def against_perfect(wrong):
        gold, test = parsed(*[GOLD] * 40), parsed(*[TEST] * wrong, *[GOLD] * (40 - wrong))
        return compare_scores(score_trees(gold, gold), score_trees(gold, test), samples=500)

    none, slight, large = map(against_perfect, (0, 1, 20))
    assert (none.difference, none.interval, none.p_value) == (0, (0, 0), 1)
    assert slight.interval[0] == 0 and slight.p_value > 0.05
    assert 10 < large.interval[0] < large.difference < large.interval[1] < 25
    assert large.p_value < 0.01
    assert large == against_perfect(20)


def test_the_bootstrap_needs_the_same_sentences():
    with pytest.raises(GardenpathError, match="same sentences"):
        compare_scores(*(score_trees(parsed(text), parsed(text)) for text in (GOLD, SHORT)))


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("gold").write_text(f"{GOLD}\n( (-NONE- *))\n{SHORT}\n")
    Path("test").write_text(f"{TEST}\n\n{SHORT}\n")

    def evaluate(*arguments):
        return main(["eval", *arguments]), *capsys.readouterr()

    return evaluate


def test_the_command_prints_tables(evaluate):
    status, out, err = evaluate("gold", "test", "--by-label", "--compare", "gold")
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert status == 0
    assert rows[1] == "test 2 80.00 66.67 72.73 50.00 80.00"
    assert "Difference in F1: -27.27" in out
    assert "NP 2 3 50.00 33.33 40.00" in rows
    assert "no word" in err


def test_the_command_prints_json(evaluate):
    arguments = ("gold", "test", "--json", "--max-length", "3", "--by-label", "--compare", "gold")
    report = json.loads(evaluate(*arguments)[1])
    assert [report[name] for name in ("recall", "precision", "f1", "tagging")] == [100] * 4
    assert report["by_label"]["NP"]["gold"] == report["sentences"] == 1
    assert report["compare"]["interval"] == [0, 0]


def test_the_command_reads_params_and_encodings(evaluate):
    Path("gold").write_text("(NP (NN café))", encoding="latin-1")
    Path("test").write_text("(VP (NN café))", encoding="latin-1")
    Path("loose.prm").write_text("LABELED 0")
    arguments = ("gold", "test", "--json", "--params", "loose.prm", "--encoding", "latin-1")
    assert json.loads(evaluate(*arguments)[1])["f1"] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gold", "short"], "short, line 2 does not line up with gold, line 1"),
        (["empty", "empty"], "empty holds no sentence"),
        (["-", "-"], "only one input"),
        (["gold", "test", "--max-length", "0"], "at least 1"),
        (["gold", "test", "--evalb", "--by-label"], "leave out --evalb"),
    ],
)
def test_the_command_explains_bad_input(evaluate, arguments, message):
    Path("short").write_text(f"\n{SHORT}")
    Path("empty").touch()
    status, out, err = evaluate(*arguments)
    assert (status, out) == (1, "")
    assert message in err


def test_scoring_does_not_load_numba():
    script = "import sys, gardenpath.cli.commands.eval; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.parametrize("failure", ["(())", "(ROOT)", "()", "(TOP ())"])
@pytest.mark.parametrize("for_wordless", ["", "(TOP)"])
@pytest.mark.parametrize(("lost", "line"), [(GOLD, 1), (SHORT, 3)])
def test_another_parsers_failure_is_a_skipped_sentence(evaluate, failure, for_wordless, lost, line):
    Path("test").write_text(f"{GOLD}\n{for_wordless}\n{SHORT}\n".replace(lost, failure))
    status, out, err = evaluate("gold", "test", "--json")
    report = json.loads(out)
    assert (status, report["sentences"], report["skipped"], report["f1"]) == (0, 1, 1, 100)
    assert f"skipped: 1; the first is gold, line {line}" in err


def test_a_failure_among_equal_sentences_keeps_its_place():
    other = SHORT.replace("NP", "VP")
    scores = score_trees(parsed(SHORT, other, SHORT), parsed("(())", other, "(())"))
    assert (scores.skipped, scores.f1) == ((0, 2), 100)


def test_parsers_are_compared_on_the_sentences_that_both_parsed(evaluate):
    Path("other").write_text(f"(())\n{SHORT}\n")
    report = json.loads(evaluate("gold", "test", "--compare", "other", "--json")[1])
    assert (report["sentences"], report["f1"], report["compare"]["difference"]) == (1, 100, 0)


def test_eval_finds_the_punctuation_of_a_treebank_that_it_does_not_know(tmp_path):
    (gold := tmp_path / "gold").write_text("(SENT (NP (NC Léa)) (VN (V dort)) (PONCT .))", "utf-8")
    test = "(SENT (NP (NC Léa)) (VN (V dort) (PONCT .)))"
    assert run("eval", gold, "-", "--json", stdin=test).records[0]["f1"] == 100


def test_eval_gives_na_for_a_share_of_no_brackets(tmp_path):
    (gold := tmp_path / "gold").write_text("(S (NP (NN Tea)) (VP (VBZ helps)))")
    test = "(S (NN Tea) (VP (VBZ helps)))"
    [report] = run("eval", gold, "-", "--json", "--by-label", stdin=test).records
    assert list(report["by_label"]["NP"].values()) == [1, 0, 0, None, 0]
    assert "0.00         NA" in run("eval", gold, "-", "--by-label", stdin=test).out
