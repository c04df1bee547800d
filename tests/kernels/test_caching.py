"""The cache never gives stale code, serves other processors, and a fault costs only a compile."""

import gc
import logging
import os
import re
import shutil
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import numba
import pytest
from commands import run

import gardenpath
from gardenpath.kernels.jit import building, caching, compiling, targets
from gardenpath.kernels.jit.compiling import OVERRIDES_NUMBA, _source_digest, entry


@pytest.fixture
def own_cache(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiling, "ENTRIES", [])
    caching._say_unsaved.cache_clear()
    caplog.set_level(logging.INFO, "gardenpath")


def compiles():
    """Whether a fresh copy of a kernel has to be compiled."""

    @entry
    def double(number):
        return 2 * number

    assert double(21) == 42 and gc.isenabled()
    return not double.stats.cache_hits


@pytest.mark.parametrize("kept", [0, 0.5])
def test_an_empty_or_torn_file_is_replaced(own_cache, tmp_path, kept):
    assert compiles()
    [path] = tmp_path.rglob("*.kernel")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert [compiles(), compiles()] == [True, False]


def test_a_cache_that_cannot_be_written_is_named_once(own_cache, tmp_path, caplog):
    (tmp_path / "gardenpath").write_text("in the folder's way")
    assert [compiles(), compiles()] == [True, True]
    assert caplog.text.count("NUMBA_CACHE_DIR") == 1


def test_a_read_only_install_is_read_and_new_code_goes_to_the_user(
    own_cache, tmp_path, monkeypatch
):
    install, users, write = tmp_path / "install", tmp_path / "users", caching.atomic_write
    monkeypatch.setattr(caching, "cache_folders", lambda: [install, users])
    assert compiles()

    def refusing(path):
        if path.parent == install:
            raise PermissionError
        return write(path)

    monkeypatch.setattr(caching, "atomic_write", refusing)
    assert not compiles() and not users.exists()
    shutil.rmtree(install)
    assert [compiles(), compiles()] == [True, False] and len(list(users.iterdir())) == 1


@pytest.mark.skipif(len(targets.PORTABLE) == 1, reason="this family has one portable target")
def test_a_portable_build_is_used_only_if_the_processor_has_all_its_instructions(monkeypatch):
    vnni, avx2 = targets.PORTABLE
    for features, usable in [
        (f"{vnni.features},+amx-int8", [vnni, avx2]),
        (vnni.features.replace("+avx512vnni", "-avx512vnni"), [avx2]),
        (avx2.features.replace("+fma", "-fma"), []),
        ("", []),
    ]:
        monkeypatch.setattr(targets.codegen, "get_host_cpu_features", lambda found=features: found)
        assert targets.usable_targets.__wrapped__() == (targets.own_target(), *usable)


def test_download_fails_if_the_code_cannot_be_kept(tmp_path, monkeypatch):
    from gardenpath.kernels.memory.allocation import _mark

    assert run("download").status == 0
    (tmp_path / "gardenpath").write_text("in the folder's way")
    monkeypatch.setattr(building, "ENTRIES", [_mark])
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    failed = run("download")
    assert failed.status == 1 and "cannot keep the compiled code" in failed.err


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


def test_kernels_for_different_fields_never_share_a_symbol():
    group = namedtuple("Group", "words")
    names = {compiling.Reference(numba.typeof(group(x))).mangling_args for x in (None, 1, 1.0)}
    assert len(names) == 3
