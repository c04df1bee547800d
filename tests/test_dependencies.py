"""One use of each library that parsing relies on. CI runs this at their lowest versions too."""

from pathlib import Path

import pytest
from commands import run
from documents import pdf

import gardenpath

TEXT = "The owl slept."
TREE = "(TOP (S (NP (DT The) (NN owl)) (VP (VBD slept)) (. .)))"


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_the_kernels(precision):
    assert str(gardenpath.load().parse(TEXT, precision=precision)) == TREE


def test_a_locked_output(tmp_path):
    assert run("parse", "-o", tmp_path / "out", stdin=TEXT).status == 0
    assert [path.read_text() for path in tmp_path.iterdir()] == [f"{TREE}\n"]


def test_markdown():
    assert run("parse", "--input", "markdown", stdin="The *owl* slept.[^1]").lines == [TREE]


def test_pdf():
    pytest.importorskip("pypdfium2")
    assert run("parse", "--input", "pdf", stdin=pdf([(72, 700, 12, TEXT)])).lines == [TREE]


def test_chat():
    pytest.importorskip("pylangacq")
    assert run("parse", "--input", "chat", stdin="*CHI:\tThe owl &-um slept .").lines == [TREE]


def test_textgrid():
    pytest.importorskip("praatio")
    [story] = gardenpath.read_documents(Path(__file__).parents[1] / "examples" / "story.TextGrid")
    assert story.text.startswith("the last ferry") and story.timings[1] == (4, 0.65, 0.95)


@pytest.mark.parametrize(("name", "library"), [("a.xlsx", "xlsxwriter"), ("a.parquet", "pyarrow")])
def test_a_sheet_written_and_read(tmp_path, name, library):
    pytest.importorskip(library)
    assert run("parse", "-o", tmp_path / name, stdin=TEXT).status == 0
    assert [d.text for d in gardenpath.read_documents(tmp_path / name, column="tree")] == [TREE]


def test_telling_the_language():
    german = "Wir sind gestern mit dem Zug gefahren. Das Wetter war leider sehr schlecht."
    assert "is in German" in run("complexity", stdin=german).err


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


def test_the_server():
    servers = pytest.importorskip("servers", exc_type=ImportError)
    with servers.running(["english"]) as server:
        [sentence] = servers.annotate(server, TEXT, annotators="parse").json()["sentences"]
        found = servers.requests.post(f"{server.url}/tregex?pattern=NP", TEXT).json()
    assert sentence["parse"] == TREE.replace("TOP", "ROOT")
    assert found["sentences"][0]["0"]["spanString"] == "The owl"
