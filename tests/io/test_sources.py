"""Which files a command reads, in which format, and what becomes of one that fails."""

import csv
import errno
import io
import os
import re
import select
import sys
from pathlib import Path

import pytest
from commands import run
from documents import docx

import gardenpath
from gardenpath.cli.main import main
from gardenpath.files.reading import PAUSE, read_blocks

PROSE = "The owl slept. We left early."
GERMAN = "Wir sind gestern mit dem Zug nach Hause gefahren. Das Wetter war leider sehr schlecht."
TREE = "(TOP (S (NP (PRP We)) (VP (VBD left)) (. .)))\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d").mkdir()


def write(**files):
    for name, text in files.items():
        Path("d", name.replace("_", ".")).write_text(text, "utf-8")


def rows(done, *columns, status=0):
    assert done.status == status, done.err
    table = csv.DictReader(io.StringIO(done.out, newline=""), delimiter="\t")
    return [tuple(Path(row[c]).name if "file" in c else row[c] for c in columns) for row in table]


def test_every_command_reads_a_mixed_folder():
    write(a_txt=PROSE, b_MD=f"**{PROSE}**", c_html=f"<p>{PROSE}</p><script>a b</script>")
    Path("d/d.docx").write_bytes(docx(f"<p><r><t>{PROSE}</t></r></p>"))
    write(**{"~$d_docx": "lock", "e_png": "picture"})
    names = ["a.txt", "b.MD", "c.html", "d.docx"]
    done = run("complexity", "d")
    assert rows(done, "file", "W", "S") == [(name, "6", "2") for name in names]
    assert "~$d.docx" in done.err and "e.png" in done.err
    assert rows(run("search", "NP", "d", "--count"), "matches") == [("2",)] * 4
    assert run("parse", "d").out == run("parse", stdin=PROSE).out * 4
    figures = rows(run("surprisal", "d", "--beam", 2), "source_file", "token", "surprisal")
    assert figures == [(name, *row[1:]) for name in names for row in figures[:6]]
    assert run("parse", "d", "--out-dir", "out").status == 0
    assert {path.read_text() for path in Path("out").glob("*.trees")} == {
        run("parse", stdin=PROSE).out
    }
    assert [d.text.strip() for d in gardenpath.read_documents("d")] == [PROSE] * 4


def test_the_marks_of_a_typed_list_change_no_figure():
    items = ["Bring a coat, because it may rain.", "Two pencils", "We leave at six."]
    lists = {"a_md": "- ", "b_txt": "- ", "c_txt": "\u2022\t", "d_txt": "{}. ", "e_txt": "({}) "}
    for name, mark in lists.items():
        write(**{name: "".join(f"{mark.format(n)}{item}\n\n" for n, item in enumerate(items, 1))})
    figures = [line.split("\t")[1:] for line in run("complexity", "d").lines[1:]]
    assert figures == figures[:1] * 5 and figures[0][1] == "13"


def test_a_sheet_may_lie_among_other_files():
    write(a_txt=PROSE, b_csv=f"id,s\n7,{PROSE}\n", c_trees=TREE, d_txt="id\ts\n8\tGo home.\n")
    assert rows(run("complexity", "d", "--column", "s"), "file", "W", "id") == [
        ("a.txt", "6", "NA"),
        ("b.csv", "6", "7"),
        ("c.trees", "2", "NA"),
        ("d.txt", "2", "8"),
    ]


def test_input_text_reads_anything_as_text():
    write(a_md="Go **on**.")
    assert "**" in run("parse", "d/a.md", "--input", "text").out


@pytest.mark.parametrize(
    ("text", "format"),
    [("<!DOCTYPE html>\n<p>Go.", "html"), ("{\\rtf1 Go.}", "rtf"), ("@Begin\n*CHI:\tgo .", "chat")],
)
@pytest.mark.parametrize("command", ["parse", "complexity", "surprisal"])
def test_markup_in_a_pipe_is_not_scored_and_the_advice_works(command, text, format):
    done = run(command, stdin=text)
    assert (done.status, done.out) == (1, "") and f"--input {format} reads" in done.err
    assert run(command, "--input", format, stdin=text).status == 0


