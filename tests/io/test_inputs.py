import contextlib
import json

import pytest
from fed_inputs import read, sentences
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import seeded

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import PAUSE, split_lines
from gardenpath.io import input_file

PIECES = ["Go", "on", ".", " ", "\n", "\r\n", "\n\n", "/", "(", ")", "\u200b", "\u2060", "é", "{"]
PIECES += ['{"text": "Go on."}', "(X y)", '"', "\t"]


def tokens(format, *blocks):
    return [list(sentence.tokens) for sentence in read(format, *blocks)]


def outcome(format, *blocks):
    try:
        return read(format, *blocks)
    except GardenpathError as error:
        return str(error)


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_input_gives_sentences_or_our_error_however_it_is_cut(pieces):
    for format in ("text", "lines", "tokens", "tagged", "trees", "jsonl", "conllu", "subtitles"):
        assert outcome(format, *pieces) == outcome(format, "".join(pieces))


@seeded
@given(st.lists(st.sampled_from([*PIECES, PAUSE, "Yes.\n"]), max_size=25))
def test_running_text_has_true_offsets_and_lines_through_pauses(pieces):
    text = "".join(pieces)
    for sentence in read("text", *pieces):
        assert [text[start:end] for start, end in sentence.offsets] == sentence.tokens
        line = text.count("\n", 0, sentence.offsets[0][0]) + 1
        assert sentence.where == f"in, line {line}"


def test_a_long_line_comes_in_parts():
    assert list(split_lines(["ab", "cd", "e\nf", "g"], 3)) == ["abcd", "e\n", "fg"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("It was\n", "late.\n"), ("Ask Dr.\n", "Lee.\n"), ("Go (or not.\n", "Run) now.\n")],
)
def test_a_pause_within_a_sentence_does_not_end_it(first, second):
    [sentence] = read("text", first, PAUSE, second)
    assert [sentence] == read("text", first + second)


@pytest.mark.parametrize("line", ["It rained.\n", "Stop. Did it?\r\n", "He said “go.”\n"])
def test_a_pause_after_a_stop_gets_the_sentences_without_more_input(line):
    def blocks():
        yield from (line, PAUSE)
        raise TimeoutError

    found = []
    with contextlib.suppress(TimeoutError):
        for sentence in sentences("text", blocks()):
            found.append(sentence)
    assert found == read("text", line)


@pytest.mark.parametrize("format", ["lines", "tokens", "tagged"])
@pytest.mark.parametrize("blank", ["\ufeff", "\u200b", " \u200d\u2060\t", "\u200c\u00a0"])
def test_an_invisible_line_is_blank(format, blank):
    assert tokens(format, f"a\n{blank}\nb") == [["a"], [], ["b"]]
    assert tokens("text", f"a\n{blank}\nb") == [["a"], ["b"]]


@pytest.mark.parametrize("format", ["text", "lines", "tokens", "tagged"])
def test_files_joined_with_cat_lose_their_byte_order_marks(format):
    assert tokens(format, "a\n\n\ufeffb\n")[-1] == ["b"]


@pytest.mark.parametrize("format", ["text", "lines"])
def test_colour_codes_and_control_characters_are_spaces_in_typed_text(format):
    [sentence] = read(format, "\x1b[01;31m\x1b[KGo\x1b[m on\0\0.\x1a")
    assert (sentence.tokens, sentence.offsets[0]) == (["Go", "on", "."], (11, 13))


def test_the_last_slash_separates_word_from_tag():
    [sentence] = read("tagged", "3/4/CD his/her/PRP$ //SYM bare / end/ /x\n")
    assert sentence.tokens == ["3/4", "his/her", "/", "bare", "/", "end/", "/x"]
    assert sentence.tags == ["CD", "PRP$", "SYM", None, None, None, None]


def test_only_running_text_may_have_a_line_past_the_limit(monkeypatch):
    monkeypatch.setattr(input_file, "LONGEST_LINE", 50)

    def endless():
        yield "Fine.\n"
        while True:
            yield "Go on. "

    with pytest.raises(GardenpathError, match=r"in, line 2: .* 50 characters.*--input text"):
        list(sentences("tokens", endless()))
    found = sentences("text", endless())
    assert [next(found).text for _ in range(3)] == ["Fine.", "Go on.", "Go on."]


def test_a_document_gives_its_fields_to_each_sentence():
    lines = [{"id": 1, "text": "Go on. Stop."}, {"id": 2, "text": " "}, {"text": None, "id": 3}]
    sentences = read("jsonl", "\n\n".join(map(json.dumps, lines)))
    assert [(s.text, s.carried["id"], s.where) for s in sentences] == [
        ("Go on.", 1, "in, line 1"),
        ("Stop.", 1, "in, line 1"),
        ("", 2, "in, line 3"),
        ("", 3, "in, line 5"),
    ]
    assert sentences[1].offsets == [(7, 11), (11, 12)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "cut', "not JSON"),
        ("{", "one object on one line"),
        ('[{"text": "a"}]', "this is a list"),
        ('{"Text": "a", "id": 1}', "no field 'text' .it has 'Text', 'id'.*--field"),
        ('{"text": 7}', "holds a number"),
        ('{"n": ' + "9" * 5000 + "}", "too many digits"),
        ('{"text": "a", "n": ' + "[" * 300 + "]" * 300 + "}", "200 levels"),
        ("[" * 100_000, "200 levels"),
    ],
    ids=range(8),
)
def test_a_bad_document_is_named(line, message):
    with pytest.raises(GardenpathError, match=f"in, line 2: .*{message}"):
        read("jsonl", '{"text": "Fine."}\n' + line)
