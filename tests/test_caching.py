"""A fault in Numba's cache costs a compile, and nothing more."""

import errno
import logging

import numba
import pytest
from numba.core import caching as numba_caching

from gardenpath.kernels import caching
from gardenpath.kernels.compiling import entry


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
