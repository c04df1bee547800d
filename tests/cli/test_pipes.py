"""The command among other processes: pipes, terminals, signals and full disks."""

import contextlib
import json
import os
import pty
import resource
import select
import signal
import subprocess
import sys
import termios

import pytest
from commands import start, toy_lines
from model_files import FIXTURES

from gardenpath.cli.main import main

PATIENCE = 120  # seconds, which only a fault or a first compilation uses


@pytest.fixture
def parser(toy_model):
    started = []

    def parser(*flags, **keywords):
        started.append(start("parse", "-m", toy_model(), *flags, bufsize=0, **keywords))
        return started[-1]

    yield parser
    for process in started:
        with process:
            process.kill()


def answer(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no answer"
    return process.stdout.readline()


@pytest.mark.parametrize(
    ("flags", "questions"),
    [
        ("--input lines", ["Mary fell\n", "José fell\r\nJo", "hn fell\n"]),
        ("--input trees --threads 2", [f"(S (A {x}) (B y))\n\n" for x in ("Mary", "José", "John")]),
        ("--input text", ["Mary fell.\n", "José\nfell\n\n", "John fell!\n"]),
    ],
)
def test_a_co_process_is_answered_line_by_line_in_utf_8(parser, flags, questions):
    process = parser(
        "--format=json", *flags.split(), env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    for question, name in zip(questions, ("Mary", "José", "John"), strict=True):
        process.stdin.write(question.encode())
        line = answer(process)
        assert json.loads(line)["tokens"][0] == name and name.encode() in line
    assert process.communicate(timeout=PATIENCE) == (b"", b"") and process.returncode == 0


def test_it_ends_quietly_when_the_reader_has_enough(parser, tmp_path):
    (path := tmp_path / "in").write_text(toy_lines(500) * 100)
    process = parser(path, "--threads", 2)
    assert answer(process).startswith(b"(TOP")
    process.stdout.close()
    assert process.wait(PATIENCE) == 0 and process.stderr.read() == b""


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_it_within_a_slow_sentence(parser, tmp_path, threads):
    (first := tmp_path / "first").write_text("Mary fell\n")
    (slow := tmp_path / "slow").write_text(("dog the of saw " * 2400 + "\n") * 3)
    flags = ("--input", "tokens", "--beam", 3000, "--threads", threads)
    process = parser(
        first, slow, *flags, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    answer(process)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=PATIENCE) == (b"", b"") and process.returncode == 130


@pytest.mark.parametrize("to_file", [True, False])
def test_a_full_disk_is_one_error_and_leaves_no_partial_file(parser, tmp_path, to_file):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    with (tmp_path / "stdout").open("wb") as stdout:
        flags = ["-o", tmp_path / "out.gz"] if to_file else []
        process = parser(*flags, stdout=stdout, preexec_fn=fill_the_disk)
        _, err = process.communicate(toy_lines(300).encode(), PATIENCE)
    assert process.returncode == 1 and err.count(b"\n") == 1 and b"error: cannot write" in err
    assert [path.name for path in tmp_path.iterdir()] == ["stdout"]


def test_a_terminal_shows_a_bar_and_a_count(parser, tmp_path):
    (path := tmp_path / "in").write_text(toy_lines(3000) + "dog " * 10_001)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with (tmp_path / "out").open("wb") as stdout:
        environment = os.environ | {"TQDM_MININTERVAL": "0"}
        parser(path, "--input=tokens", "--beam=1", stdout=stdout, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError), os.fdopen(screen, "rb", 0) as file:
        while block := file.read(4096):
            shown += block
    assert b"%|" in shown and b"<00:" in shown and b"tokens/s" in shown
    assert b"\rgardenpath: warning" in shown
    assert b"3,001 sentences" in shown.splitlines()[-1] and shown.endswith(b" 1 flagged\r\n")
    assert {line[:4] for line in (tmp_path / "out").read_text().splitlines()} == {"(TOP"}


def test_redirections_do_not_make_an_input_the_output(toy_model, tmp_path, monkeypatch, capsys):
    (path := tmp_path / "in").write_text("Mary fell\n")
    for stream, mode, flags in (("stdin", "r", ["-o", path]), ("stdout", "a", [path])):
        with path.open(mode) as file, monkeypatch.context() as patch:
            patch.setattr(sys, stream, file)
            assert main(["parse", "-m", *map(str, (toy_model(), *flags))]) == 1
        assert "same file" in capsys.readouterr().err and path.read_text() == "Mary fell\n"


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        ("convert", {"numpy", "numba"}),
        ("parse --help", {"numba"}),
        (
            "parse -m format-1-generative.gp",
            {"torch", "tqdm", "distributed", "gardenpath.corpus.folder"},
        ),
    ],
)
def test_a_plain_run_imports_only_what_it_needs(arguments, unneeded):
    command = [sys.executable, "-X", "importtime", "-m", "gardenpath", *arguments.split()]
    done = subprocess.run(
        command, input="(X y)", cwd=FIXTURES, capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "gardenpath.files.reading" in imported and not imported & unneeded