def test_hits_in_markup_have_their_prose_and_their_offsets_in_the_file():
    write(a_md=(text := "# Owls\n\nThe **old** [owl](http://a.example) slept."))
    [hit] = run("search", "NP < JJ", "d", "--format", "json").records
    assert (hit["text"], hit["right"]) == ("The old owl", " slept.")
    assert text[hit["start_char"] : hit["end_char"]] == "The **old** [owl"
    [document] = gardenpath.read_documents("d/a.md")
    parse = gardenpath.load().parse_text(document)[1]
    assert [text[slice(*document.locate(*span))] for span in parse.offsets] == parse.leaves()


def test_a_readme_beside_a_treebank_is_not_searched():
    write(a_mrg=TREE, b_txt=TREE, README_md="We made these.")
    assert run("search", "PRP", "d").lines == ["(PRP We)"] * 2


@pytest.mark.parametrize("command", [["complexity"], ["search", "NP", "--count"]])
def test_an_unreadable_file_costs_only_its_own_row(command):
    write(a_txt=PROSE, b_docx="no archive", d_trees=TREE + "(S (NP", e_txt=PROSE)
    Path("d/c.txt").write_bytes(b"We left.\n\n" * 5000 + b"caf\xe9")
    done = run(*command, "d")
    assert rows(done, "file", status=1) == [("a.txt",), ("e.txt",)]
    assert all(name in done.err for name in ("b.docx", "c.txt", "d.trees", "3 of 5 files"))
    assert run(*command, "d", "-o", "t.tsv").status == 1 and Path("t.tsv").read_text() == done.out
    assert rows(run(*command, "d", "--strict"), "file", status=1) == [("a.txt",)]


@pytest.mark.parametrize("output", ["t.tsv", "t.csv", "t.xlsx"])
def test_our_own_outputs_in_a_folder_are_left_out(output):
    write(a_txt=PROSE)
    for _ in range(2):
        assert run("complexity", "d", "-o", f"d/{output}").status == 0
        assert run("parse", "d", "--out-dir", "d").status == 0
    for flags in ([], ["--input", "trees"]):
        Path("d", output).unlink() if flags else None
        done = run("complexity", "d", *flags)
        assert rows(done, "W") == [("6",)] and "left out" in done.err


@pytest.mark.parametrize(
    "command",
    [
        "parse d/a.txt -o d/a.trees",
        "parse d -o d/all.trees",
        "parse d -o d/all.jsonl",
        "parse d -o d/all.csv",
        "complexity d -o d/results.txt",
    ],
)
def test_an_output_under_any_name_is_not_counted_again(command):
    write(a_txt=PROSE)
    for _ in range(2):
        assert run(*command.split()).status == 0
    assert rows(run("search", "NP", "d", "--count"), "file") == [("a.txt",)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a_md", "\tThe owl slept.\n\n    We left early.\n\nnow\n\n    x = f(a, b)\n"),
        (
            "a_html",
            '<div title="header">Page</div><p>The owl slept<sup>1</sup>. We left early now.',
        ),
        ("a_xml", "<p>The owl <NS><i>sleep</i><c>slept</c></NS>. We left early now.</p>"),
        (
            "a_vtt",
            "WEBVTT\n\n00:01.000 --> 00:02.000\nthe<00:01.200><c> owl</c><c> slept</c>\n\n"
            "00:02.000 --> 00:02.010\nthe owl slept\n\n"
            "00:02.010 --> 00:03.000\nthe owl slept\nwe<00:02.200><c> left early now</c>\n",
        ),
    ],
)
def test_each_word_of_the_prose_counts_once(name, text):
    write(**{name: text})
    [document] = gardenpath.read_documents("d")
    assert re.fullmatch(r"the owl sle(pt|ep)\W+we left early\W+now\W*", document.text.lower())


