import gzip

import pytest
from hypothesis import given
from tree_strategies import odd_words, seeded, text_of, trees

from gardenpath.errors import GardenpathError
from gardenpath.trees.clean import clean_tree
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import parse_tree, read_located, read_trees

RAW = "(S-TPC=2 (NP-SBJ-1 (NNS Owls)) (VP (VBP are) (VP (VBN heard) (NP (-NONE- *-1)))))"
CLEAN = "(TOP (S (NP (NNS Owls)) (VP (VBP are) (VP (VBN heard)))))"


@pytest.fixture
def read(tmp_path):
    def read(text, name="bank.mrg", **options):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return [str(tree) for tree in read_trees(tmp_path / name, **options)]

    return read


@pytest.mark.parametrize(
    "text",
    [
        RAW,
        f"({RAW})",
        f"( {RAW} )",
        f"(TOP{RAW})",
        f"(ROOT {RAW})",
        f"(root {RAW})",
        f"(S1 {RAW})",
        f"(TOP (VROOT ( {RAW})))",
        f"( {RAW}\n  (ID owls,3))",
        RAW.replace(" ", "\r\n\t"),
        RAW.replace(" (", "\r\xa0 (").replace(")", " )"),
        RAW.replace(" (", "\n("),
        RAW.replace("(", "( "),
        f"\ufeff\n\n{RAW}\n \n",
        f"*x* Copyright (c) nobody :-( *x*\n# (\n;; (\n// (\n<S ID=7>\n{RAW}\n</S>",
        f"/*\n(NP (N old))\n*/\n/~* Owls are heard. *~/ {RAW}",
    ],
)
def test_every_layout_gives_the_same_tree(read, text):
    assert read(f"{text}\n{text}") == [CLEAN, CLEAN]


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("(UH Oh)", "(TOP (UH Oh))"),
        ("( (UH Oh) (. !))", "(TOP (UH Oh) (. !))"),
        ("(NP (NP (NNP San José)))", "(TOP (NP (NP (NNP San José))))"),
        ("(NP (NN a\u200ab\u2009))", "(TOP (NP (NN a\u200ab)))"),
        ("(S (`` “) ( (S (VB go))))", "(TOP (S (`` “) (S (VB go))))"),
        ("(X (SYM *) (RB *so*) (C 0) (CODE x))", "(TOP (X (SYM *) (RB *so*) (C 0) (CODE x)))"),
        ("(TOP (NN a) (ID b))", "(TOP (NN a) (ID b))"),
        (
            "(X (CC-2 a) (RB-TMP b) (VB-P c) (-LRB- [))",
            "(TOP (X (CC a) (RB b) (VB-P c) (-LRB- [)))",
        ),
        ("( (S (NP (-NONE- *))))", "(TOP)"),
        ("(S (-NONE--1 *))", "(TOP)"),
        ("(())", "(TOP)"),
        ("(TOP)", "(TOP)"),
        ("( (CODE <page 4>))", "(TOP)"),
        ("( (IP (CONJS 0) (P 0) (N-N 0) (NUM-N 0) (CD 0)) (ID a))", "(TOP (IP (NUM-N 0) (CD 0)))"),
        (
            "(S (ROOT (NN a)) (S1 (NN b)) (root (NN c)))",
            "(TOP (S (NN a) (S1 (NN b)) (root (NN c))))",
        ),
        ("( (META (NN a)) (SYM \\))", "(TOP (META (NN a)) (SYM \\))"),
        ("(NP (DT the) (NN (top)))", "(TOP (NP (DT the) (NN top)))"),
        ("(S (NP (NN (owls))) (VP (VBD fell)))", "(TOP (S (NP (NN owls)) (VP (VBD fell))))"),
        (
            "(S (NP-SBJ (*)) (SC (0)) (VB (see)) (CD (0)) (NNP (UN)) (NNP (BBC News)))",
            "(TOP (S (VB see) (CD 0) (NNP UN) (NNP BBC News)))",
        ),
        (
            "( (CP (WNP-1 0) (C 0) (CODE x) (NP;*SBJ* (NUM 0)) (NP-OB1 *T*-1) (P;x の)) (ID a))",
            "(TOP (CP (NP (NUM 0)) (P の)))",
        ),
    ],
)
def test_cleaning(raw, clean):
    assert str(parse_tree(raw)) == clean


def test_a_psd_file_is_corpus_search_without_ids(read):
    assert read("( (IP (NP-SBJ *pro*) (VB 行く)))", "a.PSD") == ["(TOP (IP (VB 行く)))"]


def test_function_tags_or_everything_can_be_kept(read):
    kept = CLEAN.replace("(S ", "(S-TPC ").replace("(NP ", "(NP-SBJ ")
    assert read(RAW, keep_function_tags=True) == [kept]
    assert read(RAW, clean=False) == [RAW]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(TOP (NN a)\n(TOP (NN b))\n", r"line 2: .*lacks a '\)'"),
        ("(NP (NN a)\n(NP (NN b))\n", "line 2: .*never closed"),
        ("(NP (NN a)))\n", "line 2: .*closes nothing"),
        ("(NP\r\n (NN a)\r\n (NN b)))", "line 4: .*closes nothing"),
        (")", "line 2: .*closes nothing"),
        ("(NP\n (NN a)\n loose (NN b))", "line 4: 'loose' has no tag"),
        ("(NP loose (NN b))", "line 2: 'loose' has no tag"),
        ("(NP (NN a)) loose", "line 2: 'loose' has no tag"),
        ("(NP\n (NN))", r"line 3: \(NN\) is empty"),
        ("(NP (DT the)\n (top))", r"line 3: \(top\) is empty"),
        ("(NP (NN a) (NN ()))", r"line 2: \(\) is empty"),
        ("(VROOT (NN a)\n(VROOT (NN b))\n", r"line 2: .*lacks a '\)'"),
        ("Plain text (not trees).", "line 2: expected a tree"),
        ("/* endless\n(NN a)", "line 2: end this comment"),
    ],
)
def test_a_malformed_tree_is_an_error_with_file_and_line(read, text, message):
    with pytest.raises(GardenpathError, match=rf"bank\.mrg, {message}"):
        read(f"(TOP (NN fine))\n{text}")


