import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commands import run, toy_lines

from gardenpath.corpus.outputs import STALE
from gardenpath.corpus.progress import Progress
from gardenpath.decoding import pipeline
from gardenpath.files.atomic import atomic_write
from gardenpath.io.journal import NAME, digest

FIXTURES = Path(__file__).parents[1] / "fixtures"
OUTPUTS = ["a.txt.trees", "b.txt.trees", "deep/a.txt.trees", "empty.trees"]


@pytest.fixture
def parse(toy_model, tmp_path, monkeypatch):
    """Works in a folder that holds the corpus `in`."""
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    Path("in/a.txt").write_text(toy_lines(20, 1))
    Path("in/b.txt.gz").write_bytes(gzip.compress(toy_lines(600, 2).encode()))
    Path("in/deep/a.txt").write_text(toy_lines(5, 3))
    Path("in/empty").touch()

    def parse(arguments="in --out-dir out", status=0):
        result = run("parse", "-m", toy_model(), "--input", "tokens", *arguments.split())
        assert result.status == status, result.err
        return result

    return parse


def outputs(folder="out"):
    paths = sorted(path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def listed():
    return sorted(path.name for path in Path("out").iterdir())


def hidden():
    return [path.name for path in Path("out").rglob(".*")]


def rewritten(parse, arguments="in --out-dir out", status=0):
    """The outputs that a run writes."""
    for name in outputs():
        os.utime(f"out/{name}", (0, 0))
    parse(arguments, status)
    return [name for name in outputs() if Path("out", name).stat().st_mtime]


@pytest.mark.parametrize("threads", [1, 3])
def test_each_input_gets_an_output_named_after_it(parse, threads):
    assert parse(f"in --out-dir out --threads {threads}").out == ""
    inputs = ["in/a.txt", "in/b.txt.gz", "in/deep/a.txt", "in/empty"]
    assert outputs() == {name: parse(path).out for name, path in zip(OUTPUTS, inputs, strict=True)}
    assert hidden() == [NAME]


def test_only_what_is_missing_or_changed_is_done_again(parse, toy_model):
    parse()
    assert "skipping 4 of 4" in parse().err
    shutil.copy(toy_model(), "same.gp")
    Path("in").rename("moved")
    assert rewritten(parse, "moved --out-dir out -m same.gp --threads 2 --encoding UTF8") == []
    Path("moved/a.txt").write_text("Mary fell .\n")
    Path("out/empty.trees").unlink()
    assert rewritten(parse, "moved --out-dir out") == ["a.txt.trees", "empty.trees"]


@pytest.mark.parametrize(
    "flags", ["--beam 2", "--root R", "--format pretty", "--k-best 1", "--input lines", "-m new.gp"]
)
def test_other_settings_are_not_mistaken_for_done(parse, toy_model, flags):
    shutil.copy(toy_model("paper-freq20"), "new.gp")
    parse("in/a.txt in/empty --out-dir out")
    assert "other settings" in parse(f"in/a.txt --out-dir out {flags}").err
    assert outputs()["a.txt.trees"] == parse(f"in/a.txt {flags}").out
    assert rewritten(parse, f"in/a.txt in/empty --out-dir out {flags}") == ["empty.trees"]


def test_strict_does_not_pass_over_a_flagged_output(parse, monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_TOKENS", 3)
    parse("in/a.txt --out-dir out")
    assert "limit" in parse("in/a.txt --out-dir out --strict", status=1).err


def test_a_bad_input_does_not_stop_the_others(parse):
    good = Path("in/b.txt.gz").read_bytes()
    Path("in/b.txt.gz").write_bytes(good[:-20])
    result = parse(status=1)
    assert "b.txt.gz: it is damaged" in result.err and "1 of 4 files" in result.err
    assert set(OUTPUTS) - set(outputs()) == {"b.txt.trees"} and hidden() == [NAME]
    Path("in/b.txt.gz").write_bytes(good)
    assert rewritten(parse) == ["b.txt.trees"]


def test_two_inputs_never_share_an_output(parse):
    assert "both" in parse("in/a.txt in/deep/a.txt --out-dir out", status=1).err
    parse("in/a.txt ./in/../in/a.txt --out-dir out")
    assert rewritten(parse, "in/deep/a.txt --out-dir out", status=1) == []


def test_outputs_are_not_taken_for_inputs(parse):
    for _ in range(2):
        parse("in --out-dir in/out")
    assert list(outputs("in/out")) == OUTPUTS
    shutil.rmtree("in/out")
    Path("in/a.txt.trees").write_text("precious")
    assert "same file" in parse("in --out-dir in", status=1).err


@pytest.mark.parametrize("version", [1, 2])
def test_a_journal_of_any_version_is_honoured(parse, toy_model, version):
    """Only the model's digest is filled in, since training may change."""
    Path("in/kept.txt").write_bytes(b"Mary fell .\n")
    Path("out").mkdir()
    Path("out/kept.txt.trees").write_text("from before")
    stored = (FIXTURES / f"journal-{version}.jsonl").read_text()
    Path("out", NAME).write_text(stored := stored.replace("MODEL", digest(toy_model())))
    flags = "--out-dir out --beam 3 --branching 5 --margin 4 --slack 0.5 --precision float32"
    assert rewritten(parse, f"in/kept.txt {flags}") == []
    for text in (b"John fell .\n", b"Mary fell .\n"):
        Path("in/kept.txt").write_bytes(text)
        assert rewritten(parse, f"in/kept.txt {flags}") == ["kept.txt.trees"]
    now = {"format": 2, "written": digest("out/kept.txt.trees")}
    assert json.loads(Path("out", NAME).read_text().splitlines()[-1]) == json.loads(stored) | now


def test_a_torn_journal_costs_only_its_last_output_and_a_newer_one_is_refused(parse):
    parse()
    journal = Path("out", NAME)
    journal.write_bytes(b'\xff\n[1]\n{"format": 1}\n' + journal.read_bytes()[:-30])
    assert rewritten(parse) == ["empty.trees"]
    assert rewritten(parse) == []
    journal.write_text('{"format": 3}\n')
    assert "newer gardenpath" in parse(status=1).err


KILLED_MIDWAY = """
import os, signal, sys
from gardenpath.cli.main import main
from gardenpath.corpus.progress import Progress

def add(self, records, add=Progress.add):
    if self.sentences > 100:
        os.kill(os.getpid(), signal.SIGKILL)
    add(self, records)

Progress.add = add
main(sys.argv[1:])
"""


def test_a_killed_run_leaves_only_whole_files_and_is_resumed(parse, toy_model):
    arguments = ["parse", "-m", toy_model(), "--input", "tokens", "in", "--out-dir", "out"]
    killed = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, *arguments], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert list(outputs()) == ["a.txt.trees"] and len(hidden()) == 3
    assert rewritten(parse) == OUTPUTS[1:]
    parse("in --out-dir plain")
    assert outputs() == outputs("plain") and hidden() == [NAME]


def after_first_records(monkeypatch, act, times=1):
    """Act in the middle of a run, while the first input's output is being written."""
    add, calls = Progress.add, iter(range(times))

    def add_and_act(self, records):
        if next(calls, None) is not None:
            act()
        add(self, records)

    monkeypatch.setattr(Progress, "add", add_and_act)


def test_no_document_is_skipped_for_its_name_and_the_rest_is_reported(parse):
    names = ["license-acme.txt", "copying_machines.txt", "README", "license_agreements/x.txt"]
    for name in [*names, ".notes", ".git/HEAD", "Thumbs.db"]:
        Path("docs", name).parent.mkdir(exist_ok=True)
        Path("docs", name).write_text("Mary fell .\n")
    Path("docs/loop").symlink_to(".")
    for result in (parse("docs --out-dir out"), streamed := parse("docs")):
        assert "docs/.git, docs/.notes, docs/Thumbs.db" in result.err and "docs/loop" in result.err
    assert set(outputs()) == {f"{name}.trees" for name in names} and len(streamed.lines) == 4


@pytest.mark.parametrize("name", ["a.txt", "deep/a.txt"])
def test_an_input_that_changes_during_the_run_is_recorded_as_it_was_read(parse, monkeypatch, name):
    path = Path("in", name)
    before = path.read_text()
    after_first_records(monkeypatch, lambda: path.write_text("John fell .\n"))
    parse()
    assert outputs()[f"{name}.trees"] == parse(f"in/{name}").out
    assert rewritten(parse) == []
    path.write_text(before)
    assert rewritten(parse) == [f"{name}.trees"]


def test_an_input_that_keeps_changing_gets_no_output(parse, monkeypatch):
    path = Path("in/a.txt")
    after_first_records(monkeypatch, lambda: path.write_text(path.read_text() + "Go\n"), 99)
    assert "changed while" in parse("in/a.txt in/empty --out-dir out", status=1).err
    assert list(outputs()) == ["empty.trees"]


@pytest.mark.parametrize("dangles", [False, True])
def test_an_input_that_became_unreadable_loses_its_output(parse, dangles):
    parse()
    before, path = outputs()["a.txt.trees"], Path("in/a.txt")
    path.unlink()
    path.symlink_to("nowhere") if dangles else path.write_bytes(b"\xff")
    assert f"earlier output is moved to out/{STALE}" in parse(status=1).err
    assert not Path("out/a.txt.trees").exists()
    assert outputs(f"out/{STALE}") == {"a.txt.trees": before}


def test_a_mistaken_flag_costs_no_output(parse):
    parse("in/a.txt --out-dir out")
    assert "output stays" in parse("in/a.txt --out-dir out --input trees", status=1).err
    assert rewritten(parse, "in/a.txt --out-dir out") == []


def test_the_outputs_of_renamed_and_removed_inputs_are_set_aside(parse):
    parse()
    Path("in/a.txt").rename("in/c.txt")
    shutil.rmtree("in/deep")
    assert "a.txt.trees, deep/a.txt.trees" in parse().err
    assert listed() == [NAME, STALE, "b.txt.trees", "c.txt.trees", "empty.trees"]
    assert list(outputs(f"out/{STALE}")) == ["a.txt.trees", "deep/a.txt.trees"]


def test_of_inputs_named_one_by_one_only_the_renamed_lose_their_outputs(parse):
    parse("in/a.txt in/empty --out-dir out")
    Path("in/a.txt").rename("in/c.txt")
    Path("in/empty").unlink()
    assert "inputs are gone: out/empty.trees" in parse("in/c.txt --out-dir out").err
    assert listed() == [NAME, STALE, "c.txt.trees", "empty.trees"]


@pytest.mark.parametrize("was_ours", [False, True])
def test_a_file_that_we_did_not_write_is_never_replaced(parse, was_ours):
    parse("in/a.txt --out-dir out" if was_ours else "in/empty --out-dir out")
    Path("out/a.txt.trees").write_text("precious")
    Path("in/a.txt").write_text("John fell .\n")
    assert "out/a.txt.trees" in parse(status=1).err
    assert list(outputs()) == OUTPUTS and outputs()["a.txt.trees"] == "precious"


def test_outputs_are_recognised_when_the_journal_is_lost(parse):
    parse()
    Path("out", NAME).unlink()
    assert rewritten(parse) == [] and "skipping 4 of 4" in parse().err


def test_a_later_run_does_not_take_the_output_of_an_input_that_is_gone(parse):
    parse("in/a.txt --out-dir out")
    Path("in/a.txt").unlink()
    assert rewritten(parse, "in/deep/a.txt --out-dir out", status=1) == []


def test_a_run_sees_what_another_wrote_after_it_began(parse, monkeypatch):
    after_first_records(monkeypatch, lambda: parse("in/deep/a.txt --out-dir out"))
    assert "both" in parse("in/b.txt.gz in/a.txt --out-dir out", status=1).err
    assert outputs()["a.txt.trees"] == parse("in/deep/a.txt").out


def test_an_output_that_another_run_is_writing_does_not_stop_the_rest(parse):
    Path("out").mkdir()
    with atomic_write("out/a.txt.trees"):
        assert "another run" in parse(status=1).err
        assert list(outputs()) == OUTPUTS[1:]


def test_outputs_may_stand_beside_their_inputs(parse):
    parse("in --out-dir in")
    before = outputs("in/deep")
    assert "skipping 4 of 4" in parse("in --out-dir in").err
    assert "skipping 1 of 1" in parse("in/a.txt in/a.txt.trees --out-dir in").err
    assert outputs("in/deep") == before and not list(Path("in").rglob("*.trees.trees"))


def test_a_dangling_link_a_pipe_and_a_long_name_do_not_stop_the_others(parse):
    Path("in/0-link").symlink_to("nowhere")
    os.mkfifo("in/0-pipe")
    Path("in", "0" * 253).write_text("Mary fell .\n")
    err = parse(status=1).err
    assert "link to nothing" in err and "too long" in err and "3 of 7 files" in err
    parse("in/a.txt in/b.txt.gz in/empty --out-dir plain")
    assert list(outputs()) == OUTPUTS and outputs("plain").items() < outputs().items()
    streamed = parse("in")
    assert len(streamed.lines) == 626 and "in/0-link" in streamed.err


def test_names_do_not_reach_the_terminal_as_they_are(parse):
    Path("in/.\x1b[2J").touch()
    Path("in/bad\x1b[2J").write_bytes(b"\xff")
    Path("in/link\x1b[2J").symlink_to("nowhere")
    err = parse(status=1).err
    assert err.count(r"\x1b[2J") == 3 and "\x1b" not in err
