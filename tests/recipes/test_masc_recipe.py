import pytest

from gardenpath.trees.treebank import parse_tree, read_trees
from recipes.masc import main, mend, without_markup


@pytest.mark.parametrize(
    ("raw", "mended"),
    [
        ("(NP (CODE <TURN>)) (UH hm) (SU /)", "(UH hm)"),
        ("(CODE -LRB-) (NN a) (CODE -RRB-)", "(-LRB- -LRB-) (NN a) (-RRB- -RRB-)"),
        ('(" ") (NP (NN a) (" ")) (" ")', '(`` ") (NP (NN a) (\'\' ")) (`` ")'),
        ("(MD RSQUOd) (CD 3$$4)", "(MD 'd) (CD 3/4)"),
        ("(NN <curly>o<$$curly>wl) (SYM <bracket>)", "(NN owl)"),
        ("(-LSB- -LSB-) (PRO$ my) (BES 's)", "(-LRB- -LSB-) (PRP$ my) (VBZ 's)"),
        ("(ODD (ODD a) (NP-SBJ (NN b)))", "(XX a) (NP (NN b))"),
    ],
)
def test_markup_goes(raw, mended):
    assert str(without_markup(parse_tree(f"( (S {raw}))"))) == f"(TOP (S {mended}))"


def test_the_command_writes_the_trees_with_words_and_counts_the_rest(tmp_path, capsys):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a.mrg").write_text("( (X (CODE <begin>)))\n( (INTJ\n (UH Né)))", "utf-8")
    main([str(tmp_path / "raw"), str(tmp_path / "out")])
    assert (tmp_path / "out").read_text("utf-8") == "(TOP (INTJ (UH Né)))\n"
    assert "1 had no word" in capsys.readouterr().err


def test_the_command_names_a_missing_folder(tmp_path):
    with pytest.raises(SystemExit, match="absent"):
        main([str(tmp_path / "absent"), str(tmp_path / "out")])


@pytest.mark.parametrize(
    ("junk", "reason"),
    [
        ("(FRAG (NN x) (SYM //) (VB end))", "program code"),
        ("(FRAG " + "(FW lorem) " * 6 + ")", "words without phrases"),
        ("(SBAR (IN that) (NP (PRP it)) (VP (VBZ is)))", "misbuilt clause"),
        ("(SBAR (IN of) (S (NP (PRP it)) (VP (VBZ is))))", "misbuilt clause"),
    ],
)
def test_junk_is_left_out_of_training_alone(junk, reason, tmp_path, capsys):
    source, out = tmp_path / "in.trees", tmp_path / "out"
    source.write_text(f"(TOP {junk})\n(TOP (NP (NN 1999)))\n", "utf-8")
    main([str(source), str(out)])
    assert len(list(read_trees(out))) == 2
    assert "1 number_tag" in capsys.readouterr().err
    main([str(source), str(out), "--training"])
    assert out.read_text("utf-8") == "(TOP (NP (CD 1999)))\n"
    assert f"1 left out: {reason}" in capsys.readouterr().err


def test_raw_files_and_clean_trees_are_mended_alike(shared):
    from_raw = set(map(mend, read_trees(shared / "treebanks/masc/raw/dev")))
    assert from_raw >= set(map(mend, read_trees(shared / "treebanks/masc/dev.trees")))