def test_each_tree_knows_its_line(tmp_path):
    path = tmp_path / "bank"
    path.write_text("\n(NN a) (NP\n (NN b)) (NN c)\n\n(NN d)")
    assert [place for _, place in read_located(path)] == [f"{path}, line {n}" for n in (2, 2, 3, 5)]


def test_a_folder_is_read_in_order_without_its_readme(tmp_path):
    (tmp_path / "01").mkdir()
    (tmp_path / ".git").mkdir()
    (tmp_path / "02.mrg").write_text("(NN c)")
    (tmp_path / "01/b.mrg.gz").write_bytes(gzip.compress(b"(NN b)"))
    (tmp_path / "01/a").write_text("(NN a)")
    (tmp_path / "01/loop").symlink_to(tmp_path)
    for name in ("ReadMe.1st", "LICENSE", "licence.txt", ".DS_Store", ".git/HEAD"):
        (tmp_path / name).write_text("not trees")
    found = read_trees([tmp_path, str(tmp_path / "01/a")])
    assert [tree.leaves() for tree in found] == [["a"], ["b"], ["c"], ["a"]]


def test_trees_are_read_whatever_their_name_and_the_rest_is_reported(tmp_path, caplog):
    (tmp_path / "license_agreements").mkdir()
    for name in ("changelog-2020.mrg", "license_agreements/a.mrg"):
        (tmp_path / name).write_text("(NN a)")
    (tmp_path / "README").write_text("(c) somebody")
    with caplog.at_level("INFO", "gardenpath"):
        assert len(list(read_trees(tmp_path))) == 2
    assert f"holds no trees: {tmp_path / 'README'}" in caplog.text


def test_a_file_of_bare_words_may_have_a_tree_of_one_long_word(read):
    found = read("(NP (NN (owl)))\n(NP (NN (barn owl)))\n(NP (NN owl))")
    assert found == [f"(TOP (NP (NN {word})))" for word in ("owl", "barn owl", "owl")]


GREYNIR = r"""( (META (ID-CORPUS 1.2)
        (URL http://example.org/a_(b))
        (COMMENT ))
  (S0 (NP-SUBJ (no_et_kk hestur (lemma hestur)
                                (exp_seg hest-ur))
      (grm \( (lemma \())
      (ao í dag (lemma í dag))
      (grm \)))))
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_greynirs_notes_are_not_words(read, end):
    clean = "(TOP (S0 (NP (no hestur) (grm -LRB-) (ao í) (ao dag) (grm -RRB-))))"
    text = GREYNIR.replace("\n", end) * 2
    assert read(text) == [clean] * 2
    assert "(NP-SUBJ (no_et_kk hestur)" in read(text, keep_function_tags=True)[0]
    with pytest.raises(GardenpathError, match="line 24: 'loose' has no tag"):
        read(text + GREYNIR.replace("(grm \\))", "loose"))


@pytest.mark.parametrize(("name", "count"), [("greynir", 30), ("icon", 1000)])
def test_raw_icelandic_and_indonesian_clean_to_the_published_trees(shared, name, count):
    cleaned = list(read_trees(shared / f"treebanks/{name}/raw"))
    published = set(read_trees(shared / f"treebanks/{name}/dev.trees", clean=False))
    assert len(cleaned) == count and set(cleaned) <= published


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(GardenpathError, match="no treebank file"):
        list(read_trees(tmp_path))


@pytest.mark.parametrize("text", ["", "(NN a) (NN b)"])
def test_a_string_must_hold_one_tree(text):
    with pytest.raises(GardenpathError, match="expected one tree"):
        parse_tree(text)


@seeded
@given(trees())
def test_a_clean_tree_reads_back_unchanged(tree):
    assert parse_tree(str(tree)) == tree


@seeded
@given(trees(odd_words))
def test_any_word_reads_back_as_one_leaf(tree):
    assert parse_tree(str(tree)).spans() == tree.spans()


@seeded
@given(text_of("(", ")", "(NP ", "(NN a)", "(TOP ", "(ID x)", "(-NONE- *)", "-1", "/*", "*/", "#"))
def test_any_text_gives_a_clean_tree_or_our_error(text):
    try:
        tree = parse_tree(text)
    except GardenpathError as error:
        assert "the text" in str(error)
    else:
        assert clean_tree(tree) == tree


def test_raw_craft_cleans_to_the_published_trees(shared):
    cleaned = set(read_trees(shared / "treebanks/craft/raw/dev"))
    published = set(read_trees(shared / "treebanks/craft/dev.trees", clean=False))
    assert published <= cleaned


def test_keyaki_loses_its_ids_and_empty_elements(shared):
    found = list(read_trees(shared / "treebanks/keyaki/dev"))
    assert len(found) == 221
    assert Tree("TOP") not in found
    assert not [word for tree in found for word, tag in tree.pos() if "*" in word or tag == "ID"]
