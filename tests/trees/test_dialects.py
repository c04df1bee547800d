"""Treebanks that write lemmas into their words, or brackets with a backslash."""

import random

import pytest
from commands import run
from random_trees import random_tree, read_both_ways

from gardenpath import read_trees
from gardenpath.queries import treebanks
from gardenpath.trees.treebank import parse_tree


def psd(words, name="story,1"):
    leaves = " ".join(f"(W {word})" for word in words.split())
    return f"( (IP-MAT (NP-SBJ *pro*) (CODE {{COM:a-b}})\n\t{leaves})\n  (ID {name}))\n\n"


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("Þeir-hann sáu-sjá hest$-hestur $inn-hinn .-.", "Þeir sáu hest inn ."),
        ("Hann-hann fór-fara heim-heim", "Hann fór heim"),
        ("Efri-Á-efri-á Gull-Þóri-gullþórir Nýjavík-nýja-vík ,-,", "Efri-Á Gull-Þóri Nýjavík ,"),
        ("--- 5$-5$ $-$ a<dash/>b-a<dash/>b já ?-?", "- 5$ $ a-b já ?"),
        ("The well-known out-law $came to-day .", None),
        ("Ha-ha", None),
        ("Tut-tut tut-tut tut-tut", None),
        ("Good-bye , good-bye --- fare-well", None),
        ("well-fed half-witted good-for-nothings", None),
    ],
)
def test_lemmas_go_and_real_hyphens_stay(written, words):
    assert run("convert", "--format", "tokens", stdin=psd(written)).lines == [words or written]
    assert parse_tree(psd(written)).leaves() == (words or written).split()


def test_a_short_tree_has_lemmas_if_its_id_or_its_file_says_so(tmp_path):
    (path := tmp_path / "a.psd").write_text(psd("Já-já .-.") + psd("Fór-fara"), "utf-8")
    assert [tree.leaves() for tree in read_trees(path)] == [["Já", "."], ["Fór"]]
    assert "Já-já" in next(read_trees(path, clean=False)).leaves()
    assert "until --clean" in run("search", "W < Fór", path).err
    assert run("search", "--clean", "W < Fór", path).lines == ["(W Fór)"]
    assert parse_tree(psd("Fór-fara", "1900.SAGA.NAR-FIC,.1")).leaves() == ["Fór"]


ESCAPED = [
    (r"(S (-LRB- \() (NN a) (-RRB- \)))", "-LRB- a -RRB-"),
    (r"(S (\( \() (NN f\(x\)) (\) \)))", "-LRB- f-LRB-x-RRB- -RRB-"),
    (r"(S (LS 1\)) (NN a))", "1-RRB- a"),
    ("(S (LS 1\\))\n  (NN a)\n  (SYM :-\\))\n)", "1-RRB- a :--RRB-"),
    ("(S\n  (LST (LS 1\\)))\n  (NN a))", "1-RRB- a"),
    ("( (S (SYM :\\()\n  (NN a)))", ":-LRB- a"),
    (r"(S (SYM \) (NN one\))", "\\ one\\"),
    ("(S (NN a)\n  (SYM \\))", "a \\"),
    (" ( (S (SYM \\)\n     (NN a)))", "\\ a"),
    (r"(S (-LRB- \() (SYM \\))", "-LRB- \\\\"),
]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(("tree", "words"), ESCAPED)
def test_a_backslash_escapes_a_bracket_or_is_a_word(tree, words, end):
    text = f"{tree}\n{tree}\n".replace("\n", end)
    assert run("convert", "--format", "tokens", stdin=text).lines == [words] * 2


def test_the_fast_reader_agrees_on_backslashes():
    rng = random.Random(4)
    for _ in range(200):
        trees = [rng.choice([rng.choice(ESCAPED)[0].strip(), random_tree(rng)]) for _ in range(3)]
        text = "".join(f"{tree}\n" for tree in trees)
        fast, plain = read_both_ways(text, rng.choice([1, 7, 30, 1000]))
        assert fast == plain and len(plain) == 3, text


def test_a_backslash_that_is_a_word_needs_no_plain_reader(monkeypatch):
    monkeypatch.setattr(treebanks, "cleaned_arrays", None)
    fast, plain = read_both_ways("(S (SYM \\))\n(S (NN a))\n" * 9, 46)
    assert fast == plain and len(fast) == 18
