"""Whether an 8-bit copy is as it was made. Every byte counts, as one can spoil every tree."""

import zlib
from contextlib import suppress
from pathlib import Path

from gardenpath.kernels.simd.matrices import MATRIX_ARRAYS
from gardenpath.pretrained.architecture import CONFIG, TOKENIZER

_CHECKSUM = "checksum"
_ARRAYS = ("subwords", "positions", "first_norm", "norms", "balance", *MATRIX_ARRAYS)
_FILES = (CONFIG, TOKENIZER, *sorted(f"{name}.npy" for name in _ARRAYS))
_BLOCK = 1 << 18  # read, not mapped, so that pages which no sentence needs take no memory
# Earlier releases wrote no checksum. That of english-large's encoder is known all the same.
_KNOWN = {"324d7322cadd20c4ccb7": b"2e804898"}


def seal(copy: Path, identity: str) -> None:
    (copy / _CHECKSUM).write_bytes(_checksum(copy, identity))


def fault(copy: Path, identity: str) -> str | None:
    """Why the copy of the encoder with this identity cannot be trusted, if it cannot."""
    try:
        found = _checksum(copy, identity)
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    if found == _KNOWN.get(identity):
        return None
    with suppress(OSError):
        return None if found == (copy / _CHECKSUM).read_bytes() else "is damaged"
    return "has no checksum"


def _checksum(copy: Path, identity: str) -> bytes:
    crc = zlib.crc32(identity.encode())
    for name in _FILES:
        with (copy / name).open("rb") as file:
            while block := file.read(_BLOCK):
                crc = zlib.crc32(block, crc)
    return b"%08x" % crc
