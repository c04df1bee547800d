"""CoNLL-U, subtitles and sheets; and files that are given under the wrong format."""

import json

import pytest
from commands import run
from fed_inputs import read, sentences
from hypothesis import given
from tree_strategies import seeded, text_of

import gardenpath
from gardenpath.errors import GardenpathError
from gardenpath.files.reading import PAUSE
from gardenpath.io.appearance import apparent_format


def row(number, form, tag="_"):
    return f"{number}\t{form}\t_\t_\t{tag}\t_\t_\t_\t_\t_\n"


CONLLU = "".join(
    [
        *("# sent_id = a 1\n", row("1-2", "Mary's"), row(1, "Mary", "NNP"), row(2, "'s", "JJ")),
        *(row("2.1", "unspoken"), "\n# text = #\n", row(1, "#"), row(2, "New York", "NNP")),
    ]
)
SRT = """1
00:00:01,000 --> 00:00:02,000
<i>Mary saw</i>

2
00:00:02,100 --> 00:00:03,000 X1:40
{\\an8}room
101

3
00:00:03,000 --> 00:00:04,000
- Go &amp; see
- No

4
01:00:00,000 --> 01:00:01,000
the end
"""
VTT = """WEBVTT - a film
Kind: captions

NOTE not
spoken

opening
00:01.000 --> 00:02.000 align:start
<v Ann>Mary saw room <00:01.500>101

00:02.000 --> 00:03.000
<v Bo>Go &amp; see
<v Ann>No

01:00:00.000 --> 01:00:01.000
the end
"""
SAMPLES = [
    ("conllu", CONLLU),
    ("subtitles", SRT),
    ("subtitles", VTT),
    ("trees", "*x* banner\n\n( (S\n  (NP (NNP Mary))\n  (VP (VBD fell))))\n"),
    ("trees", "(TOP (UH Oh))\n"),
    ("jsonl", '{"text": "Mary fell."}\n'),
    ("tagged", "Mary/NNP saw/VBD John/NNP ./.\n"),
]


@pytest.fixture
def parse(toy_model):
    def parse(stdin, *flags, status=0):
        result = run("parse", "-m", toy_model(), *flags, stdin=stdin)
        assert result.status == status, result.err
        return result

    return parse


def test_conllu_gives_its_words_and_on_request_their_tags(parse):
    first, second = parse(CONLLU, "--input=conllu", "--format=json", "--gold-tags").records
    assert (first["sent_id"], first["tokens"], first["tags"]) == (
        "a 1",
        ["Mary", "'s"],
        ["NNP", "JJ"],
    )
    assert second["tokens"] == ["#", "New York"] and "sent_id" not in second
    free = parse(CONLLU, "--input=conllu", "--format=json").records[0]
    assert free["tags"] == parse("Mary 's", "--input=tokens", "--format=json").records[0]["tags"]


def test_conllu_in_a_pipe_is_answered_at_its_blank_line():
    def blocks():
        yield from (row(1, "a"), PAUSE, row(2, "b"), "\n", PAUSE)
        raise TimeoutError

    assert next(sentences("conllu", blocks())).tokens == ["a", "b"]


@pytest.mark.parametrize("text", [SRT, VTT])
def test_subtitles_give_only_what_is_said(text):
    found = read("subtitles", text)
    said = ["Mary saw room 101", "Go & see", "No", "the end"]
    assert [" ".join(sentence.tokens) for sentence in found] == said
    assert found[-1].where == f"in, line {text.count(chr(10))}"


@pytest.mark.parametrize(("format", "text"), SAMPLES[:3])
@pytest.mark.parametrize(("old", "new"), [("\n", "\r\n"), ("\n", " \n"), ("\n\n", "\n\n\n")])
def test_a_file_as_people_save_it(format, text, old, new):
    saved = "\ufeff" + text.replace(old, new)
    assert [s.tokens for s in read(format, saved)] == [s.tokens for s in read(format, text)]
    assert apparent_format(saved) == format


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("conllu", row(1, "a") + row(3, "b"), "line 2: word 3 does not follow"),
        ("conllu", row(1, "a") + "2\tb\t_", "line 2: expected a word's number"),
        ("subtitles", "\nPlain prose.\n", "line 2: expected a subtitle's times"),
        ("subtitles", SRT.replace("03,000 --> 00", "03,000 --> x"), "line 11: expected"),
    ],
)
def test_a_bad_line_is_named(format, text, message):
    with pytest.raises(GardenpathError, match=f"in, {message}"):
        read(format, text)


