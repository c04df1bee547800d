"""`gardenpath search` and `gardenpath complexity`."""

import csv
import io
import json

import pytest
from commands import run

from gardenpath.queries import treebanks
from gardenpath.tregex import matching

TREEBANK = """\
( (S (NP-SBJ-1 (DT The) (NN owl))
     (VP (VBD was) (VP (VBN seen) (NP (-NONE- *-1)) (PP (IN by) (NP-LGS (NNS mice)))))
     (. .)))
( (S (NP-SBJ (PRP They)) (VP (VBD hid)) (. .)))
"""
ESSAY = """\
(TOP (S (S (NP (PRP I)) (VP (VBP think) (SBAR (IN that) (S (NP (NNS owls)) (VP (VBP hunt))))))
  (, ,) (CC but) (S (NP (ADJP (RB well) (HYPH -) (VBN fed)) (JJ old) (NNS cats))
  (VP (VP (VBP sleep)) (CC and) (VP (VBP purr)))) (. .)))
(TOP (SQ (VBZ Is) (NP (PRP it)) (ADJP (JJ so)) (. ?)))
(TOP (FRAG (NP (NML (NN oil) (CC and) (NN gas)) (NNS prices))))
(TOP)
"""
COUNTS = {"W": 20, "S": 3, "VP": 4, "C": 5, "T": 4, "DC": 1, "CT": 1, "CP": 1, "CN": 2}
TEXT = "It rained.\n\nThe  old owl\nate the mice. We left."
SUBJECT = "NP > S <- NN=noun"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def written(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return name

    return written


def table(done):
    assert done.status == 0, done.err
    return list(csv.DictReader(io.StringIO(done.out, newline=""), delimiter="\t"))


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_each_matching_subtree_is_printed_on_a_line():
    assert run("search", "/SBJ/ > (S > ROOT)", stdin=TREEBANK).lines == [
        "(NP-SBJ-1 (DT The) (NN owl))",
        "(NP-SBJ (PRP They))",
    ]
    assert run("search", "NP", stdin=TREEBANK).lines == ["(NP (-NONE- *-1))"]
    assert len(run("search", "--clean", "NP", stdin=TREEBANK).lines) == 3
    assert run("search", "VP < /VB/=v", "--node", "v", stdin=TREEBANK).lines[1] == "(VBN seen)"
    assert len(run("search", "/SBJ/ < __=a", "--every", stdin=TREEBANK).lines) == 3


def test_counts_are_by_file_and_per_thousand_words(write):
    files = write("a.mrg", TREEBANK), write("empty.mrg", "")
    assert run("search", "@NP", "--count", *files).lines == [
        "file\tsentences\twords\tmatches\tper_1000",
        "a.mrg\t2\t8\t4\t500.0000",
        "empty.mrg\t0\t0\t0\tNA",
    ]
    [row] = run(
        "search", "/SBJ/ < __=a", "--every", "--count", "--format", "json", files[0]
    ).records
    assert row["matches"] == 3


def test_a_concordance_lines_up_and_leaves_out_empty_elements(write):
    done = run("search", "/VB/=v", write("a.mrg", TREEBANK), "--format", "kwic", "--context", 9)
    assert done.lines == [
        " The owl [was] seen by \ta.mrg:1:2-3\tv=was",
        " owl was [seen] by mice \ta.mrg:1:3-4\tv=seen",
        "    They [hid] .\ta.mrg:2:1-2\tv=hid",
    ]


def test_sentences_are_numbered_across_batches(monkeypatch):
    monkeypatch.setattr(treebanks, "BATCH_CHARACTERS", 1)
    rows = table(run("search", "PRP", "--format", "tsv", stdin=TREEBANK * 300))
    assert [int(row["sentence"]) for row in rows] == list(range(2, 601, 2))


def test_text_is_parsed_and_shown_as_typed(write):
    arguments = "search", SUBJECT, "--input", "text", write("a.txt", TEXT), "--format"
    [hit] = run(*arguments, "json").records
    assert TEXT[hit["start_char"] : hit["end_char"]] == hit["text"] == "The  old owl"
    assert cells([hit], "file", "sentence", "left", "right", "noun", "noun_start") == [
        ("a.txt", 2, "", "\nate the mice.", "owl", 2)
    ]
    assert table(run(*arguments, "tsv")) == [{key: str(value) for key, value in hit.items()}]
    [line] = run(*arguments, "kwic").lines
    assert line.strip() == "[The old owl] ate the mice.\ta.txt:2:12-24\tnoun=owl"


def test_our_json_is_searched_with_its_offsets_and_fields():
    documents = "".join(json.dumps({"id": n, "text": TEXT}) + "\n" for n in (7, 7, 8))
    parsed = run("parse", "--input", "jsonl", stdin=documents).out
    columns = "sentence", "text", "start_char", "id"
    direct = table(run("search", SUBJECT, "--input", "jsonl", "--format", "tsv", stdin=documents))
    later = table(run("search", SUBJECT, "--format", "tsv", stdin=parsed))
    assert cells(later, *columns) == cells(direct, *columns)
    assert cells(later, "sentence", "id") == [("2", "7"), ("5", "7"), ("8", "8")]
    direct = run("complexity", "--input", "jsonl", stdin=documents)
    assert run("complexity", "--input", "trees", stdin=parsed) == direct
    assert cells(table(direct), "row", "S", "id") == [
        ("1", "3", "7"),
        ("2", "3", "7"),
        ("3", "3", "8"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\nsubject: /SBJ/\nwords: VP\n    < VBN\n",
        "\ufeff\r\nsubject\t/SBJ/\r\nwords\tVP < VBN\r\n\r\n",
        "  subject:/SBJ/\r  words:\r  VP < VBN",
    ],
)
def test_named_patterns_run_in_one_pass(write, text):
    arguments = "search", "--patterns", write("mine.txt", text), write("a.mrg", TREEBANK)
    assert [line.split("\t")[0] for line in run(*arguments).lines] == [
        "subject",
        "words",
        "subject",
    ]
    assert cells(table(run(*arguments, "--count")), "words", "subject", "pattern_words") == [
        ("8", "2", "1")
    ]
    rows = table(run(*arguments, "--only", "words", "--format", "tsv"))
    assert cells(rows, "pattern", "text") == [("words", "seen by mice")]


@pytest.mark.parametrize(
    ("arguments", "patterns", "message"),
    [
        (["search"], "", "give a pattern"),
        (["search", "NP <"], "", "character 5: expected a label"),
        (["search", "NP", "--count", "--format", "kwic"], "", "--count writes a table"),
        (["search", "NP", "--node", "x"], "", "no node is named x"),
        (["search", "NP", "--context", "-1"], "", "--context takes"),
        (["search", "NP", "a"], "", "--input text"),
        (["search", "NP", "a.jsonl", "--input", "trees"], "", "give --input jsonl"),
        (["search", "--patterns", "p"], "", "p has no pattern"),
        (["search", "--patterns", "p"], "NP < PP", "p, line 1: start with a name"),
        (["search", "--patterns", "p"], "a: NP\na: VP", "p, line 2: a is taken"),
        (["search", "--patterns", "p"], "a: NP\nb: VP <", "line 2, pattern b, character 5"),
        (["search", "--patterns", "p", "--only", "b"], "a: NP", "choose among a"),
        (["search", "--patterns", "p", "-o", "p"], "a: NP", "same file"),
        (["complexity", "--patterns", "p"], "MLS: NP", "MLS is a column"),
    ],
)
def test_bad_input_gets_one_clear_error(write, arguments, patterns, message):
    write("p", patterns), write("a", TEXT), write("a.jsonl", '{"text": "Hello."}')
    done = run(*arguments)
    assert (done.status, done.out) == (1, "")
    assert message in done.err


def test_what_came_before_a_fault_is_printed(monkeypatch):
    done = run("search", "PRP", stdin=TREEBANK + "(S (NP")
    assert done.lines == ["(PRP They)"] and "line 5" in done.err
    monkeypatch.setattr(matching, "MOST_STEPS", 100)
    done = run("search", "__=a .. ~a", stdin="(X (Y z))\n" + TREEBANK)
    assert done.status == 1 and "sentence 2: the pattern takes more than 100 steps" in done.err


def test_the_nine_counts_and_their_ratios():
    [row] = run("complexity", "--input", "trees", "--format", "json", stdin=ESSAY).records
    assert {name: row[name] for name in COUNTS} == COUNTS
    assert cells([row], "MLS", "MLT", "MLC", "DC/C", "CN/T") == [(6.6667, 5, 4, 0.2, 0.5)]
    assert len(row) == 2 + 9 + 14 + 4


@pytest.mark.parametrize(
    ("patterns", "changed"), [("l2sca", {}), ("l2sca-2010", {"W": 19, "CP": 2})]
)
def test_search_traces_each_count(patterns, changed):
    [row] = table(run("complexity", "--input", "trees", "--patterns", patterns, stdin=ESSAY))
    names = [line.split()[0] for line in run("search", "--patterns", patterns, stdin=ESSAY).lines]
    for name, count in (COUNTS | changed).items():
        assert int(row[name]) == names.count(name) == count


def test_depths_leave_out_punctuation_and_empty_elements():
    """Yngve: 2 1 1 1 1 0 and 1 0. Frazier: S NP VP VP PP NP, and S NP VP. Heights: 7 and 4."""
    [row] = table(run("complexity", "--input", "trees", stdin=TREEBANK))
    assert [float(row[name]) for name in ("yngve", "frazier", "height")] == [7 / 8, 10 / 8, 5.5]


def test_every_document_gets_a_row_and_a_ratio_over_zero_is_na(write):
    write("essays/a.txt", TEXT), write("essays/b.txt", "")
    rows = table(run("complexity", "essays"))
    assert cells(rows, "S", "MLS") == [("3", "3.3333"), ("0", "NA")]
    sheet = write("s.csv", 'name,essay,W\nAl,"It rained. We left.",x\nBo,,y\nCy,Go home.,z\n')
    rows = table(run("complexity", sheet, "--column", "essay"))
    assert cells(rows, "row", "name", "W", "input_W", "MLS") == [
        ("1", "Al", "4", "x", "2.0000"),
        ("2", "Bo", "0", "y", "NA"),
        ("3", "Cy", "2", "z", "2.0000"),
    ]
    assert cells(
        table(run("search", "VB", sheet, "--column", "essay", "--format", "tsv")), "name"
    ) == [("Cy",)]


def test_fields_that_come_late_or_are_not_strings_are_carried():
    documents = '{"text": "We left."}\n{"text": null, "tags": [1, "é"], "note": "a\\tb\\r"}\n'
    rows = table(run("complexity", "--input", "jsonl", stdin=documents))
    assert cells(rows, "S", "tags", "note") == [("1", "NA", "NA"), ("0", '[1, "é"]', "a\tb\r")]
