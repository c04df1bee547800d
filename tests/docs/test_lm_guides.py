"""The pages that use a language model, run in this process with a tiny one in GPT-2's place."""

import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from gardenpath.cli.main import main

ROOT = Path(__file__).parents[2]
GPT2 = "openai-community/gpt2"
PARSERS = {"length": 4, "log_frequency": 0, "surprisal": 3, "previous_surprisal": 2}

pytestmark = pytest.mark.usefixtures("loading_once")


def blocks(name, kind):
    return re.findall(rf"```{kind}\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def printed(name, lm=None):
        commands = "".join(blocks(name, "sh")).replace("\\\n", "")
        commands = commands.replace(f"--lm {GPT2}", f"--lm {shlex.quote(lm)}" if lm else "")
        for program, *arguments in map(shlex.split, commands.splitlines()):
            if program == "gardenpath":
                assert main(arguments) == 0
            else:
                monkeypatch.setattr("sys.argv", arguments)
                runpy.run_path(arguments[0], run_name="__main__")
        output = capsys.readouterr()
        assert "warning" not in output.err
        return output.out

    return printed


def assert_found(planted, printed, widest):
    for name, effect in planted.items():
        [found] = re.findall(rf"^{name} +(\S+) +(\S+)", printed, re.MULTILINE)
        estimate, error = map(float, found)
        assert abs(estimate - effect) < 3 * error < widest, name


def gains(printed):
    found = re.findall(r"^(parser|lm|mixed|both) +(\S+)$", printed, re.MULTILINE)
    return {model: float(gain) for model, gain in found}


def test_the_regression_finds_the_parsers_simulated_effects(follow):
    assert_found(PARSERS, follow("reading-times.md"), widest=2)


def test_both_models_explain_more_than_either_in_python_and_in_r(follow, tiny_lm):
    printed = follow("reading-times.md", tiny_lm())
    assert_found({"surprisal": 3, "lm_surprisal": 2, "previous_lm_surprisal": 1}, printed, widest=1)
    found = gains(printed)
    assert found["both"] > max(found["parser"], found["lm"]) + 10 and len(found) == 4
    if not shutil.which("Rscript"):
        pytest.skip("the rest needs R")
    plain, with_lme4 = blocks("reading-times.md", "r")
    Path("guide.R").write_text(f'{plain}if (requireNamespace("lme4")) {{{with_lme4}}}')
    done = subprocess.run(["Rscript", "guide.R"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert gains(done.stdout) == pytest.approx(found, abs=0.11)


def test_minimal_pairs(follow):
    report = follow("minimal-pairs.md")
    names = [line.split()[0] for line in report.splitlines()[:6] if line]
    assert names == ["paradigm", "agreement", "case", "reflexives", "overall"]
    assert len(Path("scores.csv").read_text("utf-8").splitlines()) == 13


def test_the_python_beside_a_language_model(tiny_lm, capsys):
    [code] = blocks("language-models.md", "python")
    exec(code.replace(GPT2, tiny_lm()), {})
    *rows, alone = capsys.readouterr().out.splitlines()
    assert [len([*map(float, row.split()[1:])]) for row in rows] == [3] * 5
    assert alone.count("lm_surprisal") == 2
