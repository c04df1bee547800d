"""The steps of the container's recipe, without Docker. The tests' own install stands for pip's."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from commands import COMMAND, run

from gardenpath.kernels.jit.caching import cache_folders
from gardenpath.kernels.jit.targets import PORTABLE, own_target, usable_targets

PAGE = Path(__file__).parents[2] / "docs" / "containers.md"
TEXT = "The letter sent to the mayor was lost. We never found it, though we looked.\n\n" * 20
TEXT += "it rained and " * 1000 + "it stopped.\n"
USES = [
    ["parse", "--function-tags", "--format", "json"],
    ["parse", "--k-best", "2", "--precision", "float32"],
    ["parse", "--format", "conllu"],
    ["search", "VP < PP", "--input", "text"],
]


@pytest.mark.skipif(len(usable_targets()) == 1, reason="no portable build runs on this processor")
def test_the_image_parses_without_compiling_under_another_processors_name(tmp_path):
    [recipe] = re.findall(r"```dockerfile\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    [variable] = re.findall(r"^ENV (\w+)=", recipe, re.MULTILINE)
    [step] = re.findall(r"^RUN gardenpath (.*)", recipe, re.MULTILINE)
    image, environment = tmp_path / "gardenpath", os.environ | {variable: str(tmp_path)}
    own = f"*-{own_target().processor}-*"
    image.mkdir()
    assert run("download").status == 0
    for path in cache_folders()[0].glob(own):  # this spares the test one compile of three
        shutil.copy(path, image)
    subprocess.run([*COMMAND, *shlex.split(step)], env=environment, check=True)

    # Each portable build serves in turn, from the best down.
    environment["NUMBA_CPU_NAME"] = "cortex-a53" if len(PORTABLE) == 1 else "btver2"
    for target, use in zip(usable_targets()[1:] * len(USES), USES, strict=False):
        others = [path for path in image.iterdir() if f"-{target.processor}-" not in path.name]
        for path in others:
            path.rename(tmp_path / path.name)
        built = sorted(image.iterdir())
        done = subprocess.run(
            [*COMMAND, *use], input=TEXT, env=environment, capture_output=True, encoding="utf-8"
        )
        assert (done.stderr, sorted(image.iterdir())) == ("", built)
        assert done.stdout == run(*use, stdin=TEXT).out != ""
        for path in others:
            (tmp_path / path.name).rename(path)