def test_short_foreign_files_are_found_between_english_ones():
    foreign = ["Il cane dorme.", "La ragazza legge.", "Noi mangiamo adesso.", "Oggi piove molto."]
    for number, text in enumerate(foreign):
        write(**{f"{number}a_txt": text, f"{number}b_txt": "She said that it was late."})
    assert {name[1] for (name,) in rows(run("complexity", "d"), "file", status=1)} == {"b"}
    assert run("complexity", stdin="El perro come pan. La niña lee.").status == 1


def test_an_output_may_replace_ours_but_not_an_input():
    write(a_txt=PROSE, b_txt=PROSE)
    assert "same file" in run("parse", "d", "-o", "d/b.txt").err
    for _ in range(2):
        assert run("parse", "d", "-o", "d/all.trees").status == 0
    assert Path("d/all.trees").read_text().count("\n") == 4


def test_after_a_change_of_format_each_input_is_searched_once():
    write(a_txt=PROSE)
    for format in ("brackets", "json", "draw"):
        run("parse", "d", "--out-dir", "out", "--format", format)
    for given in (["out"], sorted(Path("out").glob("a*"))):
        assert rows(run("search", "NP", "--count", *given), "file", "matches") == [
            ("a.txt.jsonl", "2")
        ]


@pytest.mark.parametrize("flags", [["--column", "a"], ["--column", "a", "--column", "b"]])
@pytest.mark.parametrize("cells", ["text", "lines"])
def test_documents_survive_the_json_of_parse(flags, cells):
    sheet = 'a,b\nGo.,Go.\n"     We left.",Go.\nGo.,Go.\n' if flags[2:] else "a\nGo.\n     Go on.\n"
    flags = [*flags, "--input", cells]
    direct = run("complexity", *flags, stdin=sheet)
    assert (
        run("complexity", "--input", "trees", stdin=run("parse", *flags, stdin=sheet).out) == direct
    )
    assert len(direct.lines) == 1 + (6 if "b" in flags else 2)


def test_files_and_transcripts_survive_it_too():
    pytest.importorskip("pylangacq")
    write(a_txt=PROSE, b_cha="@Begin\n*MOT:\tgo home .\n*CHI:\tno .\n@End\n", c_txt=PROSE)
    parsed = run("parse", "d", "--format", "json").out
    later = rows(run("complexity", "--input", "trees", stdin=parsed), "file", "row", "W")
    assert later == rows(run("complexity", "d"), "file", "row", "W")
    assert later[1] == ("b.cha", "NA", "3")


def test_a_speaker_need_only_be_in_one_transcript():
    pytest.importorskip("pylangacq")
    write(a_cha="*MOT:\tgo home .\n*CHI:\tno .\n", b_cha="*CHI:\tI want that .\n")
    assert rows(run("complexity", "d", "--speaker", "mot"), "W") == [("2",), ("0",)]
    assert rows(run("complexity", "d", "--speaker", "MOT,CHI"), "W") == [("3",), ("3",)]
    done = run("complexity", "d", "--speaker", "FAT")
    assert (done.status, done.out) == (1, "") and "MOT, CHI" in done.err
    assert "--speaker needs" in run("parse", "--speaker", "CHI", stdin=PROSE).err


@pytest.mark.parametrize("command", [["complexity"], ["surprisal", "--beam", "2"]])
@pytest.mark.parametrize("text", [GERMAN, f"{GERMAN}\n" * 300])
def test_another_language_is_refused(command, text):
    done = run(*command, stdin=text)
    assert (done.status, done.out) == (1, "") and "German, not English" in done.err
    assert run(*command, "--any-language", stdin=GERMAN).status == 0


