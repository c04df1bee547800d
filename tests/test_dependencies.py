"""One use of each library that parsing relies on. CI runs this at their lowest versions too."""

import pytest
from commands import run

import gardenpath

TEXT = "The owl slept."
TREE = "(TOP (S (NP (DT The) (NN owl)) (VP (VBD slept)) (. .)))"


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_the_kernels(precision):
    assert str(gardenpath.load().parse(TEXT, precision=precision)) == TREE


def test_a_locked_output(tmp_path):
    assert run("parse", "-o", tmp_path / "out", stdin=TEXT).status == 0
    assert [path.read_text() for path in tmp_path.iterdir()] == [f"{TREE}\n"]


def test_spacy():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("gardenpath", config={"subbatch_max_tokens": 500})
    assert [f"(TOP {doc[:]._.parse_string})" for doc in nlp.pipe([TEXT])] == [TREE]


def test_nltk():
    nltk = pytest.importorskip("nltk")
    from gardenpath.integrations.nltk import NLTKParser

    assert NLTKParser().parse_one(TEXT) == nltk.Tree.fromstring(TREE)


def test_dask():
    pytest.importorskip("distributed")
    assert run("parse", "--cluster", "local", "--threads", 1, stdin=TEXT).lines == [TREE]
