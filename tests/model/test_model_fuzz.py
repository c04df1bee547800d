"""Whatever is done to a model file, using it gives a result or our own error.

For a long run with bounds checks:
    NUMBA_BOUNDSCHECK=1 GARDENPATH_FUZZ_CASES=5000 pytest tests/model/test_model_fuzz.py
"""

import copy
import math
import os
import random
import warnings

import numpy as np
import pytest
from model_files import FIXTURES, opened, rewrite
from mutations import mutate_header, mutate_shape, mutate_values

from gardenpath import GardenpathError, GardenpathWarning, load
from gardenpath.cli.main import main

CASES = int(os.environ.get("GARDENPATH_FUZZ_CASES", 100))
WORDS = ["The", "dog", "saw", "a", "Zorkation", "with", "3", "."]


def use(path, rng):
    parser = load(path)
    precision = rng.choice(["float32", "int8"])
    for tags in (None, ["DT", "DT", "NN", ".", "VBD", "IN", "NN", None]):
        for parse, _ in parser.k_best(WORDS, 2, tags=tags, beam=2, precision=precision):
            assert parse.leaves() == WORDS
            assert parse.status == "fallback" or math.isfinite(parse.logprob)
            assert not math.isnan(parser.score(parse, precision=precision))
            str(parse).encode()
    assert main(["info", str(path)]) == 0


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("*.gp")), ids=lambda path: path.stem)
def test_a_mutated_model_gives_a_result_or_our_error(fixture, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path))
    monkeypatch.setenv("GARDENPATH_ENCODER", str(FIXTURES / "encoder"))
    original, refused = opened(fixture), 0
    for seed in range(CASES):
        rng, header, tensors = random.Random(seed), copy.deepcopy(original[0]), dict(original[1])
        with np.errstate(all="ignore"):
            for _ in range(rng.choice([1, 1, 2])):
                rng.choice([mutate_header, mutate_shape, mutate_values])(rng, header, tensors)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                warnings.simplefilter("ignore", GardenpathWarning)
                use(rewrite(tmp_path / "mutant.gp", header, tensors), rng)
        except GardenpathError:
            refused += 1
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise
        capsys.readouterr()
    assert 0.2 * CASES < refused < 0.9 * CASES  # both the checks and the kernels were reached
