"""Numba's cache never gives stale code, and a fault in it costs only a compile."""

import errno
import logging
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest
from numba.core import caching as numba_caching

import gardenpath
from gardenpath.kernels.jit import caching, compiling
from gardenpath.kernels.jit.compiling import OVERRIDES_NUMBA, _source_digest, entry


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    caching._say_unsaved.cache_clear()
    caplog.set_level(logging.INFO, "gardenpath")


def compiles():
    """Whether a fresh copy of a kernel has to be compiled."""

    @entry
    def double(number):
        return 2 * number

    assert double(21) == 42
    return not double.stats.cache_hits


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_an_empty_or_torn_file_is_replaced(tmp_path, ending, kept):
    assert compiles()
    [path] = tmp_path.rglob(f"*.{ending}")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert [compiles(), compiles()] == [True, False]


@pytest.mark.parametrize(
    ("owner", "method"),
    [("IndexDataCacheFile", "_open_for_write"), ("_CacheLocator", "ensure_cache_path")],
)
def test_a_cache_that_cannot_be_written_is_named_once(monkeypatch, caplog, owner, method):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(getattr(numba_caching, owner), method, full)
    assert [compiles(), compiles()] == [True, True]
    assert caplog.text.count("NUMBA_CACHE_DIR") == 1


UNDER_VERSION = """
import sys, numba
numba.version_info = numba.version_info._replace(short=(0, int(sys.argv[1])))
from gardenpath.kernels.jit import compiling
double = compiling.kernel(lambda number: 2 * number)
result = numba.njit(lambda: double(21))()
print(result, compiling.__package__ + ".overrides" in sys.modules, compiling._source_digest())
"""


def test_an_untested_numba_is_not_overridden_and_has_its_own_cache():
    env = os.environ | {"GARDENPATH_PLAIN_NUMBA": ""}
    newer = [sys.executable, "-c", UNDER_VERSION, "999"]
    result, overridden, digest = subprocess.check_output(newer, env=env, text=True).split()
    assert (result, overridden) == ("42", "False")
    assert (digest != _source_digest()) == OVERRIDES_NUMBA


def test_an_edit_to_any_file_that_is_compiled_renames_the_cache(tmp_path, monkeypatch):
    package, copy = Path(gardenpath.__file__).parent, tmp_path / "gardenpath"
    shutil.copytree(package, copy, ignore=shutil.ignore_patterns("models", "__pycache__"))
    monkeypatch.setattr(compiling, "__file__", copy / Path(compiling.__file__).relative_to(package))
    decorated = re.compile(rb"@(entry|kernel|inlined|intrinsic)\b")
    compiled = [path for path in copy.rglob("*.py") if decorated.search(path.read_bytes())]
    assert len(compiled) > 30
    seen = {_source_digest.__wrapped__()}
    for path in (*compiled, copy / "model/wiring.py", copy / "derivation/moves.py"):
        path.write_bytes(path.read_bytes() + b"\n")
        digest = _source_digest.__wrapped__()
        assert digest not in seen, path
        seen.add(digest)