def test_short_files_show_their_language_together():
    words = GERMAN.split()
    write(**{f"{n}_txt": " ".join(words[n : n + 2]) + "." for n in range(0, len(words), 2)})
    for command in ("complexity", "surprisal"):
        done = run(command, "d")
        assert (done.status, done.out) == (1, "") and "not English" in done.err
    assert "0.txt has text that is in" in run("parse", "d").err


def test_english_beside_another_language_keeps_its_figures():
    english = "The borogoves were slithy, and they gimbled in the wabe."
    write(a_txt=english, b_txt=GERMAN)
    assert rows(run("complexity", "d"), "file", status=1) == [("a.txt",)]
    done = run("parse", "d")
    assert (done.status, len(done.lines)) == (0, 3)
    assert "b.txt" in done.err and "a.txt" not in done.err
    sheet = f"n\ts\n1\t{GERMAN}\n2\t{english}\n"
    assert rows(run("complexity", "--column", "s", stdin=sheet), "W", status=1) == [
        ("NA",),
        ("10",),
    ]
    figures = rows(run("surprisal", "--column", "s", "--beam", 2, stdin=sheet), "n", "surprisal")
    assert all((figure == "NA") == (n == "1") for n, figure in figures)


def test_python_refuses_another_language_and_a_list_of_sentences():
    with pytest.raises(gardenpath.GardenpathError, match="any_language=True"):
        gardenpath.load("english-incremental").surprisal(GERMAN)
    parser = gardenpath.load()
    for sentences in (["It rained.", "We left."], ["it rained", "we left"], ["Oh!", "We left."]):
        with pytest.raises(gardenpath.GardenpathError, match="parse_many"):
            parser.parse(sentences)
    for tokens in (["New York", "beat", "Los Angeles"], ["New York"], ["Lee", "et al.", "agree"]):
        assert parser.parse(tokens).leaves() == tokens


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("distil --from spanish -o m.gp", "--teacher"),
        ("distil --from spanish --teacher english -o m.gp", "cannot teach"),
        ("surprisal -m spanish", "--preset incremental"),
        ("parse -m spanish --rerank spanish", "generative model"),
    ],
)
def test_no_english_model_is_advised_or_taken_for_another_language(arguments, message):
    done = run(*arguments.split(), stdin="Hola.")
    assert done.status == 1 and message in done.err and "english-" not in done.err


def test_a_pipe_that_cannot_be_asked_has_no_pauses(monkeypatch):
    """As where `select` takes only sockets."""

    def refuse(*_):
        raise OSError("not a socket")

    monkeypatch.setattr(select, "select", refuse)
    reading, writing = os.pipe()
    os.write(writing, b"Go on.\n"), os.close(writing)
    with io.TextIOWrapper(os.fdopen(reading, "rb")) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        answered = []
        assert PAUSE not in list(read_blocks("-", before_waiting=lambda: answered.append(1)))
    assert answered


def test_an_output_folder_on_another_drive(monkeypatch):
    def refuse(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    write(a_txt=PROSE)
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", refuse)
        runs = [run("parse", "d", "--out-dir", "out") for _ in range(2)]
    assert runs[0].status == 0 and "done before" in runs[1].err


@pytest.mark.parametrize("command", [["parse", "d"], ["info", "english"]])
def test_a_closed_pipe_as_windows_reports_it_ends_quietly(monkeypatch, capsys, command):
    class Closed(io.FileIO):
        def write(self, data):
            if os.fstat(self.fileno()).st_ino == Path("out").stat().st_ino:
                raise OSError(errno.EINVAL, "Invalid argument")
            return super().write(data)

    write(a_txt=PROSE)
    with io.TextIOWrapper(io.BufferedWriter(Closed("out", "w"))) as stdout:
        monkeypatch.setattr(sys, "stdout", stdout)
        assert main(command) == 0
    assert "error" not in capsys.readouterr().err