@seeded
@given(text_of(row(1, "a"), row(2, "b"), "1", "0:01 --> 0:02", "WEBVTT", "NOTE", "- ", "<i>", "#"))
def test_any_text_gives_sentences_with_words_or_our_error(text):
    for format in ("conllu", "subtitles"):
        try:
            assert all(sentence.tokens for sentence in read(format, text))
        except GardenpathError as error:
            assert str(error).startswith("in, line")


@pytest.mark.parametrize(("format", "text"), SAMPLES)
def test_another_format_is_not_taken_for_prose(parse, format, text):
    refused = parse(text, status=1)
    assert f"--input {format} reads" in refused.err and not refused.out
    insisted = parse(text, "--input", "text")
    assert f"--input {format} reads" in insisted.err and insisted.out
    assert "looks like" not in parse(text, "--input", format).err


@pytest.mark.parametrize(
    "text",
    [
        "(I (for one) agree.)",
        "((door opens)) Hello.",
        "(A) First. (B) Second.",
        "1\nA chapter\n",
        "{Braces} and/or km/h.",
        "A tree such as\n(TOP (NN tea))\n",
    ],
)
def test_prose_may_resemble_them(text):
    assert apparent_format(text) is None


def test_a_readme_is_left_out_only_where_it_holds_no_data(parse, tmp_path):
    (tmp_path / "README.md").write_text("A corpus.\n")
    (tmp_path / "license-talks.conllu").write_text(CONLLU)
    result = parse("", tmp_path, "--input", "conllu")
    assert len(result.lines) == 2 and f"no CoNLL-U: {tmp_path / 'README.md'}" in result.err


SHEET = '\ufeffA title\r\nItem;Sentence\r\n1;"Mary fell; John saw. Go!"\r\n;\r\n2;\r\n'


def test_a_sheets_sentences_carry_their_rows(parse):
    flags = ("--column", "sentence", "--delimiter", ";")
    for input, lengths in (("text", [6, 2, 0]), ("lines", [8, 0]), ("tokens", [5, 0])):
        records = parse(SHEET, *flags, "--input", input).records
        assert [len(record["tokens"]) for record in records] == lengths
        assert [record["Item"] for record in records] == ["1"] * (len(lengths) - 1) + ["2"]
    assert "line 5: this row has no text" in parse(SHEET, *flags).err
    assert parse(SHEET, "--column", "sentence") == parse(SHEET, *flags)
    assert "--column" in parse(SHEET, "--delimiter", ";", status=1).err
    assert "--column" in parse(SHEET, *flags, "--input", "trees", status=1).err


def test_another_column_is_another_setting(parse, tmp_path):
    (sheet := tmp_path / "in.csv").write_text("a,b\nMary fell,John fell\n")
    assert "--column NAME" in parse("", sheet, status=1).err
    for column in "ab":
        parse("", sheet, "--column", column, "--out-dir", tmp_path / "out")
    assert json.loads((tmp_path / "out/in.csv.jsonl").read_text())["tokens"][0] == "John"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_offsets_are_into_the_file_as_python_opens_it(parse, toy_model, tmp_path, encoding):
    path = tmp_path / "in.txt"
    path.write_text("Mary fell.\r\nJohn fell.", encoding.replace("-sig", ""), newline="")
    path.write_bytes(b"\xef\xbb\xbf" * (encoding != "utf-16") + path.read_bytes())
    with path.open(encoding=encoding, newline="") as file:
        parses = gardenpath.load(toy_model()).parse_text(text := file.read())
    records = parse("", path, "--encoding", encoding, "--format=json").records
    assert [r["offsets"] for r in records] == [list(map(list, p.offsets)) for p in parses]
    [first, _] = parse("", path, "--encoding", encoding, "--format=json", "--input=lines").records
    assert text[slice(*first["offsets"][0])] == "Mary"
