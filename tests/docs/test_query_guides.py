"""The guides to searching and to complexity, run as they are written, with the bundled model."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from commands import run

ROOT = Path(__file__).parents[2]


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Gives the outputs of a guide's commands. They run in this process, to spare their starts."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def outputs(guide):
        text, variables = (ROOT / "docs" / guide).read_text("utf-8"), {}
        for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines():
            words, stdin = [variables.get(word, word) for word in shlex.split(line)], ""
            if words[0] == "echo":
                stdin, words = words[1], words[3:]
            if words[0] == "gardenpath":
                done = run(*words[1:], stdin=stdin)
                assert done.status == 0, done.err
                yield done.out
            elif words[0] == "python":
                monkeypatch.setattr(sys, "argv", words[1:])
                runpy.run_path(words[1], run_name="__main__")
            else:
                name, value = words[0].split("=", 1)
                variables[f"${name}"] = value

    return lambda guide: list(outputs(guide))


def test_from_a_question_to_a_concordance(follow):
    _, concordance, counts, _, _, relatives = follow("concordance.md")
    assert re.search(r"was \[damaged\] by a storm.*library.txt.*agent=by a storm", concordance)
    matches = sum(int(line.split("\t")[3]) for line in counts.splitlines()[1:])
    rows = Path("passives.tsv").read_text("utf-8").splitlines()[1:]
    assert matches == len(rows) == concordance.count("\n")
    assert "[my uncle, who lives" in relatives


def test_from_essays_to_a_table_and_a_plot(follow):
    _, clauses = follow("essays.md")
    header, *rows = (line.split("\t") for line in Path("complexity.tsv").read_text().splitlines())
    lengths = {Path(row[0]).stem: float(row[header.index("MLT")]) for row in rows}
    assert lengths["library"] < lengths["travel"] < lengths["homework"]
    assert "[how cheese is made]" in clauses
    assert Path("complexity.png").read_bytes().startswith(b"\x89PNG")
