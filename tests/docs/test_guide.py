"""The guides' commands, run as they are written, with the bundled model."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[2]


def followed(name, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    guide = (ROOT / "docs" / name).read_text("utf-8")
    commands = "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", commands],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_guide_goes_from_a_sheet_to_three_garden_path_effects(tmp_path):
    done = followed("garden-paths.md", tmp_path)
    assert (tmp_path / "effects.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in (tmp_path / "page.html").read_text("utf-8")
    effects = re.findall(r"^(.+): ([-+][\d.]+) ± ([\d.]+)", done.stdout, re.MULTILINE)[:3]
    assert [name for name, _, _ in effects] == ["main verb or reduced relative", "NP/S", "NP/Z"]
    for name, bits, standard_error in effects:
        assert float(bits) > max(1, 2 * float(standard_error)), name


def test_the_guide_goes_from_a_textgrid_to_regressors(tmp_path):
    done = followed("listening.md", tmp_path)
    assert "found from the words alone" in done.stderr
    words = pd.read_csv(tmp_path / "words.tsv", sep="\t")
    samples = pd.read_csv(tmp_path / "regressors.csv")
    at_onsets = samples[samples.word == 1].reset_index()
    assert len(words) == len(at_onsets) == 94 and 8 <= samples.sentence_start.sum() <= 12
    assert (at_onsets.time - words.onset).abs().max() <= 0.5 / 128
    assert at_onsets.surprisal.corr(words.surprisal) > 0.999
    assert not samples[samples.word == 0].surprisal.any()


def test_the_tutorial_parses_searches_makes_a_table_and_shows_a_garden_path(tmp_path):
    done = followed("tutorial.md", tmp_path)
    assert re.search(r"^\(TOP .*\(NN owl\)", done.stdout, re.MULTILINE)
    assert (tmp_path / "essays.trees").read_text("utf-8").count("(TOP ") > 20
    concordance = re.findall(r"\[.+\].*\.txt:\d+:\d+-\d+", done.stdout)
    counts = re.findall(r"^\S+\.txt\t\d+\t\d+\t(\d+)\t", done.stdout, re.MULTILINE)
    assert len(concordance) == sum(map(int, counts)) > 0
    header, *rows = (tmp_path / "complexity.csv").read_text("utf-8").splitlines()
    assert {"MLS", "DC/C"} < set(header.split(",")) and len(rows) == 4
    misled, warned = map(float, re.findall(r"\twas\t([\d.]+)", done.stdout))
    assert misled > warned + 1
    assert "<svg" in (tmp_path / "page.html").read_text("utf-8")


def test_the_tutorial_shows_what_its_python_prints(capsys):
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    [(code, shown)] = re.findall(r"```python\n(.*?)```.*?```\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == shown


def test_the_guide_to_given_spans_shows_what_it_prints(capsys, tmp_path):
    page, names = (ROOT / "docs" / "spans.md").read_text("utf-8"), {}
    examples = re.findall(r"```python\n(.*?)```\s*```\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    for code, shown in examples:
        exec(code, names)
        assert capsys.readouterr().out == shown
    labelled, entity = followed("spans.md", tmp_path).stdout.splitlines()
    assert '["NP", 0, 3]' in labelled and '", 0, 3]' in entity
