from dataclasses import replace

import pytest
from hypothesis import given
from tree_strategies import DEPTH, deep_tree, seeded, text_of

from gardenpath.cli.main import main
from gardenpath.errors import GardenpathError, GardenpathWarning
from gardenpath.evaluation.evalb import evalb_report
from gardenpath.evaluation.params import COLLINS, Params

GOLD = "(TOP (S (NP-SBJ (DT The) (NN owl)) (VP (VBD flew) (NP (-NONE- *))) (. .)))"
CROSSED = "(TOP (S (DT The) (VP (VB owl) (VBD flew)) (. .)))"
MISTAGGED = GOLD.replace("(. .)", "(NN .)")


@pytest.fixture
def report(tmp_path):
    def report(gold, test, params=COLLINS):
        for name, lines in (("gold", gold), ("test", test)):
            (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
        return evalb_report(tmp_path / "gold", tmp_path / "test", params).splitlines()

    return report


@pytest.mark.parametrize("failure", ["", "(())", "(ROOT)"])
def test_valid_error_and_skipped_sentences(report, failure):
    with pytest.warns(GardenpathWarning, match=r"test, line 3 .*Length unmatch \(3\|4\)"):
        lines = report([GOLD] * 4, [GOLD, CROSSED, MISTAGGED, failure])
    assert lines[3:9] == [
        "   1    4    0  100.00 100.00     3      3    3      0      3     3   100.00",
        "   2    4    0   33.33  50.00     1      3    2      1      3     2    66.67",
        "   3    4    1    0.00   0.00     0      0    0      0      0     0     0.00",
        "   4    4    2    0.00   0.00     0      0    0      0      0     0     0.00",
        "=" * 76,
        "                 66.67  80.00      4     6     5      1      6     5    83.33",
    ]
    assert lines.count("Number of Valid sentence  =      2") == 2
    assert lines.count("Bracketing FMeasure       =  72.73") == 2


def test_the_second_summary_holds_only_short_sentences(report):
    lines = report([GOLD], [GOLD], replace(COLLINS, cutoff_length=3))
    summary = lines[lines.index("-- len<=3 --") :]
    assert summary[1] == "Number of sentence        =      0"
    assert summary[7] == "Bracketing FMeasure       =   -nan"


def test_indented_trees_and_final_blank_lines_change_nothing(report):
    indented = GOLD.replace(" (", "\r\n  (") + "\r\n"
    assert report([indented] * 2, [GOLD, CROSSED, ""]) == report([GOLD] * 2, [GOLD, CROSSED])


def test_a_root_without_a_label_is_a_bracket(report):
    with pytest.warns(GardenpathWarning, match="scores the root"):
        assert "Bracketing Recall         =  75.00" in report([GOLD.replace("TOP", "")], [GOLD])


def test_quote_labels_reconcile_a_quote_with_a_possessive(report):
    gold = "(TOP (NP (NP (NNS owls) (POS ')) (NNS nests)))"
    params = replace(COLLINS, quote_tags=("POS", "''"))
    row = report([gold], [gold.replace("POS", "''")], params)[3]
    assert row.split() == ["1", "3", "0", "100.00", "100.00", "2", "2", "2", "0", "3", "2", "66.67"]


@pytest.mark.filterwarnings("ignore::gardenpath.errors.GardenpathWarning")
def test_too_many_errors_stop_the_run(report):
    params = replace(COLLINS, max_errors=1)
    assert "Number of Error sentence  =      2" in report([GOLD] * 2, [MISTAGGED] * 2, params)
    with pytest.raises(GardenpathError, match=r"test, line 3: .*MAX_ERROR"):
        report([GOLD] * 3, [MISTAGGED] * 3, params)


def test_files_of_different_lengths_are_an_error(report):
    with pytest.raises(GardenpathError, match="gold, line 2: this tree has no partner"):
        report([GOLD] * 2, [GOLD])


def test_a_deep_tree_is_scored(report):
    assert report([deep_tree()], [deep_tree()])[3].split()[5] == str(DEPTH)


def test_a_parameter_file_as_people_save_it(tmp_path):
    text = "# mine\r\n\r\n cutoff_len\t25 # words\r\nDELETE_LABEL #\r\nEQ_WORD a b\r\nDEBUG 0"
    (tmp_path / "my.prm").write_text(text, encoding="utf-8-sig", newline="")
    expected = Params(cutoff_length=25, deleted=("#",), equal_words=(("a", "b"),))
    assert Params.from_file(tmp_path / "my.prm") == expected


@pytest.mark.parametrize(
    "line", ["CUTOF_LEN 4", "LABELED yes", "EQ_LABEL NP", "DELETE_LABEL", "DELETE_LABEL , ."]
)
def test_a_bad_parameter_is_an_error_with_its_line(line):
    with pytest.raises(GardenpathError, match=r"my\.prm, line 2"):
        Params.from_lines(["LABELED 1", line], "my.prm")


def test_an_empty_parameter_file_is_an_error():
    with pytest.raises(GardenpathError, match="sets nothing"):
        Params.from_lines(["# lost"])


def test_debug_output_is_declined_aloud():
    with pytest.warns(GardenpathWarning, match="DEBUG is ignored"):
        assert Params.from_lines(["DEBUG 1", "LABELED 1"]) == Params()


@seeded
@given(text_of("LABELED ", "MAX_ERROR ", "EQ_LABEL ", "DELETE_LABEL ", "NP ", "1", "-", "²", "#"))
def test_any_text_gives_parameters_or_our_error(text):
    try:
        params = Params.from_lines(text.splitlines())
    except GardenpathError as error:
        assert "the parameter file" in str(error)
    else:
        assert all(len(pair) == 2 for pair in params.equal_labels)


@pytest.mark.parametrize(("name", "prm"), [("sample", "sample"), ("masc", "COLLINS"), ("masc", "")])
def test_the_report_is_the_real_programs(shared, capsys, name, prm):
    folder = shared / "evalb"
    params = ["--params", f"{folder}/{prm}.prm"] if prm else []
    assert main(["eval", f"{folder}/{name}.gld", f"{folder}/{name}.tst", "--evalb", *params]) == 0
    assert capsys.readouterr().out.encode() == (folder / f"{name}.rsl").read_bytes()
