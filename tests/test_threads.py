"""How many threads a command has, and which thread does the work."""

import os
import threading

import pytest
from commands import run, toy_lines

from gardenpath import threads
from gardenpath.decoding import pipeline

V1 = "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def having(cores, files=()):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(cores)), raising=False)
        monkeypatch.setattr(threads, "_CGROUP", tmp_path)
        (tmp_path / "cpu").mkdir(exist_ok=True)
        for name, text in dict(files).items():
            (tmp_path / name).write_text(f"{text}\n")

    return having


@pytest.mark.parametrize(
    ("cores", "files", "expected"),
    [
        (3, {}, 3),
        (64, {}, 8),
        (64, {"cpu.max": "max 100000"}, 8),
        (64, {"cpu.max": "250000 100000"}, 3),
        (64, {"cpu.max": "5000 100000"}, 1),
        (2, {"cpu.max": "400000 100000"}, 2),
        (64, zip(V1, (-1, 100000), strict=True), 8),
        (64, zip(V1, (200000, 100000), strict=True), 2),
    ],
)
def test_the_default_keeps_to_the_cores_the_quota_and_eight(machine, cores, files, expected):
    machine(cores, files)
    assert threads.default_threads() == expected


def test_a_command_uses_the_cores_unless_told_otherwise(machine, monkeypatch):
    machine(16)
    counts, parse = [], pipeline.Pipeline.parse

    def counting(self, *arguments):
        counts.append(self.threads)
        return parse(self, *arguments)

    monkeypatch.setattr(pipeline.Pipeline, "parse", counting)
    command, text = ("parse", "--input", "tokens"), toy_lines(1200)
    by_default = run(*command, stdin=text)
    assert len(counts) > 3 and set(counts) == {8} and len(by_default.lines) == 1200
    counts.clear()
    assert run(*command, "--threads", 1, stdin=text) == by_default and set(counts) == {1}


def test_the_first_work_is_the_callers_so_that_a_compile_can_be_interrupted():
    queue = threads.InOrder(2, 4)
    for _ in range(3):
        queue.submit(threading.current_thread)
    first, *later = queue.results(wait_for_all=True)
    queue.close()
    assert first is threading.current_thread() and len(later) == 2 and first not in later
