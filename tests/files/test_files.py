import bz2
import errno
import gzip
import io
import lzma
import os
import stat
import subprocess
import sys

import pytest

from gardenpath.errors import GardenpathError
from gardenpath.files.atomic import atomic_write, remove_leftovers
from gardenpath.files.reading import display_name, read_blocks, read_lines

COMPRESSORS = {".gz": gzip.compress, ".bz2": bz2.compress, ".XZ": lzma.compress}


@pytest.mark.parametrize("suffix", [".txt", *COMPRESSORS])
def test_lines_keep_their_ends_and_lose_the_byte_order_mark(tmp_path, suffix):
    path = tmp_path / f"in{suffix}"
    path.write_bytes(COMPRESSORS.get(suffix, bytes)("\ufeffé\r\nb\rc\n\nd\u2028e".encode()))
    assert list(read_lines(path)) == ["é\r\n", "b\r", "c\n", "\n", "d\u2028e"]


def test_a_byte_order_mark_alone_is_no_line(tmp_path):
    (tmp_path / "in").write_text("", encoding="utf-8-sig")
    assert list(read_lines(tmp_path / "in")) == []


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "utf-16-be"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    path = tmp_path / "old.txt"
    line = "crème\n" if encoding == "latin-1" else "cream\n"
    path.write_text(line, encoding=encoding)
    with pytest.raises(GardenpathError, match=r"old\.txt, line 1.*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, encoding)) == [line]


def test_lines_before_a_bad_byte_are_delivered(tmp_path):
    (tmp_path / "in").write_bytes(b"fine\nbad \xff\n")
    lines = read_lines(tmp_path / "in")
    assert next(lines) == "fine\n"
    with pytest.raises(GardenpathError, match="line 2"):
        next(lines)


@pytest.mark.parametrize("encoding", ["klingon", "hex", "utf-16"])
def test_an_unusable_encoding_is_an_error(tmp_path, encoding):
    (tmp_path / "in.txt").write_bytes(b"odd")
    with pytest.raises(GardenpathError, match=r"in\.txt.*--encoding"):
        list(read_lines(tmp_path / "in.txt", encoding))


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b"plain", lambda b: b[:12] + b[20:]]
)
def test_a_damaged_archive_is_an_error(tmp_path, suffix, damage):
    path = tmp_path / f"in{suffix}"
    path.write_bytes(damage(COMPRESSORS[suffix](str(list(range(500))).encode())))
    with pytest.raises(GardenpathError, match=f"in{suffix}"):
        list(read_lines(path))


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(GardenpathError, match="absent: No such file"):
        list(read_lines(tmp_path / "absent"))


def test_standard_input_is_read_as_it_comes_and_left_open(monkeypatch):
    reading, writing = os.pipe()
    os.set_blocking(reading, False)  # so that reading ahead fails instead of hanging
    with io.TextIOWrapper(io.BufferedReader(io.FileIO(reading))) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        lines = read_lines("-")
        for line in ("one\n", "two\r\n"):
            os.write(writing, line.encode())
            assert next(lines) == line
        os.close(writing)
        assert list(lines) == []
        assert not stdin.closed
    assert display_name("-") == "standard input"


def test_a_file_appears_whole_with_normal_permissions(tmp_path):
    path = tmp_path / "out"
    with atomic_write(path) as file:
        file.write(b"whole")
        assert not path.exists()
    (tmp_path / "plain").touch()
    assert path.read_bytes() == b"whole"
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert len(list(tmp_path.iterdir())) == 2


def test_replacing_keeps_permissions_and_links(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert target.read_bytes() == b"new"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("failure", "seen", "message"),
    [
        (KeyboardInterrupt("stop"), KeyboardInterrupt, "stop"),
        (OSError(errno.ENOSPC, "No space left"), GardenpathError, "out: No space left"),
        (OSError(errno.ENOENT, "Gone", "other"), FileNotFoundError, "other"),
    ],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure, seen, message):
    path = tmp_path / "out"
    path.write_bytes(b"old")
    with pytest.raises(seen, match=message), atomic_write(path) as file:
        file.write(b"half")
        raise failure
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize("name", ["absent/out", ""])
def test_an_unwritable_path_is_named(tmp_path, name):
    with pytest.raises(GardenpathError) as caught, atomic_write(tmp_path / name):
        pass
    assert f"cannot write {tmp_path / name}: " in str(caught.value)


def test_a_named_pipe_is_written_directly(tmp_path):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    reading = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    with atomic_write(path) as file:
        file.write(b"through")
    assert os.read(reading, 20) == b"through"
    os.close(reading)


def test_redirected_standard_output_is_not_replaced(tmp_path):
    script = (
        "from gardenpath.files.atomic import atomic_write\n"
        "with atomic_write('/dev/stdout') as file: file.write(b'second')"
    )
    log = tmp_path / "log"
    log.write_text("first ")
    with log.open("a") as stdout:
        subprocess.run([sys.executable, "-c", script], stdout=stdout, check=True)
    assert log.read_text() == "first second"


def test_a_file_that_is_being_written_is_not_taken_over(tmp_path):
    with atomic_write(tmp_path / "out") as first:
        first.write(b"first")
        with pytest.raises(GardenpathError, match="another run"), atomic_write(tmp_path / "out"):
            pass
    assert (tmp_path / "out").read_bytes() == b"first"


def test_a_stale_partial_file_is_removed_by_the_next_write(tmp_path):
    with atomic_write(tmp_path / "out"):
        hidden = list(tmp_path.iterdir())
    for path in hidden:
        path.write_bytes(b"left by a killed run")
    with atomic_write(tmp_path / "out") as file:
        file.write(b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_characters_and_line_ends_may_lie_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("gardenpath.files.reading._BLOCK_BYTES", 1)
    (tmp_path / "in").write_bytes("\ufeff語\r\n\ufeff\r\r\n".encode() + b"\xe8\xaa")
    lines = read_lines(tmp_path / "in")
    assert [next(lines) for _ in range(3)] == ["語\r\n", "\ufeff\r", "\r\n"]
    with pytest.raises(GardenpathError, match="line 4"):
        next(lines)


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_an_archive_on_standard_input_is_named_as_such(monkeypatch, suffix, encoding):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(COMPRESSORS[suffix](b"Hi."))))
    with pytest.raises(GardenpathError, match=f"standard input: .* -dc, .*{suffix.lower()}$"):
        list(read_lines("-", encoding))


@pytest.mark.parametrize("suffix", [".txt", *COMPRESSORS])
def test_a_watcher_sees_every_stored_byte(tmp_path, suffix):
    stored = COMPRESSORS.get(suffix, bytes)(b"Hello there.\n" * 5000)
    stored += (b"\0" if suffix == ".gz" else b"?") * 40_000  # which the archive ignores
    (path := tmp_path / f"in{suffix}").write_bytes(stored)
    seen = []
    assert "".join(read_blocks(path, watch=seen.append)).count("Hello") == 5000
    assert b"".join(seen) == stored


def test_a_name_cannot_act_on_the_terminal():
    assert display_name("é\x1b[2J\r\n\x9b\u202e\udcff") == r"é\x1b[2J\r\n\x9b\u202e\udcff"


def test_only_the_leftovers_of_dead_runs_are_removed(tmp_path):
    for name in (".dead.0123abcd.lock", ".dead.0123abcd.partial", ".users.lock"):
        (tmp_path / name).touch()
    with atomic_write(tmp_path / "live"):
        remove_leftovers(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".users.lock", "live"]


def test_a_file_system_without_locks_can_be_written_to(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    with atomic_write(tmp_path / "out") as file:
        file.write(b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
