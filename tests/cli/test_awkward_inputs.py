"""Each file in ../shared/inputs gives the result that its README names."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from commands import run
from model_files import FIXTURES

from gardenpath import GardenpathWarning, load, read_trees, train
from gardenpath.trees.treebank import parse_tree

GENERATIVE = FIXTURES / "format-1-generative.gp"


@pytest.fixture
def inputs(shared):
    return shared / "inputs"


@pytest.fixture(params=["generative", "lookahead"])
def model(request):
    return FIXTURES / f"format-1-{request.param}.gp"


@pytest.fixture
def parse(inputs, model):
    """Parses the named file, or else `text` in that file's format."""

    def parse(name, *flags, text=None, status=0):
        source = inputs / name if text is None else "-"
        format = name.split(".")[1].replace("mrg", "trees")
        result = run("parse", source, "-m", model, "--input", format, *flags, stdin=text or "")
        assert result.status == status, result.err
        return result

    return parse


def tokens_of(path):
    return [line.split() for line in path.read_text("utf-8").splitlines()]


def analyses(records):
    return [(record["tags"], record["spans"], record["logprob"]) for record in records]


def surprisal_rows(path, *flags):
    result = run("surprisal", path, "-m", GENERATIVE, *flags)
    assert result.status == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out), delimiter="\t"))


def test_brackets(parse, inputs, model):
    typed = tokens_of(inputs / "brackets.tokens")
    read_back = [parse_tree(line).leaves() for line in parse("brackets.tokens").lines]
    assert list(map(len, read_back)) == list(map(len, typed))
    records = parse("brackets.tokens", "--format=json").records
    assert [record["tokens"] for record in records] == typed
    assert [tree.leaves() for tree in load(model).parse_many(typed)] == typed
    unescaped = " ".join(typed[1]).replace("-LRB-", "(").replace("-RRB-", ")")
    twin = parse("brackets.tokens", "--format=json", text=unescaped).records
    assert analyses(twin) == analyses(records[1:2])


def test_blank_lines(parse):
    assert [bool(line) for line in parse("blank-lines.lines").lines] == [True, False, False, True]


def test_windows(parse, inputs):
    plain = "".join(" ".join(line) + "\n" for line in tokens_of(inputs / "windows.lines"))
    trees = parse("windows.lines").lines
    assert len(trees) == 3 and trees == parse("windows.lines", text=plain[1:]).lines


def test_latin_1(parse):
    assert re.search(r"latin1\.lines.*--encoding", parse("latin1.lines", status=1).err)
    _, second = parse("latin1.lines", "--encoding", "latin-1").lines
    assert "café" in second


def test_typography(parse, inputs):
    text = (inputs / "typography.text").read_text("utf-8")
    plain = text.translate(str.maketrans({"“": '"', "”": '"', "’": "'", "—": "--", "…": "..."}))
    records = parse("typography.text", "--format=json").records
    twins = parse("typography.text", "--format=json", text=plain).records
    assert analyses(records) == analyses(twins)
    tokens = [token for record in records for token in record["tokens"]]
    assert [text[start:end] for record in records for start, end in record["offsets"]] == tokens
    assert tokens[:4] == ["“", "We", "ca", "n’t"]
    assert {"https://example.org/a_(b)", "help@example.org", "—", "…"} <= set(tokens)
    assert [len(record["tokens"]) for record in records[-3:]] == [5, 8, 5]


def test_odd_tokens(parse, inputs):
    typed = tokens_of(inputs / "odd-tokens.tokens")
    records = parse("odd-tokens.tokens", "--format=json").records
    assert len(records) == 5 and [record["tokens"] for record in records] == typed
    picture = ElementTree.fromstring(parse("odd-tokens.tokens", "--format=svg").out)
    for tokens, group in zip(typed, picture, strict=True):
        assert [node.text for node in group.findall(".//{*}text")][-len(tokens) :] == tokens
    latex = parse("odd-tokens.tokens", "--format=latex").out
    assert all(f"[{{{leaf}}}]" in latex for leaf in (r"\&", r"\#", r"\textbackslash{}"))


def test_odd_tokens_in_a_page(inputs, tmp_path):
    line = " ".join(tokens_of(inputs / "odd-tokens.tokens")[3])
    assert run("explore", line, "-m", GENERATIVE, "-o", tmp_path / "page.html").status == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<script>alert" not in page and "&lt;" in page


def test_explore_does_not_take_a_file_s_name_for_a_sentence(tmp_path):
    (stimuli := tmp_path / "stimuli.txt").write_text("It fell.")
    assert "stimuli.txt is a file" in run("explore", stimuli, "-o", tmp_path / "page.html").err


def test_tags(parse):
    result = parse("tags.tagged", "--format=json")
    first, foreign, untagged = result.records
    assert first["tokens"] == ["Mix", "1/2", "cup", "and/or", "stir", "."]
    assert not {"DET", "NOUN", "VERB"} & set(foreign["tags"])
    assert (untagged["status"], untagged["tags"][0]) == ("ok", "DT")
    assert [result.err.count(f"'{name}'") for name in ("DET", "NOUN", "VERB", "token")] == [1] * 4


def test_dialects(inputs):
    tree = "(TOP (S (NP (NNP Ada)) (VP (VBD tried) (S (VP (TO to) (VP (VB sleep))))) (. .)))"
    assert run("convert", inputs / "dialects.mrg").lines == [tree] * 7


def test_shapes(inputs, tmp_path):
    """test_derivation.py takes them through their derivations."""
    shapes = inputs / "shapes.mrg"
    assert "New York" in list(read_trees(shapes))[5].leaves()
    with pytest.warns(GardenpathWarning, match=r"skipped 1 tree with no word.*line 7"):
        train(shapes, shapes, tmp_path / "m.gp", settings={"epochs": 1, "hidden": 8})


@pytest.mark.parametrize("name", ["unclosed.mrg", "overclosed.mrg"])
def test_malformed_trees(parse, name):
    assert f"{name}, line 2: " in parse(name, status=1).err


def test_prefixes(inputs):
    rows = surprisal_rows(inputs / "prefixes.lines")
    figures = [float(row["surprisal"]) for row in rows if int(row["token_id"]) <= 3]
    assert figures == figures[:3] * 3 and len(figures) == 9


def test_stimuli(inputs):
    rows = surprisal_rows(inputs / "stimuli.csv", "--column", "sentence")
    carried = {(row["sentence_id"], row["Item"], row["Condition"]) for row in rows}
    assert carried == {("1", "1", "ambiguous"), ("2", "1", "control")}
